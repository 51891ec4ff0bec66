EXTRA_DIST += deploy/litestream/kustomization.yaml deploy/litestream/litestream.yml \
	deploy/litestream/npcd-replicate \
	tests/deploy/litestream/replication.py tests/deploy/litestream/test_litestream.py
