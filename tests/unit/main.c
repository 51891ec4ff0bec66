#include "tests/unit/suites.h"

#include "nav/json_arena.h"

int main(void)
{
    json_arena_init();
    return runner_run((Suite *[]){
        bounds_suite(),    containers_suite(),    copy_suite(),          event_log_suite(),
        explain_suite(),   explain_roles_suite(), formulas_suite(),      ground_suite(),
        level_suite(),     living_suite(),        living_bounds_suite(), mesh_suite(),
        mesh_glb_suite(),  random_world_suite(),  ray_tree_suite(),      roles_suite(),
        selection_suite(), shared_paths_suite(),  text_suite(),          thread_pool_suite(),
        update_suite(),    verdicts_suite(),      wire_suite(),          NULL,
    });
}
