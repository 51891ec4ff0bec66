/* The rules that give a number or a yes: dice, awareness, fear, the leash, attack delays and storms. */
#include "tests/unit/suites.h"
#include "tests/unit/support/pose.h"

struct row {
    struct pose pose;
    double expected;
};

/* `measure` may first give the NPC a past. */
#define CHECK_ROWS(measure, rows) check_rows(measure, rows, COUNT_OF(rows))

static void check_rows(double (*measure)(const struct encounter *, struct actor_state *),
                       const struct row *rows, size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        struct world *world;
        struct encounter encounter = pose_strike(&world, row->pose);
        double got = measure(&encounter, &stage_actor(world, "npc")->state);
        ck_assert_msg(fabs(got - row->expected) < 1e-9, POSE_FORMAT ": got %.17g, not %g",
                      POSE_TEXTS(row->pose), got, row->expected);
        world_destroy(world);
    }
}

#define MEASURE(name)                                                                                        \
    static double name(const struct encounter *encounter, __attribute__((unused)) struct actor_state *mind)

START_TEST(dice_give_the_check_values)
{
    ck_assert_uint_eq(hash_text("guard"), 0xAABE362250E8C5EE);
    static const int rolls[] = {91, 19, 86};
    for (unsigned n = 0; n < COUNT_OF(rolls); n++)
        ck_assert_int_eq(dice_roll(0, hash_text("guard"), hash_text("thief"), n), rolls[n]);
}

START_TEST(a_roll_stands_for_one_period)
{
    struct world *world = stage_create();
    stage_play(world, "npc guard; player thief");
    struct encounter encounter =
        encounter_between(stage_actor(world, "guard"), stage_actor(world, "thief"), &world->settings, 0);
    int64_t phase = 0xAABE362250E8C5EE % 5000;
    const int64_t rolls[][2] = {
        {0, 91}, {phase - 1, 91}, {phase, 19}, {phase + 4999, 19}, {phase + 5000, 86}};
    ROW_EACH (row, rolls) {
        encounter.now_ms = (*row)[0];
        ck_assert_int_eq(awareness_check(&encounter).roll, (*row)[1]);
    }
    world_destroy(world);
}

MEASURE(stealth)
{
    return awareness_check(encounter).stealth;
}

MEASURE(vigilance)
{
    return awareness_check(encounter).vigilance;
}

MEASURE(notice_chance)
{
    return awareness_check(encounter).notice_chance;
}

MEASURE(noticed)
{
    return awareness_holds(encounter);
}

MEASURE(noticed_in_a_chase)
{
    mind->action = ACTION_FIGHT;
    mind->target = (struct actor *)encounter->other;
    return awareness_holds(encounter);
}

/* Default stats give a skill of 5 + 8 + 4 = 17, an energy of 1.25, and a factor of 0.7 for the distance. */
START_TEST(stealth_meets_vigilance)
{
    static const struct row stealth_rows[] = {
        {{"", "", ""}, 0},
        {{"", "sneaking", ""}, 17 * 0.7 * 1.25},
        {{"", "sneaking boot_weight=7", ""}, 10 * 0.7 * 1.25},
        {{"", "sneaking position=0,750,0", ""}, 17 * 2 * 1.25},
        {{"", "sneaking fatigue=50", ""}, 17 * 0.7},
        {{"", "sneaking fatigue=-50", ""}, 17 * 0.7 * 0.75},
        {{"", "sneaking fatigue=500", ""}, 17 * 0.7 * 1.25},
        {{"", "sneaking fatigue=0 max_fatigue=0", ""}, 17 * 0.7 * 1.25},
        {{"", "chameleon=30 invisible", ""}, 130},
    };
    CHECK_ROWS(stealth, stealth_rows);
    static const struct row vigilance_rows[] = {
        {{"", "", ""}, 17 * 1.25 * 1.5},
        {{"", "position=100,0,0", ""}, 17 * 1.25 * 1.5},
        {{"", "position=100,-0.1,0", ""}, 17 * 1.25 * 0.5},
        {{"blind=27 fatigue=50", "", ""}, -10 * 1.5},
    };
    CHECK_ROWS(vigilance, vigilance_rows);
}

/* With blind=17 vigilance is 0, so the roll has to reach the chameleon. */
START_TEST(a_roll_must_reach_the_difference)
{
    static const struct row noticed_rows[] = {
        {{"blind=17", "chameleon=40", "set fixed_roll=40"}, true},
        {{"blind=17", "chameleon=40", "set fixed_roll=39"}, false},
        {{"", "invisible", "set fixed_roll=69"}, true},
        {{"", "invisible", "set fixed_roll=68"}, false},
    };
    CHECK_ROWS(noticed, noticed_rows);
    static const struct row notice_chance_rows[] = {
        {{"", "", ""}, 1},
        {{"blind=17", "chameleon=40", "set fixed_roll=0"}, 0.6},
        {{"blind=17", "chameleon=40.5", ""}, 0.59},
        {{"blind=17", "chameleon=99", ""}, 0.01},
        {{"blind=17", "chameleon=1e9", ""}, 0},
    };
    CHECK_ROWS(notice_chance, notice_chance_rows);
    static const struct row noticed_in_a_chase_rows[] = {
        {{"", "chameleon=74", "set fixed_roll=0"}, true},
        {{"", "chameleon=75", "set fixed_roll=0"}, false},
    };
    CHECK_ROWS(noticed_in_a_chase, noticed_in_a_chase_rows);
}

MEASURE(greeting_is_forgotten)
{
    return greet_is_forgotten(encounter);
}

START_TEST(a_greeting_is_forgotten_at_twice_its_range)
{
    static const struct row greeting_is_forgotten_rows[] = {
        {{"", "position=0,360,0", ""}, false},
        {{"", "position=0,360.1,0", ""}, true},
    };
    CHECK_ROWS(greeting_is_forgotten, greeting_is_forgotten_rows);
}

MEASURE(fear)
{
    return fear_rating(encounter);
}

MEASURE(fear_in_flight)
{
    mind->action = ACTION_FLEE;
    return fear_rating(encounter);
}

START_TEST(fear_follows_its_formula)
{
    static const struct row fear_rows[] = {
        {{"", "", ""}, 9 + 19.5},
        {{"flee=100", "", ""}, 100},
        {{"flee=99", "", ""}, 29.7 + 19.5},
        {{"demoralize=90 rally=10", "", ""}, 110},
        {{"flee=0", "", ""}, 0},
        {{"flee=0 health=50", "", ""}, 3.5 + 19.5},
        {{"health=10", "", "set fAIFleeHealthMult=100"}, 90 + 9 + 19.5},
        {{"flying", "position=0,600,800", ""}, 9 + 19},
    };
    CHECK_ROWS(fear, fear_rows);
    static const struct row fear_in_flight_rows[] = {
        {{"", "position=0,4000,0", ""}, 9 + 20},
    };
    CHECK_ROWS(fear_in_flight, fear_in_flight_rows);
}

MEASURE(strayed)
{
    return leash_has_strayed(encounter->npc, encounter->settings, 14999);
}

MEASURE(strayed_later)
{
    return leash_has_strayed(encounter->npc, encounter->settings, 15000);
}

MEASURE(strayed_on_the_way_home)
{
    mind->action = ACTION_RETURN;
    return strayed(encounter, mind);
}

/* How many of the four actions the leash forbids, which are the last two if any. */
MEASURE(forbidden)
{
    ck_assert(!leash_forbids(encounter, ACTION_LOOK_AT) && !leash_forbids(encounter, ACTION_GREET));
    return leash_forbids(encounter, ACTION_FIGHT) + leash_forbids(encounter, ACTION_UPHOLD_LAW);
}

START_TEST(the_leash_has_three_lengths)
{
    static const struct row strayed_rows[] = {
        {{"home=1e9,0,0", "", ""}, false},
        {{"leash=100 home=100,0,0", "", "world units_per_metre=1"}, false},
        {{"leash=100 home=100.1,0,0", "", ""}, true},
        {{"leash=100 home=200,0,0", "", "hit other npc 0"}, false},
        {{"leash=100 home=200.1,0,0", "", "hit other npc 0"}, true},
    };
    CHECK_ROWS(strayed, strayed_rows);
    static const struct row strayed_later_rows[] = {
        {{"leash=100 home=200,0,0", "", "hit other npc 0"}, true},
    };
    CHECK_ROWS(strayed_later, strayed_later_rows);
    static const struct row strayed_on_the_way_home_rows[] = {
        {{"leash=100 home=25,0,0", "", ""}, false},
        {{"leash=100 home=25.1,0,0", "", "hit other npc 0"}, true},
    };
    CHECK_ROWS(strayed_on_the_way_home, strayed_on_the_way_home_rows);
    static const struct row forbidden_rows[] = {
        {{"", "", ""}, 0},
        {{"leash=100", "", ""}, 0},
        {{"leash=99.9", "", ""}, 2},
        {{"leash=99.9", "", "engage npc other"}, 0},
    };
    CHECK_ROWS(forbidden, forbidden_rows);
}

MEASURE(delay)
{
    return (double)attack_delay_ms(encounter->npc, encounter->settings, 0);
}

START_TEST(the_attack_delay_is_capped)
{
    static const struct row delay_rows[] = {
        {{"", "", "set fixed_roll=0"}, 100},
        {{"", "", "set fixed_roll=89"}, 990},
        {{"", "", "set fixed_roll=90"}, 1000},
        {{"", "", "set fixed_roll=99"}, 1000},
        {{"", "", "set fixed_roll=10 fCombatDelayNPC=2 fCombatDelayCreature=3"}, 2100},
        {{"kind=creature", "", "set fixed_roll=10 fCombatDelayNPC=2 fCombatDelayCreature=3"}, 3100},
    };
    CHECK_ROWS(delay, delay_rows);
}

MEASURE(shields)
{
    return storm_shields(encounter->npc, encounter->npc->space->wind, encounter->settings);
}

/* The angle whose cosine is 0.5 has a tangent of 1.732. */
START_TEST(storms_make_people_shield_their_faces)
{
    static const struct row shields_rows[] = {
        {{"", "", "wind main 0,-0.71,0"}, true},
        {{"", "", "wind main 0,-0.7,0"}, false},
        {{"", "", "wind main 0,-0.7,0; world units_per_metre=1"}, false},
        {{"", "", "set fStromWindSpeed=-1"}, false},
        {{"kind=player facing=0,0.001,0", "", "wind main 0,-1,0"}, true},
        {{"kind=creature", "", "wind main 0,-1,0"}, false},
        {{"werewolf", "", "wind main 0,-1,0"}, false},
        {{"kind=player known_werewolf", "", "wind main 0,-1,0"}, true},
        {{"weapon_drawn", "", "wind main 0,-1,0"}, false},
        {{"spell_readied", "", "wind main 0,-1,0"}, false},
        {{"dead", "", "wind main 0,-1,0"}, false},
        {{"suspended", "", "wind main 0,-1,0"}, false},
        {{"", "", "wind main 1.73,-1,0"}, true},
        {{"", "", "wind main 1.74,-1,0"}, false},
        {{"facing=1,0,0", "", "wind main 1,0,0"}, false},
        {{"facing=1,0,0", "", "wind main 1,0,0; set storm_test=original"}, true},
        {{"", "", "wind main 1.73,-1,0; set storm_test=original"}, true},
        {{"", "", "wind main 1.74,-1,0; set storm_test=original"}, false},
        {{"", "", "wind main 1.73,1,0; set storm_test=tailwind"}, true},
        {{"", "", "wind main 1.74,1,0; set storm_test=tailwind"}, false},
    };
    CHECK_ROWS(shields, shields_rows);
}

Suite *formulas_suite(void)
{
    return SUITE_OF("formulas", dice_give_the_check_values, a_roll_stands_for_one_period,
                    stealth_meets_vigilance, a_roll_must_reach_the_difference,
                    a_greeting_is_forgotten_at_twice_its_range, fear_follows_its_formula,
                    the_leash_has_three_lengths, the_attack_delay_is_capped,
                    storms_make_people_shield_their_faces);
}
