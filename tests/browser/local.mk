# The inspector's tests need a browser, so `make check` leaves them to `scripts/test --all`.
EXTRA_DIST += \
	api/inspector/base/types.js \
	scripts/js/eslint.config.mjs scripts/js/package.json scripts/js/package-lock.json scripts/js/tsconfig.json \
	$(srcdir)/tests/browser/*.py tests/browser/run
