# What the tests load into the daemon to make its storage and its allocations fail. It is a shared object,
# built as a program so as not to need libtool. It stands in front of the sanitizers' allocator, and runs
# before they are ready, so it is built without them.
check_PROGRAMS += tests/faults/faults.so
tests_faults_faults_so_CFLAGS = $(AM_CFLAGS) -fPIC -fno-sanitize=all
tests_faults_faults_so_LDFLAGS = -shared
tests_faults_faults_so_LDADD = -lsqlite3 -ldl
tests_faults_faults_so_SOURCES = \
	tests/faults/allocator.c \
	tests/faults/rows.c \
	tests/faults/trap.c tests/faults/trap.h \
	tests/faults/vfs.c

check_PROGRAMS += tests/faults/recovery_tests
TESTS += tests/faults/recovery_tests
tests_faults_recovery_tests_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_faults_recovery_tests_LDADD = $(tests_unit_store_tests_LDADD)
tests_faults_recovery_tests_SOURCES = tests/faults/recovery_test.c

EXTRA_DIST += tests/faults/leaks.supp
