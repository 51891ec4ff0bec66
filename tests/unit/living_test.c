/* The living rules as pure functions, at and beside each threshold. Lengths are at 70 units to the metre. */
#include "sim/mind.h"
#include "tests/unit/suites.h"
#include "tests/unit/support/pose.h"

#define LIVING "set rules=living;"
#define AT(y) "position=0," #y ",0 "

struct row {
    struct pose pose;
    int expected;
    enum action action; /* that the NPC has had toward the other since time 0 */
    int64_t now_ms;
};

#define ROW(npc, other, rest, ...)                                                                           \
    {                                                                                                        \
        .pose = {npc, other, LIVING rest}, .expected = __VA_ARGS__                                           \
    }
#define CHECK_ROWS(measure, rows) check_rows(measure, rows, COUNT_OF(rows))
#define MEASURE(name)                                                                                        \
    static int name(const struct encounter *encounter, __attribute__((unused)) struct world *world)

static void check_rows(int (*measure)(const struct encounter *, struct world *), const struct row *rows,
                       size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        struct world *world;
        struct encounter encounter = pose_strike(&world, row->pose);
        struct actor_state *state = &stage_actor(world, "npc")->state;
        state->action = (uint8_t)row->action;
        if (row->action != ACTION_NONE) state->target = stage_actor(world, "other");
        encounter.now_ms = row->now_ms;
        int got = measure(&encounter, world);
        ck_assert_msg(got == row->expected, "row %d, " POSE_FORMAT ": got %d, not %d", (int)(row - rows),
                      POSE_TEXTS(row->pose), got, row->expected);
        world_destroy(world);
    }
}

MEASURE(sense)
{
    return (int)senses_check(encounter);
}

MEASURE(is_glimpse)
{
    return senses_only_glimpse(encounter);
}

MEASURE(finds_body)
{
    return senses_body(encounter);
}

START_TEST(senses_end_where_they_should)
{
    static const struct row senses[] = {
        ROW("asleep", "", "", SENSE_ASLEEP),
        ROW("", AT(140) "invisible", "engage npc other", SENSE_CLOSE_QUARTERS),
        ROW("", AT(140.1) "invisible", "engage npc other", SENSE_CONCEALED),
        ROW("", AT(140) "invisible", "", SENSE_IN_VIEW),
        ROW("", AT(900) "invisible", "set concealed_range=0", SENSE_IN_VIEW),
        ROW("", AT(-3500), "", SENSE_TRACKED, ACTION_FIGHT),
        ROW("", AT(-3500.1), "", SENSE_BEYOND_VIEW, ACTION_FIGHT),
        ROW("", AT(-400), "", SENSE_OUTSIDE_VIEW, ACTION_SEARCH),
        ROW("", AT(2800), "", SENSE_IN_VIEW),
        ROW("", AT(2800.1), "", SENSE_BEYOND_VIEW),
        ROW("", AT(1400) "visibility=0.5", "", SENSE_IN_VIEW),
        ROW("", AT(1400.1) "visibility=0.5", "", SENSE_BEYOND_VIEW),
        ROW("view_range=1e9", AT(3584.1) "visibility=0.5", "", SENSE_BEYOND_VIEW),
        ROW("", "position=1000,268,900", "", SENSE_IN_VIEW), /* 75 degrees is at 267.95 */
        ROW("", "position=1000,267.9,0", "", SENSE_OUTSIDE_VIEW),
        ROW("fov=180", "position=1000,0,0", "", SENSE_IN_VIEW),
        ROW("fov=180", "position=1000,-0.1,0", "", SENSE_OUTSIDE_VIEW),
        ROW("fov=360", AT(-1000), "", SENSE_IN_VIEW),
        ROW("", AT(-350), "", SENSE_HEARD),
        ROW("", AT(-350.1), "", SENSE_OUTSIDE_VIEW),
        ROW("hearing=2", AT(-700), "", SENSE_HEARD),
        ROW("hearing=0", AT(-1), "", SENSE_OUTSIDE_VIEW),
    };
    static const struct row glimpses[] = {
        ROW("", AT(700.1) "sneaking", "", true),
        ROW("", AT(700) "sneaking", "", false),
        ROW("", AT(900), "", false),
        ROW("", AT(900) "sneaking kind=npc", "", false),
        ROW("", AT(900) "sneaking", "set glimpse_range=0", false),
        ROW("", AT(900) "sneaking", "", false, ACTION_SEARCH),
        ROW("", AT(900) "sneaking", "", true, ACTION_LOOK_AT),
    };
    static const struct row bodies[] = {
        ROW("", "dead", "", true),
        ROW("", AT(-351) "dead", "", false),
        ROW("", "dead kind=creature", "", false),
        ROW("kind=creature", "dead", "", false),
        ROW("kind=creature faction=a", "dead kind=creature faction=a", "", true),
        ROW("kind=creature leader=other", "dead", "", true),
    };
    CHECK_ROWS(sense, senses);
    CHECK_ROWS(is_glimpse, glimpses);
    CHECK_ROWS(finds_body, bodies);
}

MEASURE(stance)
{
    return (int)relation_stance(encounter->npc, encounter->other, encounter->settings);
}

START_TEST(the_most_specific_relation_wins)
{
    static const char *const entries[] = {"a:b",          "@player:b",       "a:@player",
                                          "@any:b",       "@player:@player", "a:@any",
                                          "@any:@player", "@player:@any",    "@any:@any"};
    for (size_t first = 0; first < COUNT_OF(entries); first++) {
        struct buffer script = {0};
        buffer_add_text(&script, "player hero; set relations=");
        for (size_t i = first; i < COUNT_OF(entries); i++)
            buffer_printf(&script, "%s:%s,", entries[i], i == first ? "fear" : "ignore");
        struct row row = {{"faction=a leader=hero", "faction=b", buffer_text(&script)},
                          .expected = STANCE_FEAR};
        check_rows(stance, &row, 1);
        buffer_free(&script);
    }
    static const struct row rows[] = {
        ROW("faction=a", "faction=a", "set relations=a:@any:enemy", STANCE_NONE),
        ROW("faction=a", "faction=a", "set relations=@any:a:fear,a:@any:protect", STANCE_PROTECT),
        ROW("faction=a", "faction=a", "set relations=a:a:enemy", STANCE_ENEMY),
        ROW("faction=a", "faction=b", "set enemies=a:b relations=a:@player:ignore", STANCE_ENEMY),
        ROW("faction=a", "faction=b", "set enemies=a:b relations=a:b:ignore", STANCE_IGNORE),
        ROW("faction=b", "faction=a", "set relations=a:b:enemy", STANCE_NONE),
    };
    CHECK_ROWS(stance, rows);
}

MEASURE(crime_of_a_blow)
{
    struct encounter theirs = encounter_beside(encounter, encounter->other, encounter->npc);
    struct quarrel quarrel = quarrel_between(theirs.npc, theirs.other);
    return quarrel_crime(&theirs, &quarrel, actor_number(theirs.other, ACTOR_HEALTH) == 1);
}

MEASURE(witnesses)
{
    return crime_could_witness(encounter, world_find(world, "victim"));
}

MEASURE(enforces)
{
    return crime_would_enforce(encounter->npc, encounter->other);
}

MEASURE(reports)
{
    return crime_would_report(encounter->npc);
}

START_TEST(crimes_are_told_from_fair_fights)
{
    /* The other strikes the NPC, and kills one that has a health of 1. */
    static const struct row blows[] = {
        ROW("", "", "", CRIME_ASSAULT),
        ROW("health=1", "", "", CRIME_MURDER),
        ROW("", "", "hit other npc 1", -1),
        ROW("health=1", "", "hit other npc 1", CRIME_MURDER),
        ROW("health=1", "", "engage npc other", -1),
        ROW("fight=79.9", "", "", CRIME_ASSAULT),
        ROW("fight=80", "", "", -1),
        ROW("fight=100 calm=1", "", "", CRIME_ASSAULT),
        ROW("kind=creature", "", "", -1),
        ROW("frenzy=1", "", "", -1),
        ROW("", "", "npc third; engage npc third", -1),
        ROW("", "kind=npc guard", "", -1),
        ROW("", "kind=creature", "", -1),
        ROW("guard health=1", "", "crime other theft; engage npc other", CRIME_MURDER),
    };
    static const struct row witnessing[] = {
        ROW("", AT(2000), "", true),
        ROW("", AT(2000.1), "", false),
        ROW("kind=creature", "", "", false),
        ROW("asleep", "", "", false),
        ROW("leader=other", "", "", false),
        ROW("faction=a", "kind=npc faction=a", "npc victim", false),
        ROW("faction=a", "kind=npc faction=a", "npc victim faction=a", true),
        ROW("faction=a", "faction=a", "npc victim", true),
    };
    static const struct row enforcing[] = {
        ROW("guard alarm=0.1", "", "", true),
        ROW("guard alarm=0", "", "", false),
        ROW("", "", "", false),
        ROW("guard calm=1", "", "", false),
        ROW("guard frenzy=1", "", "", false),
        ROW("guard leader=other", "", "", false),
    };
    static const struct row reporting[] = {ROW("alarm=100", "", "", true), ROW("alarm=99.9", "", "", false),
                                           ROW("calm=1", "", "", false)};
    CHECK_ROWS(crime_of_a_blow, blows);
    CHECK_ROWS(witnesses, witnessing);
    CHECK_ROWS(enforces, enforcing);
    CHECK_ROWS(reports, reporting);
}

MEASURE(joins)
{
    return help_joins(encounter, stage_actor(world, "caller"));
}

START_TEST(a_call_is_answered_by_those_it_binds)
{
    static const struct row rows[] = {
        ROW("faction=a", "", "npc caller faction=a " AT(1050), true),
        ROW("faction=a", "", "npc caller faction=a " AT(1050.1), false),
        ROW("faction=a", "faction=a", "npc caller faction=a", false),
        ROW("faction=a", "", "player caller faction=a", false),
        ROW("leader=caller asleep", "", "player caller", true),
        ROW("leader=caller hearing=0", "", "npc caller", false),
        ROW("leader=caller guard", "", "npc caller", false),
        ROW("leader=caller guard", "", "npc caller guard", true),
        ROW("leader=caller", "", "npc caller; truce npc", false),
        ROW("leader=caller leash=500", AT(500), "npc caller", true),
        ROW("leader=caller leash=500", AT(500.1), "npc caller", false),
        ROW("leader=caller flee=100", AT(2239.9), "npc caller", true),
        ROW("leader=caller flee=100", AT(2240), "npc caller", false),
    };
    CHECK_ROWS(joins, rows);
}

MEASURE(is_afraid)
{
    return fear_prevails(encounter);
}

MEASURE(is_far_enough)
{
    return fear_is_far_enough(encounter);
}

MEASURE(has_escaped_unseen)
{
    return fear_has_escaped(encounter, false, 0);
}

/* The chase last saw the other 3,000 units off. */
MEASURE(is_far_enough_in_a_chase)
{
    *(struct chase *)mind_revise(world, stage_actor(world, "npc"), MEMORY_CHASE) =
        (struct chase){.seen_at = vec3(0, 3000, 0)};
    return fear_is_far_enough(encounter);
}

START_TEST(flights_begin_and_end_apart)
{
    /* Fear is the flee rating and 20, as distance does not count for one that is fleeing. */
    static const struct row fears[] = {
        ROW("flee=70", "", "set fAIFleeFleeMult=1", true, ACTION_FLEE),
        ROW("flee=69.9", "", "set fAIFleeFleeMult=1", false, ACTION_FLEE),
        ROW("flee=79.9", "", "set fAIFleeFleeMult=1 commitment=0", false, ACTION_FLEE),
        ROW("", "", "set relations=@any:@player:fear", true),
        ROW("frenzy=1", "", "set relations=@any:@player:fear", false),
    };
    static const struct row distances[] = {
        ROW("", AT(2240), "", true),
        ROW("", AT(2239.9), "", false),
        ROW("", AT(2800), "", true, ACTION_FLEE),
        ROW("", AT(2799.9), "", false, ACTION_FLEE),
        ROW("safe_distance=0", AT(9000), "", false),
    };
    static const struct row escapes[] = {
        ROW("", "", "", true, ACTION_FLEE, 5000),
        ROW("", "", "", false, ACTION_FLEE, 4999),
        ROW("", "", "", false, ACTION_FIGHT, 5000),
        ROW("", AT(2800), "hit other npc 1", true, ACTION_FLEE, 3500),
        ROW("", AT(2800), "hit other npc 1", false, ACTION_FLEE, 3499),
    };
    static const struct row chases[] = {ROW("", AT(2993), "", true, ACTION_FLEE),
                                        ROW("", AT(2992.9), "", false, ACTION_FLEE)};
    CHECK_ROWS(is_afraid, fears);
    CHECK_ROWS(is_far_enough_in_a_chase, chases);
    CHECK_ROWS(is_far_enough, distances);
    CHECK_ROWS(has_escaped_unseen, escapes);
}

/* When it will give up a chase that began at time 0, from 1,000 units off. */
MEASURE(gives_up_at)
{
    struct actor *npc = stage_actor(world, "npc");
    *(struct chase *)mind_revise(world, npc, MEMORY_CHASE) = (struct chase){.mark = 1000};
    struct chase chase = chase_go_on(encounter, npc->state.action, true);
    int64_t end_ms = patience_end_ms(npc, &chase, npc->state.action, encounter->settings);
    return end_ms == NEVER ? -1 : (int)end_ms;
}

/* Of one that it found out of reach at time 0, 1,000 units off. */
MEASURE(leaves_alone)
{
    struct given_up *given_up =
        mind_remember(world, stage_actor(world, "npc"), MEMORY_GIVEN_UP, stage_actor(world, "other"));
    *given_up = (struct given_up){given_up->actor, 0, vec3(0, 1000, 0), FAILURE_OUT_OF_REACH};
    return patience_leaves_alone(encounter);
}

MEASURE(retreats)
{
    stage_actor(world, "npc")->state.reason = REASON_GAVE_UP;
    return patience_is_retreating(encounter->npc, encounter->settings, encounter->now_ms);
}

START_TEST(patience_runs_out_and_comes_back)
{
    static const struct row chases[] = {
        ROW("", AT(930.1), "", 20000, ACTION_FIGHT, 9000),
        ROW("", AT(930), "", 29000, ACTION_FIGHT, 9000),
        ROW("", AT(128.1), "", 58000, ACTION_FIGHT, 50000),
        ROW("", AT(128), "", 70000, ACTION_FIGHT, 50000),
        ROW("", AT(1000), "", 58000, ACTION_FLEE, 9000),
        ROW("patience=90", AT(1000), "", 90000, ACTION_FLEE, 9000),
        ROW("patience=0", AT(1000), "", -1, ACTION_FIGHT, 9000),
    };
    static const struct row memories[] = {
        ROW("", AT(1210), "", true, .now_ms = 5000),
        ROW("", AT(1210.1), "", false, .now_ms = 5000),
        ROW("", AT(1210.1), "", true, .now_ms = 4999),
        ROW("leash=1210", AT(1210.1), "", true, .now_ms = 5000),
        ROW("", AT(128.1), "", true),
        ROW("", AT(128), "", false),
        ROW("", AT(7168), "", true),
        ROW("", AT(7168.1), "", false),
    };
    static const struct row returns[] = {
        ROW("home=0,140.1,0", "", "", true, ACTION_RETURN, 59999),
        ROW("home=0,140.1,0", "", "", false, ACTION_RETURN, 60000),
        ROW("home=0,140,0", "", "", false, ACTION_RETURN),
    };
    CHECK_ROWS(gives_up_at, chases);
    CHECK_ROWS(leaves_alone, memories);
    CHECK_ROWS(retreats, returns);
}

MEASURE(holds_against_a_greeting)
{
    return commitment_holds(encounter, actions[ACTION_GREET].urgency, true);
}

/* It last saw the other at 9 s. */
MEASURE(holds_behind_a_pillar)
{
    *(struct chase *)mind_revise(world, stage_actor(world, "npc"), MEMORY_CHASE) =
        (struct chase){.seen_ms = 9000};
    return commitment_holds(encounter, actions[ACTION_SEARCH].urgency, false);
}

START_TEST(a_commitment_lasts_its_time)
{
    static const struct row rows[] = {
        ROW("", "", "", true, ACTION_GREET, 2999),
        ROW("", "", "", false, ACTION_GREET, 3000),
        ROW("", "", "", false, ACTION_LOOK_AT),
        ROW("", "invisible", "", false, ACTION_GREET),
        ROW("", "", "", false, ACTION_FIGHT),
        ROW("", "", "hit other npc 1", true, ACTION_FIGHT),
        ROW("", "", "hit other npc 1", false, ACTION_FLEE),
        ROW("", "", "engage npc other", true, ACTION_FLEE),
        ROW("", "", "", true, ACTION_REPORT),
        ROW("calm=1", "", "", false, ACTION_REPORT),
        ROW("", "", "", false, ACTION_INVESTIGATE),
    };
    static const struct row pillars[] = {
        ROW("", "", "engage npc other", true, ACTION_FIGHT, 10500),
        ROW("", "", "engage npc other", false, ACTION_FIGHT, 10501),
    };
    CHECK_ROWS(holds_against_a_greeting, rows);
    CHECK_ROWS(holds_behind_a_pillar, pillars);
}

/* What a noise at time 0 has come to by now: when the lead ends, or -1 once the NPC is going back. */
MEASURE(lead_ends_at)
{
    const struct lead before = {ACTION_RETURN, .post = vec3(900, 0, 0)};
    struct lead lead = lead_begin(encounter->npc, &before, ACTION_INVESTIGATE, REASON_NOISE, NULL,
                                  actor_position(encounter->other), encounter->settings, 0);
    *(struct lead *)mind_revise(world, stage_actor(world, "npc"), MEMORY_LEAD) = lead;
    lead = lead_go_on(encounter->npc, false, encounter->settings, encounter->now_ms);
    return lead.action == ACTION_RETURN ? -1 : (int)lead.until_ms;
}

/* A bit for each lead, from the lowest rank up, that would give way to a noise. */
MEASURE(ranks_giving_way)
{
    static const struct lead leads[] = {
        {ACTION_LOOK_AT, .reason = REASON_NOISE},        {ACTION_RETURN, .reason = REASON_GOING_BACK},
        {ACTION_INVESTIGATE, .reason = REASON_NOISE},    {ACTION_INVESTIGATE, .reason = REASON_BODY},
        {ACTION_INVESTIGATE, .reason = REASON_GLIMPSED}, {ACTION_SEARCH, .reason = REASON_KNOWN_CULPRIT},
    };
    int ranks = 0;
    for (size_t i = 0; i < COUNT_OF(leads); i++)
        ranks |= lead_gives_way(&leads[i], ACTION_INVESTIGATE, REASON_NOISE, encounter->settings,
                                encounter->now_ms)
                 << i;
    return ranks;
}

MEASURE(walks)
{
    return lead_would_walk(encounter->npc, actor_position(encounter->other));
}

START_TEST(leads_give_way_and_end)
{
    static const struct row ends[] = {
        ROW("", AT(140.1), "", 30000, .now_ms = 1000),        ROW("", AT(140), "", 5000, .now_ms = 1000),
        ROW("", AT(140), "", 30000, .now_ms = 29999),         ROW("", AT(140), "", -1, .now_ms = 30000),
        ROW("leader=other", AT(140), "", 0, .now_ms = 30000),
    };
    static const struct row ranks[] = {ROW("", "", "", 0x3, .now_ms = 2999),
                                       ROW("", "", "", 0xF, .now_ms = 3000)};
    static const struct row walkers[] = {
        ROW("flee=99.9 leash=100", "", "", true),
        ROW("flee=100", "", "", false),
        ROW("leash=99.9", "", "", false),
        ROW("leader=other", "", "", false),
    };
    CHECK_ROWS(lead_ends_at, ends);
    CHECK_ROWS(ranks_giving_way, ranks);
    CHECK_ROWS(walks, walkers);
}

MEASURE(looks)
{
    return (int)look_weight(encounter).reason;
}

MEASURE(look_was_recent)
{
    return look_is_recent(0, encounter->settings, encounter->now_ms);
}

MEASURE(next_alert)
{
    return (int)alertness_next_ms(encounter->settings, 3, encounter->now_ms);
}

START_TEST(looks_and_alert_scans_keep_time)
{
    static const struct row rows[] = {ROW("", "", "", REASON_NEARBY, ACTION_LOOK_AT, 3999),
                                      ROW("", "", "", REASON_LOOKED_ENOUGH, ACTION_LOOK_AT, 4000)};
    static const struct row pauses[] = {ROW("", "", "", true, .now_ms = 33999),
                                        ROW("", "", "", false, .now_ms = 34000)};
    static const struct row alerts[] = {ROW("", "", "", 300, .now_ms = 299),
                                        ROW("", "", "", 800, .now_ms = 300),
                                        ROW("", "", "set alert_interval=0.053", 31)};
    CHECK_ROWS(looks, rows);
    CHECK_ROWS(look_was_recent, pauses);
    CHECK_ROWS(next_alert, alerts);
}

Suite *living_suite(void)
{
    return SUITE_OF("living", senses_end_where_they_should, the_most_specific_relation_wins,
                    crimes_are_told_from_fair_fights, a_call_is_answered_by_those_it_binds,
                    flights_begin_and_end_apart, patience_runs_out_and_comes_back,
                    a_commitment_lasts_its_time, leads_give_way_and_end, looks_and_alert_scans_keep_time);
}
