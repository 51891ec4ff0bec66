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

static void try_world(unsigned seed, enum style style, bool has_walkers)
{
    struct generator generator = generator_start_as(seed, style);
    generator.has_walkers = has_walkers;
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
        try_world(seed / STYLE_COUNT, seed % STYLE_COUNT, false);
}

START_TEST(copied_walkers_go_on_like_their_originals)
{
    for (unsigned seed = 0; seed < runner_seed_count(21); seed++)
        try_world(seed / STYLE_COUNT, seed % STYLE_COUNT, true);
}

Suite *copy_suite(void)
{
    return SUITE_OF("copy", copied_worlds_go_on_like_their_originals,
                    copied_walkers_go_on_like_their_originals);
}
