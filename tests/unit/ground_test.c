/* Places and paths on levels and on the flat, with doors. */
#include "tests/unit/support/path_check.h"
#include "tests/unit/support/sketch.h"

#include "nav/ground_cost.h"
#include "nav/ground_parts.h"
#include "tests/unit/suites.h"

struct site {
    struct sketch sketch;
    LIST(struct door) doors;
    struct level *level;
    struct ground *ground;
    point_list points; /* of the last path */
};

#define SITE ((struct site){.sketch = SKETCH})

static void add_door(struct site *site, struct vec3 min, struct vec3 max, double yaw)
{
    LIST_PUSH(site->doors, sketch_door(&site->sketch, min, max, yaw));
}

/* What is foreseen is within the limits, and no less than the ground takes, nor far more. */
static void check_cost(const struct site *site)
{
    const struct ground *ground = site->ground;
    struct ground_cost cost =
        ground_foresee(site->level, site->sketch.frame, site->doors.items, site->doors.count);
    uint64_t foreseen = cost.shared_bytes + cost.own_bytes;
    uint64_t taken = sizeof *ground + ground->door_count +
                     ground->layout->junctions.count * sizeof *ground->islands + ground->layout->bytes +
                     (ground->flat ? navmesh_bytes(ground->flat) : 0);
    ck_assert(cost.survey.reach <= MAX_DOOR_REACH && cost.survey.crowding <= MAX_DOOR_CROWDING);
    ck_assert_uint_ge(foreseen, taken);
    ck_assert_uint_le(foreseen, 2 * taken + 16 * KIB);
}

/* With nothing drawn, it is the flat. */
static void open_site(struct site *site)
{
    if (site->sketch.vertices.count) site->level = sketch_bake(&site->sketch);
    ground_create(&site->ground, site->level, site->sketch.frame, site->doors.items, site->doors.count);
    if (site->doors.count > 0) check_cost(site);
}

static void close_site(struct site *site)
{
    ground_destroy(site->ground);
    level_release(site->level);
    LIST_FREE(site->doors);
    LIST_FREE(site->points);
}

static void set_open(struct site *site, uint32_t door, bool is_open)
{
    site->doors.items[door].is_open = is_open;
    ground_set_open(site->ground, door, is_open);
}

static struct place locate(struct site *site, struct vec3 point)
{
    struct place place;
    REQUIRE(
        ground_locate(site->ground, sketch_point(&site->sketch, point.x, point.y, point.z), INFINITY, &place),
        "no ground");
    return place;
}

static bool is_barred(const struct site *site)
{
    for (uint32_t i = 1; i < site->points.count; i++)
        if (ground_is_barred(site->ground, site->points.items[i - 1], site->points.items[i])) return true;
    return false;
}

/* Finds a path, checks all that holds of any, and returns whether it is complete. */
static bool walk(struct site *site, struct vec3 start, struct vec3 end)
{
    struct place from = locate(site, start);
    struct place to = locate(site, end);
    bool is_complete = ground_path(site->ground, &from, &to, &site->points);
    struct vec3 where;
    struct scene scene = {site->level, site->sketch.frame, site->doors.items, site->doors.count};
    const char *fault = path_fault(&scene, &site->points, &where);
    REQUIRE(!fault, "the path %s at %g %g %g", fault, where.x, where.y, where.z);
    REQUIRE(!is_barred(site), "a new path is barred");
    REQUIRE(is_complete == (from.island == to.island), "the islands disagree with the path");
    REQUIRE(vec3_equal(site->points.items[0], from.point), "the path starts elsewhere");
    REQUIRE(!site->level || !is_complete || vec3_equal(site->points.items[site->points.count - 1], to.point),
            "the path ends elsewhere");
    return is_complete;
}

static struct vec3 path_end(const struct site *site)
{
    return site->points.items[site->points.count - 1];
}

/* Two rooms of 10 by 10 m, with a doorway at x = 10 from z = 4 to 6. */
static void draw_rooms(struct sketch *sketch)
{
    sketch_floor(sketch, vec3(0, 0, 0), vec3(20, 0, 10));
    sketch_block(sketch, vec3(9.9, 0, 0), vec3(10.1, 3, 4), 0);
    sketch_block(sketch, vec3(9.9, 0, 6), vec3(10.1, 3, 10), 0);
}

/* A floor 3 m up from x = 10 on, with stairs that come up at its edge. */
static void draw_storeys(struct sketch *sketch)
{
    sketch_floor(sketch, vec3(0, 0, 0), vec3(30, 0, 10));
    sketch_stairs(sketch, vec3(5, 0, 0), vec3(10, 3, 3), 15);
    sketch_block(sketch, vec3(10, 2.8, 0), vec3(30, 3, 10), 0);
}

START_TEST(any_frame_and_winding_gives_the_same_walks)
{
    const struct sketch sketches[] = {
        SKETCH,
        {.frame = {AXIS_Z, 1}, .winding = WINDING_REVERSED},
        {.frame = {AXIS_Z, 100}, .winding = WINDING_MIXED},
        {.frame = {AXIS_Y, 0.01}, .winding = WINDING_REVERSED},
        {.frame = {AXIS_Y, 1}, .offset = vec3(-20000, 3000, 9000)},
    };
    ROW_EACH (sketch, sketches) {
        struct site site = {.sketch = *sketch};
        draw_rooms(&site.sketch);
        sketch_floor(&site.sketch, vec3(20, 0, 0), vec3(30, 4, 10));
        add_door(&site, vec3(8.5, 0, 5), vec3(11.5, 2, 5), 80);
        open_site(&site);
        ck_assert(!walk(&site, vec3(2, 0, 1), vec3(18, 0, 1)));
        set_open(&site, 0, true);
        ck_assert(walk(&site, vec3(2, 0, 1), vec3(18, 0, 1)));
        ck_assert_uint_le(site.points.count, 6);
        ck_assert_double_eq_tol(path_length(&site.points) / sketch->frame.units_per_metre, 17.6, 0.25);
        ck_assert(walk(&site, vec3(2, 0, 5), vec3(28, 3.2, 5)));
        ck_assert(site.points.count == 3 || site.points.count == 4); /* it bends at the foot of the ramp */
        close_site(&site);
    }
}

START_TEST(only_what_the_agent_fits_is_walked)
{
    const struct {
        struct vec3 min, max; /* of a block across a lane that is 4 m wide */
        bool is_passed;
    } rows[] = {
        {vec3(8, 0, 0), vec3(12, 0.45, 4), true}, {vec3(8, 0, 0), vec3(12, 0.6, 4), false},
        {vec3(8, 1.9, 0), vec3(12, 3, 4), true},  {vec3(8, 1.7, 0), vec3(12, 3, 4), false},
        {vec3(8, 0, 0), vec3(12, 3, 2.4), true},  {vec3(8, 0, 0), vec3(12, 3, 3.3), false},
    };
    ROW_EACH (row, rows) {
        struct site site = SITE;
        sketch_floor(&site.sketch, vec3(0, 0, 0), vec3(20, 0, 4));
        sketch_block(&site.sketch, row->min, row->max, 0);
        open_site(&site);
        ck_assert_msg(walk(&site, vec3(2, 0, 2), vec3(18, 0, 2)) == row->is_passed, "row %td", row - rows);
        close_site(&site);
    }
    for (int degrees = 40; degrees <= 50; degrees += 5) {
        struct site site = SITE;
        double height = 4 * tan(degrees * M_PI / 180);
        sketch_floor(&site.sketch, vec3(0, 0, 0), vec3(5, 0, 4));
        sketch_floor(&site.sketch, vec3(5, 0, 0), vec3(9, height, 4));
        sketch_floor(&site.sketch, vec3(9, height, 0), vec3(14, height, 4));
        open_site(&site);
        ck_assert_int_eq(walk(&site, vec3(2, 0, 2), vec3(12, height, 2)), degrees <= 45);
        close_site(&site);
    }
}

/* Recast's usual way takes minutes over this. */
START_TEST(a_thicket_of_posts_is_baked_and_walked_through)
{
    struct site site = SITE;
    struct random random = {1};
    sketch_floor(&site.sketch, vec3(0, 0, 0), vec3(50, 0, 50));
    for (int row = 0; row < 36; row++)
        for (int column = 0; column < 36; column++) {
            double x = 1.4 * row + 0.15 * random_signed(&random);
            double z = 1.4 * column + 0.15 * random_signed(&random);
            sketch_quad(&site.sketch, vec3(x, 0, z), vec3(x, 3, z), vec3(x + 0.05, 3, z),
                        vec3(x + 0.05, 0, z));
        }
    open_site(&site);
    ck_assert(walk(&site, vec3(2, 0, 2), vec3(47, 0, 40)));
    close_site(&site);
}

START_TEST(one_floor_over_another_is_reached_by_the_stairs)
{
    struct site site = SITE;
    draw_storeys(&site.sketch);
    open_site(&site);
    ck_assert(vec3_equal(locate(&site, vec3(27, 1.7, 5)).point, vec3(27, 0, 5)));
    ck_assert(vec3_equal(locate(&site, vec3(27, 2.9, 5)).point, vec3(27, 3, 5)));
    ck_assert(locate(&site, vec3(10.1, 3, 8)).point.y == 3);
    ck_assert(walk(&site, vec3(27, 0, 5), vec3(27, 3, 5)));
    ck_assert(path_length(&site.points) > 44 && site.points.count <= 10);

    struct place place;
    ck_assert(!ground_locate(site.ground, vec3(40, 0, 5), 10, &place) &&
              ground_locate(site.ground, vec3(40, 0, 5), 11, &place));
    ck_assert(ground_locate(site.ground, vec3(1e300, -1e300, 5), INFINITY, &place));
    close_site(&site);
}

START_TEST(one_who_is_just_inside_a_solid_comes_out_of_it)
{
    struct site site = SITE;
    sketch_floor(&site.sketch, vec3(0, 0, 0), vec3(30, 0, 20));
    sketch_block(&site.sketch, vec3(10, 0, 5), vec3(20, 4, 15), 0);
    open_site(&site);
    uint32_t street = locate(&site, vec3(2, 0, 2)).island;
    for (int cm = -30; cm <= 25; cm += 5) {
        ck_assert_uint_eq(locate(&site, vec3(10 + cm / 100.0, 0, 9)).island, street);
        ck_assert_uint_eq(locate(&site, vec3(14, 0, 15 - cm / 100.0)).island, street);
    }
    /* It might be a room that only a link leads to. */
    ck_assert(!walk(&site, vec3(2, 0, 10), vec3(11, 0, 10)));
    ck_assert_double_eq_tol(path_end(&site).x, 9.5, 0.15);
    close_site(&site);
}

START_TEST(going_straight_stops_a_radius_short)
{
    struct site site = SITE;
    draw_rooms(&site.sketch);
    add_door(&site, vec3(14, 0, 0), vec3(14.2, 2, 10), 0);
    open_site(&site);
    struct place from = locate(&site, vec3(2, 0, 5));
    struct place end;
    ck_assert(ground_go_straight(site.ground, &from, vec3(13, 7, 5), &end) &&
              vec3_equal(end.point, vec3(13, 0, 5)));
    ck_assert(!ground_go_straight(site.ground, &from, vec3(18, 0, 5), &end) && end.island == from.island);
    ck_assert_double_eq_tol(end.point.x, 13.6, 0.01);
    from = end;
    ck_assert(!ground_go_straight(site.ground, &from, vec3(18, 0, 5), &end) &&
              vec3_span(end.point, from.point) < 1e-6);
    ck_assert(!ground_go_straight(site.ground, &from, vec3(5, 0, 0), &end));
    ck_assert_double_eq_tol(end.point.x, 10.6, 0.15);
    close_site(&site);
}

START_TEST(a_door_takes_just_its_own_ground)
{
    for (int has_level = 0; has_level < 2; has_level++) {
        struct site site = SITE;
        if (has_level) sketch_floor(&site.sketch, vec3(0, 0, 0), vec3(40, 0, 40));
        add_door(&site, vec3(22, 0, 25), vec3(28, 2, 25.2), 90); /* from z = 22.1 to 28.1, across two tiles */
        open_site(&site);
        ck_assert(walk(&site, vec3(20, 0, 21.69), vec3(30, 0, 21.69)) && site.points.count == 2);
        ck_assert(walk(&site, vec3(20, 0, 24), vec3(30, 0, 24)) && site.points.count == 4);
        ck_assert(vec3_span(site.points.items[1], vec3(24.5, 0, 21.7)) < 0.001);
        ck_assert_double_eq_tol(locate(&site, vec3(25.1, 0, 24)).point.x, 25.5, 0.01);

        set_open(&site, 0, true);
        ck_assert(walk(&site, vec3(20, 0, 24), vec3(30, 0, 24)) && site.points.count == 2);
        set_open(&site, 0, false);
        ck_assert(is_barred(&site));
        close_site(&site);
    }
}

START_TEST(a_door_concerns_only_the_floors_at_its_height)
{
    struct site site = SITE;
    draw_storeys(&site.sketch);
    add_door(&site, vec3(20, 0, 0), vec3(20, 3, 10), 0);
    add_door(&site, vec3(24, 3, 0), vec3(24, 5, 10), 0);
    add_door(&site, vec3(6, 3, 0), vec3(10, 3, 3), 0); /* a hatch */
    open_site(&site);
    ck_assert(walk(&site, vec3(15, 3, 5), vec3(22, 3, 5)) && !walk(&site, vec3(15, 0, 5), vec3(22, 0, 5)));
    ck_assert(walk(&site, vec3(22, 0, 5), vec3(28, 0, 5)) && !walk(&site, vec3(22, 3, 5), vec3(28, 3, 5)));
    ck_assert(!walk(&site, vec3(2, 0, 5), vec3(15, 3, 5)));
    set_open(&site, 2, true);
    ck_assert(walk(&site, vec3(2, 0, 5), vec3(15, 3, 5)));
    set_open(&site, 2, false);
    ck_assert(is_barred(&site));
    close_site(&site);
}

START_TEST(the_flat_is_endless_and_doors_can_make_a_pen_on_it)
{
    struct site site = SITE;
    open_site(&site);
    ck_assert(walk(&site, vec3(0, 7, 0), vec3(100, 0, 0)) && vec3_equal(path_end(&site), vec3(100, 7, 0)));
    ground_destroy(site.ground);

    for (int side = -5; side <= 5; side += 10) {
        add_door(&site, vec3(side, 0, -5), vec3(side, 2, 5), 0);
        add_door(&site, vec3(-5, 0, side), vec3(5, 2, side), 0);
    }
    add_door(&site, vec3(1e8, 0, 1e8), vec3(1e8, 2, 1e8 + 1), 0);
    open_site(&site);
    ck_assert(!walk(&site, vec3(-900, 7, 0), vec3(-1, 0, 0)) &&
              vec3_span(path_end(&site), vec3(-5.4, 7, 0)) < 0.01);
    ck_assert(walk(&site, vec3(-900, 7, 1), vec3(900, 0, 1)) && site.points.count == 4);
    set_open(&site, 2, true);
    ck_assert(walk(&site, vec3(-900, 7, 0), vec3(-1, 0, 0)));
    close_site(&site);
}

START_TEST(spaces_share_their_cuts_but_not_which_doors_are_open)
{
    struct site site = SITE;
    draw_rooms(&site.sketch);
    add_door(&site, vec3(10, 0, 4), vec3(10, 2, 6), 0);
    open_site(&site);
    ck_assert_uint_gt(ground_polygons_laid(site.ground), site.level->polygon_count);
    struct site twin = {.sketch = SKETCH, .level = level_hold(site.level)};
    add_door(&twin, vec3(10, 0, 4), vec3(10, 2, 6), 0);
    open_site(&twin);
    ck_assert(twin.ground->layout == site.ground->layout && ground_polygons_laid(twin.ground) == 0);
    for (int round = 0; round < 4; round++) {
        set_open(&site, 0, round & 1);
        set_open(&twin, 0, round & 2);
        ck_assert_int_eq(walk(&site, vec3(2, 0, 2), vec3(18, 0, 2)), round & 1);
        ck_assert_int_eq(walk(&twin, vec3(2, 0, 2), vec3(18, 0, 2)), round >> 1);
    }
    close_site(&site);
    ck_assert(walk(&twin, vec3(2, 0, 2), vec3(18, 0, 2)));
    close_site(&twin);
}

/* A pen with rows of doors across it, each with a gap at one end or the other. */
START_TEST(a_way_through_more_polygons_than_detour_can_search_is_complete)
{
    enum { SIDE = 120 };
    struct site site = SITE;
    add_door(&site, vec3(0, 0, 0), vec3(0, 2, 4 * SIDE), 0);
    add_door(&site, vec3(4 * SIDE, 0, 0), vec3(4 * SIDE, 2, 4 * SIDE), 0);
    for (int row = 0; row <= SIDE; row++)
        for (int x = 0; x < 4 * SIDE; x += 4)
            if (row == 0 || row == SIDE || x != row % 2 * 4 * (SIDE - 1))
                add_door(&site, vec3(x, 0, 4 * row), vec3(x + 4, 2, 4 * row), 5);
    open_site(&site);
    struct place from = locate(&site, vec3(2, 0, 2));
    struct place to = locate(&site, vec3(2, 0, 4 * SIDE - 2));
    ck_assert(ground_path(site.ground, &from, &to, &site.points) && !is_barred(&site));
    ck_assert_double_eq_tol(path_length(&site.points), 4.0 * SIDE * SIDE, 0.1 * SIDE * SIDE);
    close_site(&site);
}

static struct vec3 anywhere(struct random *random)
{
    double x = 20 + 22 * random_signed(random);
    double y = 1.5 + 2 * random_signed(random);
    return vec3(x, y, 20 + 22 * random_signed(random));
}

/* Level ground, hills and the flat in turn, with doors that cross one another. */
static void draw_random_site(struct site *site, unsigned seed, struct random *random)
{
    if (seed % 3 == 0) sketch_floor(&site->sketch, vec3(0, 0, 0), vec3(40, 0, 40));
    if (seed % 3 == 1) sketch_hills(&site->sketch, 40, 2);
    if (seed % 3 != 2) sketch_clutter(&site->sketch, random, 40, 24);
    for (int i = 0; i < 24; i++) {
        struct vec3 at = anywhere(random);
        double half = 1 + random_below(random, 8);
        double yaw = random_chance(random, 30) ? 90 : random_below(random, 360);
        add_door(site, vec3(at.x - half, at.y - 2, at.z), vec3(at.x + half, at.y + 1, at.z + i % 2 * 0.2),
                 yaw);
    }
    open_site(site);
}

/* A ground that is made afresh, from the level's bytes, must give the site's last path to the bit. */
static void check_against_fresh(struct site *site, struct vec3 from, struct vec3 to)
{
    struct error error = {0};
    struct site fresh = {.sketch = site->sketch};
    if (site->level) fresh.level = level_read(level_bytes(site->level), UINT64_MAX, &error);
    LIST_EACH (door, site->doors) LIST_PUSH(fresh.doors, *door);
    open_site(&fresh);
    walk(&fresh, from, to);
    ck_assert_uint_eq(fresh.points.count, site->points.count);
    ck_assert_mem_eq(fresh.points.items, site->points.items, site->points.count * sizeof(struct vec3));
    close_site(&fresh);
}

/* One who is told of a path gets it to the millimetre, and may come back from any point on it. */
static void check_rounded_points(struct site *site)
{
    uint32_t island = locate(site, site->points.items[0]).island;
    for (uint32_t i = 1; i < site->points.count; i++) {
        struct vec3 point;
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            point.along[axis] =
                round((site->points.items[i - 1].along[axis] + site->points.items[i].along[axis]) * 500) /
                1000;
        struct place place = locate(site, point);
        REQUIRE(place.island == island && hypot(place.point.x - point.x, place.point.z - point.z) < 0.01,
                "%g %g %g is found at %g %g %g", point.x, point.y, point.z, place.point.x, place.point.y,
                place.point.z);
    }
}

START_TEST(random_walks_keep_to_the_ground_whatever_came_before)
{
    unsigned complete = 0;
    unsigned count = 0;
    for (unsigned seed = 0; seed < runner_seed_count(9); seed++) {
        struct random random = {seed};
        struct site site = SITE;
        draw_random_site(&site, seed, &random);
        for (int round = 0; round < 100; round++, count++) {
            uint32_t door = random_below(&random, site.doors.count);
            set_open(&site, door, random_chance(&random, 30));
            struct vec3 from = anywhere(&random);
            struct vec3 to = anywhere(&random);
            complete += walk(&site, from, to);
            check_rounded_points(&site);
            if (round % 20 == 19) check_against_fresh(&site, from, to);
        }
        close_site(&site);
    }
    ck_assert(complete > count / 2 && complete < count);
}

Suite *ground_suite(void)
{
    return SUITE_OF("ground", any_frame_and_winding_gives_the_same_walks, only_what_the_agent_fits_is_walked,
                    a_thicket_of_posts_is_baked_and_walked_through,
                    one_floor_over_another_is_reached_by_the_stairs,
                    one_who_is_just_inside_a_solid_comes_out_of_it, going_straight_stops_a_radius_short,
                    a_door_takes_just_its_own_ground, a_door_concerns_only_the_floors_at_its_height,
                    the_flat_is_endless_and_doors_can_make_a_pen_on_it,
                    spaces_share_their_cuts_but_not_which_doors_are_open,
                    a_way_through_more_polygons_than_detour_can_search_is_complete,
                    random_walks_keep_to_the_ground_whatever_came_before);
}
