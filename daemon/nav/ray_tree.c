/* A bounding volume hierarchy with eight children to a node, each a node or a single triangle.
 *
 * A segment meets a triangle if it passes the test of the triangle's own box, in floats, and then the test of
 * the triangle, in doubles. Rounding keeps order, so what passes a box also passes every box round it. That
 * is why the tree's shape has no bearing on an answer. */
#include "nav/ray_tree.h"

#include "nav/ray_tree_node.h"

/* A triangle within this share of an end only touches the segment, as the floor does when one stands on it.
 */
#define END_MARGIN 1e-9

struct ray {
    struct vec3 from;
    double start, length; /* of the part that is followed, as shares of the whole segment */

    /* For boxes. The two origins lie a little apart, which widens every box by more than floats can lose. */
    lanes near_origin[AXIS_COUNT], far_origin[AXIS_COUNT], inverse[AXIS_COUNT];
    unsigned near_side[AXIS_COUNT];

    /* For triangles: the shear that turns the segment into the third axis, from 0 to 1. */
    unsigned across, beside, ahead;
    double shear_across, shear_beside, scale_ahead;
};

static double magnitude(struct vec3 point)
{
    return MAX(MAX(fabs(point.x), fabs(point.y)), fabs(point.z));
}

static struct vec3 point_along(struct vec3 from, struct vec3 step, double share)
{
    return vec3(from.x + step.x * share, from.y + step.y * share, from.z + step.z * share);
}

/* Cuts off what lies outside a cube round the origin. Far ends would widen the boxes until all were hit. */
static bool clip(struct ray *ray, double half_side, struct vec3 *from, struct vec3 *to)
{
    struct vec3 step = vec3_minus(*to, *from);
    double start = 0;
    double end = 1;
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
        if (step.along[axis] == 0) continue;
        double low = (-half_side - from->along[axis]) / step.along[axis];
        double high = (half_side - from->along[axis]) / step.along[axis];
        start = MAX(start, MIN(low, high));
        end = MIN(end, MAX(low, high));
    }
    if (start >= end) return false;

    if (end < 1) *to = point_along(*from, step, end);
    *from = point_along(*from, step, start);
    ray->start = start;
    ray->length = end - start;
    return magnitude(*from) <= 2 * half_side && magnitude(*to) <= 2 * half_side;
}

/* Returns false if the segment can meet nothing. */
static inline bool aim(struct ray *ray, const struct ray_tree *tree, struct vec3 from, struct vec3 to)
{
    ray->start = 0;
    ray->length = 1;
    double half_side = 2 * tree->magnitude + 1;
    if (MAX(magnitude(from), magnitude(to)) > half_side && !clip(ray, half_side, &from, &to)) return false;

    struct vec3 step = vec3_minus(to, from);
    double longest = magnitude(step);
    if (!(longest > 0)) return false;

    double slack = FLOAT_ERROR * MAX(magnitude(from), magnitude(to)) + 1e-20;
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
        double along = step.along[axis];
        ray->near_side[axis] = signbit(along) != 0;
        ray->near_origin[axis] = all_lanes(from.along[axis] + copysign(slack, along));
        ray->far_origin[axis] = all_lanes(from.along[axis] - copysign(slack, along));
        ray->inverse[axis] = all_lanes(1 / copysign(MAX(fabs(along), 1e-25), along));
    }

    ray->from = from;
    ray->ahead = fabs(step.x) == longest ? AXIS_X : fabs(step.y) == longest ? AXIS_Y : AXIS_Z;
    ray->across = (ray->ahead + 1) % AXIS_COUNT;
    ray->beside = (ray->ahead + 2) % AXIS_COUNT;
    ray->scale_ahead = 1 / step.along[ray->ahead];
    ray->shear_across = step.along[ray->across] * ray->scale_ahead;
    ray->shear_beside = step.along[ray->beside] * ray->scale_ahead;
    return true;
}

/* One bit for each child whose box the ray enters, and where it enters each. */
static inline unsigned enter_boxes(const struct ray *ray, const struct ray_node *node,
                                   lanes entries[RAY_HALVES])
{
    unsigned hits = 0;
#pragma GCC unroll 2
    for (unsigned half = 0; half < RAY_HALVES; half++) {
        lanes near = all_lanes(0);
        lanes far = all_lanes(1);
#pragma GCC unroll 3
        for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
            lanes near_side = node->sides[axis][ray->near_side[axis]][half];
            lanes far_side = node->sides[axis][ray->near_side[axis] ^ 1][half];
            near = greater_lanes(near, (near_side - ray->near_origin[axis]) * ray->inverse[axis]);
            far = lesser_lanes(far, (far_side - ray->far_origin[axis]) * ray->inverse[axis]);
        }
        entries[half] = near;
        hits |= true_lanes(near <= far) << half * LANES;
    }
    return hits;
}

static inline struct vec3 shear(const struct ray *ray, const float *vertex)
{
    double ahead = vertex[ray->ahead] - ray->from.along[ray->ahead];
    return vec3(vertex[ray->across] - ray->from.along[ray->across] - ray->shear_across * ahead,
                vertex[ray->beside] - ray->from.along[ray->beside] - ray->shear_beside * ahead,
                ray->scale_ahead * ahead);
}

/* How far along the ray the triangle is, or INFINITY. This is the watertight test of Woop, Benthin and Wald:
 * two triangles that share an edge work out the same number for it, so the ray is on the inner side for one.
 */
static inline double meet_triangle(const struct ray *ray, const struct ray_tree *tree, uint32_t child)
{
    const struct ray_triangle *triangle = &tree->triangles[child & ~RAY_TRIANGLE];
    struct vec3 a = shear(ray, triangle->corners[0]);
    struct vec3 b = shear(ray, triangle->corners[1]);
    struct vec3 c = shear(ray, triangle->corners[2]);
    double u = c.x * b.y - c.y * b.x;
    double v = a.x * c.y - a.y * c.x;
    double w = b.x * a.y - b.y * a.x;
    if (((u < 0) | (v < 0) | (w < 0)) == ((u > 0) | (v > 0) | (w > 0)))
        return INFINITY; /* past, or edge on */

    double share = (u * a.z + v * b.z + w * c.z) / (u + v + w);
    return share > END_MARGIN && share < 1 - END_MARGIN ? share : INFINITY;
}

/* A ray spends most of its time waiting for memory, so a node's triangles are sent for before its boxes are
 * tested. */
static inline const struct ray_node *open_node(const struct ray_tree *tree, uint32_t index)
{
    const struct ray_node *node = &tree->nodes.items[index];
    if (node->children[0] & RAY_TRIANGLE)
        memory_prefetch(&tree->triangles[node->children[0] & ~RAY_TRIANGLE],
                        RAY_WIDTH * sizeof *tree->triangles);
    return node;
}

bool ray_tree_blocks(const struct ray_tree *tree, struct vec3 from, struct vec3 to)
{
    struct ray ray;
    if (!aim(&ray, tree, from, to)) return false;

    uint32_t stack[RAY_STACK_SIZE];
    stack[0] = 0;
    for (unsigned count = 1; count > 0;) {
        uint32_t next = stack[--count];
        if (next & RAY_TRIANGLE) {
            if (meet_triangle(&ray, tree, next) < 1) return true;
            continue;
        }
        const struct ray_node *node = open_node(tree, next);
        lanes entries[RAY_HALVES];
        for (unsigned hits = enter_boxes(&ray, node, entries); hits; hits &= hits - 1) {
            uint32_t child = stack[count++] = node->children[__builtin_ctz(hits)];
            if (!(child & RAY_TRIANGLE)) memory_prefetch(&tree->nodes.items[child], sizeof *node);
        }
    }
    return false;
}

struct visit {
    uint32_t node;
    float entry;
};

/* Keeps the visits from `first` on in order, with the nearest on top. */
static inline void push_visit(struct visit *stack, unsigned first, unsigned count, struct visit visit)
{
    for (; count > first && stack[count - 1].entry < visit.entry; count--) stack[count] = stack[count - 1];
    stack[count] = visit;
}

bool ray_tree_cast(const struct ray_tree *tree, struct vec3 from, struct vec3 to, double *share)
{
    struct ray ray;
    if (!aim(&ray, tree, from, to)) return false;

    double nearest = INFINITY;
    struct visit stack[RAY_STACK_SIZE];
    stack[0] = (struct visit){0};
    for (unsigned count = 1; count > 0;) {
        struct visit visit = stack[--count];
        if (visit.entry > nearest) continue;

        const struct ray_node *node = open_node(tree, visit.node);
        unsigned first = count;
        lanes entries[RAY_HALVES];
        for (unsigned hits = enter_boxes(&ray, node, entries); hits; hits &= hits - 1) {
            int lane = __builtin_ctz(hits);
            float entry = entries[lane / LANES][lane % LANES];
            uint32_t child = node->children[lane];
            if (entry > nearest) continue;
            if (child & RAY_TRIANGLE) {
                /* Rounding must not put a triangle before its box, or the order of visits would tell. */
                double met = meet_triangle(&ray, tree, child);
                nearest = MIN(nearest, MAX(met, entry));
            } else {
                memory_prefetch(&tree->nodes.items[child], sizeof *node);
                push_visit(stack, first, count++, (struct visit){child, entry});
            }
        }
    }
    if (nearest > 1) return false;
    *share = ray.start + nearest * ray.length;
    return true;
}
