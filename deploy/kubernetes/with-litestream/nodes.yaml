apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: npcd
spec:
  template:
    spec:
      initContainers:
        # If the replica can't be read this fails, and the node waits rather than start empty.
        - name: restore
          image: &image litestream/litestream:0.5.10
          command: [litestream, restore, -config, /etc/npcd/litestream/litestream.yml,
                    -if-db-not-exists, -if-replica-exists, $(NPCD_DB)]
          envFrom: &credentials
            - secretRef: {name: npcd-replica}
          env: &environment
            - name: POD
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            # Named, so that the pod does not start without it.
            - name: REPLICA_ROOT
              valueFrom:
                secretKeyRef: {name: npcd-replica, key: REPLICA_ROOT}
            - {name: REPLICA_URL, value: $(REPLICA_ROOT)/$(POD)}
            - {name: NPCD_DB, value: /var/lib/npcd/npcd.db}
          resources: &resources
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext: &restricted
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: &mounts
            - {name: data, mountPath: /var/lib/npcd}
            - {name: litestream, mountPath: /etc/npcd/litestream, readOnly: true}
            - {name: tmp, mountPath: /tmp}
        - name: replicate
          # This makes it a sidecar, which is stopped after npcd and so sends its last commits.
          restartPolicy: Always
          image: *image
          command: [/etc/npcd/litestream/npcd-replicate]
          envFrom: *credentials
          env: *environment
          resources: *resources
          securityContext: *restricted
          volumeMounts: *mounts
      volumes:
        - name: litestream
          configMap:
            name: npcd-litestream
            defaultMode: 0555
