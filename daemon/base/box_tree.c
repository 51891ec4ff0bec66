#include "base/box_tree.h"

#include "base/list.h"
#include "base/memory.h"

/* A bounding volume hierarchy with one box to a leaf, laid out depth first: a branch's first child follows
 * it, and `size` steps over all that is under it. */
struct box_node {
    struct box bounds;
    uint32_t size; /* 1 for a leaf */
};

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

bool box_touches(const struct box *box, struct vec3 from, struct vec3 to)
{
    double enters = 0;
    double leaves = 1;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double start = from.along[axis];
        double run = to.along[axis] - start;
        if (run == 0) {
            if (start < box->min.along[axis] || start > box->max.along[axis]) return false;
            continue;
        }
        double at_min = (box->min.along[axis] - start) / run;
        double at_max = (box->max.along[axis] - start) / run;
        enters = greater(enters, lesser(at_min, at_max));
        leaves = lesser(leaves, greater(at_min, at_max));
    }
    return enters <= leaves;
}

static double middle(const struct box *box, int axis)
{
    return box->min.along[axis] + box->max.along[axis];
}

static int compare_middles(const void *a, const void *b, void *axis)
{
    return COMPARE(middle(a, *(int *)axis), middle(b, *(int *)axis));
}

static void enclose(struct box *bounds, struct vec3 min, struct vec3 max)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        bounds->min.along[axis] = lesser(bounds->min.along[axis], min.along[axis]);
        bounds->max.along[axis] = greater(bounds->max.along[axis], max.along[axis]);
    }
}

/* Fills 2 * count - 1 nodes, and reorders `boxes`. */
static void build(struct box_node *node, struct box *boxes, uint32_t count)
{
    *node = (struct box_node){boxes[0], 2 * count - 1};
    if (count == 1) return;

    struct box middles = {vec3(INFINITY, INFINITY, INFINITY), vec3(-INFINITY, -INFINITY, -INFINITY)};
    for (const struct box *box = boxes; box < boxes + count; box++) {
        struct vec3 point = vec3(middle(box, AXIS_X), middle(box, AXIS_Y), middle(box, AXIS_Z));
        enclose(&node->bounds, box->min, box->max);
        enclose(&middles, point, point);
    }
    struct vec3 spread = vec3_minus(middles.max, middles.min);
    int widest = spread.y > spread.x ? AXIS_Y : AXIS_X;
    if (spread.z > spread.along[widest]) widest = AXIS_Z;
    qsort_r(boxes, count, sizeof *boxes, compare_middles, &widest);

    uint32_t half = count / 2;
    build(node + 1, boxes, half);
    build(node + 2 * (size_t)half, boxes + half, count - half);
}

void box_tree_set(struct box_tree *tree, const struct box *boxes, uint32_t count)
{
    box_tree_free(tree);
    if (count == 0) return;
    tree->boxes = memory_allocate(count * sizeof *boxes);
    tree->nodes = memory_allocate((2 * (size_t)count - 1) * sizeof *tree->nodes);
    tree->count = count;
    build(tree->nodes, memcpy(tree->boxes, boxes, count * sizeof *boxes), count);
    memcpy(tree->boxes, boxes, count * sizeof *boxes);
}

/* Rounding is monotonic, so a segment that touches a box by the slab test also touches its bounds by it. */
bool box_tree_touches(const struct box_tree *tree, struct vec3 from, struct vec3 to)
{
    if (tree->count == 0) return false;
    const struct box_node *end = tree->nodes + tree->nodes->size;
    for (const struct box_node *node = tree->nodes; node < end;) {
        if (!box_touches(&node->bounds, from, to))
            node += node->size;
        else if (node->size == 1)
            return true;
        else
            node++;
    }
    return false;
}

void box_tree_free(struct box_tree *tree)
{
    free(tree->boxes);
    free(tree->nodes);
    *tree = (struct box_tree){0};
}
