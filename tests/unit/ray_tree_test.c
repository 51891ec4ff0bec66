/* Rays against triangles: beside a plain test of every triangle, and at the edges where rounding tells. */
#include "tests/unit/suites.h"

#include "base/list.h"
#include "nav/ray_tree.h"
#include "tests/unit/support/random.h"

struct soup {
    LIST(float) vertices;
    LIST(uint32_t) triangles;
    struct ray_tree *tree;
};

static void add_triangle(struct soup *soup, struct vec3 a, struct vec3 b, struct vec3 c)
{
    const struct vec3 corners[] = {a, b, c};
    ROW_EACH (corner, corners) {
        LIST_PUSH(soup->triangles, soup->vertices.count / 3);
        for (unsigned axis = 0; axis < AXIS_COUNT; axis++)
            LIST_PUSH(soup->vertices, (float)corner->along[axis]);
    }
}

static struct vec3 corner_at(const struct soup *soup, size_t index)
{
    const float *vertex = &soup->vertices.items[3 * index];
    return vec3(vertex[0], vertex[1], vertex[2]);
}

static void build(struct soup *soup)
{
    struct mesh mesh = {soup->vertices.items, soup->triangles.items, soup->vertices.count / 3,
                        soup->triangles.count / 3};
    ray_tree_create(&soup->tree, &mesh);
}

static void soup_free(struct soup *soup)
{
    ray_tree_destroy(soup->tree);
    LIST_FREE(soup->vertices);
    LIST_FREE(soup->triangles);
}

/* -1 if the segment is clear. */
static double cast(const struct soup *soup, struct vec3 from, struct vec3 to)
{
    double share = -1;
    bool is_hit = ray_tree_cast(soup->tree, from, to, &share);
    REQUIRE(is_hit == ray_tree_blocks(soup->tree, from, to), "the two questions disagree");
    return is_hit ? share : -1;
}

static struct vec3 near(struct random *random, struct vec3 point, double reach)
{
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++) point.along[axis] += reach * random_signed(random);
    return point;
}

static struct vec3 between(struct vec3 a, struct vec3 b, double share)
{
    return vec3(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share);
}

static double volume(struct vec3 apex, struct vec3 a, struct vec3 b, struct vec3 c)
{
    a = vec3_minus(a, apex);
    b = vec3_minus(b, apex);
    c = vec3_minus(c, apex);
    return vec3_dot(vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x), c);
}

/* By the signs of tetrahedra, which is another way than the tree's. */
static double cast_at_each(const struct soup *soup, struct vec3 from, struct vec3 to)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < soup->triangles.count; i += 3) {
        struct vec3 a = corner_at(soup, i);
        struct vec3 b = corner_at(soup, i + 1);
        struct vec3 c = corner_at(soup, i + 2);
        double before = volume(from, a, b, c);
        double after = volume(to, a, b, c);
        double side = volume(from, to, a, b);
        if (before * after < 0 && side * volume(from, to, b, c) > 0 && side * volume(from, to, c, a) > 0)
            nearest = MIN(nearest, before / (before - after));
    }
    return nearest <= 1 ? nearest : -1;
}

START_TEST(it_agrees_with_trying_every_triangle)
{
    static const double offsets[] = {0, 1000, -300000};
    static const double sizes[] = {0.5, 3, 3, 30};
    static const double reaches[] = {5, 20, 20, 5000};
    unsigned hits = 0;
    unsigned seeds = runner_seed_count(40);
    for (unsigned seed = 0; seed < seeds; seed++) {
        struct random random = {seed};
        struct vec3 centre = vec3(RANDOM_PICK(&random, offsets), 0, 0);
        struct soup soup = {0};
        for (unsigned left = 1 + seed % 40 * (seed % 40) / 3; left > 0; left--) {
            double size = RANDOM_PICK(&random, sizes);
            struct vec3 a = near(&random, centre, 20);
            struct vec3 b = near(&random, a, size);
            add_triangle(&soup, a, b, near(&random, a, size));
        }
        build(&soup);
        for (unsigned i = 0; i < 300; i++) {
            struct vec3 from = near(&random, centre, 20);
            struct vec3 to = near(&random, from, RANDOM_PICK(&random, reaches));
            if (i % 3 == 0) to.y = from.y;
            if (i % 5 == 0) to.x = from.x;
            double share = cast(&soup, from, to);
            double expected = cast_at_each(&soup, from, to);
            REQUIRE(fabs(share - expected) < 1e-7, "seed %u, ray %u: %g, not %g", seed, i, share, expected);
            hits += share >= 0;
        }
        soup_free(&soup);
    }
    ck_assert(hits > seeds * 300 / 5 && hits < seeds * 300 * 4 / 5);
}

enum { RINGS = 12, SECTORS = 24 };

static struct vec3 on_ball(struct vec3 centre, unsigned ring, unsigned sector)
{
    double across = ring % RINGS ? 7 * sin(M_PI * ring / RINGS) : 0;
    double angle = 2 * M_PI * (sector % SECTORS) / SECTORS;
    return vec3(centre.x + across * cos(angle), centre.y + 7 * cos(M_PI * ring / RINGS),
                centre.z + across * sin(angle));
}

/* A closed surface, with triangles of no area at its poles. `stride` has no factor in common with their
 * count. */
static struct soup ball(struct vec3 centre, unsigned stride)
{
    struct soup soup = {0};
    for (unsigned i = 0; i < RINGS * SECTORS; i++) {
        unsigned ring = i * stride / SECTORS % RINGS;
        unsigned sector = i * stride % SECTORS;
        struct vec3 a = on_ball(centre, ring, sector);
        struct vec3 c = on_ball(centre, ring + 1, sector + 1);
        add_triangle(&soup, a, on_ball(centre, ring, sector + 1), c);
        add_triangle(&soup, a, on_ball(centre, ring + 1, sector), c);
    }
    return soup;
}

START_TEST(nothing_slips_through_an_edge_whatever_the_trees_shape)
{
    static const double offsets[] = {0, 0.1, 5000, 1e6};
    static const double lengths[] = {1.5, 2, 1000, 1e8};
    struct random random = {1};
    ROW_EACH (offset, offsets) {
        struct vec3 centre = vec3(*offset, 0, -*offset);
        struct soup soup = ball(centre, 1);
        struct soup other = ball(centre, 35);
        /* Triangles that nothing can hit, but that make for other splits. */
        for (unsigned i = 0; i < 500; i++) {
            struct vec3 point = near(&random, centre, 3);
            add_triangle(&other, point, point, near(&random, centre, 3));
        }
        build(&soup);
        build(&other);
        for (unsigned i = 0; i < 20000; i++) {
            size_t corner = random_below(&random, soup.triangles.count);
            double along = i % 4 ? fabs(random_signed(&random)) : 0;
            struct vec3 edge =
                between(corner_at(&soup, corner), corner_at(&soup, corner / 3 * 3 + (corner + 1) % 3), along);
            struct vec3 from = i % 3 ? near(&random, centre, 3) : centre;
            struct vec3 to = between(from, edge, RANDOM_PICK(&random, lengths));
            double share = cast(&soup, from, to);
            REQUIRE(share > 0, "ray %u slipped out", i);
            REQUIRE(share == cast(&other, from, to), "ray %u depends on the tree", i);
        }
        soup_free(&soup);
        soup_free(&other);
    }
}

START_TEST(touching_and_sliding_do_not_block)
{
    struct soup floor = {0};
    add_triangle(&floor, vec3(-9, 1, -9), vec3(9, 1, -9), vec3(0, 1, 9));
    build(&floor);
    ck_assert(cast(&floor, vec3(0, 2, 0), vec3(0, -2, 0)) == 0.25);
    ck_assert(cast(&floor, vec3(0, -2, 0), vec3(0, 2, 0)) == 0.75);
    ck_assert(cast(&floor, vec3(0.3, 1, 0.1), vec3(5, 2.7, 3)) == -1);
    ck_assert(cast(&floor, vec3(5, 2.7, 3), vec3(0.3, 1, 0.1)) == -1);
    ck_assert(cast(&floor, vec3(-20, 1, 0.1), vec3(20, 1, 0.7)) == -1);
    ck_assert(cast(&floor, vec3(0, 1, 0), vec3(0, 1, 0)) == -1);
    ck_assert_double_eq_tol(cast(&floor, vec3(-1e9, 1e9, 0), vec3(1e9, -1e9, 0)), 0.5 - 0.5e-9, 1e-14);
    ck_assert(cast(&floor, vec3(-1e9, 1e9, 10), vec3(1e9, -1e9, 10)) == -1);
    ck_assert(cast(&floor, vec3(1e9, 1e9, 1e9), vec3(1e9, -1e9, 1e9)) == -1);
    soup_free(&floor);
}

START_TEST(awkward_meshes_make_sound_trees)
{
    struct soup same = {0};
    for (unsigned i = 0; i < 20000; i++) add_triangle(&same, vec3(0, 0, 0), vec3(4, 0, 0), vec3(0, 0, 4));
    build(&same);
    ck_assert(cast(&same, vec3(1, 1, 1), vec3(1, -1, 1)) == 0.5);
    ck_assert(cast(&same, vec3(3, 1, 3), vec3(3, -1, 3)) == -1);
    soup_free(&same);

    /* Each is a little smaller than the last, so every split is lopsided. */
    struct soup nested = {0};
    for (unsigned i = 0; i < 2000; i++) {
        double size = 1e9 * pow(0.97, i);
        add_triangle(&nested, vec3(size, -size, -size), vec3(size, size, -size), vec3(size, -size, size));
    }
    build(&nested);
    ck_assert(cast(&nested, vec3(-1, 0, 0), vec3(1e9, 2e9, 2e9)) == -1);
    ck_assert_double_eq_tol(cast(&nested, vec3(2e9, -1, -1), vec3(0, -1, -1)), 0.5, 1e-6);
    soup_free(&nested);
}

Suite *ray_tree_suite(void)
{
    return SUITE_OF("ray_tree", it_agrees_with_trying_every_triangle,
                    nothing_slips_through_an_edge_whatever_the_trees_shape, touching_and_sliding_do_not_block,
                    awkward_meshes_make_sound_trees);
}
