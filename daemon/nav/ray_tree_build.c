/* Builds a ray tree from the top down. Each split is the best of a few by the surface area heuristic: a ray
 * enters a box about as often as its area says. */
#include "nav/ray_tree.h"
#include "nav/ray_tree_node.h"

#include <sys/mman.h>

enum { MAX_BINS = 16 };

/* The first three lanes are the axes. */
struct extent {
    lanes min, max;
};

/* A triangle's box. The spare lane of `min` holds its index. */
struct ray_item {
    lane_bits min;
    lanes max;
};

struct group {
    struct ray_item *items;
    uint32_t count;
    struct extent box, centres;
};

/* Equal slices of a group's centres, along each axis. */
struct bins {
    int count;
    lanes origin, scale;
};

struct split {
    unsigned axis;
    int bin; /* the first of the upper half; 0 if there is no way to split */
    float cost;
};

static const struct extent NOTHING = {{INFINITY, INFINITY, INFINITY, 0},
                                      {-INFINITY, -INFINITY, -INFINITY, 0}};

static inline struct extent joined(struct extent a, struct extent b)
{
    return (struct extent){lesser_lanes(a.min, b.min), greater_lanes(a.max, b.max)};
}

static inline float half_area(struct extent box)
{
    lanes size = box.max - box.min;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
}

static inline struct extent box_of(const struct ray_item *item)
{
    return (struct extent){(lanes)(item->min & (lane_bits){-1, -1, -1, 0}), item->max};
}

/* Doubled, as all centres here are. */
static inline lanes centre_of(struct extent box)
{
    return box.min + box.max;
}

static struct group group_of(struct ray_item *items, uint32_t count)
{
    struct group group = {items, count, NOTHING, NOTHING};
    for (uint32_t i = 0; i < count; i++) {
        struct extent box = box_of(&items[i]);
        group.box = joined(group.box, box);
        group.centres = joined(group.centres, (struct extent){centre_of(box), centre_of(box)});
    }
    return group;
}

static struct bins bins_for(const struct group *group)
{
    int count = (int)MIN(MAX_BINS, 4 + group->count / 8);
    lanes size = greater_lanes(group->centres.max - group->centres.min, all_lanes(1e-20));
    return (struct bins){count, group->centres.min, all_lanes(count * 0.999) / size};
}

static inline lane_bits bins_of(const struct bins *bins, struct extent box)
{
    return __builtin_convertvector((centre_of(box) - bins->origin) * bins->scale, lane_bits);
}

/* Triangles are tested a node at a time, so a part of a node costs as much as a whole one. */
static inline float cost_of(struct extent box, uint32_t count)
{
    uint32_t nodes = (count + RAY_WIDTH - 1) / RAY_WIDTH;
    return half_area(box) * (float)nodes;
}

static struct split best_split(const struct group *group, const struct bins *bins)
{
    struct extent boxes[AXIS_COUNT][MAX_BINS];
    uint32_t counts[AXIS_COUNT][MAX_BINS] = {0};
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++)
        for (int bin = 0; bin < bins->count; bin++) boxes[axis][bin] = NOTHING;
    for (uint32_t i = 0; i < group->count; i++) {
        struct extent box = box_of(&group->items[i]);
        lane_bits bin = bins_of(bins, box);
#pragma GCC unroll 3
        for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
            boxes[axis][bin[axis]] = joined(boxes[axis][bin[axis]], box);
            counts[axis][bin[axis]]++;
        }
    }

    struct split best = {.cost = INFINITY};
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
        float lower_costs[MAX_BINS];
        struct extent box = NOTHING;
        uint32_t count = 0;
        for (int bin = 1; bin < bins->count; bin++) {
            box = joined(box, boxes[axis][bin - 1]);
            count += counts[axis][bin - 1];
            lower_costs[bin] = cost_of(box, count);
        }
        box = NOTHING;
        count = 0;
        for (int bin = bins->count - 1; bin > 0; bin--) {
            box = joined(box, boxes[axis][bin]);
            count += counts[axis][bin];
            float cost = lower_costs[bin] + cost_of(box, count);
            if (count > 0 && cost < best.cost) best = (struct split){axis, bin, cost};
        }
    }
    return best;
}

/* Moves the items of the lower half to the front, and returns how many they are. */
static uint32_t partition(const struct group *group, const struct bins *bins, struct split split)
{
    uint32_t lower = 0;
    for (uint32_t i = 0; i < group->count; i++) {
        struct ray_item item = group->items[i];
        group->items[i] = group->items[lower];
        group->items[lower] = item;
        lower += bins_of(bins, box_of(&item))[split.axis] < split.bin;
    }
    return lower;
}

/* Leaves the lower half in `group`, and returns the upper. */
static struct group halve(struct group *group, unsigned depth)
{
    uint32_t lower = group->count / 2;
    if (depth < RAY_CHOSEN_DEPTH && group->count > 2) {
        struct bins bins = bins_for(group);
        struct split split = best_split(group, &bins);
        if (split.bin > 0) lower = partition(group, &bins, split);
    }
    struct group upper = group_of(group->items + lower, group->count - lower);
    *group = group_of(group->items, lower);
    return upper;
}

/* The part that is best halved next, or NULL. One that fits in a node is halved only to save that node. */
static struct group *next_to_halve(struct group *parts, unsigned count, unsigned depth)
{
    struct group *best = NULL;
    float best_size = -1;
    for (struct group *part = parts; part < parts + count; part++) {
        if (part->count == 1 || (part->count <= RAY_WIDTH && part->count - 1 > RAY_WIDTH - count)) continue;
        float size = depth < RAY_CHOSEN_DEPTH ? half_area(part->box) : (float)part->count;
        if (size <= best_size) continue;
        best = part;
        best_size = size;
    }
    return best;
}

/* Fills `parts` with the children of the group's node, and returns how many they are. */
static unsigned divide(const struct group *group, unsigned depth, struct group parts[RAY_WIDTH])
{
    if (group->count <= RAY_WIDTH) {
        for (unsigned i = 0; i < group->count; i++) parts[i] = group_of(&group->items[i], 1);
        return group->count;
    }
    parts[0] = *group;
    unsigned count = 1;
    while (count < RAY_WIDTH) {
        struct group *part = next_to_halve(parts, count, depth);
        if (!part) break;
        parts[count++] = halve(part, depth);
    }
    return count;
}

/* Fills a node that is already in the list. Its children are put side by side, to be fetched together. */
static void build_node(struct ray_tree *tree, uint32_t index, const struct group *group, unsigned depth)
{
    struct group parts[RAY_WIDTH];
    unsigned count = divide(group, depth, parts);
    LIST_RESERVE(tree->nodes, tree->nodes.count + RAY_WIDTH);

    struct ray_node node;
    for (unsigned lane = 0; lane < RAY_WIDTH; lane++) {
        struct extent box = lane < count ? parts[lane].box : NOTHING;
        for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
            node.sides[axis][0][lane / LANES][lane % LANES] = box.min[axis];
            node.sides[axis][1][lane / LANES][lane % LANES] = box.max[axis];
        }
        if (lane >= count)
            node.children[lane] = RAY_TRIANGLE;
        else if (parts[lane].count == 1)
            node.children[lane] = RAY_TRIANGLE | (uint32_t)(parts[lane].items - tree->items);
        else
            node.children[lane] = tree->nodes.count++;
    }
    tree->nodes.items[index] = node;

    for (unsigned lane = 0; lane < count; lane++)
        if (parts[lane].count > 1) build_node(tree, node.children[lane], &parts[lane], depth + 1);
}

static struct ray_triangle triangle_of(const struct mesh *mesh, uint32_t index)
{
    struct ray_triangle triangle;
    for (unsigned corner = 0; corner < 3; corner++)
        memcpy(triangle.corners[corner],
               &mesh->vertices[3 * (size_t)mesh->triangles[3 * (size_t)index + corner]],
               sizeof *triangle.corners);
    return triangle;
}

static struct ray_item item_for(const struct mesh *mesh, uint32_t index)
{
    struct ray_triangle triangle = triangle_of(mesh, index);
    struct extent box = NOTHING;
    for (unsigned i = 0; i < 3; i++) {
        lanes point = {triangle.corners[i][0], triangle.corners[i][1], triangle.corners[i][2], 0};
        box = joined(box, (struct extent){point, point});
    }
    struct ray_item item = {(lane_bits)box.min, box.max};
    item.min[AXIS_COUNT] = (int32_t)index;
    return item;
}

/* Rays land all over a large tree, and with small pages each step would miss the TLB as well as the cache. It
 * is only advice, and is given before the block is first written. */
static void prefer_huge_pages(void *block, size_t size)
{
    const size_t page = 2 * MIB;
    size_t skipped = -(uintptr_t)block % page;
    if (size >= skipped + page)
        madvise((char *)block + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
}

void ray_tree_create(struct ray_tree **tree, const struct mesh *mesh)
{
    struct ray_tree *built = *tree = memory_allocate(sizeof *built);
    built->items = memory_resize(NULL, mesh->triangle_count * sizeof *built->items);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) built->items[i] = item_for(mesh, i);

    struct group all = group_of(built->items, mesh->triangle_count);
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++)
        built->magnitude = MAX(built->magnitude, MAX(-all.box.min[axis], all.box.max[axis]));

    LIST_RESERVE(built->nodes, mesh->triangle_count / 4 + 1);
    prefer_huge_pages(built->nodes.items, built->nodes.capacity * sizeof *built->nodes.items);
    built->nodes.count = 1;
    build_node(built, 0, &all, 0);

    built->triangle_bytes = ((size_t)mesh->triangle_count + RAY_WIDTH) * sizeof *built->triangles;
    built->triangles = memory_resize(NULL, built->triangle_bytes);
    prefer_huge_pages(built->triangles, built->triangle_bytes);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        built->triangles[i] = triangle_of(mesh, (uint32_t)built->items[i].min[AXIS_COUNT]);
    free(built->items);
    built->items = NULL;
    built->nodes.items = memory_resize(built->nodes.items, built->nodes.count * sizeof *built->nodes.items);
    built->nodes.capacity = built->nodes.count;
}

void ray_tree_destroy(struct ray_tree *tree)
{
    if (!tree) return;
    free(tree->items);
    free(tree->triangles);
    LIST_FREE(tree->nodes);
    free(tree);
}

size_t ray_tree_bytes(const struct ray_tree *tree)
{
    return sizeof *tree + tree->triangle_bytes + tree->nodes.capacity * sizeof *tree->nodes.items;
}
