apiVersion: v1
kind: Service
metadata:
  name: npcd-router
  labels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: router}
spec:
  selector: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: router}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: npcd-router
  labels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: router}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: router}
---
# Not a Deployment, because npcd-move must tell every router: with fixed names, none can appear unseen in mid-move.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: npcd-router
  labels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: router}
spec:
  replicas: 2
  serviceName: npcd-router
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: router}
  template:
    metadata:
      labels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: router}
    spec:
      # Links would add NPCD_ROUTER_ variables to those that haproxy.cfg reads.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 99
        runAsGroup: 99
        fsGroup: 99
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: router}
      containers:
        - name: haproxy
          image: haproxy:2.6
          command: [haproxy, -W, -db, -f, /etc/npcd/router/haproxy.cfg]
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            # HAProxy tries no search domains.
            - {name: NODES, value: "npcd.$(NAMESPACE).svc.cluster.local:7168"}
            - {name: NPCD_NODE_0, value: npcd-0.$(NODES)}
            - {name: NPCD_NODE_1, value: npcd-1.$(NODES)}
            - {name: NPCD_NODE_2, value: npcd-2.$(NODES)}
            # Never change this, even when you add nodes: worlds would be looked for where they are not.
            - {name: NPCD_HASHED_NODES, value: "3"}
            - {name: NPCD_ROUTER_DNS, value: system}
            - {name: NPCD_ROUTER_BIND, value: "0.0.0.0:8443"}
            - {name: NPCD_ROUTER_STATUS_BIND, value: "0.0.0.0:8404"}
            # It has no password, so it is only for those who may `kubectl port-forward`.
            - {name: NPCD_ROUTER_SOCKET, value: "127.0.0.1:7169"}
            - {name: NPCD_ROUTER_CERTIFICATE, value: /etc/npcd/tls/npcd.pem}
            - {name: NPCD_ROUTER_MAP, value: /etc/npcd/map/npcd.map}
          ports:
            - {name: https, containerPort: 8443}
            - {name: status, containerPort: 8404}
          livenessProbe:
            httpGet: {path: /healthz, port: status}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: status}
            # It starts without the nodes' addresses, and has to look them up.
            initialDelaySeconds: 3
            periodSeconds: 2
            timeoutSeconds: 2
          lifecycle:
            # Connections keep coming until every machine has heard that the pod is going.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # Whole folders, since a file mounted by subPath is never brought up to date.
          volumeMounts:
            - {name: config, mountPath: /etc/npcd/router, readOnly: true}
            - {name: map, mountPath: /etc/npcd/map, readOnly: true}
            - {name: tls, mountPath: /etc/npcd/tls, readOnly: true}
      volumes:
        - name: config
          configMap: {name: npcd-router}
        - name: map
          configMap: {name: npcd-map}
        - name: tls
          secret:
            secretName: npcd-tls
            defaultMode: 0440
            items:
              - {key: tls.crt, path: npcd.pem}
              - {key: tls.key, path: npcd.pem.key}
