/* The suites of core_tests, one to a file. */
#pragma once

#include "tests/unit/support/runner.h"

Suite *bounds_suite(void);
Suite *containers_suite(void);
Suite *copy_suite(void);
Suite *event_log_suite(void);
Suite *explain_suite(void);
Suite *explain_roles_suite(void);
Suite *formulas_suite(void);
Suite *ground_suite(void);
Suite *level_suite(void);
Suite *living_suite(void);
Suite *living_bounds_suite(void);
Suite *mesh_suite(void);
Suite *mesh_glb_suite(void);
Suite *random_world_suite(void);
Suite *ray_tree_suite(void);
Suite *roles_suite(void);
Suite *selection_suite(void);
Suite *shared_paths_suite(void);
Suite *text_suite(void);
Suite *thread_pool_suite(void);
Suite *update_suite(void);
Suite *verdicts_suite(void);
Suite *wire_suite(void);
