# The benchmark, which scripts/bench runs. The tests include only a smoke run of it.
BENCH_TOOLS = tests/bench/all_pairs tests/bench/detour_peer tests/bench/fanout tests/bench/load tests/bench/rays
check_PROGRAMS += $(BENCH_TOOLS)
TESTS += tests/bench/smoke

BENCH_CLIENT = tests/bench/client.c tests/bench/client.h
tests_bench_all_pairs_SOURCES = tests/bench/all_pairs.c $(BENCH_CLIENT)
tests_bench_all_pairs_LDADD = libcore.a $(NAV_LIBS) -lm
tests_bench_detour_peer_SOURCES = \
	tests/bench/detour_peer.cpp tests/bench/detour_level.c tests/bench/detour_level.h $(BENCH_CLIENT)
tests_bench_detour_peer_LDADD = libcore.a -lDetourCrowd $(LIBRARIES_LIBS) $(NAV_LIBS) -lm
tests_bench_fanout_SOURCES = tests/bench/fanout.c $(BENCH_CLIENT)
tests_bench_load_SOURCES = tests/bench/load.c $(BENCH_CLIENT)
tests_bench_rays_SOURCES = tests/bench/rays.c
tests_bench_rays_LDADD = libcore.a $(NAV_LIBS) -lm

# Built only by name, since it takes Embree. scripts/bench sets EMBREE_LIBS.
EXTRA_PROGRAMS += tests/bench/rays_beside_embree
tests_bench_rays_beside_embree_SOURCES = tests/bench/rays.c tests/bench/embree.h
tests_bench_rays_beside_embree_CPPFLAGS = $(AM_CPPFLAGS) -DWITH_EMBREE
tests_bench_rays_beside_embree_LDADD = $(tests_bench_rays_LDADD) $(EMBREE_LIBS)
CLEANFILES += tests/bench/rays_beside_embree$(EXEEXT)

.PHONY: bench-programs
bench-programs: npcd$(EXEEXT) $(BENCH_TOOLS)

EXTRA_DIST += scripts/bench $(srcdir)/tests/bench/*.py tests/bench/smoke
