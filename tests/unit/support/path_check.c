#include "tests/unit/support/path_check.h"

#include "base/turned_box.h"

static struct vec3 raised(const struct scene *scene, struct vec3 point, double metres)
{
    point.along[scene->frame.up] += metres * scene->frame.units_per_metre;
    return point;
}

static bool has_floor_within(const struct scene *scene, struct vec3 point, double metres)
{
    return !scene->level ||
           ray_tree_blocks(scene->level->rays, raised(scene, point, metres), raised(scene, point, -metres));
}

/* Whether there is a floor at one's feet, if not under one's middle: voxels fill in cracks and the lips of
 * steps. */
static bool has_footing(const struct scene *scene, struct vec3 point)
{
    if (has_floor_within(scene, point, 0.5)) return true;
    for (int eighth = 0; eighth < 8; eighth++) {
        struct vec3 foot = point;
        foot.along[(scene->frame.up + 1) % AXIS_COUNT] +=
            cos(eighth * M_PI / 4) * 0.2 * scene->frame.units_per_metre;
        foot.along[(scene->frame.up + 2) % AXIS_COUNT] +=
            sin(eighth * M_PI / 4) * 0.2 * scene->frame.units_per_metre;
        if (has_floor_within(scene, foot, 0.5)) return true;
    }
    return false;
}

/* Whether a walker's middle is nearer to a shut door than its radius, less a centimetre. */
static bool is_in_door(const struct scene *scene, const struct door *door, struct vec3 point)
{
    struct turned_box turned = turned_box(door->box, door->yaw, scene->frame.up);
    point = turned_box_from_world(&turned, raised(scene, point, 0.9));
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (axis == scene->frame.up && !scene->level) continue;
        double margin = axis == scene->frame.up ? 0 : 0.39 * scene->frame.units_per_metre;
        if (point.along[axis] < door->box.min.along[axis] - margin) return false;
        if (point.along[axis] > door->box.max.along[axis] + margin) return false;
    }
    return !door->is_open;
}

static const char *stretch_fault(const struct scene *scene, struct vec3 from, struct vec3 to,
                                 struct vec3 *where)
{
    int steps = (int)(vec3_span(from, to) / scene->frame.units_per_metre * 8) + 1;
    for (int step = 0; step <= steps; step++) {
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            where->along[axis] = from.along[axis] + (to.along[axis] - from.along[axis]) * step / steps;
        if (!has_footing(scene, *where)) return "is off the ground";
        for (uint32_t i = 0; i < scene->door_count; i++)
            if (is_in_door(scene, &scene->doors[i], *where)) return "is in a shut door";
    }
    for (int i = 0; i < 3 && scene->level; i++) {
        double height = 0.55 + 0.45 * i;
        if (ray_tree_blocks(scene->level->rays, raised(scene, from, height), raised(scene, to, height)))
            return "has passed through a triangle";
    }
    return NULL;
}

const char *path_fault(const struct scene *scene, const point_list *points, struct vec3 *where)
{
    for (uint32_t i = 0; i < points->count; i++) {
        *where = points->items[i];
        if (has_floor_within(scene, *where, 0.45) && !has_floor_within(scene, *where, 0.02))
            return "has a point that is not on a triangle";
        const char *fault = i ? stretch_fault(scene, points->items[i - 1], points->items[i], where) : NULL;
        if (fault) return fault;
    }
    return NULL;
}

double path_length(const point_list *points)
{
    double length = 0;
    for (uint32_t i = 1; i < points->count; i++) length += vec3_span(points->items[i - 1], points->items[i]);
    return length;
}
