/* Boxes that are turned about the upright line through their centre. A positive yaw turns x toward y where z
 * is up, and z toward x where y is: the right-hand rule, by the numbers, whatever the game's handedness. */
#pragma once

#include "base/box.h"

struct turned_box {
    struct box box; /* before it is turned */
    double cosine, sine;
    enum axis up;
};

/* `yaw` is in degrees. The cosine and sine are rounded, since their last bits differ between machines. */
static inline struct turned_box turned_box(struct box box, double yaw, enum axis up)
{
    double radians = fmod(yaw, 360) * M_PI / 180;
    return (struct turned_box){box, round(cos(radians) * 1e9) / 1e9, round(sin(radians) * 1e9) / 1e9, up};
}

static inline struct vec3 turned_box_turn(const struct turned_box *turned, struct vec3 point, double sine)
{
    if (sine == 0 && turned->cosine == 1) return point;
    enum axis a = (turned->up + 1) % AXIS_COUNT;
    enum axis b = (turned->up + 2) % AXIS_COUNT;
    double centre_a = (turned->box.min.along[a] + turned->box.max.along[a]) / 2;
    double centre_b = (turned->box.min.along[b] + turned->box.max.along[b]) / 2;
    double along_a = point.along[a] - centre_a;
    double along_b = point.along[b] - centre_b;
    point.along[a] = centre_a + turned->cosine * along_a - sine * along_b;
    point.along[b] = centre_b + sine * along_a + turned->cosine * along_b;
    return point;
}

/* Where a point of the box goes when that is turned; and the reverse. */
static inline struct vec3 turned_box_to_world(const struct turned_box *turned, struct vec3 point)
{
    return turned_box_turn(turned, point, turned->sine);
}

static inline struct vec3 turned_box_from_world(const struct turned_box *turned, struct vec3 point)
{
    return turned_box_turn(turned, point, -turned->sine);
}
