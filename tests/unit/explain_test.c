/* An explanation predicts the next scan, and leaves no trace. */
#include "tests/unit/suites.h"
#include "tests/unit/support/describe.h"
#include "tests/unit/support/generator.h"

#include "sim/explain.h"

static struct decision explain_fully(struct world *world, const struct actor *npc)
{
    struct explanation explanation = explain_npc(world, npc);
    struct decision decision = explanation.decision;
    REQUIRE(!decision.target || explanation.candidates->items[0] == decision.target,
            "the chosen one is not first");
    double last_span = 0;
    LIST_EACH (other, *explanation.candidates) {
        struct appraisal appraisal = explain_candidate(&explanation, *other);
        if (*other == decision.target) {
            enum action weighed = decision.action > ACTION_UPHOLD_LAW ? ACTION_FIGHT : decision.action;
            REQUIRE(appraisal.weights[weighed].weight == decision.weight, "the appraisal has another weight");
            continue;
        }
        REQUIRE(appraisal.encounter.span >= last_span, "the candidates are not nearest first");
        last_span = appraisal.encounter.span;
    }
    return decision;
}

/* Only the first of two like worlds is ever explained. Returns how many predictions had a target. */
static unsigned explain_world(unsigned seed)
{
    struct generator generator = generator_start(seed);
    struct random random = {seed};
    struct world *worlds[] = {stage_create(), stage_create()};
    struct buffer texts[2] = {0};
    unsigned targets = 0;
    while (generator.turn < 30) {
        uint64_t seq = worlds[0]->log.newest;
        struct script script;
        generator_next(&generator, worlds[0], &script);
        ROW_EACH (world, worlds) {
            stage_apply(*world, &script.update);
            stage_finish(*world, &random);
        }
        script_free(&script);

        LIST_EACH (slot, worlds[0]->slots) {
            const struct actor *npc = *slot;
            if (!npc || actor_is_player(npc) || !random_chance(&random, 30)) continue;
            world_mark_saved(worlds[0]);
            struct decision decision = explain_fully(worlds[0], npc);
            REQUIRE(worlds[0]->unsaved.slots.count == 0, "an explanation left something to save");
            if (random_chance(&random, 50)) continue;
            ROW_EACH (world, worlds) stage_play(*world, "scan %s", npc->id);
            REQUIRE(npc->mind.action == decision.action && npc->mind.target == decision.target &&
                        npc->mind.reason == decision.reason && npc->mind.weight == decision.weight,
                    "seed %u, update %u: %s did not do as explained", seed, generator.turn, npc->id);
            targets += decision.target != NULL;
        }
        for (int i = 0; i < 2; i++) {
            describe_events(&texts[i], worlds[i], seq);
            describe_state(&texts[i], worlds[i]);
        }
        describe_require_same(&texts[0], &texts[1], seed, generator.turn);
    }
    ROW_EACH (world, worlds) world_destroy(*world);
    ROW_EACH (text, texts) buffer_free(text);
    generator_free(&generator);
    return targets;
}

START_TEST(explanations_predict_scans_and_change_nothing)
{
    unsigned targets = 0;
    for (unsigned seed = 0; seed < runner_seed_count(9); seed++) targets += explain_world(seed);
    ck_assert_uint_gt(targets, 100);
}

Suite *explain_suite(void)
{
    return SUITE_OF("explain", explanations_predict_scans_and_change_nothing);
}
