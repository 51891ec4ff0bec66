/* Affine transforms, as glTF gives them. */
#pragma once

#include "base/vec3.h"

/* Where each axis goes, and where the origin goes. */
struct transform {
    struct vec3 axes[AXIS_COUNT], origin;
};

static const struct transform TRANSFORM_IDENTITY = {.axes = {{.x = 1}, {.y = 1}, {.z = 1}}};

/* From a 4 by 4 matrix, column by column. */
static inline struct transform transform_of_columns(const double *m)
{
    return (struct transform){{vec3(m[0], m[1], m[2]), vec3(m[4], m[5], m[6]), vec3(m[8], m[9], m[10])},
                              vec3(m[12], m[13], m[14])};
}

/* Scales, then rotates, then translates. Each may be NULL. The quaternion is x, y, z, w, of any length. */
static inline struct transform transform_of_parts(const double *translation, const double *rotation,
                                                  const double *scale)
{
    struct transform result = TRANSFORM_IDENTITY;
    if (rotation) {
        double x = rotation[0];
        double y = rotation[1];
        double z = rotation[2];
        double w = rotation[3];
        double square = x * x + y * y + z * z + w * w;
        double s = square == 0 ? 0 : 2 / square;
        result.axes[AXIS_X] = vec3(1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w));
        result.axes[AXIS_Y] = vec3(s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w));
        result.axes[AXIS_Z] = vec3(s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y));
    }
    for (unsigned axis = 0; scale && axis < AXIS_COUNT; axis++)
        for (unsigned i = 0; i < AXIS_COUNT; i++) result.axes[axis].along[i] *= scale[axis];
    if (translation) result.origin = vec3(translation[0], translation[1], translation[2]);
    return result;
}

static inline struct vec3 transform_direction(const struct transform *transform, struct vec3 direction)
{
    const struct vec3 *axes = transform->axes;
    struct vec3 result;
    for (unsigned i = 0; i < AXIS_COUNT; i++)
        result.along[i] = vec3_dot(vec3(axes[0].along[i], axes[1].along[i], axes[2].along[i]), direction);
    return result;
}

static inline struct vec3 transform_point(const struct transform *transform, struct vec3 point)
{
    struct vec3 turned = transform_direction(transform, point);
    struct vec3 origin = transform->origin;
    return vec3(turned.x + origin.x, turned.y + origin.y, turned.z + origin.z);
}

/* `inner` first, and then `outer`. */
static inline struct transform transform_within(const struct transform *outer, struct transform inner)
{
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++)
        inner.axes[axis] = transform_direction(outer, inner.axes[axis]);
    inner.origin = transform_point(outer, inner.origin);
    return inner;
}

/* Whether it turns a triangle's winding round. */
static inline bool transform_mirrors(const struct transform *transform)
{
    struct vec3 a = transform->axes[AXIS_X];
    struct vec3 b = transform->axes[AXIS_Y];
    struct vec3 across = vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
    return vec3_dot(across, transform->axes[AXIS_Z]) < 0;
}
