/* The bounds that give way, and corners of the clock that random worlds rarely reach. */
#include "tests/unit/suites.h"
#include "tests/unit/support/describe.h"
#include "tests/unit/support/stage.h"

#include "sim/sight.h"
#include "sim/terrain.h"

#include <stdio.h>

static struct actor *numbered(const struct world *world, int number)
{
    char id[16];
    (void)snprintf(id, sizeof id, "a%d", number);
    return stage_actor(world, id);
}

static bool allied(const struct world *world, int a, int b)
{
    return actors_are_allies(numbered(world, a), numbered(world, b));
}

START_TEST(leader_links_are_followed_64_deep)
{
    struct world *world = stage_create();
    for (int i = 66; i > 0; i--) stage_play(world, "npc a%d leader=a%d", i, i - 1);
    stage_play(world, "npc a0; npc a100 party=crew");
    ck_assert(allied(world, 64, 0));
    ck_assert(!allied(world, 65, 0));
    ck_assert(!allied(world, 65, 66));

    /* The root of a65 is a1, whose party counts for nobody else in the chain. */
    stage_play(world, "actor a1 party=crew");
    ck_assert(allied(world, 65, 100));
    ck_assert(!allied(world, 1, 100));

    stage_play(world, "remove a0");
    ck_assert(allied(world, 65, 1));
    ck_assert(!allied(world, 66, 1));
    world_destroy(world);
}

START_TEST(attacks_use_up_a_slice_as_scans_do)
{
    struct world *world = stage_create();
    stage_play(world, "set scan_interval=3600 fixed_roll=0; player hero");
    for (int i = 0; i < 40; i++) stage_play(world, "npc a%d flee=0 attack_duration=0.05", i);
    for (int i = 0; i < 40; i++) stage_play(world, "engage a%d hero", i);
    timeline_advance_to(world, 3000);
    for (bool is_done = false; !is_done;) {
        uint64_t before = world->log.newest;
        is_done = timeline_work(world, 32);
        ck_assert_uint_le(world->log.newest - before, 40); /* all strike at the same instants */
    }
    ck_assert_uint_eq(world->agenda.effort.attacks, 800);
    world_destroy(world);
}

START_TEST(laying_out_ground_counts_as_work)
{
    struct world *world = stage_create();
    for (int i = 0; i < 100; i++)
        stage_play(world, "door main d%d min=%d,0,0 max=%d,10,200", i, 500 * i, 500 * i + 100);
    struct space *space = space_find(world, "main");
    space_ground(world, space);
    uint64_t spent = world->agenda.effort.path_points;
    ck_assert_uint_gt(spent, 32); /* a slice's worth */
    space_ground(world, space);
    ck_assert_uint_eq(world->agenda.effort.path_points, spent);
    world_destroy(world);
}

START_TEST(a_loop_is_one_side_only_within_64_links)
{
    for (int length = 64; length <= 65; length++) {
        struct world *world = stage_create();
        for (int i = 0; i < length; i++) stage_play(world, "npc a%d leader=a%d", i, (i + 1) % length);
        for (int i = 1; i < length; i++) ck_assert(allied(world, 0, i) == (length == 64));
        world_destroy(world);
    }
}

START_TEST(the_longest_unseen_of_257_equal_opponents_goes)
{
    struct world *world = stage_create();
    stage_play(world, "player hero");
    for (int i = 0; i < 256; i++) stage_play(world, "player a%d; engage hero a%d; step 0.001", i, i);
    const struct actor *hero = stage_actor(world, "hero");
    ck_assert_uint_eq(actor_item_count(hero, MEMORY_OPPONENTS), 256);

    stage_play(world, "player a256; engage hero a0; engage hero a256");
    for (int i = 0; i <= 256; i++) {
        ck_assert((actor_find_opponent(hero, numbered(world, i)) != NULL) == (i != 1));
        ck_assert_uint_eq(actor_item_count(numbered(world, i), MEMORY_ATTACKERS), i != 1);
    }
    world_destroy(world);
}

START_TEST(a_boss_drops_the_lowest_threat_and_never_its_target)
{
    struct world *world = stage_create();
    stage_play(world, "set scan_interval=3600; creature boss; player a0; hit a0 boss 1e6; step 0.001");
    const struct actor *boss = stage_actor(world, "boss");
    for (int i = 1; i <= 300; i++) stage_play(world, "player a%d; hit a%d boss %d", i, i, 1000 - i);
    for (int i = 0; i <= 300; i++)
        ck_assert((actor_find_opponent(boss, numbered(world, i)) != NULL) == (i < 255 || i == 300));
    ck_assert_ptr_eq(boss->state.target, numbered(world, 0));
    world_destroy(world);

    /* One update, so that no scan takes another target before the least of them all would go. */
    world = stage_create();
    struct buffer raid = {0};
    for (int i = 1; i <= 300; i++) buffer_printf(&raid, "player a%d; hit a%d boss 1;", i, i);
    stage_play(world, "creature boss; player a0; engage boss a0");
    stage_play(world, "%s", buffer_text(&raid));
    ck_assert(actor_find_opponent(stage_actor(world, "boss"), numbered(world, 0)));
    buffer_free(&raid);
    world_destroy(world);
}

START_TEST(a_boss_keeps_the_sight_report_of_its_target)
{
    struct world *world = stage_create();
    stage_play(world, "set sight=ask; creature boss; player a0; sight boss a0 clear; hit a0 boss 1e6");
    for (int i = 1; i <= 70; i++)
        stage_play(world, "player a%d; sight boss a%d clear; hit a%d boss 1", i, i, i);
    const struct actor *boss = stage_actor(world, "boss");
    ck_assert_ptr_eq(boss->state.target, numbered(world, 0));
    for (int i = 0; i <= 70; i++)
        ck_assert(sight_is_clear(world, boss, numbered(world, i)) == (i == 0 || i > 7));
    world_destroy(world);
}

START_TEST(an_npc_witnesses_64_last_blows_of_an_update)
{
    struct world *world = stage_create();
    stage_play(world, "npc witness party=camp");
    for (int round = 0; round < 2; round++) {
        struct buffer massacre = {0};
        for (int i = 100 * round; i < 100 * round + 70; i++) {
            stage_play(world, "npc victim%d party=camp; player a%d", i, i);
            buffer_printf(&massacre, "remove victim%d; hit a%d victim%d 1;", i, i, i);
        }
        stage_play(world, "%s", buffer_text(&massacre));
        for (int i = 0; i < 70; i++)
            ck_assert((actor_find_opponent(stage_actor(world, "witness"), numbered(world, 100 * round + i)) !=
                       NULL) == (i < 64));
        buffer_free(&massacre);
    }
    world_destroy(world);
}

START_TEST(an_npc_is_aware_of_the_nearest_256)
{
    struct world *world = stage_create();
    for (int i = 0; i < 300; i++) stage_play(world, "player a%d position=0,%d,0", i, 300 - i);
    stage_play(world, "npc npc party=crew; player friend party=crew; scan npc");
    const struct actor *npc = stage_actor(world, "npc");
    ck_assert_uint_eq(actor_item_count(npc, MEMORY_AWARE_OF), 256);
    MEMORY_EACH (struct actor_ref, player, npc, MEMORY_AWARE_OF) {
        double y = actor_position(world_resolve(world, *player)).y;
        ck_assert(y >= 1 && y <= 256);
    }
    world_destroy(world);
}

START_TEST(an_npc_keeps_its_newest_64_sight_reports)
{
    struct world *world = stage_create();
    stage_play(world, "npc npc");
    const struct actor *npc = stage_actor(world, "npc");
    for (int i = 0; i < 64; i++) stage_play(world, "player a%d; sight npc a%d blocked", i, i);
    stage_play(world, "sight npc a0 blocked");
    for (int i = 0; i < 64; i++) ck_assert(!sight_is_clear(world, npc, numbered(world, i)));

    stage_play(world, "player a64; sight npc a64 blocked");
    for (int i = 0; i <= 64; i++) ck_assert(sight_is_clear(world, npc, numbered(world, i)) == (i == 1));

    /* A report that has lapsed takes no room. */
    stage_play(world, "remove a9; sight npc a1 blocked");
    ck_assert(!sight_is_clear(world, npc, numbered(world, 2)));
    world_destroy(world);
}

START_TEST(steps_carry_their_remainders)
{
    struct world *world = stage_create();
    static const int64_t times[] = {16, 33, 50, 66};
    ROW_EACH (time, times) {
        stage_play(world, "step %.17g", 1 / 60.0);
        ck_assert_int_eq(world->now_ms, *time);
    }
    for (int frame = 4; frame < 600; frame++) stage_play(world, "step %.17g", 1 / 60.0);
    ck_assert_int_eq(world->now_ms, 10000);
    ck_assert_int_eq(world->spare_us, 200);
    stage_play(world, "step 0.0000004");
    ck_assert_int_eq(world->spare_us, 200);
    world_destroy(world);
}

START_TEST(a_wait_that_ends_as_a_scan_falls_due_scans_and_asks_anew)
{
    const int phase = 0xAABE362250E8C5EE % 1000;
    struct world *world = stage_create();
    stage_play(world,
               "set sight=ask scan_interval=1; npc guard; player thief; sight guard thief clear; step %.3f",
               (phase + 1000) / 1000.0);
    struct buffer actual = {0};
    struct buffer expected = {0};
    describe_events(&actual, world, 0);
    buffer_printf(&expected, "%d sight_query guard in main: targets thief\n", phase);
    buffer_printf(&expected, "%d awareness guard in main: noticed thief lost\n", phase + 1000);
    buffer_printf(&expected, "%d action guard in main: greet hello thief 100 0,0,120\n", phase + 1000);
    buffer_printf(&expected, "%d sight_query guard in main: targets thief\n", phase + 1000);
    ck_assert_str_eq(buffer_text(&actual), buffer_text(&expected));
    buffer_free(&actual);
    buffer_free(&expected);
    world_destroy(world);
}

START_TEST(a_ready_npc_strikes_as_soon_as_its_sight_clears)
{
    static const char *const changes[][2] = {
        {"boxes main -9,5,0 9,5,200", "boxes main"},
        {"set sight=ask", "set sight=geometry"},
        {"sight guard thief blocked", "sight guard thief clear"},
    };
    ROW_EACH (change, changes) {
        struct world *world = stage_create();
        stage_play(world,
                   "set scan_interval=3600; npc guard; player thief position=0,9,0; engage guard thief");
        uint64_t seq = world->log.newest;
        stage_play(world, "%s; step 2", (*change)[0]);
        ck_assert_uint_eq(world->log.newest, seq);

        stage_play(world, "%s", (*change)[1]);
        ck_assert_msg(world->log.newest == seq + 1, "%s: no attack", (*change)[1]);
        struct event event;
        event_log_read(&world->log, seq + 1, &event);
        ck_assert_int_eq(event.type, EVENT_ATTACK);
        world_destroy(world);
    }
}

Suite *bounds_suite(void)
{
    return SUITE_OF("bounds", leader_links_are_followed_64_deep, attacks_use_up_a_slice_as_scans_do,
                    laying_out_ground_counts_as_work, a_loop_is_one_side_only_within_64_links,
                    the_longest_unseen_of_257_equal_opponents_goes,
                    a_boss_drops_the_lowest_threat_and_never_its_target,
                    a_boss_keeps_the_sight_report_of_its_target, an_npc_witnesses_64_last_blows_of_an_update,
                    an_npc_is_aware_of_the_nearest_256, an_npc_keeps_its_newest_64_sight_reports,
                    steps_carry_their_remainders, a_wait_that_ends_as_a_scan_falls_due_scans_and_asks_anew,
                    a_ready_npc_strikes_as_soon_as_its_sight_clears);
}
