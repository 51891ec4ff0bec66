/* Updates that are refused, and entries that are passed over. */
#include "sim/mind.h"
#include "tests/unit/suites.h"
#include "tests/unit/support/stage.h"

static const struct limits tight = {
    .actors = 3, .spaces = 2, .enemies = 1, .boxes = 1, .dispositions = 1, .reports = 1, .step_scans = 4};

/* Each meets a world with one NPC, "old". */
static const struct check_row {
    const char *script;
    enum error_code code;
    const char *pointer, *mention;
} check_rows[] = {
    {"world up=z units_per_metre=70", ERROR_NONE, "", ""},
    {"world up=y", ERROR_WORLD_NOT_EMPTY, "/up", "up"},
    {"world units_per_metre=1", ERROR_WORLD_NOT_EMPTY, "/units_per_metre", "units_per_metre"},
    {"set enemies=a:b", ERROR_NONE, "", ""},
    {"set enemies=a:b,b:a", ERROR_LIMIT_EXCEEDED, "/settings/enemies", "--max-enemies"},
    {"boxes main 0,0,0 1,1,1", ERROR_NONE, "", ""},
    {"boxes main 0,0,0 1,1,1 0,0,0 1,1,1", ERROR_LIMIT_EXCEEDED, "/spaces/0/boxes", "--max-boxes"},
    {"boxes cave; boxes cave; npc a space=cave", ERROR_NONE, "", ""},
    {"boxes cave; boxes crypt", ERROR_LIMIT_EXCEEDED, "/spaces/1", "--max-spaces"},
    {"boxes cave; actor old space=crypt", ERROR_LIMIT_EXCEEDED, "/actors/0/space", "--max-spaces"},
    {"boxes cave; actor ghost space=crypt", ERROR_NONE, "", ""},
    {"npc a; npc b; npc a; npc old", ERROR_NONE, "", ""},
    {"npc a; npc b; npc c", ERROR_LIMIT_EXCEEDED, "/actors/2", "--max-actors"},
    {"actor a kind=npc", ERROR_INVALID_VALUE, "/actors/0/position", "position"},
    {"npc a; actor a kind=npc", ERROR_NONE, "", ""},
    {"player old", ERROR_INVALID_VALUE, "/actors/0/kind", "player"},
    {"npc a; creature a", ERROR_INVALID_VALUE, "/actors/1/kind", "creature"},
    {"actor old dispositions=a:1", ERROR_NONE, "", ""},
    {"actor old dispositions=a:1,b:2", ERROR_LIMIT_EXCEEDED, "/actors/0/dispositions", "--max-dispositions"},
    {"truce old", ERROR_NONE, "", ""},
    {"truce old; truce old", ERROR_LIMIT_EXCEEDED, "/reports", "--max-reports"},
    {"player a; step 20", ERROR_NONE, "", ""},
    {"step 20.1", ERROR_LIMIT_EXCEEDED, "/step", "--max-step-scans"},
    {"npc a; step 10.1", ERROR_LIMIT_EXCEEDED, "/step", "--max-step-scans"},
    {"set scan_interval=1; step 4.1", ERROR_LIMIT_EXCEEDED, "/step", "--max-step-scans"},
};

static void check(const struct world *world, const struct check_row *row)
{
    struct script script;
    script_parse(&script, row->script);
    struct error error = {0};
    bool passed = update_check(world, &script.update, NULL, &tight, &error);
    ck_assert_msg(passed == (row->code == ERROR_NONE) && error.code == row->code &&
                      strcmp(error.pointer, row->pointer) == 0 && strstr(error.detail, row->mention),
                  "%s: got code %d at \"%s\": %s", row->script, error.code, error.pointer, error.detail);
    script_free(&script);
}

START_TEST(refusals_say_what_and_where)
{
    struct world *world = stage_create();
    stage_play(world, "npc old");
    ROW_EACH (row, check_rows) check(world, row);
    stage_play(world, "world clock=realtime; remove old");
    check(world, &(struct check_row){"step 0", ERROR_CLOCK_NOT_MANUAL, "/step", "manual"});
    check(world, &(struct check_row){"world up=y", ERROR_NONE, "", ""});
    world_destroy(world);
}

static void expect_ids(const struct id_set *set, const char *expected)
{
    struct buffer text = {0};
    LIST_EACH (id, set->ids) buffer_printf(&text, "%s%s", text.length ? " " : "", *id);
    ck_assert_str_eq(buffer_text(&text), expected);
    buffer_free(&text);
}

static void play_as(struct world *world, struct author author, const char *text, const char *unknown,
                    const char *denied)
{
    struct script script;
    script_parse(&script, text);
    struct skipped skipped = {0};
    update_apply(world, &script.update, &author, &skipped);
    script_free(&script);
    stage_finish(world, &(struct random){0});
    expect_ids(&skipped.unknown, unknown);
    expect_ids(&skipped.denied, denied);
    skipped_free(&skipped);
}

START_TEST(unknown_ids_are_listed_once_in_the_order_met)
{
    struct world *world = stage_create();
    play_as(world, (struct author){.client = "guest"},
            "scan u; scan z; hit w v 1; remove x; remove gone; remove gone; move y 0,0,0; move z 0,0,0;"
            "actor z health=1; npc gone; npc kept; remove_space nowhere",
            "z y x gone w v u", "");
    ck_assert_uint_eq(world->actors.count, 1);
    world_destroy(world);
}

START_TEST(another_clients_actors_are_denied)
{
    struct world *world = stage_create();
    stage_play(world,
               "npc a authority=rival; npc b authority=rival; npc c authority=rival; npc d authority=rival;"
               "npc e authority=rival; npc free; player hero authority=guest");
    struct author guest = {.client = "guest"};
    play_as(world, guest,
            "actor a health=1; move b 1,1,1; move a 1,1,1; remove c; sight d hero blocked; hit hero e 5", "",
            "a b c d");
    ck_assert_double_eq(actor_number(stage_actor(world, "a"), ACTOR_HEALTH), 100);
    ck_assert_double_eq(actor_position(stage_actor(world, "b")).x, 0);
    ck_assert_uint_eq(actor_item_count(stage_actor(world, "d"), MEMORY_SIGHTS), 0);
    ck_assert_int_eq(stage_actor(world, "e")->state.action, ACTION_FIGHT);

    play_as(world, guest, "remove_space main", "", "a b c d e");
    ck_assert_uint_eq(world->actors.count, 5);
    world_destroy(world);
}

static bool only_rival_has_lapsed(const struct author *author, const char *holder)
{
    (void)author;
    return strcmp(holder, "rival") == 0;
}

START_TEST(authority_passes_to_the_owner_or_after_a_lapse)
{
    struct world *world = stage_create();
    stage_play(world, "npc a authority=rival; npc b authority=awake");
    const char *claims = "actor a authority=guest; actor b authority=guest";
    struct author patient = {.client = "guest", .has_lapsed = only_rival_has_lapsed};
    play_as(world, (struct author){.client = "guest"}, claims, "", "a b");
    play_as(world, patient, "actor a health=1", "", "a");
    play_as(world, patient, claims, "", "b");
    ck_assert_str_eq(actor_name(stage_actor(world, "a"), ACTOR_AUTHORITY), "guest");
    play_as(world, (struct author){.client = "owner", .is_owner = true},
            "actor a health=1; actor b authority=", "", "a");
    ck_assert_str_eq(actor_name(stage_actor(world, "b"), ACTOR_AUTHORITY), "");
    world_destroy(world);
}

static uint64_t fingerprint_of(const char *text)
{
    struct script script;
    script_parse(&script, text);
    uint64_t fingerprint = update_fingerprint(&script.update);
    script_free(&script);
    return fingerprint;
}

START_TEST(fingerprints_tell_changes_apart_but_not_spellings)
{
    static const char *const scripts[] = {
        "",
        "step 0",
        "step 1",
        "scan *",
        "scan a",
        "remove a",
        "remove_space a",
        "remove a; remove b",
        "remove ab",
        "actor a",
        "replace a",
        "actor a calm=1",
        "actor a frenzy=1",
        "actor a calm=2",
        "move a 0,0,1",
        "move a 0,0,1 0,0,1",
        "wind a 0,0,0",
        "boxes a",
        "hit a b 0",
        "hit a b 1",
        "engage a b",
        "truce a",
        "truce a 0",
        "sight a b clear",
        "sight a b blocked",
        "set enemies=a:b",
        "set enemies=b:a",
    };
    ROW_EACH (a, scripts)
        for (const char *const *b = scripts; b < a; b++)
            REQUIRE(fingerprint_of(*a) != fingerprint_of(*b), "\"%s\" is taken for \"%s\"", *a, *b);
    ck_assert_uint_eq(fingerprint_of("step 1; actor a guard calm=1"),
                      fingerprint_of("actor a calm=1.0 guard; step 1"));
}

START_TEST(a_list_in_memory_keeps_to_its_limit_and_drops_those_who_have_gone)
{
    struct world *world = stage_create();
    stage_play(world, "npc keeper");
    struct actor *keeper = stage_actor(world, "keeper");
    for (int i = 0; i <= MAX_SIGHT_REPORTS; i++) {
        stage_play(world, "player p%d", i);
        mind_remember(world, keeper, MEMORY_SIGHTS, world_actor_in(world, (uint32_t)i + 1));
    }
    ck_assert_uint_eq(actor_item_count(keeper, MEMORY_SIGHTS), MAX_SIGHT_REPORTS);
    ck_assert_str_eq(mind_subject(world, keeper, MEMORY_SIGHTS, 0)->id, "p1");

    stage_play(world, "remove p2");
    mind_remember(world, keeper, MEMORY_SIGHTS, stage_actor(world, "p1"));
    ck_assert_uint_eq(actor_item_count(keeper, MEMORY_SIGHTS), MAX_SIGHT_REPORTS - 1);
    ck_assert_str_eq(mind_subject(world, keeper, MEMORY_SIGHTS, 0)->id, "p3");
    ck_assert_str_eq(mind_subject(world, keeper, MEMORY_SIGHTS, MAX_SIGHT_REPORTS - 2)->id, "p1");
    world_destroy(world);
}

Suite *update_suite(void)
{
    return SUITE_OF("update", refusals_say_what_and_where, unknown_ids_are_listed_once_in_the_order_met,
                    another_clients_actors_are_denied, authority_passes_to_the_owner_or_after_a_lapse,
                    fingerprints_tell_changes_apart_but_not_spellings,
                    a_list_in_memory_keeps_to_its_limit_and_drops_those_who_have_gone);
}
