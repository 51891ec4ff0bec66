dist_man_MANS = deploy/man/npcd.1

# Under the prefix, where bash-completion looks too, and not where its pkg-config file points.
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = deploy/completion/npcd

EXTRA_DIST += .dockerignore scripts/package \
	deploy/container/.gitignore deploy/container/Dockerfile deploy/container/compose.yaml \
	deploy/debian/changelog deploy/debian/control deploy/debian/copyright deploy/debian/npcd.docs \
	deploy/debian/npcd.install deploy/debian/npcd.postinst deploy/debian/npcd.postrm \
	deploy/debian/npcd.service deploy/debian/npcd.sysusers deploy/debian/rules deploy/debian/source/format \
	deploy/systemd/npcd.env deploy/systemd/npcd.service deploy/systemd/npcd.sysusers \
	$(srcdir)/tests/deploy/install/*.py tests/deploy/install/contain
