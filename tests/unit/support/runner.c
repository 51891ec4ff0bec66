#include "tests/unit/support/runner.h"

#include <stdlib.h>

/* Only there to end a hang: a loaded machine must not fail a test. */
enum { TIMEOUT_SECONDS = 300 };

unsigned runner_seed_count(unsigned usual)
{
    const char *text = getenv("NPCD_TEST_SEEDS");
    unsigned wanted = text ? (unsigned)strtoul(text, NULL, 10) : 0;
    return wanted > usual ? wanted : usual;
}

Suite *runner_suite(const char *name, const TTest *const *tests)
{
    TCase *all = tcase_create(name);
    tcase_set_timeout(all, TIMEOUT_SECONDS + 10.0 * runner_seed_count(0));
    for (; *tests; tests++) tcase_add_test(all, *tests);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, all);
    return suite;
}

int runner_run(Suite *const *suites)
{
    check_set_max_msg_size(64 * KIB);
    SRunner *runner = srunner_create(NULL);
    for (; *suites; suites++) srunner_add_suite(runner, *suites);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
