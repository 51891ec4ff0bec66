#include "nav/extent_tree.h"

enum { MAX_DEPTH = 64 };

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

void extent_tree_free(struct extent_tree *tree)
{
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

void extent_tree_search(const struct extent_tree *tree, struct extent_search *search)
{
    if (tree->nodes.count == 0) return;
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
