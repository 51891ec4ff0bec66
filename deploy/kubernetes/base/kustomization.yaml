# Three npcd nodes behind two routers, in kubectl's current namespace. Pods wait until these have been made:
#
#     openssl rand -hex 32 >admin.token
#     kubectl create secret generic npcd-admin --from-file=token=admin.token
#     kubectl create secret tls npcd-tls --cert=chain.pem --key=key.pem
#     kubectl create configmap npcd-map --from-literal=npcd.map=
#
# The map is not listed here because it says where moved worlds are: like the volumes, it must outlast both
# `kubectl apply` and `kubectl delete`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - nodes.yaml
  - router.yaml
  - ../../haproxy
