/* Both selections, through whole scans. In each row the winner loses on the tie-breakers that come later. */
#include "tests/unit/suites.h"
#include "tests/unit/support/stage.h"

struct row {
    const char *why;
    const char *before, *then;
    enum action action;
    const char *target;
};

static void check_rows(const char *selection, const struct row *rows, size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        struct world *world = stage_create();
        stage_play(world, "set selection=%s fixed_roll=99; npc npc; %s", selection, row->before);
        stage_play(world, "%s; scan npc", row->then);
        const struct actor_state *mind = &stage_actor(world, "npc")->state;
        ck_assert_msg(mind->action == row->action && mind->target == stage_actor(world, row->target),
                      "%s: got %s on %s", row->why, actions[mind->action].name,
                      mind->target ? mind->target->id : "nobody");
        world_destroy(world);
    }
}

START_TEST(best_breaks_ties_in_order)
{
    static const struct row rows[] = {
        {"a perceived opponent", "actor npc guard; player a bounty=5000; npc b", "engage npc b", ACTION_FIGHT,
         "b"},
        {"not an unseen one", "actor npc guard; player a bounty=5000; npc b",
         "engage npc b; sight npc b blocked", ACTION_UPHOLD_LAW, "a"},
        {"weight", "actor npc guard fight=200; player a bounty=1000", "", ACTION_FIGHT, "a"},
        {"law before fight", "actor npc guard fight=180; player a bounty=1000", "", ACTION_UPHOLD_LAW, "a"},
        {"fight before greet", "player a; npc b", "engage npc b; sight npc b blocked", ACTION_SEARCH, "b"},
        {"greet before look", "player a incapacitated; npc b; player c position=0,99,0", "", ACTION_GREET,
         "c"},
        {"perceived", "npc a; npc b", "hit a npc 50; sight npc a blocked; engage b npc", ACTION_FIGHT, "b"},
        {"threat", "player a; npc b", "hit a npc 10; hit b npc 10.5", ACTION_FIGHT, "b"},
        {"the target's threat counts more", "npc a; npc b; hit b npc 10", "hit a npc 10.9", ACTION_FIGHT,
         "b"},
        {"but only a tenth", "npc a; npc b; hit a npc 10", "hit b npc 11.1", ACTION_FIGHT, "b"},
        {"a player", "npc a; scan npc", "player b position=0,500,0", ACTION_LOOK_AT, "b"},
        {"the target", "npc b position=0,500,0; scan npc", "npc a", ACTION_LOOK_AT, "b"},
        {"the nearer", "npc a position=0,9,0; npc b position=0,8,0", "", ACTION_LOOK_AT, "b"},
        {"the first by id", "npc a9 position=0,9,0; npc a10 position=9,0,0", "", ACTION_LOOK_AT, "a10"},
        {"ids are unsigned bytes", "npc \xC3\xA9; npc z", "", ACTION_LOOK_AT, "z"},
    };
    check_rows("best", rows, COUNT_OF(rows));
}

START_TEST(first_keeps_the_order_of_the_research)
{
    static const struct row rows[] = {
        {"look before greet", "player a", "", ACTION_LOOK_AT, "a"},
        {"look before a running fight", "player a", "engage npc a", ACTION_LOOK_AT, "a"},
        {"greet before fight", "set look_range=0; player a", "engage npc a", ACTION_GREET, "a"},
        {"fight before law", "actor npc guard fight=180; player a bounty=1000", "", ACTION_FIGHT, "a"},
        {"players first", "npc a; player b position=0,500,0", "", ACTION_LOOK_AT, "b"},
        {"then by id", "npc b; npc a position=0,500,0", "", ACTION_LOOK_AT, "a"},
        {"a greater weight", "actor npc fight=80.5; player a", "", ACTION_FIGHT, "a"},
        {"above the whole part", "actor npc guard; player a bounty=1009; player b bounty=1001", "",
         ACTION_UPHOLD_LAW, "b"},
        {"not equal to it", "actor npc guard; player a bounty=1009; player b bounty=1000", "",
         ACTION_UPHOLD_LAW, "a"},
    };
    check_rows("first", rows, COUNT_OF(rows));
}

Suite *selection_suite(void)
{
    return SUITE_OF("selection", best_breaks_ties_in_order, first_keeps_the_order_of_the_research);
}
