# The Check tests. NPCD_TEST_SEEDS=1000 tries more random worlds; CK_RUN_SUITE=name runs one suite.
check_PROGRAMS += tests/unit/core_tests tests/unit/store_tests
TESTS += tests/unit/core_tests tests/unit/store_tests

check_LIBRARIES = tests/unit/libsupport.a
tests_unit_libsupport_a_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_libsupport_a_SOURCES = \
	tests/unit/support/describe.c \
	tests/unit/support/describe.h \
	tests/unit/support/generator.c \
	tests/unit/support/generator.h \
	tests/unit/support/generator_roles.c \
	tests/unit/support/generator_roles.h \
	tests/unit/support/generator_words.h \
	tests/unit/support/meshes.c \
	tests/unit/support/meshes.h \
	tests/unit/support/path_check.c \
	tests/unit/support/path_check.h \
	tests/unit/support/pose.c \
	tests/unit/support/pose.h \
	tests/unit/support/random.h \
	tests/unit/support/runner.c \
	tests/unit/support/runner.h \
	tests/unit/support/script.c \
	tests/unit/support/script.h \
	tests/unit/support/sketch.c \
	tests/unit/support/sketch.h \
	tests/unit/support/stage.c \
	tests/unit/support/stage.h

# Links with nothing else, which shows that the rules and the simulation need nothing else.
tests_unit_core_tests_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_core_tests_LDADD = tests/unit/libsupport.a libcore.a $(CHECK_LIBS) $(NAV_LIBS) -lm
tests_unit_core_tests_SOURCES = \
	tests/unit/main.c \
	tests/unit/suites.h \
	tests/unit/bounds_test.c \
	tests/unit/containers_test.c \
	tests/unit/copy_test.c \
	tests/unit/event_log_test.c \
	tests/unit/explain_roles_test.c \
	tests/unit/explain_test.c \
	tests/unit/formulas_test.c \
	tests/unit/ground_test.c \
	tests/unit/level_test.c \
	tests/unit/living_bounds_test.c \
	tests/unit/living_test.c \
	tests/unit/mesh_glb_test.c \
	tests/unit/mesh_test.c \
	tests/unit/random_world_test.c \
	tests/unit/ray_tree_test.c \
	tests/unit/roles_test.c \
	tests/unit/selection_test.c \
	tests/unit/shared_paths_test.c \
	tests/unit/text_test.c \
	tests/unit/thread_pool_test.c \
	tests/unit/update_test.c \
	tests/unit/verdicts_test.c \
	tests/unit/wire_test.c \
	tests/unit/reference/abilities.c \
	tests/unit/reference/attacks.c \
	tests/unit/reference/bodies.c \
	tests/unit/reference/calls.c \
	tests/unit/reference/clock.c \
	tests/unit/reference/conditions.c \
	tests/unit/reference/crimes.c \
	tests/unit/reference/day.c \
	tests/unit/reference/effects.c \
	tests/unit/reference/errands.c \
	tests/unit/reference/habits.c \
	tests/unit/reference/leads.c \
	tests/unit/reference/model.c \
	tests/unit/reference/model.h \
	tests/unit/reference/patience.c \
	tests/unit/reference/portrait.c \
	tests/unit/reference/relations.c \
	tests/unit/reference/reports.c \
	tests/unit/reference/roles.h \
	tests/unit/reference/rota.c \
	tests/unit/reference/scan.c \
	tests/unit/reference/senses.c \
	tests/unit/reference/sheet.c \
	tests/unit/reference/sheet.h \
	tests/unit/reference/terms.c \
	tests/unit/reference/threat.c \
	tests/unit/reference/update.c \
	tests/unit/reference/weights.c

tests_unit_store_tests_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_store_tests_LDADD = tests/unit/libsupport.a libdaemon.a libcore.a $(LIBRARIES_LIBS) $(CHECK_LIBS) $(NAV_LIBS) -lm
tests_unit_store_tests_SOURCES = tests/unit/store_test.c tests/unit/store_suites.h tests/unit/wal_copier_test.c

check_PROGRAMS += tests/unit/receipts_tests
TESTS += tests/unit/receipts_tests
tests_unit_receipts_tests_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_receipts_tests_LDADD = $(tests_unit_store_tests_LDADD)
tests_unit_receipts_tests_SOURCES = tests/unit/receipts_test.c
