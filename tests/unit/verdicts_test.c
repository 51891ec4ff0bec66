/* The tables of docs/rules.md row by row, and the reasons that only a whole scan gives. */
#include "tests/unit/suites.h"
#include "tests/unit/support/pose.h"

struct weighing {
    struct pose pose;
    double weight;
    enum reason reason;
    bool greeted;
};

#define ROW(npc, other, rest, expected, why)                                                                 \
    {                                                                                                        \
        .pose = {npc, other, rest}, .weight = (expected), .reason = (why)                                    \
    }

#define LIVING "set rules=living;"

static const struct weighing looks[] = {
    ROW("", "kind=npc", LIVING, 0, REASON_NO_PLAYER_NEAR),
    ROW("", "", "", 100, REASON_NEARBY),
    ROW("kind=creature", "kind=creature", "", 100, REASON_NEARBY),
    ROW("", "incapacitated invisible", "", 0, REASON_TARGET_INCAPACITATED),
    ROW("package=activate", "invisible", "", 0, REASON_CONCEALED),
    ROW("", "chameleon=75", "", 0, REASON_CONCEALED),
    ROW("", "chameleon=74.9", "", 100, REASON_NEARBY),
    ROW("package=activate", "position=0,640,0", "", 0, REASON_PACKAGE),
    ROW("leader=other", "position=0,640,0", "", 0, REASON_TOO_FAR),
    ROW("", "position=0,639.9,0", "", 100, REASON_NEARBY),
    ROW("", "position=0,9.2,0", "world units_per_metre=1", 0, REASON_TOO_FAR),
    ROW("", "position=0,9.1,0", "world units_per_metre=1", 100, REASON_NEARBY),
    ROW("leader=other", "", "", 0, REASON_ESCORT),
    ROW("", "leader=npc", "", 0, REASON_ESCORT),
    ROW("leader=chief", "leader=chief", "npc chief", 100, REASON_NEARBY),
};

static const struct weighing greetings[] = {
    ROW("", "", "", 100, REASON_HELLO),
    ROW("kind=creature", "kind=npc", "", 0, REASON_CREATURE),
    ROW("", "kind=npc incapacitated", "", 0, REASON_NOT_PLAYER),
    ROW("", "incapacitated invisible", "", 0, REASON_TARGET_INCAPACITATED),
    ROW("hello=0", "chameleon=75", "", 0, REASON_CONCEALED),
    ROW("hello=0 package=none", "", "", 0, REASON_NO_HELLO),
    ROW("package=none", "", "", 0, REASON_PACKAGE),
    ROW("package=escort", "", "", 0, REASON_PACKAGE),
    ROW("package=follow", "", "", 0, REASON_PACKAGE),
    ROW("package=activate", "", "", 0, REASON_PACKAGE),
    ROW("package=travel", "", "", 100, REASON_HELLO),
    ROW("package=pursue", "", "", 100, REASON_HELLO),
    {{"", "position=0,180,0", ""}, 0, REASON_ALREADY_GREETED, .greeted = true},
    ROW("", "position=0,180,0", "", 0, REASON_TOO_FAR),
    ROW("", "position=0,179.9,0", "", 100, REASON_HELLO),
    ROW("hello=-1", "", "", 0, REASON_TOO_FAR),
};

/* Puts the other in combat with a bystander. */
#define BRAWL "npc third; engage other third;"

/* At the usual 100 units, distance adds 20 - 0.005 * 100 = 19.5 to the urge. */
static const struct weighing fights[] = {
    ROW("calm=50", "invisible", "engage npc other", 100, REASON_OPPONENT),
    ROW("party=p", "invisible party=p", "", 0, REASON_CONCEALED),
    ROW("party=p fight=100", "party=p", "truce npc", 0, REASON_ALLY),
    ROW("leader=other fight=100", "", "", 0, REASON_ALLY),
    ROW("fight=100", "", "truce npc 0.001", 0, REASON_TRUCE),
    ROW("fight=100", "", "truce other", 0, REASON_TRUCE),
    ROW("fight=100", "", "truce other 0", 119.5, REASON_AGGRESSION),
    ROW("", "", "engage other npc", 100, REASON_SELF_DEFENCE),
    ROW("calm=0.1", "", "engage other npc", 0, REASON_BELOW_THRESHOLD),
    ROW("leader=third", "", BRAWL, 100, REASON_DEFENDING_ALLY),
    ROW("leader=third", "", "npc third; engage third other", 100, REASON_DEFENDING_ALLY),
    ROW("leader=third calm=1", "", BRAWL, 0, REASON_BELOW_THRESHOLD),
    ROW("guard", "resisting_arrest", "", 100, REASON_RESISTING_ARREST),
    ROW("", "resisting_arrest", "", 0, REASON_BELOW_THRESHOLD),
    ROW("guard calm=1", "resisting_arrest", "", 0, REASON_BELOW_THRESHOLD),
    ROW("guard kind=creature", "resisting_arrest", "", 0, REASON_BELOW_THRESHOLD),
    ROW("guard", "kind=npc resisting_arrest", "", 0, REASON_NOT_A_TARGET),
    ROW("guard", "kind=creature werewolf", BRAWL, 100, REASON_WILD_CREATURE),
    ROW("guard", "kind=creature", "", 0, REASON_NOT_A_TARGET),
    ROW("", "kind=creature", BRAWL, 0, REASON_NOT_A_TARGET),
    ROW("guard", "kind=creature", BRAWL "creature cub leader=other", 100, REASON_WILD_CREATURE),
    ROW("guard", "kind=creature leader=owner", BRAWL "npc owner", 0, REASON_NOT_A_TARGET),
    ROW("guard", "kind=creature leader=owner", BRAWL "npc owner dead", 100, REASON_WILD_CREATURE),
    ROW("guard", "kind=npc werewolf", BRAWL, 100, REASON_WEREWOLF),
    ROW("guard", "known_werewolf death_warrant", BRAWL, 100, REASON_WEREWOLF),
    ROW("guard", "kind=npc known_werewolf", BRAWL, 0, REASON_NOT_A_TARGET),
    ROW("guard", "death_warrant", BRAWL, 100, REASON_DEATH_WARRANT),
    ROW("guard", "death_warrant", "", 0, REASON_BELOW_THRESHOLD),
    ROW("guard", "death_warrant chargen", BRAWL, 0, REASON_BELOW_THRESHOLD),
    ROW("guard enforces_warrants=0", "death_warrant", BRAWL, 0, REASON_BELOW_THRESHOLD),
    ROW("fight=100", "kind=npc", "", 0, REASON_NOT_A_TARGET),
    ROW("fight=100", "kind=npc leader=hero", "player hero space=far", 119.5, REASON_AGGRESSION),
    ROW("fight=100", "kind=npc leader=hero", "player hero suspended", 0, REASON_NOT_A_TARGET),
    ROW("faction=a", "kind=npc faction=b", "set enemies=a:b", 109.5, REASON_AGGRESSION),
    ROW("faction=b", "kind=npc faction=a", "set enemies=a:b", 0, REASON_NOT_A_TARGET),
    ROW("fight=80.5", "", "", 100, REASON_AGGRESSION),
    ROW("fight=80.4", "", "", 0, REASON_BELOW_THRESHOLD),
    ROW("frenzy=70 calm=10", "", "", 109.5, REASON_AGGRESSION),
    ROW("", "werewolf", "", 149.5, REASON_AGGRESSION),
    ROW("fight=80 disposition=0", "", "", 109.5, REASON_AGGRESSION),
    ROW("fight=80 disposition=0 kind=creature", "", "", 0, REASON_BELOW_THRESHOLD),
    ROW("fight=80 disposition=0 dispositions=a:0,other:25", "", "", 104.5, REASON_AGGRESSION),
    ROW("fight=90", "position=0,600,800", "", 105, REASON_AGGRESSION),
    ROW("fight=90 flying", "position=0,600,800", "", 109, REASON_AGGRESSION),
    ROW("fight=90 swimming", "position=0,-60,80", "world up=y units_per_metre=7", 108, REASON_AGGRESSION),
    ROW("frenzy=1", "kind=npc party=p", LIVING "actor npc party=p", 7168, REASON_FRENZY),
    ROW("frenzy=1", "position=0,9000,0", LIVING "engage npc other", 100, REASON_FRENZY),
    ROW("frenzy=1", "kind=npc", "", 0, REASON_NOT_A_TARGET),
    ROW("faction=a", "kind=npc faction=b", "set enemies=a:b territory=100", 109.5, REASON_AGGRESSION),
    ROW("faction=a", "kind=npc faction=b", "set enemies=a:b territory=99.9", 0, REASON_OUTSIDE_TERRITORY),
    ROW("fight=100", "", "set territory=99.9", 119.5, REASON_AGGRESSION),
    ROW("frenzy=1", "kind=npc calm=1", LIVING, 0, REASON_TARGET_CALMED),
    ROW("", "kind=npc calm=1", LIVING "player third; engage other third", 0, REASON_NOT_A_TARGET),
    ROW("guard", "kind=npc", "crime other assault", 100, REASON_KNOWN_CULPRIT),
    ROW("guard", "kind=npc", "crime other theft", 0, REASON_NOT_A_TARGET),
    ROW("guard", "kind=npc resisting_arrest", "crime other theft", 100, REASON_KNOWN_CULPRIT),
    ROW("guard", "kind=npc", LIVING BRAWL, 100, REASON_KEEPING_PEACE),
    ROW("guard", "kind=npc", LIVING "npc third; engage third other; engage other third", 0,
        REASON_NOT_A_TARGET),
    ROW("guard leader=third", "kind=npc", LIVING "npc third; engage third other", 0, REASON_NOT_A_TARGET),
    ROW("guard", "kind=creature flee=100", LIVING "player third; hit third other 1", 0, REASON_NOT_A_TARGET),
    ROW("", "", "set relations=@any:@any:protect;" BRAWL, 100, REASON_PROTECTING),
    ROW("fight=100 leader=third", "", "set relations=@any:@player:ignore;" BRAWL, 0, REASON_IGNORED),
    ROW("", "", "set relations=@any:@player:ignore; engage other npc", 100, REASON_SELF_DEFENCE),
    ROW("fight=100 flee=100 safe_distance=125", "", "", 0, REASON_FAR_ENOUGH),
    ROW("fight=100 flee=100 safe_distance=125.1", "", "", 119.5, REASON_AGGRESSION),
    ROW("fight=100", "sneaking", "set glimpse_range=99.9", 0, REASON_GLIMPSED),
};

static const struct weighing laws[] = {
    ROW("guard", "bounty=1000", "", 200, REASON_WANTED),
    ROW("kind=creature alarm=0", "", "", 0, REASON_CREATURE),
    ROW("alarm=0", "", "", 0, REASON_NO_ALARM),
    ROW("", "kind=npc", "", 0, REASON_NOT_GUARD),
    ROW("guard", "kind=npc incapacitated", "", 0, REASON_NOT_PLAYER),
    ROW("guard", "incapacitated invisible", "", 0, REASON_TARGET_INCAPACITATED),
    ROW("guard leader=other", "invisible", "", 0, REASON_CONCEALED),
    ROW("guard leader=other", "resisting_arrest", "", 0, REASON_ALLY),
    ROW("guard", "resisting_arrest", "", 0, REASON_RESISTING_ARREST),
    ROW("guard", "bounty=999.9", "", 0, REASON_PETTY_BOUNTY),
    ROW("guard alarm=50", "bounty=500", "set iCrimeThreshold=0", 100, REASON_WANTED),
    ROW("guard alarm=50", "bounty=499", "set iCrimeThreshold=0", 0, REASON_BELOW_THRESHOLD),
    ROW("guard alarm=-1", "bounty=1000", "", 0, REASON_BELOW_THRESHOLD),
    ROW("guard calm=1", "bounty=1000", "", 200, REASON_WANTED),
    ROW("guard calm=1", "bounty=1000", LIVING, 0, REASON_CALMED),
    ROW("guard", "", "crime other murder", 100, REASON_KNOWN_CULPRIT),
    ROW("guard", "", "crime other murder; truce other", 0, REASON_PETTY_BOUNTY),
    ROW("guard", "kind=npc", "crime other theft", 100, REASON_KNOWN_CULPRIT),
    ROW("guard", "kind=npc", "crime other murder", 0, REASON_NOT_PLAYER),
    ROW("guard", "", LIVING BRAWL, 100, REASON_KEEPING_PEACE),
    ROW("guard", "bounty=1000 sneaking", "set glimpse_range=99.9", 0, REASON_GLIMPSED),
};

#define FEARED "set relations=@any:@player:fear;"

static const struct weighing flights[] = {
    ROW("", "", FEARED, 1000, REASON_FEARED),
    ROW("flee=100", "", "", 0, REASON_NOT_FEARED),
    ROW("frenzy=1", "", LIVING FEARED, 0, REASON_NOT_FEARED),
    ROW("leader=other", "invisible", FEARED, 0, REASON_CONCEALED),
    ROW("leader=other", "", FEARED, 0, REASON_ALLY),
    ROW("safe_distance=125", "", FEARED, 0, REASON_FAR_ENOUGH),
};

static const struct table {
    enum action action;
    const struct weighing *rows;
    size_t count;
} tables[] = {
    {ACTION_LOOK_AT, looks, COUNT_OF(looks)},  {ACTION_GREET, greetings, COUNT_OF(greetings)},
    {ACTION_FIGHT, fights, COUNT_OF(fights)},  {ACTION_UPHOLD_LAW, laws, COUNT_OF(laws)},
    {ACTION_FLEE, flights, COUNT_OF(flights)},
};

static const struct outcome {
    const char *script;
    enum action action;
    enum reason reason;
} outcomes[] = {
    {"npc npc", ACTION_NONE, REASON_NONE},
    {"npc npc; scan npc", ACTION_NONE, REASON_NOTHING_TO_DO},
    {"npc npc dead suspended incapacitated; scan npc", ACTION_NONE, REASON_DEAD},
    {"npc npc health=0; scan npc", ACTION_NONE, REASON_DEAD},
    {"npc npc health=0.1 suspended incapacitated; scan npc", ACTION_NONE, REASON_SUSPENDED},
    {"npc npc incapacitated leash=1 home=9,0,0; scan npc", ACTION_NONE, REASON_INCAPACITATED},
    {"npc npc leash=1 home=9,0,0; player p; engage npc p", ACTION_RETURN, REASON_LEASH},
    {"npc npc flee=100; player p; engage npc p; sight npc p blocked", ACTION_FLEE, REASON_AFRAID},
    {"npc npc flee=99; player p; engage npc p; sight npc p blocked", ACTION_SEARCH, REASON_LOST_SIGHT},
    {"npc npc; player p position=0,7168,0; engage npc p", ACTION_FIGHT, REASON_OPPONENT},
    {"npc npc; player p position=0,7168.1,0; engage npc p", ACTION_SEARCH, REASON_LOST_SIGHT},
    {"npc npc; player p position=0,9,0; boxes main 0,5,120 1,5,121; engage npc p", ACTION_SEARCH,
     REASON_LOST_SIGHT},
    {"npc npc; player p position=0,9,0; boxes main 0,5,120.1 1,5,121; engage npc p", ACTION_FIGHT,
     REASON_OPPONENT},
    {"npc npc asleep; scan npc", ACTION_NONE, REASON_ASLEEP},
    {"npc npc asleep; noise 0,500,0 500", ACTION_INVESTIGATE, REASON_NOISE},
    {"npc npc; noise 0,500,0 499.9", ACTION_NONE, REASON_NONE},
    {"npc npc flee=100; noise 0,500,0 500", ACTION_LOOK_AT, REASON_NOISE},
    {"npc npc; boxes main -9,250,0 9,250,200; noise 0,500,0 999.9", ACTION_NONE, REASON_NONE},
    {"npc npc; boxes main -9,250,0 9,250,200; noise 0,500,0 1000", ACTION_INVESTIGATE, REASON_NOISE},
    {LIVING "npc npc; npc late dead; scan npc", ACTION_INVESTIGATE, REASON_BODY},
    {LIVING "npc npc guard position=0,900,0; npc prey; creature wolf; engage prey wolf", ACTION_INVESTIGATE,
     REASON_CALL_FOR_HELP},
    {"npc npc; npc watch guard position=0,9000,0; player p; crime p theft", ACTION_REPORT, REASON_WITNESS},

    {LIVING "npc npc patience=1 home=0,-900,0; player p position=0,900,0; engage npc p; step 2",
     ACTION_RETURN, REASON_GAVE_UP},
    {LIVING "npc npc home=0,-900,0; player p position=0,9000,0; engage npc p; step 16", ACTION_RETURN,
     REASON_GOING_BACK},

    {"npc npc flee=100; player p; taunt p npc 5", ACTION_FIGHT, REASON_TAUNTED},
    {"behaviour pray weight=1; npc npc behaviours=pray; scan npc", ACTION_CUSTOM, REASON_BEHAVIOUR},
};

/* Reasons that take a longer past, and which no `action` event shows. */
static const struct sequel {
    const char *script;
    enum action action;
    enum reason reason;
} sequels[] = {
    {"npc npc fight=100 patience=1; player other position=0,900,0; scan npc; step 2", ACTION_FIGHT,
     REASON_GIVEN_UP},
    {"npc npc hello=0; player other; scan npc; step 5", ACTION_LOOK_AT, REASON_LOOKED_LATELY},
    {"set scan_interval=3600 alert_interval=0; npc npc hello=0; player other; scan npc; step 4",
     ACTION_LOOK_AT, REASON_LOOKED_ENOUGH},
};

/* The reasons that the rules have given. */
static bool given[REASON_COUNT];

static void check_table(const struct table *table)
{
    for (const struct weighing *row = table->rows; row < table->rows + table->count; row++) {
        struct world *world;
        struct encounter encounter = pose_strike(&world, row->pose);
        encounter.greeted = row->greeted;
        struct verdict verdict = actions[table->action].weigh(&encounter);
        ck_assert_msg(verdict.weight == row->weight && verdict.reason == row->reason,
                      POSE_FORMAT ": got %.17g, %s", POSE_TEXTS(row->pose), verdict.weight,
                      reasons[verdict.reason].name);
        given[verdict.reason] = true;
        world_destroy(world);
    }
}

static void check_outcomes(void)
{
    ROW_EACH (row, outcomes) {
        struct world *world = stage_create();
        stage_play(world, "%s", row->script);
        const struct actor_state *mind = &stage_actor(world, "npc")->state;
        ck_assert_msg(mind->action == row->action && mind->reason == row->reason, "%s: got %s, %s",
                      row->script, actions[mind->action].name, reasons[mind->reason].name);
        given[mind->reason] = true;
        world_destroy(world);
    }
}

static void check_sequels(void)
{
    ROW_EACH (row, sequels) {
        struct world *world = stage_create();
        stage_play(world, LIVING "%s", row->script);
        struct encounter encounter = encounter_between(stage_actor(world, "npc"), stage_actor(world, "other"),
                                                       &world->settings, world->now_ms);
        enum reason reason = actions[row->action].weigh(&encounter).reason;
        ck_assert_msg(reason == row->reason, "%s: got %s", row->script, reasons[reason].name);
        given[reason] = true;
        world_destroy(world);
    }
}

START_TEST(look_at_follows_its_table)
{
    check_table(&tables[0]);
}

START_TEST(greet_follows_its_table)
{
    check_table(&tables[1]);
}

START_TEST(fight_follows_its_table)
{
    check_table(&tables[2]);
}

START_TEST(uphold_law_follows_its_table)
{
    check_table(&tables[3]);
}

START_TEST(flee_follows_its_table)
{
    check_table(&tables[4]);
}

START_TEST(scans_give_their_own_reasons)
{
    check_outcomes();
}

START_TEST(a_change_of_rules_ends_a_frenzied_fight_at_once)
{
    struct world *world = stage_create();
    stage_play(world, LIVING "npc npc frenzy=1; npc other; scan npc");
    stage_play(world, "set rules=classic");
    ck_assert_int_ne(stage_actor(world, "npc")->state.action, ACTION_FIGHT);
    world_destroy(world);
}

START_TEST(the_tables_give_every_reason)
{
    check_outcomes();
    check_sequels();
    /* These are only of `woke` and `reset` events, which the random worlds cover. */
    given[REASON_BLOW] = given[REASON_ROUTINE] = true;
    ROW_EACH (table, tables) check_table(table);
    for (int reason = 0; reason < REASON_COUNT; reason++)
        ck_assert_msg(given[reason], "no row gives the reason %s", reasons[reason].name);
}

START_TEST(each_action_has_what_its_row_implies)
{
    ROW_EACH (row, actions) {
        ck_assert(row->name && row->verb && !row->weigh == !row->concerns);
        ck_assert_msg(row->range || !(row->concerns & CONCERNS_NEAREST), "%s needs a range", row->name);
        ck_assert_msg(!row->range == !row->range_name && !row->terms == !row->sum, "%s lacks words",
                      row->name);
    }
}

/* An export has them all in one object. */
START_TEST(no_two_memories_share_a_key)
{
    const char *keys[256];
    unsigned count = 0;
    ROW_EACH (kind, memory_kinds) {
        if (!kind->blank) keys[count++] = kind->name;
        FIELDS_EACH (member, kind->members)
            if (kind->blank) keys[count++] = member->name;
    }
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; j < i; j++) ck_assert_msg(!text_equal_loosely(keys[i], keys[j]), "%s", keys[i]);
}

Suite *verdicts_suite(void)
{
    return SUITE_OF("verdicts", look_at_follows_its_table, greet_follows_its_table, fight_follows_its_table,
                    uphold_law_follows_its_table, flee_follows_its_table, scans_give_their_own_reasons,
                    a_change_of_rules_ends_a_frenzied_fight_at_once, the_tables_give_every_reason,
                    each_action_has_what_its_row_implies, no_two_memories_share_a_key);
}
