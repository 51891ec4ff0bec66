/* Points and directions. The order of operations is part of the rules: results must match to the bit. */
#pragma once

#include <math.h>
#include <stdbool.h>

enum axis { AXIS_X, AXIS_Y, AXIS_Z, AXIS_COUNT };

struct vec3 {
    union {
        struct {
            double x, y, z;
        };
        double along[AXIS_COUNT];
    };
};

static inline struct vec3 vec3(double x, double y, double z)
{
    return (struct vec3){.x = x, .y = y, .z = z};
}

static inline struct vec3 vec3_minus(struct vec3 a, struct vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

/* `b` is added that many times. */
static inline struct vec3 vec3_plus(struct vec3 a, struct vec3 b, double times)
{
    return vec3(a.x + b.x * times, a.y + b.y * times, a.z + b.z * times);
}

static inline struct vec3 vec3_between(struct vec3 from, struct vec3 to, double share)
{
    return vec3_plus(from, vec3_minus(to, from), share);
}

static inline double vec3_dot(struct vec3 a, struct vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double vec3_length(struct vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

static inline double vec3_span(struct vec3 a, struct vec3 b)
{
    return vec3_length(vec3_minus(a, b));
}

static inline struct vec3 vec3_unit(struct vec3 a)
{
    double length = vec3_length(a);
    return vec3(a.x / length, a.y / length, a.z / length);
}

static inline bool vec3_equal(struct vec3 a, struct vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
