#include "nav/extent_tree.h"

enum { MAX_DEPTH = 64, LEAST_BUCKET_SIDE = 16, MOST_BUCKETS_ACROSS = 9 /* of one leaf */ };

void extent_tree_add(struct extent_tree *tree, struct extent extent)
{
    LIST_PUSH(tree->leaves, (struct extent_node){extent, tree->leaves.count, 1});
}

static float middle(const struct extent_node *leaf, int axis)
{
    return leaf->extent.min[axis] / 2 + leaf->extent.max[axis] / 2;
}

/* Puts the leaves on the low side of their longest axis first. Returns how many those are. */
static uint32_t partition(struct extent_node *leaves, uint32_t count)
{
    struct extent middles = extent_empty();
    for (uint32_t i = 0; i < count; i++)
        extent_enclose_spot(&middles, (struct spot){middle(&leaves[i], 0), middle(&leaves[i], 1)},
                            middle(&leaves[i], 2), middle(&leaves[i], 2));
    int axis = 0;
    for (int other = 1; other < 3; other++)
        if (middles.max[other] - middles.min[other] > middles.max[axis] - middles.min[axis]) axis = other;
    float divide = middles.min[axis] / 2 + middles.max[axis] / 2;
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (middle(&leaves[i], axis) >= divide) continue;
        struct extent_node leaf = leaves[i];
        leaves[i] = leaves[low];
        leaves[low++] = leaf;
    }
    return low;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_DEPTH
static void build(struct extent_node *node, struct extent_node *leaves, uint32_t count, int depth)
{
    if (count == 1) {
        *node = *leaves;
        return;
    }
    uint32_t low = depth < MAX_DEPTH / 2 - 1 ? partition(leaves, count) : 0;
    if (low == 0 || low == count) low = count / 2;
    struct extent_node *second = node + 2 * (size_t)low;
    build(node + 1, leaves, low, depth + 1);
    build(second, leaves + low, count - low, depth + 1);
    *node = (struct extent_node){.extent = node[1].extent, .count = 2 * count - 1};
    extent_enclose(&node->extent, &second->extent);
}

void extent_tree_build(struct extent_tree *tree)
{
    if (tree->leaves.count == 0) return;
    LIST_RESERVE(tree->nodes, 2 * tree->leaves.count - 1);
    tree->nodes.count = 2 * tree->leaves.count - 1;
    build(tree->nodes.items, tree->leaves.items, tree->leaves.count, 0);
    LIST_FREE(tree->leaves);
}

static uint32_t bucket_along(const struct extent_tree *tree, int axis, double coordinate)
{
    double bucket = (coordinate - tree->nodes.items->extent.min[axis]) / tree->bucket_side;
    return (uint32_t)MIN(MAX(bucket, 0), tree->bucket_counts[axis] - 1);
}

/* Moves each bucket's end on by one for each of its leaves, and files them there if there is room for that.
 */
static void fill_buckets(struct extent_tree *tree)
{
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const struct extent_node *node = &tree->nodes.items[i];
        if (node->count > 1) continue;
        uint32_t first[2];
        uint32_t last[2];
        for (int axis = 0; axis < 2; axis++) {
            first[axis] = bucket_along(tree, axis, node->extent.min[axis]);
            last[axis] =
                MIN(bucket_along(tree, axis, node->extent.max[axis]), first[axis] + MOST_BUCKETS_ACROSS - 1);
        }
        for (uint32_t row = first[0]; row <= last[0]; row++)
            for (uint32_t column = first[1]; column <= last[1]; column++) {
                uint32_t place = tree->bucket_ends.items[row * tree->bucket_counts[1] + column]++;
                if (tree->bucket_leaves.items) tree->bucket_leaves.items[place] = *node;
            }
    }
}

void extent_tree_add_buckets(struct extent_tree *tree)
{
    if (tree->nodes.count == 0) return;
    const struct extent *all = &tree->nodes.items->extent;
    tree->bucket_side = LEAST_BUCKET_SIDE / 2.0F;
    do {
        tree->bucket_side *= 2;
        for (int axis = 0; axis < 2; axis++) {
            double across = (all->max[axis] - all->min[axis]) / tree->bucket_side;
            tree->bucket_counts[axis] = (uint32_t)MIN(across, tree->nodes.count) + 1;
        }
    } while ((uint64_t)tree->bucket_counts[0] * tree->bucket_counts[1] > tree->nodes.count);
    while (tree->bucket_ends.count < tree->bucket_counts[0] * tree->bucket_counts[1])
        LIST_PUSH(tree->bucket_ends, 0);

    fill_buckets(tree);
    uint32_t total = 0;
    LIST_EACH (end, tree->bucket_ends) {
        uint32_t count = *end;
        *end = total;
        total += count;
    }
    LIST_RESERVE(tree->bucket_leaves, total);
    fill_buckets(tree);
}

void extent_tree_free(struct extent_tree *tree)
{
    LIST_FREE(tree->bucket_ends);
    LIST_FREE(tree->bucket_leaves);
    LIST_FREE(tree->leaves);
    LIST_FREE(tree->nodes);
}

bool extent_tree_next(const struct extent_tree *tree, const struct extent *area, uint32_t *cursor,
                      uint32_t *item)
{
    while (*cursor < tree->nodes.count) {
        const struct extent_node *node = &tree->nodes.items[*cursor];
        bool meets = extents_meet(&node->extent, area);
        *cursor += meets ? 1 : node->count;
        if (meets && node->count == 1) {
            *item = node->item;
            return true;
        }
    }
    return false;
}

struct pending {
    const struct extent_node *node;
    double square;
};

static inline struct pending measure(const struct extent_node *node, const struct extent_search *search)
{
    const struct extent *extent = &node->extent;
    double u = search->spot.u - MIN(MAX(search->spot.u, extent->min[0]), extent->max[0]);
    double v = search->spot.v - MIN(MAX(search->spot.v, extent->min[1]), extent->max[1]);
    double depth = search->height - MIN(MAX(search->height, extent->min[2]), extent->max[2]);
    double up = extent_search_weigh(search, depth);
    return (struct pending){node, u * u + v * v + up * up};
}

static void search_bucket(const struct extent_tree *tree, struct extent_search *search)
{
    uint32_t bucket = bucket_along(tree, 0, search->spot.u) * tree->bucket_counts[1] +
                      bucket_along(tree, 1, search->spot.v);
    const uint32_t *ends = tree->bucket_ends.items;
    for (uint32_t i = bucket ? ends[bucket - 1] : 0; i < ends[bucket] && search->square_limit > 0; i++) {
        const struct extent_node *leaf = &tree->bucket_leaves.items[i];
        if (measure(leaf, search).square == 0 && extents_meet(&leaf->extent, &search->area))
            search->visit(search, leaf->item);
    }
}

void extent_tree_search(const struct extent_tree *tree, struct extent_search *search)
{
    if (tree->nodes.count == 0) return;
    if (tree->bucket_ends.count > 0) search_bucket(tree, search);
    struct pending stack[MAX_DEPTH + 1];
    size_t depth = 0;
    stack[depth++] = measure(tree->nodes.items, search);
    while (depth > 0) {
        struct pending next = stack[--depth];
        if (next.square >= search->square_limit || !extents_meet(&next.node->extent, &search->area)) continue;
        if (next.node->count == 1) {
            search->visit(search, next.node->item);
            continue;
        }
        struct pending first = measure(next.node + 1, search);
        struct pending second = measure(first.node + first.node->count, search);
        bool is_first_nearer = first.square <= second.square;
        stack[depth++] = is_first_nearer ? second : first;
        stack[depth++] = is_first_nearer ? first : second;
    }
}
