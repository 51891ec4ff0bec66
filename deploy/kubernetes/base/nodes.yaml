apiVersion: v1
kind: Service
metadata:
  name: npcd
  labels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: node}
spec:
  clusterIP: None
  # A node that can't write is not ready, but it still serves reads, and no other node has its worlds.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: node}
  ports:
    - {name: http, port: 7168, targetPort: http}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: npcd
  labels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: node}
spec:
  # These are shards, not copies. Each needs its NPCD_NODE_ variable in router.yaml.
  replicas: 3
  serviceName: npcd
  # Otherwise a node that is not ready would keep those after it from starting.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: node}
  template:
    metadata:
      labels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: node}
    spec:
      # Links would put NPCD_ variables of Kubernetes's making among those that npcd reads its flags from.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
        runAsUser: 7168
        runAsGroup: 7168
        fsGroup: 7168
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: npcd, app.kubernetes.io/component: node}
      containers:
        - name: npcd
          image: npcd:0.1.0
          env:
            - {name: NPCD_LISTEN, value: "0.0.0.0:7168"}
            - {name: NPCD_DB, value: /var/lib/npcd/npcd.db}
            # Not the image's /run/secrets: a read-only volume there would keep out a cloud's identity tokens,
            # which are mounted below it.
            - {name: NPCD_ADMIN_TOKEN_FILE, value: /etc/npcd/admin/token}
            - {name: NPCD_LOG_FORMAT, value: json}
            # So that a client is refused before the kernel kills the node. It counts for each client.
            - {name: NPCD_MAX_MEMORY, value: 1280M}
          ports:
            - {name: http, containerPort: 7168}
          # 5 minutes, for loading large worlds from a slow volume.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          # Patient, since a restart takes all the node's worlds away for a while.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          # For about a million actors. There is no limit on CPU, as throttling would delay every world.
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/npcd}
            - {name: admin, mountPath: /etc/npcd/admin, readOnly: true}
            # For SQLite's temporary files.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: admin
          secret:
            secretName: npcd-admin
            defaultMode: 0440
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    # SQLite's log needs a block device's file system, not NFS.
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
