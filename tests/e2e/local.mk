# The end-to-end tests: pytest, talking to the real daemon. `run` shows how to run only some of them.
TESTS += tests/e2e/run
AM_TESTS_ENVIRONMENT = NPCD='$(abs_builddir)/npcd$(EXEEXT)' PYTHON='$(PYTHON)'; export NPCD PYTHON;

EXTRA_DIST += \
	$(srcdir)/tests/e2e/*.py tests/pytest.ini tests/e2e/run tests/e2e/threads.test \
	$(srcdir)/tests/fixtures/* \
	$(srcdir)/tests/scenarios/*
