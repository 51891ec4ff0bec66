/* Baking levels, refusing them, and reading their bytes. */
#include "tests/unit/support/path_check.h"
#include "tests/unit/support/sketch.h"

#include "tests/unit/suites.h"

static struct level *bake_yard(void)
{
    struct sketch sketch = SKETCH;
    sketch_floor(&sketch, vec3(0, 0, 0), vec3(30, 0, 10));
    sketch_block(&sketch, vec3(10, 0, 3), vec3(14, 3, 7), 20);
    sketch_stairs(&sketch, vec3(20, 0, 2), vec3(24, 2, 5), 8);
    return sketch_bake(&sketch);
}

static void check_refusal(struct sketch *sketch, const struct bake_options *options,
                          struct bake_budget budget, const char *words)
{
    struct mesh mesh = sketch_mesh(sketch);
    struct bake_options defaults = bake_defaults(sketch->frame);
    struct error error = {0};
    ck_assert_msg(!level_bake(&mesh, sketch->frame, options ? options : &defaults, &budget, &error),
                  "baked: %s", words);
    ck_assert_msg(strstr(error.detail, words), "\"%s\" is not in \"%s\"", words, error.detail);
}

#define AMPLE ((struct bake_budget){.memory = UINT64_MAX})

START_TEST(a_floor_becomes_polygons_that_keep_a_radius_from_its_edge)
{
    struct sketch sketch = SKETCH;
    sketch_floor(&sketch, vec3(-20, 1.25, -5), vec3(20, 1.25, 5));
    struct level *level = sketch_bake(&sketch);
    ck_assert(vec3_equal(level->bounds.min, vec3(-20, 1.25, -5)) &&
              vec3_equal(level->bounds.max, vec3(20, 1.25, 5)));
    struct box ground = box_empty();
    for (uint32_t index = 0; index < level->polygon_count; index++) {
        struct vec3 corners[MAX_POLYGON_CORNERS];
        for (unsigned i = level_polygon(level, index, corners); i-- > 0;)
            box_enclose(&ground, corners[i], corners[i]);
    }
    ck_assert(ground.min.y == 1.25 && ground.max.y == 1.25);
    ck_assert_double_eq_tol(ground.min.x, -19.5, 0.11);
    ck_assert_double_eq_tol(ground.max.z, 4.5, 0.11);
    level_release(level);
}

START_TEST(one_vast_quad_is_all_one_ground)
{
    struct sketch sketch = SKETCH;
    sketch_floor(&sketch, vec3(-200, 0, -200), vec3(200, 0, 200));
    sketch_block(&sketch, vec3(100, 0, -20), vec3(104, 3, -10), 0);
    struct level *level = sketch_bake(&sketch);
    struct ground *ground = NULL;
    ground_create(&ground, level, sketch.frame, NULL, 0);
    point_list points = {0};
    for (int z = -195; z < 200; z += 20) {
        struct place from;
        struct place to;
        ck_assert(ground_locate(ground, vec3(-199, 0, z), 0.01, &from) &&
                  ground_locate(ground, vec3(199, 0, z), 0.01, &to));
        ck_assert(ground_path(ground, &from, &to, &points));
        ck_assert_int_eq(points.count > 2, z == -15);
    }
    LIST_FREE(points);
    ground_destroy(ground);
    level_release(level);
}

START_TEST(options_that_do_not_suit_one_another_are_refused)
{
    static const struct {
        struct bake_options options;
        const char *words;
    } rows[] = {
        {{0.4, 1.8, 0.5, 45, 0}, "`cell` must"},
        {{0.4, 1.8, 0.5, 45, NAN}, "`cell` must"},
        {{0.4, 1.8, 0.5, 45, 1}, "`agent_radius` (0.4)"},
        {{40, 1.8, 0.5, 45, 0.2}, "`agent_radius` (40)"},
        {{0.4, 180, 0.5, 45, 0.2}, "`agent_height` (180)"},
        {{0.4, 1.8, 1.8, 45, 0.2}, "`agent_climb` (1.8)"},
        {{0.4, 1.8, 0.5, 90, 0.2}, "`agent_slope`"},
    };
    ROW_EACH (row, rows) {
        struct sketch sketch = SKETCH;
        sketch_floor(&sketch, vec3(0, 0, 0), vec3(10, 0, 10));
        check_refusal(&sketch, &row->options, AMPLE, row->words);
    }
}

START_TEST(levels_that_cannot_be_meant_are_refused_with_the_likely_cause)
{
    const struct {
        struct vec3 far;
        int copies;
        double apart;
        const char *words;
    } rows[] = {
        {vec3(20000, 0, 100), 1, 0, "20000 m across"},     {vec3(10000, 0, 10000), 1, 0, "square km"},
        {vec3(10, 0, 10), 2, 2000, "give `up`"},           {vec3(0.5, 0, 0.5), 1, 0, "give `scale`"},
        {vec3(10, 30, 10), 1, 0, "nowhere to walk"},       {vec3(5, 0, 5), 64, 3, "63 floors"},
        {vec3(1000, 1, 1000), 20, 3, "over one another"},  {vec3(30, 0, 30), 2000, 0.5, "over one another"},
        {vec3(3900, 0, 3900), 500, 3, "over one another"},
    };
    ROW_EACH (row, rows) {
        struct sketch sketch = SKETCH;
        for (int i = 0; i < row->copies; i++)
            sketch_floor(&sketch, vec3(0, i * row->apart, 0),
                         vec3(row->far.x, row->far.y + i * row->apart, row->far.z));
        check_refusal(&sketch, NULL, AMPLE, row->words);
    }
}

START_TEST(a_bake_keeps_to_its_budget)
{
    struct sketch sketch = SKETCH;
    sketch_floor(&sketch, vec3(0, 0, 0), vec3(10, 0, 10));
    check_refusal(&sketch, NULL, (struct bake_budget){.memory = 100 * KIB}, "MiB of memory");
    atomic_bool is_cancelled = true;
    sketch_floor(&sketch, vec3(0, 0, 0), vec3(10, 0, 10));
    check_refusal(&sketch, NULL, (struct bake_budget){UINT64_MAX, &is_cancelled}, "cancelled");
}

START_TEST(baking_again_or_reading_back_gives_the_same_level)
{
    struct error error = {0};
    struct level *level = bake_yard();
    struct level *copies[] = {bake_yard(), level_read(level_bytes(level), level->bytes, &error)};
    ROW_EACH (copy, copies) {
        ck_assert(*copy && (*copy)->digest == level->digest && (*copy)->bytes == level->bytes);
        ck_assert_uint_eq(level_bytes(*copy).left, level_bytes(level).left);
        ck_assert_mem_eq(level_bytes(*copy).next, level_bytes(level).next, level_bytes(level).left);
        level_release(*copy);
    }
    ck_assert(!level_read(level_bytes(level), level->bytes - 1, &error) &&
              error.code == ERROR_LIMIT_EXCEEDED);
    level_release(level);
}

/* Written out by hand, so that a change to the format shows. */
START_TEST(the_first_format_still_opens)
{
    static const char bytes[] = "\1\2\1\2\11\2\55\1"           /* z up; a cell of 1 */
                                "\3\1\0\0"                     /* three vertices and a triangle */
                                "\0\0\0\0\0\0\0\0\0\0\0\100"   /* 0 0 2 */
                                "\0\0\0\102\0\0\0\0\0\0\0\100" /* 32 0 2 */
                                "\0\0\0\0\0\0\0\102\0\0\0\100" /* 0 32 2 */
                                "\0\0\0\0\1\0\0\0\2\0\0\0"     /* 0 1 2 */
                                "\2\0\0\2"                     /* level at 2 */
                                "\2\2\0\1\10\10\2\2\0\0\0\0"   /* a lattice of zeroes */
                                "\2\0\3\2\2\0\12\2\2\2\12\0"   /* two polygons */
                                "\1\3\12\2\0\12\12\0\2\12\1";
    struct error error = {0};
    struct level *level = level_read(wire_reader(bytes, sizeof bytes - 1), UINT64_MAX, &error);
    ck_assert_msg(level, "%s", error.detail);
    struct vec3 corners[MAX_POLYGON_CORNERS];
    ck_assert(level->polygon_count == 2 && level->options.agent_height == 9);
    ck_assert(level_polygon(level, 0, corners) == 3 && vec3_equal(corners[1], vec3(10, 2, 2)));
    ck_assert(level_polygon(level, 1, corners) == 3 && vec3_equal(corners[1], vec3(10, 10, 2)));
    level_release(level);
}

static void walk_about(struct level *level)
{
    struct door door = sketch_door(&SKETCH, vec3(17, 0, 2), vec3(17, 2, 8), 10);
    struct ground *ground = NULL;
    ground_create(&ground, level, level->frame, &door, 1);
    struct place from;
    struct place to;
    point_list points = {0};
    if (ground_locate(ground, vec3(1, 0, 5), INFINITY, &from) &&
        ground_locate(ground, vec3(23.5, 2, 3.5), INFINITY, &to)) {
        ground_path(ground, &from, &to, &points);
        REQUIRE(isfinite(path_length(&points)), "a path is not finite");
    }
    LIST_FREE(points);
    ground_destroy(ground);
}

START_TEST(damaged_bytes_are_refused_or_safe_to_walk_on)
{
    struct level *level = bake_yard();
    struct wire_reader whole = level_bytes(level);
    struct error error = {0};
    for (size_t length = 0; length < whole.left; length += 7)
        REQUIRE(!level_read(wire_reader(whole.next, length), UINT64_MAX, &error), "read when cut to %zu",
                length);

    struct random random = {1};
    char *bytes = memory_allocate(whole.left);
    unsigned refusals = 0;
    for (unsigned round = 0; round < 100 * runner_seed_count(10); round++) {
        memcpy(bytes, whole.next, whole.left);
        /* The settings are at the start, and the polygons at the end. */
        size_t offset = random_below(&random, round % 2 ? whole.left : 400);
        char *byte = &bytes[round % 4 ? whole.left - 1 - offset : offset];
        *byte = (char)(*byte ^ 1 << random_below(&random, 8));
        struct level *damaged = level_read(wire_reader(bytes, whole.left), UINT64_MAX, &error);
        if (damaged) walk_about(damaged);
        refusals += !damaged;
        level_release(damaged);
    }
    ck_assert_uint_gt(refusals, 100);
    free(bytes);
    level_release(level);
}

Suite *level_suite(void)
{
    return SUITE_OF("level", a_floor_becomes_polygons_that_keep_a_radius_from_its_edge,
                    one_vast_quad_is_all_one_ground, options_that_do_not_suit_one_another_are_refused,
                    levels_that_cannot_be_meant_are_refused_with_the_likely_cause, a_bake_keeps_to_its_budget,
                    baking_again_or_reading_back_gives_the_same_level, the_first_format_still_opens,
                    damaged_bytes_are_refused_or_safe_to_walk_on);
}
