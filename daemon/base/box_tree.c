#include "base/box_tree.h"

#include "base/lanes.h"
#include "base/list.h"
#include "base/turned_box.h"

/* A bounding volume hierarchy, in which a node holds the bounds of up to four children, as offsets from the
 * tree's origin, rounded outward. A child is one box, or another node. */
struct box_node {
    lanes min[AXIS_COUNT], max[AXIS_COUNT];
    uint32_t child[LANES];
    unsigned used, is_box; /* a bit for each lane */
};

struct box_turn {
    double yaw, cosine, sine;
};

/* What a node is tested against: the segment, made thicker by all that floats could lose. */
struct probe {
    struct vec3 from, to;
    lanes high_start[AXIS_COUNT], low_start[AXIS_COUNT], inverse_run[AXIS_COUNT];
};

/* How far along the segment it first touches the box, or INFINITY. */
static inline double share_to(const struct box *box, struct vec3 from, struct vec3 to)
{
    double enters = 0;
    double leaves = 1;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double start = from.along[axis];
        double run = to.along[axis] - start;
        if (run == 0) {
            if (start < box->min.along[axis] || start > box->max.along[axis]) return INFINITY;
            continue;
        }
        double at_min = (box->min.along[axis] - start) / run;
        double at_max = (box->max.along[axis] - start) / run;
        enters = MAX(enters, MIN(at_min, at_max));
        leaves = MIN(leaves, MAX(at_min, at_max));
    }
    return enters <= leaves ? enters : INFINITY;
}

bool box_touches(const struct box *box, struct vec3 from, struct vec3 to)
{
    return share_to(box, from, to) <= 1;
}

static struct turned_box turned_at(const struct box_tree *tree, uint32_t index)
{
    const struct box_turn *turn = &tree->turns[index];
    return (struct turned_box){tree->boxes[index], turn->cosine, turn->sine, tree->up};
}

/* With a margin, since turning a point there and back does not quite restore it. */
static struct box bounds_when_turned(const struct turned_box *turned)
{
    const struct box *box = &turned->box;
    double margin = 1e-7 * vec3_span(box->min, box->max) + 1e-12 * vec3_length(box->min);
    struct box bounds = box_empty();
    for (int i = 0; i < 8; i++) {
        struct vec3 corner =
            turned_box_to_world(turned, vec3(i & 1 ? box->max.x : box->min.x, i & 2 ? box->max.y : box->min.y,
                                             i & 4 ? box->max.z : box->min.z));
        box_enclose(&bounds, vec3_minus(corner, vec3(margin, margin, margin)),
                    vec3_minus(corner, vec3(-margin, -margin, -margin)));
    }
    return bounds;
}

struct ordering {
    const struct box *boxes;
    int axis;
};

static double middle(const struct box *box, int axis)
{
    return box->min.along[axis] + box->max.along[axis];
}

static int compare_middles(const void *a, const void *b, void *context)
{
    const struct ordering *ordering = context;
    return COMPARE(middle(&ordering->boxes[*(const uint32_t *)a], ordering->axis),
                   middle(&ordering->boxes[*(const uint32_t *)b], ordering->axis));
}

/* Along the axis on which the boxes are furthest apart. */
static void sort_boxes(const struct box *boxes, uint32_t *indexes, uint32_t count)
{
    struct box middles = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        const struct box *box = &boxes[indexes[i]];
        struct vec3 point = vec3(middle(box, AXIS_X), middle(box, AXIS_Y), middle(box, AXIS_Z));
        box_enclose(&middles, point, point);
    }
    struct vec3 spread = vec3_minus(middles.max, middles.min);
    struct ordering ordering = {boxes, spread.y > spread.x ? AXIS_Y : AXIS_X};
    if (spread.z > spread.along[ordering.axis]) ordering.axis = AXIS_Z;
    qsort_r(indexes, count, sizeof *indexes, compare_middles, &ordering);
}

static struct box bounds_of(const struct box *boxes, const uint32_t *indexes, uint32_t count)
{
    struct box bounds = box_empty();
    for (uint32_t i = 0; i < count; i++) box_enclose(&bounds, boxes[indexes[i]].min, boxes[indexes[i]].max);
    return bounds;
}

static int compare_doubles(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* Floats are finest near their origin, so that goes where the faces are, however far a few boxes reach. */
static double median_face(const struct box *boxes, uint32_t count, int axis)
{
    enum { SAMPLE = 32 };
    double faces[2 * SAMPLE];
    for (size_t i = 0; i < SAMPLE; i++) {
        faces[2 * i] = boxes[i * count / SAMPLE].min.along[axis];
        faces[2 * i + 1] = boxes[i * count / SAMPLE].max.along[axis];
    }
    qsort(faces, COUNT_OF(faces), sizeof *faces, compare_doubles);
    return faces[SAMPLE];
}

/* A float that is no nearer than `offset` in a direction, 1 or -1. */
static float float_past(double offset, double direction)
{
    return (float)(offset + direction * fabs(offset) * FLOAT_ERROR);
}

/* Returns the index of the node that it has added. */
static uint32_t build(struct box_tree *tree, const struct box *boxes, uint32_t *node_count, uint32_t *indexes,
                      uint32_t count)
{
    uint32_t half = count / 2;
    sort_boxes(boxes, indexes, count);
    sort_boxes(boxes, indexes, half);
    sort_boxes(boxes, indexes + half, count - half);
    const uint32_t cuts[LANES + 1] = {0, half / 2, half, half + (count - half) / 2, count};

    uint32_t index = (*node_count)++;
    struct box_node *node = &tree->nodes[index];
    for (unsigned lane = 0; lane < LANES; lane++) {
        uint32_t *part = indexes + cuts[lane];
        uint32_t size = cuts[lane + 1] - cuts[lane];
        if (size == 0) continue;
        struct box bounds = bounds_of(boxes, part, size);
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            node->min[axis][lane] = float_past(bounds.min.along[axis] - tree->origin.along[axis], -1);
            node->max[axis][lane] = float_past(bounds.max.along[axis] - tree->origin.along[axis], 1);
        }
        node->used |= 1U << lane;
        node->is_box |= (unsigned)(size == 1) << lane;
        node->child[lane] = size == 1 ? *part : build(tree, boxes, node_count, part, size);
    }
    return index;
}

static void arrange(struct box_tree *tree)
{
    uint32_t count = tree->count;
    tree->nodes =
        memset(memory_resize(tree->nodes, count * sizeof *tree->nodes), 0, count * sizeof *tree->nodes);
    struct box *bounds = memory_allocate(count * (sizeof *bounds + sizeof(uint32_t)));
    uint32_t *indexes = (void *)(bounds + count);
    for (uint32_t i = 0; i < count; i++) {
        indexes[i] = i;
        bounds[i] = tree->boxes[i];
        if (!tree->turns) continue;
        struct turned_box turned = turned_at(tree, i);
        bounds[i] = bounds_when_turned(&turned);
    }
    for (int axis = 0; axis < AXIS_COUNT; axis++) tree->origin.along[axis] = median_face(bounds, count, axis);

    uint32_t node_count = 0;
    build(tree, bounds, &node_count, indexes, count);
    free(bounds);
    tree->nodes = memory_resize(tree->nodes, node_count * sizeof *tree->nodes);
}

void box_tree_set_turned(struct box_tree *tree, const struct box *boxes, const double *yaws, uint32_t count,
                         enum axis up)
{
    box_tree_free(tree);
    if (count == 0) return;
    tree->boxes = memcpy(memory_allocate(count * sizeof *boxes), boxes, count * sizeof *boxes);
    tree->count = count;
    tree->up = up;
    for (uint32_t i = 0; yaws && i < count && !tree->turns; i++)
        if (yaws[i] != 0) tree->turns = memory_allocate(count * sizeof *tree->turns);
    for (uint32_t i = 0; yaws && tree->turns && i < count; i++) {
        struct turned_box turned = turned_box(boxes[i], yaws[i], up);
        tree->turns[i] = (struct box_turn){yaws[i], turned.cosine, turned.sine};
    }
    arrange(tree);
}

void box_tree_set(struct box_tree *tree, const struct box *boxes, uint32_t count)
{
    box_tree_set_turned(tree, boxes, NULL, count, AXIS_Z);
}

void box_tree_set_up(struct box_tree *tree, enum axis up)
{
    if (!tree->turns || tree->up == up) return;
    tree->up = up;
    arrange(tree);
}

double box_tree_yaw(const struct box_tree *tree, uint32_t index)
{
    return tree->turns ? tree->turns[index].yaw : 0;
}

void box_tree_set_absent(struct box_tree *tree, uint32_t index, bool is_absent)
{
    if (!tree->is_absent) tree->is_absent = memory_allocate(tree->count * sizeof *tree->is_absent);
    tree->is_absent[index] = is_absent;
}

static inline double share_to_box(const struct box_tree *tree, uint32_t index, struct vec3 from,
                                  struct vec3 to)
{
    if (tree->is_absent && tree->is_absent[index]) return INFINITY;
    if (!tree->turns) return share_to(&tree->boxes[index], from, to);
    struct turned_box turned = turned_at(tree, index);
    return share_to(&turned.box, turned_box_from_world(&turned, from), turned_box_from_world(&turned, to));
}

/* The index of the box that the last segment touched, if any. Segments in a row tend to start at one point
 * and run alike, so it is tried first. It never changes an answer. */
static _Thread_local uint32_t last_touched = UINT32_MAX;

static bool touches_box(const struct box_tree *tree, uint32_t index, struct vec3 from, struct vec3 to)
{
    bool touches = index < tree->count && share_to_box(tree, index, from, to) <= 1;
    last_touched = touches ? index : UINT32_MAX;
    return touches;
}

/* A bit for each child whose bounds the probe touches. */
static inline unsigned near_lanes(const struct box_node *node, const struct probe *probe)
{
    lanes enters = all_lanes(0);
    lanes leaves = all_lanes(1);
#pragma GCC unroll 3
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        lanes at_min = (node->min[axis] - probe->high_start[axis]) * probe->inverse_run[axis];
        lanes at_max = (node->max[axis] - probe->low_start[axis]) * probe->inverse_run[axis];
        enters = greater_lanes(enters, lesser_lanes(at_min, at_max));
        leaves = lesser_lanes(leaves, greater_lanes(at_min, at_max));
    }
    return true_lanes(enters <= leaves) & node->used;
}

static bool touches_under(const struct box_tree *tree, const struct box_node *node, const struct probe *probe)
{
    for (unsigned near = near_lanes(node, probe); near; near &= near - 1) {
        int lane = __builtin_ctz(near);
        if (node->is_box >> lane & 1 ? touches_box(tree, node->child[lane], probe->from, probe->to)
                                     : touches_under(tree, &tree->nodes[node->child[lane]], probe))
            return true;
    }
    return false;
}

static inline void aim(struct probe *probe, const struct box_tree *tree, struct vec3 from, struct vec3 to)
{
    probe->from = from;
    probe->to = to;
#pragma GCC unroll 3
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double start = from.along[axis] - tree->origin.along[axis];
        double run = to.along[axis] - from.along[axis];
        double error = (fabs(start) + fabs(run)) * FLOAT_ERROR + 1e-9;
        probe->high_start[axis] = all_lanes(start + error);
        probe->low_start[axis] = all_lanes(start - error);
        probe->inverse_run[axis] = all_lanes(fabs(run) > 1e-20 ? 1 / run : 1e20);
    }
}

bool box_tree_touches(const struct box_tree *tree, struct vec3 from, struct vec3 to)
{
    if (tree->count == 0) return false;
    if (touches_box(tree, last_touched, from, to)) return true;
    struct probe probe;
    aim(&probe, tree, from, to);
    return touches_under(tree, tree->nodes, &probe);
}

static void cast_under(const struct box_tree *tree, const struct box_node *node, const struct probe *probe,
                       struct box_hit *first)
{
    for (unsigned near = near_lanes(node, probe); near; near &= near - 1) {
        int lane = __builtin_ctz(near);
        uint32_t child = node->child[lane];
        if (!(node->is_box >> lane & 1)) {
            cast_under(tree, &tree->nodes[child], probe, first);
            continue;
        }
        double share = share_to_box(tree, child, probe->from, probe->to);
        if (share < first->share || (share == first->share && child < first->index))
            *first = (struct box_hit){child, share, first->count};
        first->count += share <= 1;
    }
}

struct box_hit box_tree_cast(const struct box_tree *tree, struct vec3 from, struct vec3 to)
{
    struct box_hit first = {.share = INFINITY};
    if (tree->count == 0) return first;
    struct probe probe;
    aim(&probe, tree, from, to);
    cast_under(tree, tree->nodes, &probe, &first);
    return first;
}

void box_tree_free(struct box_tree *tree)
{
    free(tree->boxes);
    free(tree->nodes);
    free(tree->turns);
    free(tree->is_absent);
    *tree = (struct box_tree){0};
}
