/* Corners of effects, threat and abilities, each of which the random worlds reach only now and then. */
#include "tests/unit/suites.h"
#include "tests/unit/support/stage.h"

static unsigned count_events(const struct world *world, enum event_type type)
{
    unsigned count = 0;
    for (uint64_t seq = world->log.oldest; seq <= world->log.newest; seq++) {
        struct event event;
        event_log_read(&world->log, seq, &event);
        count += event.type == type;
    }
    return count;
}

START_TEST(a_searcher_is_aware_of_a_marked_player_just_beyond_its_view)
{
    struct world *world = stage_create();
    stage_play(world, "creature wolf view_range=1000; player healer position=1200,0,0;"
                      "player tank position=5000,0,0; taunt tank wolf 9");
    const struct actor *wolf = stage_actor(world, "wolf");
    ck_assert_int_eq(wolf->state.action, ACTION_SEARCH);
    stage_play(world, "heal healer tank 5");
    ck_assert_uint_eq(actor_item_count(wolf, MEMORY_AWARE_OF), 1);
    world_destroy(world);
}

START_TEST(clearing_asleep_under_an_effect_leaves_a_woken_npc_awake)
{
    static const char *const changes[] = {"actor cook asleep=0", "template staff asleep=0"};
    ROW_EACH (change, changes) {
        struct world *world = stage_create();
        stage_play(world,
                   "template staff asleep; npc cook template=staff; player ann; effect cook asleep 60");
        stage_play(world, "hit ann cook 1");
        stage_play(world, "%s", *change);
        ck_assert_int_eq(stage_actor(world, "cook")->state.action, ACTION_FIGHT);
        world_destroy(world);
    }
}

/* The mage scans and finds nothing to do, and is then roused by the scout's call in the same instant. */
START_TEST(one_who_is_roused_winds_up_before_its_first_ability)
{
    struct world *world = stage_create();
    stage_play(world, "set fixed_roll=50; npc mage faction=band abilities=id:bolt/range:900;"
                      "npc scout faction=band fight=100 help_range=500; player ann position=700,0,0; scan *");
    ck_assert_int_eq(stage_actor(world, "mage")->state.action, ACTION_FIGHT);
    stage_play(world, "step 0.599");
    ck_assert_uint_eq(count_events(world, EVENT_ATTACK), 0);
    stage_play(world, "step 0.001");
    ck_assert_uint_eq(count_events(world, EVENT_ATTACK), 1);
    world_destroy(world);
}

Suite *roles_suite(void)
{
    return SUITE_OF("roles", a_searcher_is_aware_of_a_marked_player_just_beyond_its_view,
                    clearing_asleep_under_an_effect_leaves_a_woken_npc_awake,
                    one_who_is_roused_winds_up_before_its_first_ability);
}
