/* All that npcd asks of Recast and Detour. Nothing here unwinds or throws. Lengths are in cells, and a voxel
 * is one cell wide. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "nav/polygon.h"

#include <stddef.h>

#define RECAST_MAX_VOXELS 8191  /* in a column */
#define RECAST_MAX_HEADROOM 250 /* in voxels */
#define RECAST_MAX_FLOORS 63    /* in a column */
#define DETOUR_MAX_POLYGONS (1U << 22)
#define NO_FLOOR UINT32_MAX

/* A square of columns to bake, with its corner at 0. */
struct recast_job {
    const float *triangles; /* nine for each: v, height and u of each corner, which are Recast's x, y and z */
    const uint8_t *is_floor; /* for each triangle */
    uint32_t triangle_count;
    int side, border;              /* the side includes both borders */
    float voxel_height;            /* in cells */
    int headroom, climb, ledge;    /* in voxels: a drop of more than `ledge` is not a slope */
    int radius, least_island_area; /* in cells */
    float edge_error;
};

/* The top of a voxel that has headroom. */
struct recast_floor {
    uint32_t height;   /* in voxels */
    uint32_t steps[4]; /* the floors that one can step to, or NO_FLOOR: toward -v, +u, +v and -u */
};

struct recast_polygon {
    struct polygon outline; /* from the inner corner of the border, with its neighbours in the tile */
    uint32_t heights[MAX_POLYGON_CORNERS];
};

struct recast_tile {
    bool is_out_of_memory; /* which is then why the bake failed */
    struct recast_polygon *polygons;
    uint32_t polygon_count;
    struct recast_floor *floors;
    uint32_t *columns; /* the first floor of the column at u * side + v; and one more, for the end */
};

/* Fails if memory runs out or the tile is too intricate. Free the tile whatever it returns. */
bool recast_bake(const struct recast_job *job, struct recast_tile *tile);
void recast_tile_free(struct recast_tile *tile);

struct detour;

/* Copies the polygons, and calls `pause` after each few thousand. Returns NULL if memory runs out. */
struct detour *detour_create(const struct polygon *polygons, uint32_t count, void (*pause)(void));
void detour_destroy(struct detour *detour);
size_t detour_bytes(const struct detour *detour); /* with the room for one search of it */
void detour_set_passable(struct detour *detour, uint32_t polygon, bool is_passable);

/* Room for one search at a time, of any polygons. It grows as they need. */
struct detour_search;

struct detour_search *detour_search_create(void); /* returns NULL if memory runs out */
void detour_search_destroy(struct detour_search *search);

struct detour_ends {
    uint32_t from_polygon, to_polygon;
    struct spot from, to;
};

/* Finds the polygons that lead from one end to the other, and returns how many, or 0 if the search ran out of
 * room. It takes what is left to be `greed` times the straight line: more is quicker, and less exact. The
 * corridor needs room for all the polygons or for this many, whichever is less. -1 if memory runs out. */
#define DETOUR_MAX_CORRIDOR 65535
int detour_find_corridor(const struct detour *detour, struct detour_search *search,
                         const struct detour_ends *ends, float greed, uint32_t *corridor);

/* Where the shortest way through a corridor turns, and the step of the corridor by which it goes on. */
struct detour_turn {
    struct corner corner;
    uint32_t step;
};

/* Gives the turns between the ends, and returns how many: fewer than `length`. -1 if memory runs out. */
int detour_find_turns(const struct detour *detour, struct detour_search *search,
                      const struct detour_ends *ends, const uint32_t *corridor, uint32_t length,
                      struct detour_turn *turns);

#ifdef __cplusplus
}
#endif
