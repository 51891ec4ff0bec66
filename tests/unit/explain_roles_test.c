/* In random worlds, what is said of behaviours, abilities and routines comes true, and their remedies work.
 */
#include "tests/unit/suites.h"
#include "tests/unit/support/generator.h"

#include "explain/word_roles.h"
#include "rules/day.h"
#include "sim/behaviours.h"
#include "sim/routines.h"

#define MOST_KINDS 16

struct probe {
    struct world *world;
    struct random random;
    unsigned seed;
    struct arena arena;
    unsigned met[MOST_KINDS], followed[MOST_KINDS]; /* how often each reason came up, and was remedied */
};

static void play(struct world *world, const struct update *update)
{
    stage_apply(world, update);
    stage_finish(world, &(struct random){0});
}

/* Returns false if npcd has put a walker beside the place that the remedy names, as that is in a wall. */
static bool follow(struct probe *probe, const struct remedy *remedy, const struct actor *npc)
{
    struct update update = remedy_to_update(remedy, npc, &probe->arena);
    struct skipped skipped = {0};
    update_apply(probe->world, &update, &(struct author){0}, &skipped);
    skipped_free(&skipped);
    const union value *place = patch_find(&remedy->other.fields, ACTOR_POSITION);
    const struct actor *other = place ? stage_actor(probe->world, remedy->other.id) : NULL;
    return !other || !actor_is_walker(other) || vec3_equal(actor_position(other), place->vector);
}

/* Tries some of the NPCs that have that list, after each update of many worlds. */
static struct probe survey(enum actor_field list, void (*try)(struct probe *probe, struct actor *npc))
{
    struct probe probe = {0};
    for (probe.seed = 0; probe.seed < 2 * runner_seed_count(40); probe.seed++) {
        struct generator generator =
            generator_start_as(probe.seed / 2, probe.seed % 2 ? STYLE_STORY : STYLE_MIXED);
        generator.has_roles = true;
        generator.has_walkers = probe.seed % 3 == 0;
        probe.random = (struct random){probe.seed};
        probe.world = stage_create();
        while (generator.turn < generator_turns(&generator)) {
            struct script script;
            generator_next(&generator, probe.world, &script);
            play(probe.world, &script.update);
            script_free(&script);
            ACTORS_EACH (npc, probe.world->slots) {
                if (actor_is_player(npc) || !actor_list_of(npc, list) || !random_chance(&probe.random, 30))
                    continue;
                try(&probe, npc);
                stage_finish(probe.world, &probe.random);
                arena_free(&probe.arena);
            }
        }
        world_destroy(probe.world);
        generator_free(&generator);
    }
    return probe;
}

/* Half the time, about one of its nearest candidates. */
static struct explanation ask(struct probe *probe, const struct actor *npc)
{
    struct explanation explanation = explain_npc(probe->world, npc, NULL, 0);
    uint32_t count = MIN(explanation.candidates->count, 6);
    if (count == 0 || random_chance(&probe->random, 50)) return explanation;
    return explain_npc(probe->world, npc, explanation.candidates->items[random_below(&probe->random, count)],
                       1);
}

static void try_behaviours(struct probe *probe, struct actor *npc)
{
    struct explanation explanation = ask(probe, npc);
    struct prospect picked = {0};
    unsigned count = 0;
    ITEMS_EACH (struct behaviour_name, name, actor_list_of(npc, ACTOR_BEHAVIOURS)) {
        struct prospect prospect = prospect_of(&explanation, behaviour_named(probe->world, name));
        bool is_decided = explanation.decision.behaviour == prospect.behaviour &&
                          explanation.decision.target == prospect.other;
        REQUIRE(is_decided == (prospect.reason <= PROSPECT_RUNNING), "seed %u: %s of %s is said to be %s",
                probe->seed, name->id, npc->id, prospect_names[prospect.reason]);
        probe->met[prospect.reason]++;
        if (random_below(&probe->random, ++count) == 0) picked = prospect;
    }
    if (!picked.behaviour) return;

    struct buffer words = {0};
    struct remedy remedy = word_prospect(&words, &picked, &probe->arena);
    if (remedy.exists && follow(probe, &remedy, npc)) {
        explanation = explain_npc(probe->world, npc, picked.other, 1);
        struct prospect after = prospect_of(&explanation, picked.behaviour);
        enum prospect_reason reason = after.reason;
        buffer_add_text(&words, ". Then: ");
        word_prospect(&words, &after, &probe->arena);
        bool has_worked =
            reason != picked.reason && (remedy.fate != FATE_CHOSEN || reason == PROSPECT_CHOSEN);
        REQUIRE(has_worked, "seed %u: %s of %s is %s after: %s", probe->seed, picked.behaviour->id, npc->id,
                prospect_names[reason], buffer_text(&words));
        probe->followed[picked.reason]++;
    }
    buffer_free(&words);
}

START_TEST(behaviours_are_told_as_the_scan_takes_them_and_their_remedies_work)
{
    struct probe probe = survey(ACTOR_BEHAVIOURS, try_behaviours);
    for (enum prospect_reason reason = 0; reason <= PROSPECT_COMMITMENT; reason++)
        ck_assert_msg(probe.met[reason] > 0, "no behaviour was \"%s\"", prospect_names[reason]);
    ck_assert_uint_gt(probe.followed[PROSPECT_CONDITION], 100);
    ck_assert_uint_gt(probe.followed[PROSPECT_NOT_PERCEIVED], 20);
}

static void try_abilities(struct probe *probe, struct actor *npc)
{
    struct explanation explanation = ask(probe, npc);
    struct arsenal arsenal = arsenal_of(&explanation);
    struct readiness picked = {0};
    unsigned count = 0;
    ITEMS_EACH (struct ability, ability, actor_list_of(npc, ACTOR_ABILITIES)) {
        struct readiness readiness = readiness_of(&arsenal, ability);
        bool is_used =
            arsenal.use.ability == ability && (!explanation.target || arsenal.use.target == readiness.other);
        REQUIRE(is_used == readiness_is_chosen(&readiness) &&
                    (!is_used || arsenal.use.target == readiness.other),
                "seed %u: %s of %s is said to be %s", probe->seed, ability->id, npc->id,
                readiness_name(&readiness));
        probe->met[readiness.unfitness]++;
        if (random_below(&probe->random, ++count) == 0) picked = readiness;
    }
    if (!picked.other) return;

    struct buffer words = {0};
    struct remedy remedy = word_readiness(&words, &picked, &probe->arena);
    if (remedy.exists && follow(probe, &remedy, npc)) {
        REQUIRE(picked.other->in_play &&
                    abilities_check(probe->world, npc, picked.ability, picked.other) == UNFIT_NONE,
                "seed %u: %s of %s does not fit after: %s", probe->seed, picked.ability->id, npc->id,
                buffer_text(&words));
        probe->followed[picked.unfitness]++;
    }
    buffer_free(&words);
}

START_TEST(abilities_are_told_as_a_try_takes_them_and_their_remedies_work)
{
    static const enum unfitness remediable[] = {UNFIT_HEALTHY, UNFIT_TOO_FAR, UNFIT_TOO_NEAR, UNFIT_NO_PLACE};
    struct probe probe = survey(ACTOR_ABILITIES, try_abilities);
    ROW_EACH (unfitness, remediable)
        ck_assert_msg(probe.followed[*unfitness] > 0, "no remedy for %d", *unfitness);
    ck_assert_uint_gt(probe.met[UNFIT_NONE], 100);
}

/* Whether a check that is made at once has it set out for that entry and point. */
static bool sets_out(struct world *world, struct actor *npc, const struct day_plan *plan)
{
    uint64_t seq = world->log.newest;
    routines_check(world, npc);
    while (seq < world->log.newest) {
        struct event event;
        event_log_read(&world->log, ++seq, &event);
        if (event.type != EVENT_ACTIVITY) continue;
        REQUIRE(strcmp(event.activity, plan->due->activity) == 0 && vec3_equal(event.point, plan->point) &&
                    strcmp(routine_space(npc, plan->due), plan->space) == 0 &&
                    (plan->stage == STAGE_ASLEEP || event.resumed == (plan->stage == STAGE_RESUMING)),
                "%s sets out otherwise than it was said to", npc->id);
        return true;
    }
    return false;
}

static void try_routine(struct probe *probe, struct actor *npc)
{
    struct world *world = probe->world;
    struct day_plan plan = day_plan_of(explain_npc(world, npc, NULL, 0).scan);
    struct remedy remedy = remedy_for_routine(&plan, &probe->arena);
    probe->met[plan.stage]++;
    if (remedy.exists && random_chance(&probe->random, 30)) {
        follow(probe, &remedy, npc);
        bool has_worked = plan.stage == STAGE_INTERRUPTED ? routine_is_free(npc)
                          : plan.stage == STAGE_ASLEEP
                              ? !routine_due(npc, day_time(&world->settings, plan.check_ms))->asleep
                              : routine_is_there(npc, &world->settings);
        REQUIRE(has_worked, "seed %u: the remedy for %s of %s has failed", probe->seed,
                stage_names[plan.stage], npc->id);
        probe->followed[plan.stage]++;
        return;
    }
    bool has_set_out = sets_out(world, npc, &plan);
    REQUIRE(plan.stage == STAGE_ASLEEP ||
                has_set_out == (plan.stage == STAGE_DUE || plan.stage == STAGE_RESUMING),
            "seed %u: %s was said to be %s", probe->seed, npc->id, stage_names[plan.stage]);
    world_review_timer(world, npc);
    timeline_open(world);
}

START_TEST(routines_are_told_as_a_check_takes_them_and_their_remedies_work)
{
    static const enum routine_stage remediable[] = {STAGE_ASLEEP, STAGE_INTERRUPTED, STAGE_ON_ITS_WAY};
    struct probe probe = survey(ACTOR_ROUTINE, try_routine);
    for (enum routine_stage stage = 0; stage <= STAGE_ON_ITS_WAY; stage++)
        ck_assert_msg(probe.met[stage] > 0, "no routine was \"%s\"", stage_names[stage]);
    ROW_EACH (stage, remediable)
        ck_assert_msg(probe.followed[*stage] > 0, "no remedy for \"%s\"", stage_names[*stage]);
}

Suite *explain_roles_suite(void)
{
    return SUITE_OF("explain_roles", behaviours_are_told_as_the_scan_takes_them_and_their_remedies_work,
                    abilities_are_told_as_a_try_takes_them_and_their_remedies_work,
                    routines_are_told_as_a_check_takes_them_and_their_remedies_work);
}
