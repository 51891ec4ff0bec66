/* The suites that store_test.c runs beside its own. They keep their files in `folder`. */
#pragma once

#include "tests/unit/support/runner.h"

Suite *wal_copier_suite(const char *folder);
