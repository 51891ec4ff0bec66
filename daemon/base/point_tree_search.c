#include "base/point_tree.h"

#include "base/little_endian.h"
#include "base/point_tree_node.h"
#include "base/thread_pool.h"

#include <float.h>

enum { LEAF_GROUPS = MAX_LEAF_SIZE / GROUP_POINTS };

static double slack_under(const struct tree_node *node, const struct tree_search *search)
{
    return node->tags & LOOSE_TAG ? search->slack : 0;
}

static double square_of_reach(const struct tree_search *search, double slack)
{
    double reach = search->radius + slack;
    return reach * reach * (1 + 1e-9) + 1e-300;
}

/* A search's view of one leaf. */
struct sieve {
    const struct tree_node *leaf;
    struct tree_search *search;
    lanes centre[AXIS_COUNT];
    lane_bits low_tags, high_tags;
    double slack;
    double error;    /* the most by which a span in floats can be out */
    float reach;     /* no point within the radius has a greater square */
    uint32_t origin; /* the index of the search's origin, if it is in this leaf */
};

static void set_reach(struct sieve *sieve)
{
    double reach = sieve->search->radius + sieve->slack + sieve->error;
    sieve->reach = reach < 1e18 ? (float)(reach * reach + 1e-30) : FLT_MAX;
}

static inline lanes squares_of(const struct sieve *sieve, uint32_t block)
{
    const struct point_block *points = &sieve->leaf->points[block];
    lanes x = points->along[AXIS_X] - sieve->centre[AXIS_X];
    lanes y = points->along[AXIS_Y] - sieve->centre[AXIS_Y];
    lanes z = points->along[AXIS_Z] - sieve->centre[AXIS_Z];
    return x * x + y * y + z * z;
}

static bool point_is_loose(const struct tree_node *leaf, uint32_t index)
{
    return (uint32_t)leaf->low_tags[index / LANES][index % LANES] & LOOSE_TAG;
}

static void visit(struct sieve *sieve, uint32_t index, float square)
{
    if (square > sieve->reach || index == sieve->origin) return;
    struct tree_search *search = sieve->search;
    if (search->second_tags && !(node_tags_at(sieve->leaf, index) & search->second_tags)) return;
    struct tree_spot *spot = sieve->leaf->spots[index];
    double slack = sieve->slack > 0 && point_is_loose(sieve->leaf, index) ? sieve->slack : 0;

    /* Only near the edge is the exact position worth fetching. */
    double surely = search->radius + slack - sieve->error;
    if (surely <= 0 || square >= surely * surely) {
        struct vec3 offset = vec3_minus(spot->position, search->centre);
        if (vec3_dot(offset, offset) > square_of_reach(search, slack)) return;
    }
    thread_pool_yield();
    search->visit(search, spot);
    if (search->tags)
        set_reach(sieve);
    else
        sieve->reach = -1;
}

/* Of `count` blocks together, the lanes in which any has a tag that is sought. */
static inline unsigned tagged_lanes(const struct sieve *sieve, uint32_t block, uint32_t count)
{
    lane_bits found = {0};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) found |= sieve->leaf->low_tags[block + i];
    found &= sieve->low_tags;
    if (__builtin_expect(sieve->high_tags[0], 0))
        for (uint32_t i = 0; i < count; i++) found |= sieve->leaf->high_tags[block + i] & sieve->high_tags;
    return true_lanes(found == 0) ^ 0xF;
}

/* Tags are tested first, since most such searches are for rare ones. */
static void sift_in_any_order(struct sieve *sieve, uint32_t groups)
{
    unsigned tagged = 0;
    for (uint32_t group = 0; group < groups; group++)
        tagged |= (unsigned)(tagged_lanes(sieve, group * GROUP_BLOCKS, GROUP_BLOCKS) != 0) << group;
    for (; tagged; tagged &= tagged - 1) {
        uint32_t first = (uint32_t)__builtin_ctz(tagged) * GROUP_BLOCKS;
        unsigned found = 0;
#pragma GCC unroll 4
        for (uint32_t i = 0; i < GROUP_BLOCKS; i++) found |= tagged_lanes(sieve, first + i, 1) << i * LANES;
        for (; found; found &= found - 1) {
            uint32_t index = first * LANES + (uint32_t)__builtin_ctz(found);
            visit(sieve, index, squares_of(sieve, index / LANES)[index % LANES]);
        }
    }
}

/* The squares of the spans to a leaf's points, each infinite once it has been visited. */
struct spans {
    uint32_t groups;
    lanes squares[LEAF_GROUPS][GROUP_BLOCKS];
    lanes least[LEAF_GROUPS];
};

static inline lanes least_in(const lanes squares[GROUP_BLOCKS])
{
    return lesser_lanes(lesser_lanes(squares[0], squares[1]), lesser_lanes(squares[2], squares[3]));
}

/* Returns the least square. */
static float measure_spans(const struct sieve *sieve, struct spans *spans)
{
    lanes least = all_lanes(INFINITY);
    for (uint32_t group = 0, block = 0; group < spans->groups; group++, block += GROUP_BLOCKS) {
        lanes *squares = spans->squares[group];
        squares[0] = squares_of(sieve, block);
        squares[1] = squares_of(sieve, block + 1);
        squares[2] = squares_of(sieve, block + 2);
        squares[3] = squares_of(sieve, block + 3);
        spans->least[group] = least_in(squares);
    }
    uint32_t origin = sieve->origin;
    if (origin < spans->groups * GROUP_POINTS) {
        lanes *squares = spans->squares[origin / GROUP_POINTS];
        squares[origin / LANES % GROUP_BLOCKS][origin % LANES] = INFINITY;
        spans->least[origin / GROUP_POINTS] = least_in(squares);
    }
    for (uint32_t group = 0; group < spans->groups; group++) least = lesser_lanes(least, spans->least[group]);
    least = lesser_lanes(least, (lanes){least[2], least[3], least[0], least[1]});
    return least[0] < least[1] ? least[0] : least[1];
}

static void visit_within(struct sieve *sieve, struct spans *spans, float most)
{
    unsigned groups = 0;
    for (uint32_t group = 0; group < spans->groups; group++)
        groups |= (unsigned)(true_lanes(spans->least[group] <= most) != 0) << group;

    for (; groups; groups &= groups - 1) {
        uint32_t group = (uint32_t)__builtin_ctz(groups);
        lanes *squares = spans->squares[group];
        unsigned found = true_lanes(squares[0] <= most) | true_lanes(squares[1] <= most) << LANES |
                         true_lanes(squares[2] <= most) << 2 * LANES |
                         true_lanes(squares[3] <= most) << 3 * LANES;
        for (; found; found &= found - 1) {
            uint32_t point = (uint32_t)__builtin_ctz(found);
            uint32_t block = group * GROUP_BLOCKS + point / LANES;
            if (tagged_lanes(sieve, block, 1) >> point % LANES & 1)
                visit(sieve, block * LANES + point % LANES, squares[point / LANES][point % LANES]);
            squares[point / LANES][point % LANES] = INFINITY;
        }
    }
}

/* Visits the nearest, then whichever are still within the radius. */
static void sift_nearest_first(struct sieve *sieve, uint32_t groups)
{
    struct spans spans;
    spans.groups = groups;
    float least = measure_spans(sieve, &spans);
    if (least > sieve->reach) return;
    visit_within(sieve, &spans, least);
    visit_within(sieve, &spans, sieve->reach);
}

static void search_leaf(const struct tree_node *leaf, struct tree_search *search)
{
    const struct tree_spot *origin = search->origin;
    struct vec3 centre = vec3_minus(search->centre, leaf->origin);
    struct vec3 size = vec3_minus(leaf->bounds.max, leaf->bounds.min); /* the leaf's origin is within them */
    struct sieve sieve = {
        .leaf = leaf,
        .search = search,
        .centre = {all_lanes(centre.x), all_lanes(centre.y), all_lanes(centre.z)},
        .low_tags = (lane_bits){0} + (int32_t)search->tags,
        .high_tags = (lane_bits){0} + (int32_t)(search->tags >> 32),
        .slack = slack_under(leaf, search),
        .error = (size.x + size.y + size.z + fabs(centre.x) + fabs(centre.y) + fabs(centre.z)) * FLOAT_ERROR,
        .origin = origin && origin->leaf == leaf ? origin->index : UINT32_MAX,
    };
    set_reach(&sieve);
    uint32_t groups = (leaf->count + GROUP_POINTS - 1) / GROUP_POINTS;
    if (search->near_first)
        sift_nearest_first(&sieve, groups);
    else
        sift_in_any_order(&sieve, groups);
}

/* Whether a part of a pile has only points that lie at the radius or beyond, with names past the last. */
static bool comes_too_late(const struct tree_node *node, const struct tree_search *search)
{
    if (!search->last_name || node->tags & LOOSE_TAG ||
        sqrt(box_square_distance(&node->bounds, search->centre)) < search->radius)
        return false;
    const struct tree_node *parent = node->parent;
    int bit = name_divergence(search->last_name, parent->sample.name);
    if (bit > parent->bit) return name_bit(search->last_name, bit) == 0;
    return node == parent->child[1] && name_bit(search->last_name, parent->bit) == 0;
}

static bool may_have_sought(const struct tree_node *node, const struct tree_search *search)
{
    return node->tags & search->tags && (!search->second_tags || node->tags & search->second_tags);
}

static void search_under(const struct tree_node *node, struct tree_search *search)
{
    if (!may_have_sought(node, search) || box_square_distance(&node->bounds, search->centre) >
                                              square_of_reach(search, slack_under(node, search)))
        return;
    if (node->is_piled && comes_too_late(node, search)) return;
    if (node_is_leaf(node)) {
        search_leaf(node, search);
        return;
    }
    int near = node_side_of(node, search->centre);
    search_under(node->child[near], search);
    search_under(node->child[!near], search);
}

/* Whether a search from anywhere in the leaf is sure to find nothing outside it. In a world of settlements
 * far apart that is the rule, and remembering it spares each search the climb to the root. */
static bool is_remote(const struct point_tree *tree, struct tree_node *leaf, const struct tree_search *search)
{
    /* The top bits of a positive float keep its order; one more rounds it up. */
    uint32_t top_bits = ((union float_bits){(float)MIN(fabs(search->radius), 1e30)}.bits >> 16) + 1;
    struct survey survey = atomic_load_explicit(&leaf->survey, memory_order_relaxed);
    if (survey.growths == (tree->growths & SURVEY_GROWTHS) && top_bits <= survey.radius)
        return survey.is_remote;

    survey = (struct survey){tree->growths & SURVEY_GROWTHS, top_bits & UINT16_MAX, true};
    float radius = (union float_bits){.bits = top_bits << 16}.number;
    double square = square_of_reach(&(struct tree_search){.radius = radius}, 0);
    for (const struct tree_node *node = leaf; node->parent && survey.is_remote; node = node->parent)
        survey.is_remote = box_square_gap(&node_sibling(node)->bounds, &leaf->bounds) > square;
    atomic_store_explicit(&leaf->survey, survey, memory_order_relaxed);
    return survey.is_remote;
}

bool point_tree_may_have(const struct point_tree *tree, uint64_t tags)
{
    return tree->root && (tree->root->tags & tags);
}

void point_tree_search(const struct point_tree *tree, struct tree_search *search)
{
    if (!point_tree_may_have(tree, search->tags)) return;
    search->slack = point_tree_may_have(tree, LOOSE_TAG) ? tree->slack : 0;
    if (!search->origin) {
        search_under(tree->root, search);
        return;
    }
    struct tree_node *node = search->origin->leaf;
    if (node->is_piled) {
        while (node->is_piled) node = node->parent;
        search_under(node, search);
    } else {
        if (may_have_sought(node, search)) search_leaf(node, search);
        if (search->slack == 0 && is_remote(tree, node, search)) return;
    }
    for (; node->parent; node = node->parent) search_under(node_sibling(node), search);
}

void point_tree_prefetch_leaf(const struct tree_spot *spot)
{
    if (spot->leaf) memory_prefetch(spot->leaf, sizeof *spot->leaf);
}

void point_tree_prefetch_points(const struct tree_spot *spot)
{
    const struct tree_node *leaf = spot->leaf;
    if (!leaf) return;
    memory_prefetch(leaf->low_tags, MAX_LEAF_SIZE * sizeof(int32_t));
    memory_prefetch(leaf->points, leaf->count / LANES * sizeof *leaf->points + 1);
    __builtin_prefetch(leaf->spots);
}

static void visit_box_under(const struct tree_node *node, const struct box *box, spot_visitor *visitor,
                            void *context)
{
    if (box_square_gap(&node->bounds, box) > 0) return;
    if (!node_is_leaf(node)) {
        visit_box_under(node->child[0], box, visitor, context);
        visit_box_under(node->child[1], box, visitor, context);
        return;
    }
    for (uint32_t i = 0; i < node->count; i++)
        if (box_holds(box, node->spots[i]->position)) visitor(node->spots[i], context);
}

void point_tree_visit_box(const struct point_tree *tree, const struct box *box, spot_visitor *visitor,
                          void *context)
{
    if (tree->root) visit_box_under(tree->root, box, visitor, context);
}

static uint32_t count_box_under(const struct tree_node *node, const struct box *box, uint32_t enough)
{
    if (box_square_gap(&node->bounds, box) > 0) return 0;
    if (node_is_leaf(node)) return node->count;
    uint32_t count = count_box_under(node->child[0], box, enough);
    return count >= enough ? count : count + count_box_under(node->child[1], box, enough - count);
}

uint32_t point_tree_count_box(const struct point_tree *tree, const struct box *box, uint32_t enough)
{
    return tree->root ? count_box_under(tree->root, box, enough) : 0;
}
