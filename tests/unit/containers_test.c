/* The two spatial trees, the map, the pool and sets of fields, against brute force. */
#include "tests/unit/suites.h"
#include "tests/unit/support/random.h"

#include "base/box_tree.h"
#include "base/field_mask.h"
#include "base/map.h"
#include "base/point_tree.h"
#include "base/pool.h"

#include <stdio.h>

enum { POINTS = 500 };

struct point {
    union {
        struct tree_spot spot;
        struct vec3 position;
    };
    uint64_t tags;
    bool filed;
    unsigned visits;
    char name[8];
};

static const struct cloud {
    double centre, radius;
} clouds[] = {{0, 1000}, {0, 1e-6}, {5, 0}, {0, 1e9}, {999999000, 1000}, {-999999999, 0.5}};

static struct vec3 somewhere(struct random *random, const struct cloud *cloud)
{
    struct vec3 point;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        point.along[axis] = cloud->centre + cloud->radius * random_signed(random);
    return point;
}

/* Of four tags: one is LOOSE_TAG, and one is among the high 32. */
static uint64_t some_tags(struct random *random)
{
    return random_below(random, 4) | (random_chance(random, 10) ? LOOSE_TAG : 0) |
           (uint64_t)random_below(random, 2) << 63;
}

static const char *name_at(const struct tree_spot *spot)
{
    return CONTAINER_OF(spot, struct point, spot)->name;
}

static void count_visit(struct tree_search *search, struct tree_spot *spot)
{
    (void)search;
    CONTAINER_OF(spot, struct point, spot)->visits++;
}

static void close_in(struct tree_search *search, struct tree_spot *spot)
{
    struct point *point = CONTAINER_OF(spot, struct point, spot);
    double span = vec3_span(search->centre, point->position);
    ++*(unsigned *)search->context;
    if (span > search->radius || (span == search->radius && strcmp(point->name, search->last_name) > 0))
        return;
    search->radius = span;
    search->last_name = point->name;
}

static void check_search(const struct point_tree *tree, struct point *points, struct random *random,
                         struct vec3 centre, const struct tree_spot *origin)
{
    /* The radius is exactly some point's distance, which puts that point on the edge. */
    double radius = vec3_span(centre, points[random_below(random, POINTS)].position);
    uint64_t tags = some_tags(random);
    struct tree_search search = {centre,      radius,          tags, random_chance(random, 50),
                                 count_visit, .origin = origin};
    point_tree_search(tree, &search);

    double nearest = INFINITY;
    const char *first = NULL;
    for (struct point *point = points; point < points + POINTS; point++) {
        double span = vec3_span(centre, point->position);
        bool wanted = point->filed && (point->tags & tags) && &point->spot != origin;
        if (wanted && (!first || span < nearest || (span == nearest && strcmp(point->name, first) < 0))) {
            nearest = span;
            first = point->name;
        }
        double reach = radius + (point->tags & LOOSE_TAG ? tree->slack : 0);
        if (wanted && span <= reach)
            REQUIRE(point->visits == 1, "%u visits to a point within the radius", point->visits);
        if (!wanted || span > reach * 1.000001 + 1e-6) REQUIRE(point->visits == 0, "a needless visit");
        point->visits = 0;
    }
    unsigned visits = 0;
    struct tree_search shrinking = {centre, INFINITY, tags, true, close_in, &visits, .origin = origin};
    point_tree_search(tree, &shrinking);
    REQUIRE(shrinking.radius == nearest, "the nearest is at %g, not %g", nearest, shrinking.radius);
    REQUIRE(shrinking.last_name == first, "the first of the nearest is %s, not %s", first,
            shrinking.last_name);
}

static void change_point(struct point_tree *tree, struct point *point, struct random *random,
                         struct vec3 position, bool stays)
{
    if (!stays) {
        if (point->filed) point_tree_remove(tree, &point->spot);
    } else if (!point->filed) {
        point->position = position;
        point->tags = some_tags(random);
        point_tree_insert(tree, &point->spot, point->tags);
    } else if (random_chance(random, 70)) {
        point->position = position;
        point_tree_move(tree, &point->spot);
    } else {
        point->tags = some_tags(random);
        point_tree_retag(&point->spot, point->tags);
    }
    point->filed = stays;
}

static void check_point_tree(uint32_t leaf_size, bool has_slack)
{
    struct random random = {1};
    ROW_EACH (cloud, clouds) {
        struct point points[POINTS] = {0};
        for (unsigned i = 0; i < POINTS; i++)
            snprintf(points[i].name, sizeof points[i].name, i % 3 ? "%u" : "\xC3\xA9%u", i);
        struct point_tree tree = {.name_of = name_at, .leaf_size = leaf_size};
        if (has_slack) tree.slack = cloud->radius / 4;
        for (int turn = 0; turn < 12000; turn++) {
            /* Filling and draining by turns splits and merges leaves. */
            bool stays = random_chance(&random, turn / 2400 % 2 ? 2 : 95);
            struct vec3 position =
                somewhere(&random, random_chance(&random, 95) ? cloud : &RANDOM_PICK(&random, clouds));
            change_point(&tree, &points[random_below(&random, POINTS)], &random, position, stays);
            if (turn % 40 == 0) check_search(&tree, points, &random, somewhere(&random, cloud), NULL);
            const struct point *origin = &points[random_below(&random, POINTS)];
            if (turn % 40 == 0 && origin->filed)
                check_search(&tree, points, &random, origin->position, &origin->spot);
        }
        point_tree_free(&tree);
    }
}

START_TEST(point_tree_finds_what_brute_force_finds)
{
    check_point_tree(4, false);
    check_point_tree(4, true);
    check_point_tree(32, true);
    check_point_tree(MAX_LEAF_SIZE, false);
}

/* Puts all the points at 0. The last is named "1", and so comes first. */
static void pile_up(struct point_tree *tree, struct point *points)
{
    for (unsigned i = 0; i < POINTS; i++) {
        snprintf(points[i].name, sizeof points[i].name, "%u", POINTS - i);
        point_tree_insert(tree, &points[i].spot, 1);
    }
}

static unsigned visits_to_find_first(const struct point_tree *tree, const struct point *origin)
{
    unsigned visits = 0;
    struct tree_search search = {vec3(0, 0, 0),          INFINITY, 1, true, close_in, &visits,
                                 .origin = &origin->spot};
    point_tree_search(tree, &search);
    ck_assert_str_eq(search.last_name, "1");
    return visits;
}

START_TEST(the_first_of_a_pile_is_found_without_visiting_the_rest)
{
    struct point points[POINTS] = {0};
    struct point_tree tree = {.name_of = name_at, .leaf_size = 8};
    pile_up(&tree, points);
    ck_assert_uint_le(visits_to_find_first(&tree, points), 8);
    point_tree_free(&tree);
}

START_TEST(a_loose_point_slows_only_the_leaf_that_it_is_in)
{
    struct point points[POINTS] = {0};
    struct point_tree tree = {.name_of = name_at, .slack = 1.5, .leaf_size = 8};
    pile_up(&tree, points);
    point_tree_retag(&points[1].spot, 1 | LOOSE_TAG);
    ck_assert_uint_le(visits_to_find_first(&tree, points), 16);

    /* From all over the pile, some go away and some are removed. */
    for (unsigned i = 1; i < POINTS - 1; i += 3) {
        point_tree_retag(&points[i].spot, 1 | LOOSE_TAG);
        points[i].position.x = 100;
        if (i % 2)
            point_tree_move(&tree, &points[i].spot);
        else
            point_tree_remove(&tree, &points[i].spot);
    }
    ck_assert_uint_le(visits_to_find_first(&tree, points), 8);
    point_tree_free(&tree);
}

static void end_search(struct tree_search *search, struct tree_spot *spot)
{
    (void)spot;
    ++*(unsigned *)search->context;
    search->tags = 0;
}

START_TEST(a_search_ends_when_its_tags_are_cleared)
{
    struct point points[POINTS] = {0};
    struct point_tree tree = {.name_of = name_at};
    pile_up(&tree, points);
    for (int near_first = 0; near_first <= 1; near_first++) {
        unsigned visits = 0;
        point_tree_search(
            &tree, &(struct tree_search){vec3(0, 0, 0), 1, 1, near_first, end_search, .context = &visits});
        ck_assert_uint_eq(visits, 1);
    }
    point_tree_free(&tree);
}

START_TEST(touching_a_box_counts)
{
    const struct box cube = {vec3(0, 0, 0), vec3(2, 2, 2)};
    const struct box wall = {vec3(1, 0, 0), vec3(1, 2, 2)};
    ck_assert(box_touches(&cube, vec3(-1, 1, 1), vec3(3, 1, 1)));
    ck_assert(box_touches(&cube, vec3(1, 1, 1), vec3(1, 1, 1)));
    ck_assert(box_touches(&cube, vec3(-1, 1, 1), vec3(0, 1, 1)));
    ck_assert(!box_touches(&cube, vec3(-1, 1, 1), vec3(-0.001, 1, 1)));
    ck_assert(box_touches(&cube, vec3(-1, 2, 2), vec3(3, 2, 2)));
    ck_assert(!box_touches(&cube, vec3(-1, 2.001, 2), vec3(3, 2.001, 2)));
    ck_assert(box_touches(&cube, vec3(-1, 1, 1), vec3(1, -1, 1)));
    ck_assert(!box_touches(&cube, vec3(-1, 0.9, 1), vec3(0.9, -1, 1)));
    ck_assert(box_touches(&wall, vec3(3, 1, 1), vec3(0, 1, 1)));
    ck_assert(!box_touches(&wall, vec3(3, 1, 1), vec3(2, 1, 1)));
}

/* Whole coordinates make many segments graze a box. */
static struct vec3 on_grid(struct random *random, struct vec3 from, unsigned extent)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) from.along[axis] += random_below(random, extent);
    return from;
}

START_TEST(box_tree_finds_what_brute_force_finds)
{
    static const uint32_t counts[] = {300, 0, 1, 2, 5, 9, 64};
    struct random random = {2};
    struct box_tree tree = {0};
    struct box boxes[300];
    unsigned answers[2] = {0};
    ROW_EACH (count, counts) {
        struct vec3 origin = *count % 2 ? vec3(-15, -15, -15) : vec3(999999900, 0, -1e9);
        for (uint32_t i = 0; i < *count; i++) {
            boxes[i].min = on_grid(&random, origin, 30);
            boxes[i].max = on_grid(&random, boxes[i].min, 5);
        }
        if (*count > 5)
            boxes[0] = (struct box){vec3(-1e9, -1e9, -1e9), vec3(1e9, 1e9, origin.z + 1)}; /* the ground */
        box_tree_set(&tree, boxes, *count);
        for (int turn = 0; turn < 1500; turn++) {
            struct vec3 from = on_grid(&random, origin, 32);
            struct vec3 to = turn % 2 ? on_grid(&random, origin, 32) : on_grid(&random, from, 3);
            bool touches = false;
            for (uint32_t i = 0; i < *count && !touches; i++) touches = box_touches(&boxes[i], from, to);
            REQUIRE(box_tree_touches(&tree, from, to) == touches, "%u boxes, segment %d", *count, turn);
            answers[touches]++;
        }
    }
    box_tree_free(&tree);
    ck_assert(answers[false] > 100 && answers[true] > 100);
}

START_TEST(a_kept_hash_tells_apart_two_keys_that_share_it)
{
    static const char *keys[] = {"key36923", "other", "key83397"};
    ck_assert_uint_eq(map_hash(keys[0]), map_hash(keys[2]));
    struct map map = {0};
    ROW_EACH (key, keys) map_insert(&map, (void *)key);
    ROW_EACH (key, keys) ck_assert_ptr_eq(map_find_present(&map, *key, map_hash(*key)), key);
    map_free(&map);
}

START_TEST(map_holds_what_was_put_in)
{
    static struct item {
        const char *key;
        char text[16];
        bool held;
    } items[700];
    ROW_EACH (item, items) {
        (void)snprintf(item->text, sizeof item->text, "key%d", (int)(item - items));
        item->key = item->text;
    }
    struct random random = {3};
    struct map map = {0};
    uint32_t count = 0;
    for (int turn = 0; turn < 50000; turn++) {
        struct item *item = &RANDOM_PICK(&random, items);
        REQUIRE(map_find(&map, item->text) == (item->held ? item : NULL), "%s at turn %d", item->text, turn);
        bool wanted = random_chance(&random, turn / 10000 % 2 ? 5 : 80);
        if (wanted && !item->held) map_insert(&map, item);
        if (!wanted && item->held) map_remove(&map, item);
        count = count + wanted - item->held;
        item->held = wanted;
    }
    ck_assert_uint_eq(map.count, count);
    MAP_EACH (struct item, item, map) {
        REQUIRE(item->held, "%s is listed twice, or after its removal", item->text);
        item->held = false;
        count--;
    }
    ck_assert_uint_eq(count, 0);
    map_free(&map);
}

START_TEST(pooled_arrays_keep_their_items_and_give_all_back)
{
    enum { ARRAYS = 80, LONGEST = 300 };
    static uint64_t plain[ARRAYS][LONGEST];
    struct block *blocks[ARRAYS] = {0};
    struct pool pool = {0};
    struct random random = {0};
    for (uint64_t turn = 0; turn < 30000; turn++) {
        unsigned which = (unsigned)random_below(&random, 1 + random_below(&random, ARRAYS));
        uint32_t count = blocks[which] ? blocks[which]->count : 0;
        uint64_t *items = plain[which];
        if (count == 0 || (count < LONGEST && random_chance(&random, 60))) {
            uint32_t index = (uint32_t)random_below(&random, count + 1);
            memmove(items + index + 1, items + index, (count++ - index) * sizeof *items);
            *(uint64_t *)pool_insert(&pool, &blocks[which], index, sizeof *items) = items[index] = turn;
        } else {
            uint32_t index = (uint32_t)random_below(&random, count);
            memmove(items + index, items + index + 1, (--count - index) * sizeof *items);
            pool_remove(&pool, &blocks[which], index, sizeof *items);
        }
        if (count == 0 ? blocks[which] != NULL
                       : memcmp(blocks[which]->items, items, count * sizeof *items) != 0)
            ck_abort_msg("array %u differs at turn %llu", which, (unsigned long long)turn);
    }
    ck_assert_uint_ge(blocks[0]->size_class, POOL_SHARED_CLASSES);
    for (unsigned which = 0; which < ARRAYS; which++)
        if (blocks[which]) pool_release(&pool, &blocks[which]);
    ck_assert_mem_eq(&pool, &(struct pool){0}, sizeof pool);
}

START_TEST(a_set_of_fields_works_across_its_words)
{
    static const unsigned members[] = {0, 5, 63, 64, 100, MAX_FIELDS - 1};
    struct field_mask set = {{0}};
    for (unsigned i = 0; i < COUNT_OF(members); i++) set = mask_with(set, members[i]);
    unsigned rank = 0;
    MASK_EACH (index, set) {
        ck_assert_uint_eq(index, members[rank]);
        ck_assert_uint_eq(mask_rank(set, index), rank);
        ck_assert_uint_eq(mask_count(mask_minus(set, mask_below(index))), COUNT_OF(members) - rank++);
        ck_assert(mask_has(set, index) && !mask_has(mask_without(set, index), index));
    }
    ck_assert_uint_eq(rank, COUNT_OF(members));
    ck_assert(!mask_any(mask_minus(set, mask_below(MAX_FIELDS))) && mask_any(mask_of(64)));
}

Suite *containers_suite(void)
{
    return SUITE_OF("containers", point_tree_finds_what_brute_force_finds,
                    the_first_of_a_pile_is_found_without_visiting_the_rest,
                    a_loose_point_slows_only_the_leaf_that_it_is_in, a_search_ends_when_its_tags_are_cleared,
                    touching_a_box_counts, box_tree_finds_what_brute_force_finds, map_holds_what_was_put_in,
                    a_kept_hash_tells_apart_two_keys_that_share_it,
                    pooled_arrays_keep_their_items_and_give_all_back, a_set_of_fields_works_across_its_words);
}
