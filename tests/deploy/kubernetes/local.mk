EXTRA_DIST += deploy/haproxy/kustomization.yaml deploy/kubernetes/publish-map \
	deploy/kubernetes/base/kustomization.yaml deploy/kubernetes/base/nodes.yaml \
	deploy/kubernetes/base/router.yaml \
	deploy/kubernetes/with-litestream/kustomization.yaml deploy/kubernetes/with-litestream/nodes.yaml \
	tests/deploy/kubernetes/control_plane.py tests/deploy/kubernetes/pod_processes.py \
	tests/deploy/kubernetes/test_kubernetes.py
