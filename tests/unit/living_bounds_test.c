/* Each list that the living rules keep stops at its limit, and drops what the docs say. */
#include "tests/unit/suites.h"
#include "tests/unit/support/stage.h"

#include <stdio.h>

/* Nobody scans unless prompted. */
static struct world *quiet_world(void)
{
    struct world *world = stage_create();
    stage_play(world, "set rules=living scan_interval=3600 alert_interval=0 commitment=0 fixed_roll=99");
    return world;
}

static struct actor *numbered(const struct world *world, int number)
{
    char id[16];
    (void)snprintf(id, sizeof id, "a%d", number);
    return stage_actor(world, id);
}

/* Fails unless the list has exactly the actors numbered from `first` to `last`. */
static void require_list(const struct world *world, const char *owner, enum memory_tag tag, int first,
                         int last)
{
    const struct actor *actor = stage_actor(world, owner);
    ck_assert_int_eq(actor_item_count(actor, tag), last - first + 1);
    for (int i = first; i <= last; i++)
        REQUIRE(actor_memory_of(actor, tag, numbered(world, i)), "a%d is not in %s", i,
                memory_kinds[tag].name);
}

START_TEST(an_npc_remembers_its_last_16_looks)
{
    struct world *world = quiet_world();
    stage_play(world, "set look_duration=0.05; npc npc hello=0");
    for (int i = 0; i < 20; i++) {
        stage_play(world, "player a%d position=0,9,0; scan npc; step 0.1", i);
        stage_play(world, "move a%d 0,9000,0", i);
    }
    require_list(world, "npc", MEMORY_LOOKS, 4, 19);
    world_destroy(world);
}

START_TEST(an_npc_remembers_64_that_it_gave_up_on_and_its_target_last)
{
    struct world *world = quiet_world();
    stage_play(world, "set forget_after=60; npc npc patience=1");
    for (int i = 0; i < 70; i++)
        stage_play(world, "player a%d position=0,900,0; hit a%d npc %d", i, i, i == 69 ? 9 : 1);
    stage_play(world, "step 1");
    stage_play(world, "scan npc");
    require_list(world, "npc", MEMORY_GIVEN_UP, 6, 69);
    world_destroy(world);
}

START_TEST(a_culprit_is_wanted_by_the_last_256_guards)
{
    struct world *world = quiet_world();
    stage_play(world, "player thief");
    for (int i = 0; i < 260; i++) {
        stage_play(world, "npc a%d guard; crime thief theft", i);
        stage_play(world, "actor a%d space=barracks", i);
    }
    require_list(world, "thief", MEMORY_WANTED_BY, 4, 259);
    world_destroy(world);
}

START_TEST(a_crime_has_the_nearest_16_witnesses)
{
    struct world *world = quiet_world();
    for (int i = 0; i < 20; i++) stage_play(world, "npc a%d position=0,%d,0", i, i - 30);
    stage_play(world, "player thief; crime thief theft");
    require_list(world, "thief", MEMORY_UNTOLD, 4, 19);
    for (int i = 0; i < 20; i++) stage_play(world, "actor a%d guard", i);
    stage_play(world, "crime thief theft");
    require_list(world, "thief", MEMORY_WANTED_BY, 4, 19);
    world_destroy(world);
}

START_TEST(a_culprit_has_256_untold_crimes_for_120_seconds)
{
    struct world *world = quiet_world();
    stage_play(world, "player thief; npc witness");
    for (int i = 0; i < 260; i++) stage_play(world, "crime thief theft - %d", i);
    const struct actor *thief = stage_actor(world, "thief");
    ck_assert_uint_eq(actor_item_count(thief, MEMORY_UNTOLD), 256);
    ck_assert_double_eq(((const struct untold *)actor_items(thief, MEMORY_UNTOLD))->bounty, 4);

    const struct actor *witness = stage_actor(world, "witness");
    stage_play(world, "step 119.999");
    stage_play(world, "scan witness; step 0.001");
    ck_assert(actor_has_memory(witness, MEMORY_TO_REPORT));
    stage_play(world, "scan witness");
    ck_assert(!actor_has_memory(witness, MEMORY_TO_REPORT));
    world_destroy(world);
}

START_TEST(a_witness_has_the_last_16_culprits_to_report)
{
    struct world *world = quiet_world();
    stage_play(world, "npc witness");
    for (int i = 0; i < 20; i++) stage_play(world, "player a%d; crime a%d theft; step 0.001", i, i);
    require_list(world, "witness", MEMORY_TO_REPORT, 4, 19);
    world_destroy(world);
}

START_TEST(a_death_is_news_until_32_know_of_it)
{
    struct world *world = quiet_world();
    stage_play(world, "npc victim");
    for (int i = 0; i < 31; i++) stage_play(world, "npc a%d", i);
    stage_play(world, "actor victim dead");
    require_list(world, "victim", MEMORY_FINDERS, 0, 30);
    stage_play(world, "npc a31 guard; npc a32 guard; scan a31; scan a32");
    ck_assert_int_eq(numbered(world, 31)->state.reason, REASON_BODY);
    ck_assert_int_ne(numbered(world, 32)->state.reason, REASON_BODY);
    ck_assert(!actor_has_memory(stage_actor(world, "victim"), MEMORY_FINDERS));
    world_destroy(world);
}

START_TEST(the_first_1000_crimes_of_an_updates_blows_are_witnessed)
{
    struct world *world = quiet_world();
    struct buffer cast = {0};
    struct buffer blows = {0};
    for (int i = 0; i <= 1000; i++) {
        buffer_printf(&cast, "player a%d space=s%d; npc victim%d space=s%d;", i, i, i, i);
        buffer_printf(&blows, "hit a%d victim%d 1;", i, i);
    }
    stage_play(world, "%s", buffer_text(&cast));
    stage_play(world, "%s", buffer_text(&blows));
    ck_assert(actor_has_memory(numbered(world, 999), MEMORY_UNTOLD));
    ck_assert(!actor_has_memory(numbered(world, 1000), MEMORY_UNTOLD));
    buffer_free(&cast);
    buffer_free(&blows);
    world_destroy(world);
}

Suite *living_bounds_suite(void)
{
    return SUITE_OF("living_bounds", an_npc_remembers_its_last_16_looks,
                    an_npc_remembers_64_that_it_gave_up_on_and_its_target_last,
                    a_culprit_is_wanted_by_the_last_256_guards, a_crime_has_the_nearest_16_witnesses,
                    a_culprit_has_256_untold_crimes_for_120_seconds,
                    a_witness_has_the_last_16_culprits_to_report, a_death_is_news_until_32_know_of_it,
                    the_first_1000_crimes_of_an_updates_blows_are_witnessed);
}
