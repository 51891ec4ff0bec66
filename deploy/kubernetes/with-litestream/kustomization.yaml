# The base, with each node replicated by Litestream and restored whenever its volume is empty. It takes
# Kubernetes 1.29 or later, and one more Secret, all of whose keys become Litestream's environment:
#
#     kubectl create secret generic npcd-replica --from-env-file=replica.env
#
# The file has REPLICA_ROOT, such as s3://BUCKET/npcd, and any credentials. Each node adds its name to that.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
  - ../../litestream
patches:
  - path: nodes.yaml
