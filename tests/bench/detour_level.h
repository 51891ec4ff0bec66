/* The polygons that npcd bakes from a file, in Detour's axes, for detour_peer. npcd's own headers are only C.
 */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "client.h"

struct peer_polygon {
    int tile_x, tile_z;
    unsigned count;
    float corners[6][3];
    uint32_t neighbours[6]; /* UINT32_MAX at a wall */
};

struct detour_level {
    double origin[3];
    int up;
    float cell, tile_side, height;
    struct peer_polygon *polygons; /* the caller's to free */
    uint32_t polygon_count;
};

struct detour_level detour_level_bake(const char *path, const char *up);
void detour_level_point(const struct detour_level *level, const double world[3], float point[3]);

#ifdef __cplusplus
}
#endif
