# Tests that the checks in scripts/ can fail.
TESTS += tests/scripts/run

EXTRA_DIST += $(srcdir)/tests/scripts/*.py tests/scripts/run
