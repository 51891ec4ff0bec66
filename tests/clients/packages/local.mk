# The Python and JavaScript clients. `make check` leaves their tests to `scripts/test --all`.
EXTRA_DIST += \
	clients/python/LICENSE clients/python/README.md clients/python/pyproject.toml \
	clients/python/examples/town.py clients/python/src/npcd/py.typed $(srcdir)/clients/python/src/npcd/*.py \
	clients/javascript/LICENSE clients/javascript/README.md clients/javascript/package.json \
	$(srcdir)/clients/javascript/examples/* $(srcdir)/clients/javascript/src/* \
	$(srcdir)/tests/clients/packages/*.py tests/clients/packages/common.sh \
	$(srcdir)/tests/clients/python/*.py tests/clients/python/bench tests/clients/python/run \
	$(srcdir)/tests/clients/javascript/*.py $(srcdir)/tests/clients/javascript/*.mjs \
	tests/clients/javascript/consumer.mts tests/clients/javascript/bench tests/clients/javascript/run
