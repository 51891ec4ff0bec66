/* A world that is made from copies, as by an export and an import, must go on exactly like its original. */
#include "sim/actor_copy.h"
#include "tests/unit/suites.h"
#include "tests/unit/support/describe.h"
#include "tests/unit/support/generator.h"

static void play(struct world *world, const struct update *update)
{
    stage_apply(world, update);
    stage_finish(world, &(struct random){0});
}

/* `scenery` has been through all the same updates, but for their actors and reports. */
static void copy_actors(struct world *scenery, const struct world *original)
{
    struct arena arena = {0};
    struct buffer scratch = {0};
    struct copy_loader loader = {.world = scenery};
    struct error error = {0};
    /* Backwards, so that they get other slots. */
    for (uint32_t slot = original->slots.count; slot-- > 0;) {
        const struct actor *actor = world_actor_in(original, slot);
        if (!actor) continue;
        struct actor_copy copy = actor_copy_of(original, actor, &scratch, &arena);
        copy_loader_add(&loader, &copy);
    }
    REQUIRE(copy_loader_finish(&loader, &error), "%s", error.detail);
    stage_validate(scenery);
    buffer_free(&scratch);
    arena_free(&arena);
}

/* Counts of what NPCs that npcd moves have done. */
struct coverage {
    unsigned activities, arrivals, sleeps, abilities, effects, behaviours;
};

static void count_walkers(struct coverage *covered, const struct world *world, uint64_t seq)
{
    while (seq < world->log.newest) {
        struct event event;
        event_log_read(&world->log, ++seq, &event);
        const struct actor *actor = world_find(world, event.actor);
        if (!actor || !actor_is_walker(actor)) continue;
        covered->activities += event.type == EVENT_ACTIVITY;
        covered->arrivals += event.type == EVENT_ARRIVED && actor_has_memory(actor, MEMORY_ROUTINE);
        covered->sleeps += event.type == EVENT_FELL_ASLEEP;
        covered->abilities += event.ability != NULL;
        covered->effects += event.type == EVENT_EFFECT_ENDED;
        covered->behaviours += event.behaviour != NULL;
    }
}

/* It has walkers if `covered` is given. */
static void try_world(unsigned seed, enum style style, struct coverage *covered)
{
    struct generator generator = generator_start_as(seed, style);
    generator.has_walkers = covered != NULL;
    struct world *original = stage_create();
    struct world *copy = stage_create();
    struct buffer actual = {0};
    struct buffer expected = {0};
    unsigned copying_turn = 1 + (seed * 7 + 20) % (generator_turns(&generator) - 2);
    while (generator.turn < generator_turns(&generator)) {
        uint64_t original_seq = original->log.newest;
        uint64_t copy_seq = copy->log.newest;
        struct script script;
        generator_next(&generator, original, &script);
        struct update *update = &script.update;
        /* Whether a space is removed goes by its actors, which the copy lacks at first. */
        update->remove_spaces.count = 0;
        play(original, update);
        if (generator.turn <= copying_turn) update->actor_count = update->report_count = 0;
        play(copy, update);
        script_free(&script);
        if (generator.turn < copying_turn) continue;

        if (generator.turn == copying_turn)
            copy_actors(copy, original);
        else
            describe_events(&expected, original, original_seq);
        if (covered) count_walkers(covered, copy, copy_seq);
        describe_events(&actual, copy, copy_seq);
        describe_state(&actual, copy);
        describe_state(&expected, original);
        describe_particulars(&actual, copy);
        describe_particulars(&expected, original);
        describe_require_same(&actual, &expected, seed, generator.turn);
    }
    buffer_free(&actual);
    buffer_free(&expected);
    world_destroy(original);
    world_destroy(copy);
    generator_free(&generator);
}

START_TEST(copied_worlds_go_on_like_their_originals)
{
    for (unsigned seed = 0; seed < runner_seed_count(30); seed++)
        try_world(seed / STYLE_COUNT, seed % STYLE_COUNT, NULL);
}

START_TEST(copied_walkers_go_on_like_their_originals)
{
    struct coverage covered = {0};
    for (unsigned seed = 0; seed < runner_seed_count(27); seed++)
        try_world(seed / STYLE_COUNT, seed % STYLE_COUNT, &covered);
    ck_assert_uint_gt(covered.activities, 0);
    ck_assert_uint_gt(covered.arrivals, 0);
    ck_assert_uint_gt(covered.sleeps, 0);
    ck_assert_uint_gt(covered.abilities, 0);
    ck_assert_uint_gt(covered.effects, 0);
    ck_assert_uint_gt(covered.behaviours, 0);
}

Suite *copy_suite(void)
{
    return SUITE_OF("copy", copied_worlds_go_on_like_their_originals,
                    copied_walkers_go_on_like_their_originals);
}
