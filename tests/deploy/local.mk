# These tests need a proxy, packaging tools and more, so they run under `scripts/test --all`.
EXTRA_DIST += tests/deploy/run
