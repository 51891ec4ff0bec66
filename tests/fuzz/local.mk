# The fuzz targets. `make check` replays their cases with any compiler; scripts/fuzz fuzzes them.
check_PROGRAMS += tests/fuzz/replay
TESTS += tests/fuzz/replay

FUZZ_TARGETS = \
	tests/fuzz/picture.c tests/fuzz/picture.h \
	tests/fuzz/promise.c tests/fuzz/promise.h \
	tests/fuzz/target.c tests/fuzz/target.h \
	tests/fuzz/town.c tests/fuzz/town.h \
	tests/fuzz/vault.c tests/fuzz/vault.h \
	tests/fuzz/behaviour_target.c \
	tests/fuzz/cursor_target.c \
	tests/fuzz/events_target.c \
	tests/fuzz/import_target.c \
	tests/fuzz/journal_target.c \
	tests/fuzz/level_target.c \
	tests/fuzz/mesh_target.c \
	tests/fuzz/move_block_target.c \
	tests/fuzz/moves_target.c \
	tests/fuzz/old_mind_target.c \
	tests/fuzz/receipt_target.c \
	tests/fuzz/rows_target.c \
	tests/fuzz/template_target.c \
	tests/fuzz/updates_target.c \
	tests/fuzz/url_target.c

tests_fuzz_replay_SOURCES = tests/fuzz/replay.c tests/fuzz/cases.c tests/fuzz/cases.h $(FUZZ_TARGETS)
tests_fuzz_replay_LDADD = libdaemon.a libcore.a $(LIBRARIES_LIBS) $(NAV_LIBS) -lm

# Built only by name, since it takes clang.
EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/entry.c tests/fuzz/mutator.c $(FUZZ_TARGETS)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzzer_LDADD = $(tests_fuzz_replay_LDADD)
CLEANFILES += tests/fuzz/fuzzer$(EXEEXT)

EXTRA_DIST += scripts/fuzz tests/fuzz/dictionary $(srcdir)/tests/fuzz/cases/*.txt
