#include "demo/wall.h"

#define CORNER_COUNT 4
#define CLEARANCE 50

const struct vec3 wall_min = {.x = 1000, .y = -700, .z = 0};
const struct vec3 wall_max = {.x = 1060, .y = 600, .z = 350};

/* The slab test, seen from above. */
static bool is_in_the_way(struct vec3 from, struct vec3 to)
{
    double enter = 0, leave = 1;
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
        double low = wall_min.along[axis] - from.along[axis];
        double high = wall_max.along[axis] - from.along[axis];
        double run = to.along[axis] - from.along[axis];
        if (run == 0 && (low > 0 || high < 0)) return false;
        if (run == 0) continue;
        enter = fmax(enter, fmin(low / run, high / run));
        leave = fmin(leave, fmax(low / run, high / run));
    }
    return enter <= leave;
}

static struct vec3 corner(int index)
{
    return vec3(index & 1 ? wall_max.x + CLEARANCE : wall_min.x - CLEARANCE,
                index & 2 ? wall_max.y + CLEARANCE : wall_min.y - CLEARANCE, 0);
}

static double leg_length(struct vec3 from, struct vec3 to)
{
    return is_in_the_way(from, to) ? INFINITY : vec3_span(from, to);
}

struct vec3 wall_steer(struct vec3 from, struct vec3 goal)
{
    if (!is_in_the_way(from, goal)) return goal;

    /* No way round a box needs more than two corners, and they may be the same one. */
    struct vec3 best = from;
    double shortest = INFINITY;
    for (int i = 0; i < CORNER_COUNT; i++) {
        struct vec3 first = corner(i);
        if (vec3_equal(first, from)) continue;
        for (int j = 0; j < CORNER_COUNT; j++) {
            struct vec3 second = corner(j);
            double length = leg_length(from, first) + leg_length(first, second) + leg_length(second, goal);
            if (length >= shortest) continue;
            shortest = length;
            best = first;
        }
    }
    return best;
}
