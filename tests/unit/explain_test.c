/* An explanation predicts the next scan and leaves no trace; a what-if predicts the update; a remedy works.
 */
#include "tests/unit/suites.h"
#include "tests/unit/support/describe.h"
#include "tests/unit/support/generator.h"

#include "explain/table.h"
#include "explain/what_if.h"
#include "explain/wording.h"

/* Each of the generator's seeds is taken in every style. */
static struct generator start(unsigned number)
{
    return generator_start_as(number / STYLE_COUNT, number % STYLE_COUNT);
}

/* Appends the explanation as text, which runs every remedy, and then its weights to the bit. */
static void tell(struct buffer *out, struct world *world, const char *id)
{
    struct arena arena = {0};
    struct explanation explanation = explain_npc(world, stage_actor(world, id), NULL, 12);
    table_write(out, &explanation, (struct texts){0}, &world->scratch, &arena);
    arena_free(&arena);
    LIST_EACH (other, *explanation.candidates) {
        struct appraisal appraisal = explain_candidate(&explanation, *other);
        buffer_printf(out, "%s %d", (*other)->id, appraisal.perceived);
        WEIGHED_EACH (action, CONCERNS_ANY) {
            const struct weighing *weighing = &appraisal.weights[action];
            buffer_printf(out, " %a %s %d", weighing->verdict.weight, reasons[weighing->verdict.reason].name,
                          weighing->fate);
        }
        buffer_add_byte(out, '\n');
    }
}

/* Whoever the target is, candidate or not, the summary gives a cause. */
static void ask_about_each(struct world *world, const struct actor *npc)
{
    struct buffer text = {0};
    for (uint32_t slot = 0; slot < MIN(world->slots.count, 24); slot++) {
        struct explanation explanation = explain_npc(world, npc, world_actor_in(world, slot), 1);
        text.length = 0;
        word_summary(&text, &explanation);
        REQUIRE(!strstr(buffer_text(&text), " .") && !strstr(buffer_text(&text), "the reason is"), "%s",
                buffer_text(&text));
    }
    buffer_free(&text);
}

static struct decision explain_fully(struct world *world, const struct actor *npc)
{
    struct explanation explanation = explain_npc(world, npc, NULL, 0);
    struct decision decision = explanation.decision;
    enum action weighed = explain_weight_behind(explanation.scan);
    bool is_kept = explanation.scan->plan.is_committed || explanation.scan->plan.fights_on;
    bool is_weighed = weighed != ACTION_NONE && !is_kept && !explain_is_errand(explanation.scan);
    REQUIRE(!is_weighed || explanation.candidates->items[0] == decision.target,
            "the chosen one is not first");
    double last_span = 0;
    unsigned chosen = 0;
    LIST_EACH (other, *explanation.candidates) {
        struct appraisal appraisal = explain_candidate(&explanation, *other);
        WEIGHED_EACH (action, CONCERNS_ANY) {
            const struct weighing *weighing = &appraisal.weights[action];
            REQUIRE(weighing->fate != FATE_OUTRANKED ||
                        selection_prefers(explain_selected(explanation.scan), &weighing->option,
                                          npc->state.target),
                    "an option that is said to have lost ranks higher");
            chosen += weighing->fate == FATE_CHOSEN;
        }
        if (*other == decision.target) {
            REQUIRE(!is_weighed || appraisal.weights[weighed].verdict.weight == decision.weight ||
                        (npc->is_frenzied && !decision.perceived),
                    "the appraisal has another weight");
            continue;
        }
        REQUIRE(appraisal.encounter.span >= last_span, "the candidates are not nearest first");
        last_span = appraisal.encounter.span;
    }
    REQUIRE(is_weighed ? chosen == 1 : chosen <= (weighed != ACTION_NONE), "%u options are said to be chosen",
            chosen);
    struct buffer text = {0};
    tell(&text, world, npc->id);
    buffer_free(&text);
    ask_about_each(world, npc);
    return decision;
}

/* Only the first of two like worlds is ever explained. Returns how many predictions had a target. */
static unsigned explain_world(unsigned seed)
{
    struct generator generator = start(seed);
    struct random random = {seed};
    struct world *worlds[] = {stage_create(), stage_create()};
    struct buffer texts[2] = {0};
    unsigned targets = 0;
    while (generator.turn < (generator.style == STYLE_STORY ? generator_turns(&generator) : 30)) {
        uint64_t seq = worlds[0]->log.newest;
        struct script script;
        generator_next(&generator, worlds[0], &script);
        ROW_EACH (world, worlds) {
            stage_apply(*world, &script.update);
            stage_finish(*world, &random);
        }
        script_free(&script);

        ACTORS_EACH (npc, worlds[0]->slots) {
            if (actor_is_player(npc) || !random_chance(&random, 30)) continue;
            world_mark_saved(worlds[0]);
            struct decision decision = explain_fully(worlds[0], npc);
            REQUIRE(worlds[0]->unsaved.actors.count == 0, "an explanation left something to save");
            if (random_chance(&random, 50)) continue;
            ROW_EACH (world, worlds) stage_play(*world, "scan %s", npc->id);
            REQUIRE(npc->state.action == decision.action && npc->state.target == decision.target &&
                        npc->state.reason == decision.reason && npc->state.weight == decision.weight &&
                        strcmp(actor_behaviour(npc), decision.behaviour ? decision.behaviour->id : "") == 0,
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
    for (unsigned seed = 0; seed < STYLE_COUNT * runner_seed_count(9); seed++) targets += explain_world(seed);
    ck_assert_uint_gt(targets, 100);
}

static void play(struct world *world, const struct update *update)
{
    struct skipped skipped = {0};
    update_apply(world, update, &(struct author){0}, &skipped);
    skipped_free(&skipped);
    stage_finish(world, &(struct random){0});
}

/* Returns NULL if a few tries find none. */
static struct actor *pick_npc(const struct world *world, struct random *random)
{
    for (int tries = 0; tries < 8 && world->slots.count > 0; tries++) {
        struct actor *actor = world_actor_in(world, random_below(random, world->slots.count));
        if (actor && !actor_is_player(actor)) return actor;
    }
    return NULL;
}

/* Tries the first parts of an update as a what-if for several NPCs, and then applies it. Returns how many of
 * the excerpts left some of the world out. */
static unsigned compare_what_ifs(struct world *world, const struct update *whole, struct random *random,
                                 const struct generator *generator)
{
    enum { QUESTIONS = 6 };
    struct update update = {.settings = whole->settings,
                            .has_hour = whole->has_hour,
                            .hour = whole->hour,
                            .behaviours = whole->behaviours,
                            .behaviour_count = whole->behaviour_count,
                            .spaces = whole->spaces,
                            .space_count = whole->space_count,
                            .templates = whole->templates,
                            .template_count = whole->template_count,
                            .actors = whole->actors,
                            .actor_count = whole->actor_count};
    if (random_chance(random, 30)) update.moves = whole->moves;
    struct report reports[24];
    for (uint32_t i = 0; i < whole->report_count && update.report_count < COUNT_OF(reports); i++)
        if (what_if_takes(whole->reports[i].type)) reports[update.report_count++] = whole->reports[i];
    update.reports = reports;
    const char *ids[QUESTIONS] = {0};
    struct buffer foretold = {0};
    struct buffer actual = {0};
    unsigned partial = 0;
    ROW_EACH (id, ids) {
        const struct actor *npc = pick_npc(world, random);
        if (!npc) continue;
        *id = npc->id;
        struct what_if what_if = {0};
        struct error error = {0};
        REQUIRE(what_if_make(&what_if, world, &update, npc->id, NULL, &error), "%s", error.detail);
        while (!what_if_work(&what_if, &error)) REQUIRE(error.code == ERROR_NONE, "%s", error.detail);
        stage_validate(what_if.world);
        partial += what_if.world->actors.count < world->actors.count;
        tell(&foretold, what_if.world, npc->id);
        what_if_free(&what_if);
    }
    play(world, &update);
    ROW_EACH (id, ids)
        if (*id) tell(&actual, world, *id);
    describe_require_same(&foretold, &actual, generator->seed, generator->turn);
    buffer_free(&foretold);
    buffer_free(&actual);
    return partial;
}

START_TEST(a_what_if_is_what_the_update_would_bring)
{
    unsigned partial = 0;
    for (unsigned seed = 0; seed < STYLE_COUNT * runner_seed_count(14); seed++) {
        struct generator generator = start(seed);
        struct random random = {seed};
        struct world *world = stage_create();
        while (generator.turn < generator_turns(&generator)) {
            struct script script;
            generator_next(&generator, world, &script);
            if (generator.turn > 1) partial += compare_what_ifs(world, &script.update, &random, &generator);
            play(world, &script.update);
            script_free(&script);
        }
        world_destroy(world);
        generator_free(&generator);
    }
    ck_assert_uint_gt(partial, 1000);
}

/* Applies one remedy for real, and counts it under the reason that it was for. */
static void follow_remedy(struct world *world, struct random *random, unsigned seed, unsigned *followed)
{
    struct actor *npc = pick_npc(world, random);
    struct explanation explanation = npc ? explain_npc(world, npc, NULL, 0) : (struct explanation){0};
    if (!npc || explanation.candidates->count == 0) return;
    struct actor *other =
        explanation.candidates
            ->items[random_below(random, random_chance(random, 50) ? 1 : explanation.candidates->count)];
    struct appraisal before = explain_candidate(&explanation, other);
    enum action action = random_below(random, ACTION_FLEE + 1);
    struct arena arena = {0};
    struct remedy remedy = action == ACTION_NONE ? remedy_for_perception(&before, &arena)
                                                 : remedy_for_weight(&before, action, &arena);
    if (remedy.exists) {
        struct update update = remedy_to_update(&remedy, before.scan->npc, &arena);
        struct buffer words = {0};
        word_remedy(&words, &remedy, &before, action);
        play(world, &update);
        explanation = explain_npc(world, npc, NULL, 0);
        struct appraisal after = explain_candidate(&explanation, other);
        struct verdict was = before.weights[action].verdict;
        REQUIRE(action == ACTION_NONE ? after.perceived
                                      : (was.weight > 0) != (after.weights[action].verdict.weight > 0),
                "seed %u: the remedy for %s (%s) of %s on %s left it at %s: %s", seed, actions[action].name,
                reasons[was.reason].name, npc->id, other->id,
                reasons[after.weights[action].verdict.reason].name, buffer_text(&words));
        buffer_free(&words);
        followed[was.reason]++;
    }
    arena_free(&arena);
}

START_TEST(following_a_remedy_changes_the_weight)
{
    static const enum reason remediable[] = {
        REASON_NONE,
        REASON_NEARBY,
        REASON_HELLO,
        REASON_OPPONENT,
        REASON_SELF_DEFENCE,
        REASON_DEFENDING_ALLY,
        REASON_RESISTING_ARREST,
        REASON_AGGRESSION,
        REASON_WANTED,
        REASON_TARGET_INCAPACITATED,
        REASON_CONCEALED,
        REASON_PACKAGE,
        REASON_TOO_FAR,
        REASON_ESCORT,
        REASON_NO_HELLO,
        REASON_ALLY,
        REASON_BELOW_THRESHOLD,
        REASON_NO_ALARM,
        REASON_NOT_GUARD,
        REASON_PETTY_BOUNTY,
        REASON_KEEPING_PEACE,
        REASON_KNOWN_CULPRIT,
        REASON_PROTECTING,
        REASON_FRENZY,
        REASON_FEARED,
        REASON_FAR_ENOUGH,
        REASON_GLIMPSED,
        REASON_GIVEN_UP,
        REASON_CALMED,
        REASON_TARGET_CALMED,
    };
    unsigned followed[REASON_COUNT] = {0};
    for (unsigned seed = 0; seed < STYLE_COUNT * runner_seed_count(28); seed++) {
        struct generator generator = start(seed);
        struct random random = {seed};
        struct world *world = stage_create();
        while (generator.turn < generator_turns(&generator)) {
            struct script script;
            generator_next(&generator, world, &script);
            play(world, &script.update);
            script_free(&script);
            for (int i = 0; i < 20; i++) follow_remedy(world, &random, seed, followed);
        }
        world_destroy(world);
        generator_free(&generator);
    }
    ROW_EACH (reason, remediable)
        ck_assert_msg(followed[*reason] > 0, "no remedy for \"%s\"", reasons[*reason].name);
}

Suite *explain_suite(void)
{
    return SUITE_OF("explain", explanations_predict_scans_and_change_nothing,
                    a_what_if_is_what_the_update_would_bring, following_a_remedy_changes_the_weight);
}
