EXTRA_DIST += \
	deploy/haproxy/haproxy.cfg \
	deploy/bin/npcd-move deploy/bin/npcd-provision $(srcdir)/deploy/bin/npcd_cluster/*.py \
	$(srcdir)/tests/deploy/router/*.py
