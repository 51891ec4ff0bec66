/* A level as bytes, in the terms of base/wire.h:
 *
 *   a whole for the version, and for the frame's `up`; numbers for its unit and the five options
 *   wholes for the counts of vertices and triangles, and zeroes up to a multiple of four bytes
 *   the vertices as little-endian floats, and the triangles as little-endian 32-bit indices
 *   a whole for the count of reliefs, and for each the wholes `samples`; then a number for `exact` if those
 * are 0, or else numbers for `base` and `step`, and wholes for `cells`, `u`, `v` and each sample a whole for
 * the count of polygons, and for each the wholes `relief` and `count`; then for each corner the wholes `u`,
 * `v` and its neighbour plus one
 *
 * The grid's origin is the least corner of the triangles' bounds. Nothing in it is Recast's or Detour's own.
 */
#pragma once

#include "base/wire.h"
#include "nav/bake.h"

void level_format_write(const struct bake *bake, struct buffer *bytes);

struct level_contents {
    const struct buffer *stored;
    struct navmesh *navmesh; /* an empty one, to fill */

    struct frame frame;
    struct bake_options options;
    struct box bounds;
    struct mesh mesh; /* whose arrays are in the stored bytes */
};

/* Fills in the rest from the stored bytes, and checks it all. */
bool level_format_read(struct level_contents *level, uint64_t memory, struct error *error);
