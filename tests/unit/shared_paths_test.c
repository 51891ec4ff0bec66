/* Threads that help a world to find its paths must change nothing but the time that it takes. */
#include "tests/unit/support/sketch.h"

#include "base/thread_pool.h"
#include "sim/levels.h"
#include "sim/routes.h"
#include "tests/unit/suites.h"
#include "tests/unit/support/describe.h"
#include "tests/unit/support/stage.h"

#include <inttypes.h>

enum { WIDTH = 3, SIDE = 60, DOORS = 12, LINKS = 4, WALKERS = 300, TURNS = 12, QUERIES = 100 };

/* The first two have the same doors, and so one layout. The last has doors on the flat. */
static const char *const spaces[] = {"main", "twin", "plain", "flat"};

struct play {
    struct task task;
    unsigned seed;
    struct random random;
    struct world *world;
    struct buffer script, story;
    uint64_t taken_by_walkers, taken_by_queries;
};

#define SAY(play, ...) buffer_printf(&(play)->script, __VA_ARGS__)

static void perform(struct play *play)
{
    stage_play(play->world, "%s", buffer_text(&play->script));
    play->script.length = 0;
}

static unsigned anywhere(struct play *play)
{
    return 1 + random_below(&play->random, SIDE - 2);
}

static struct vec3 any_point(struct play *play)
{
    double x = anywhere(play);
    return vec3(x, 0, anywhere(play));
}

static void say_point(struct play *play, const char *before)
{
    struct vec3 point = any_point(play);
    SAY(play, "%s%g,0,%g", before, point.x, point.z);
}

static const char *any_space(struct play *play)
{
    return spaces[random_chance(&play->random, 70) ? 0 : random_below(&play->random, COUNT_OF(spaces))];
}

static void apply(struct play *play, const struct update *update)
{
    stage_apply(play->world, update);
    stage_finish(play->world, &play->random);
}

static void add_level(struct play *play)
{
    struct sketch sketch = SKETCH;
    sketch_hills(&sketch, SIDE, 1);
    sketch_clutter(&sketch, &play->random, SIDE, 50);
    struct level *level = sketch_bake(&sketch);
    levels_put(play->world, "town", level);
    level_release(level);
    for (size_t i = 0; i + 1 < COUNT_OF(spaces); i++) {
        struct space_entry entry = {spaces[i], .level = "town"};
        apply(play, &(struct update){.spaces = &entry, .space_count = 1});
    }
}

static void add_doors(struct play *play)
{
    for (int door = 0; door < DOORS; door++) {
        struct vec3 at = any_point(play);
        for (size_t i = 0; i < COUNT_OF(spaces); i++) {
            if (strcmp(spaces[i], "plain") == 0) continue;
            SAY(play, "door %s d%d min=%g,-2,%g max=%g,4,%g", spaces[i], door, at.x, at.z, at.x + 8,
                at.z + 0.3);
            perform(play);
        }
    }
}

/* Every other one leads into the twin. */
static void add_links(struct play *play)
{
    for (int i = 0; i < LINKS; i++) {
        struct arena arena = {0};
        struct passage link = {.space = i % 2 ? "twin" : "", .from = any_point(play)};
        link.to = any_point(play);
        struct fitting_entry fitting = {(char[]){(char)('a' + i), 0},
                                        patch_from(&fitting_forms[FITTING_LINK].fields,
                                                   fitting_shown_fields(FITTING_LINK, &link), NULL, &link,
                                                   &arena)};
        struct space_entry entry = {"main", .fittings[FITTING_LINK] = {&fitting, .count = 1}};
        apply(play, &(struct update){.spaces = &entry, .space_count = 1});
        arena_free(&arena);
    }
}

/* A third keep routines that crowd one spot at noon, a third go home, and a third chase a player. */
static void add_actors(struct play *play)
{
    SAY(play, "player p position=30,0,30;");
    for (int i = 0; i < WALKERS; i++) {
        bool chases = i % 3 == 2;
        SAY(play, "npc n%d moved_by=npcd space=%s", i, chases ? "main" : any_space(play));
        say_point(play, " position=");
        if (chases) {
            SAY(play, "; engage n%d p", i);
        } else if (i % 3 == 1) {
            say_point(play, " leash=4 home=");
        } else {
            say_point(play, " routine=from:6/activity:work/at:");
            SAY(play, "&from:12/activity:eat/at:5,0,5&from:18/activity:rest");
        }
        SAY(play, ";");
    }
    perform(play);
}

static void play_turn(struct play *play, int turn)
{
    const char *space = any_space(play);
    unsigned door = random_below(&play->random, DOORS);
    if (strcmp(space, "plain") != 0) SAY(play, "door %s d%u open=%d;", space, door, turn % 3 != 0);
    say_point(play, "move p ");
    SAY(play, "; hour %d; step 1.5", turn * 6 % 24);
    perform(play);
}

struct question {
    struct vec3 from, to;
};

static bool locate_ends(void *context, uint32_t index, struct ground *ground, struct early_path *path)
{
    const struct question *question = (const struct question *)context + index;
    return routes_locate_ends(ground, question->from, question->to, path);
}

static void ask_ways(struct play *play)
{
    struct question questions[QUERIES];
    early_path_list paths = {0};
    early_path_list_reset(&paths, QUERIES);
    for (int i = 0; i < QUERIES; i++) {
        paths.items[i].space = space_find(play->world, any_space(play));
        questions[i].from = any_point(play);
        questions[i].to = any_point(play);
    }
    if (thread_pool_width() > 1) early_paths_find(&play->world->early_paths, &paths, locate_ends, questions);
    struct route route = {0};
    for (int i = 0; i < QUERIES; i++) {
        struct space *space = space_find(play->world, paths.items[i].space->id);
        routes_query(play->world, space, questions[i].from, questions[i].to, &paths.items[i], &route);
        LIST_EACH (point, route.points)
            buffer_printf(&play->story, "%a,%a,%a ", point->x, point->y, point->z);
        buffer_printf(&play->story, "complete=%d\n", route.is_complete);
    }
    LIST_FREE(route.points);
    early_path_list_free(&paths);
}

static void run(struct task *task)
{
    struct play *play = CONTAINER_OF(task, struct play, task);
    struct world *world = play->world = stage_create();
    play->random = (struct random){play->seed};
    stage_play(world, "world up=y units_per_metre=1; set rules=living day_length=96");
    add_level(play);
    add_doors(play);
    add_links(play);
    uint64_t seq = world->log.newest;
    add_actors(play);
    for (int turn = 0; turn < TURNS; turn++) {
        play_turn(play, turn);
        describe_events(&play->story, world, seq);
        describe_state(&play->story, world);
        describe_particulars(&play->story, world);
        buffer_printf(&play->story, "effort %" PRIu64 "\n", world->agenda.effort.path_points);
        seq = world->log.newest;
    }
    play->taken_by_walkers = world->early_paths.taken;
    ask_ways(play);
    buffer_printf(&play->story, "effort %" PRIu64 "\n", world->agenda.effort.path_points);
    play->taken_by_queries = world->early_paths.taken - play->taken_by_walkers;
    world_destroy(world);
    buffer_free(&play->script);
}

START_TEST(a_world_goes_the_same_with_helpers_as_alone)
{
    for (unsigned seed = 1; seed <= runner_seed_count(3); seed++) {
        struct play alone = {.seed = seed};
        struct play helped = {{.run = run}, .seed = seed};
        run(&alone.task);
        struct thread_pool *pool = thread_pool_start(WIDTH, "test", &(struct error){0});
        ck_assert_ptr_nonnull(pool);
        thread_pool_submit(pool, &helped.task);
        thread_pool_stop(pool);

        describe_require_same(&helped.story, &alone.story, seed, 0);
        ck_assert_uint_eq(alone.taken_by_walkers, 0);
        ck_assert_uint_gt(helped.taken_by_walkers, WALKERS / 2);
        ck_assert_uint_gt(helped.taken_by_queries, 0);
        buffer_free(&alone.story);
        buffer_free(&helped.story);
    }
}

Suite *shared_paths_suite(void)
{
    return SUITE_OF("shared_paths", a_world_goes_the_same_with_helpers_as_alone);
}
