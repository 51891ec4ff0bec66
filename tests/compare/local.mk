# What scripts/compare runs. The tests include only a smoke run of it, of the binary against itself.
TESTS += tests/compare/smoke

EXTRA_DIST += scripts/compare $(srcdir)/tests/compare/*.py tests/compare/smoke
