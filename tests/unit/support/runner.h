/* Gathering Check tests into suites, and running them. */
#pragma once

#include "base/memory.h"

/* Check and base/error.h each define `fail`, and the tests use neither. */
#undef fail
#include <check.h>
#undef fail

/* A suite of the tests given. */
#define SUITE_OF(name, ...) runner_suite(name, (const TTest *const[]){__VA_ARGS__, NULL})

/* Check writes to a file at each of its own assertions, which is too slow for an inner loop. */
#define REQUIRE(condition, ...) ((condition) ? (void)0 : (void)ck_abort_msg(__VA_ARGS__))

/* Points `row` at each row of a table in turn. */
#define ROW_EACH(row, table) for (__typeof__(&*(table)) row = (table); row < (table) + COUNT_OF(table); row++)

Suite *runner_suite(const char *name, const TTest *const *tests);

/* Takes a list that ends with NULL, and returns the exit status. */
int runner_run(Suite *const *suites);

/* How many random worlds to try: `usual`, unless NPCD_TEST_SEEDS asks for more. */
unsigned runner_seed_count(unsigned usual);
