/* The real simulation against the plain one in reference/, on random worlds. */
#include "sim/fields.h"
#include "tests/unit/reference/model.h"
#include "tests/unit/suites.h"
#include "tests/unit/support/describe.h"
#include "tests/unit/support/generator.h"

struct coverage {
    unsigned types[EVENT_TYPE_COUNT], actions[ACTION_COUNT], reasons[REASON_COUNT];
    unsigned wakings[REASON_COUNT], resets[REASON_COUNT];
    unsigned expiries, missiles, witnesses, heirs;
    unsigned sources, ranges, resumptions, journeys, lone_behaviours;
    unsigned turns_waited, turns_ended, uses[ON_SELF + 1], uses_at_peace;
    uint64_t early_decisions;
};

static void count_events(struct coverage *covered, const struct event_log *log)
{
    for (uint64_t seq = log->oldest; seq <= log->newest; seq++) {
        struct event event;
        event_log_read(log, seq, &event);
        covered->types[event.type]++;
        covered->expiries += event.expired;
        covered->missiles += event.missile;
        covered->wakings[event.reason] += event.type == EVENT_WOKE;
        covered->resets[event.reason] += event.type == EVENT_RESET;
        covered->sources += event.source != NULL;
        covered->resumptions += event.resumed;
        covered->journeys += event.to_space != NULL;
        if (event.type != EVENT_ACTION) continue;
        covered->ranges += event.range > 0;
        covered->lone_behaviours += event.behaviour && !*event.target;
        covered->actions[event.action]++;
        covered->reasons[event.reason]++;
    }
}

static void compare_world(unsigned seed, enum style style, struct coverage *covered)
{
    static const uint32_t leaf_sizes[] = {2, 8, 24, MAX_LEAF_SIZE};
    struct generator generator = generator_start_as(seed, style);
    struct random budgets = {seed};
    struct world *world = stage_create();
    world->leaf_size = RANDOM_PICK(&budgets, leaf_sizes);
    world->lookahead.least = seed % 3;
    struct model model;
    model_init(&model);
    struct buffer actual = {0};

    while (generator.turn < generator_turns(&generator)) {
        uint64_t seq = world->log.newest;
        struct script script;
        generator_next(&generator, world, &script);
        model_update(&model, &script.update, STAGE_CLIENT);
        stage_apply(world, &script.update);
        script_free(&script);
        stage_finish(world, &budgets);
        if (random_chance(&budgets, 50)) world_mark_saved(world);

        describe_events(&actual, world, seq);
        describe_state(&actual, world);
        model_describe(&model.events, &model);
        describe_require_same(&actual, &model.events, seed, generator.turn);
        LIST_EACH (figure, model.actors) {
            const struct actor *actor = stage_actor(world, (*figure)->id);
            for (unsigned i = 0; i < ACTOR_FIELD_COUNT; i++)
                describe_require_same_value(actor_field(i), actor_get(actor, i),
                                            sheet_get(&(*figure)->told, i), actor->id);
            covered->heirs += mask_any(mask_minus(actor->base->given, actor->own));
        }
    }
    count_events(covered, &world->log);
    covered->early_decisions += world->lookahead.total_used;
    covered->witnesses += model.witnesses;
    covered->turns_waited += model.turns_waited;
    covered->turns_ended += model.turns_ended;
    covered->uses_at_peace += model.uses_at_peace;
    for (int on = ON_ENEMY; on <= ON_SELF; on++) covered->uses[on] += model.uses[on];
    buffer_free(&actual);
    model_free(&model);
    world_destroy(world);
    generator_free(&generator);
}

START_TEST(random_worlds_match_the_reference)
{
    struct coverage covered = {0};
    for (unsigned seed = 0; seed < runner_seed_count(70); seed++)
        compare_world(seed, STYLE_CLASSIC, &covered);

    for (int type = 0; type <= EVENT_SIGHT_QUERY; type++)
        ck_assert_msg(covered.types[type] > 0, "no %s event", event_forms[type].name);
    for (int action = 0; action <= ACTION_RETURN; action++)
        ck_assert_msg(covered.actions[action] > 0, "nobody chose %s", actions[action].name);
    for (int reason = REASON_NEARBY; reason <= REASON_LOST_SIGHT; reason++) {
        bool only_declines = reason > REASON_WANTED && reason < REASON_DEAD;
        ck_assert_msg((covered.reasons[reason] == 0) == only_declines, "%u actions for the reason %s",
                      covered.reasons[reason], reasons[reason].name);
    }
    ck_assert_uint_gt(covered.expiries, 0);
    ck_assert_uint_gt(covered.missiles, 0);
    ck_assert_uint_gt(covered.witnesses, 20);
    ck_assert_uint_gt(covered.heirs, 1000);
    ck_assert_uint_gt(covered.early_decisions, 1000);
}

static void require_roles(const struct coverage *covered)
{
    for (int type = EVENT_EFFECT_ENDED; type <= EVENT_FELL_ASLEEP; type++)
        ck_assert_msg(covered->types[type] > 20, "%u %s events", covered->types[type],
                      event_forms[type].name);
    for (int on = ON_ENEMY; on <= ON_SELF; on++) ck_assert_uint_gt(covered->uses[on], 20);
    ck_assert_uint_gt(covered->uses_at_peace, 20);
    ck_assert_uint_gt(covered->early_decisions, 1000);
    ck_assert_uint_gt(covered->turns_waited, 20);
    ck_assert_uint_gt(covered->turns_ended, 0);
    ck_assert_uint_gt(covered->ranges, 20);
    ck_assert_uint_gt(covered->sources, 20);
    ck_assert_uint_gt(covered->resumptions, 20);
    ck_assert_uint_gt(covered->journeys, 20);
    ck_assert_uint_gt(covered->lone_behaviours, 20);
    ck_assert_uint_gt(covered->actions[ACTION_CUSTOM], covered->lone_behaviours + 20);
}

START_TEST(living_worlds_match_the_reference)
{
    struct coverage covered = {0};
    for (unsigned seed = 0; seed < runner_seed_count(40); seed++) {
        compare_world(seed, STYLE_MIXED, &covered);
        compare_world(seed, STYLE_STORY, &covered);
    }
    /* Here a witness tells a guard of a violent crime in the scan in which it attacks the culprit. */
    compare_world(285, STYLE_MIXED, &covered);
    compare_world(285, STYLE_STORY, &covered);
    /* Here a template loses its routine while several of its actors sleep by it. */
    compare_world(564, STYLE_MIXED, &covered);
    compare_world(564, STYLE_STORY, &covered);

    static const enum reason only_declining[] = {
        REASON_NOT_FEARED,     REASON_IGNORED,           REASON_FAR_ENOUGH,    REASON_GIVEN_UP,
        REASON_CALMED,         REASON_TARGET_CALMED,     REASON_LOOKED_ENOUGH, REASON_LOOKED_LATELY,
        REASON_NO_PLAYER_NEAR, REASON_OUTSIDE_TERRITORY, REASON_BLOW,          REASON_ROUTINE};
    static const enum reason wakings[] = {REASON_BLOW, REASON_NOISE, REASON_CALL_FOR_HELP, REASON_OPPONENT,
                                          REASON_ROUTINE};
    static const enum reason resets[] = {REASON_GAVE_UP, REASON_LOST_SIGHT, REASON_LEASH, REASON_BLOW};
    for (int type = 0; type <= EVENT_RESET; type++)
        ck_assert_msg(covered.types[type] > 0, "no %s event", event_forms[type].name);
    for (int action = 0; action < ACTION_COUNT; action++)
        ck_assert_msg(covered.actions[action] > 0, "nobody chose %s", actions[action].name);
    for (unsigned reason = REASON_KEEPING_PEACE; reason < REASON_COUNT; reason++) {
        bool only_declines = false;
        ROW_EACH (row, only_declining) only_declines |= *row == reason;
        ck_assert_msg((covered.reasons[reason] == 0) == only_declines, "%u actions for the reason %s",
                      covered.reasons[reason], reasons[reason].name);
    }
    ROW_EACH (reason, wakings)
        ck_assert_msg(covered.wakings[*reason] > 0, "nobody woke for %s", reasons[*reason].name);
    ROW_EACH (reason, resets)
        ck_assert_msg(covered.resets[*reason] > 0, "nobody reset for %s", reasons[*reason].name);
    require_roles(&covered);
}

Suite *random_world_suite(void)
{
    return SUITE_OF("random_world", random_worlds_match_the_reference, living_worlds_match_the_reference);
}
