# The stand-in game. The tests include a short run of it.
TESTS += tests/game/smoke

EXTRA_DIST += $(srcdir)/tests/game/*.py tests/game/README.md tests/game/run tests/game/smoke
