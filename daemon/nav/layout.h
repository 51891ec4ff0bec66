/* A navmesh's polygons, cut along the areas of a set of doors so that a door shuts whole polygons. Grounds
 * with the same level and doors share one layout, which shows the doors of whichever used it last. */
#pragma once

#include "nav/door_area.h"

typedef LIST(uint32_t) index_list;

struct layout_door {
    struct door_area area;
    uint32_t first, count; /* the polygons that it covers, among `covered` */
    bool is_shut;
};

/* A polygon that a door covers is a region by itself. Those and the regions beside them are junctions: which
 * of them are one island depends on the doors. */
#define NO_JUNCTION UINT32_MAX

struct junction {
    struct extent extent;
    uint32_t polygon; /* if a door covers it, or NO_POLYGON */
};

struct joint {
    uint32_t junctions[2];
};

struct layout_region {
    struct extent extent;
    uint32_t junction;
};

/* How far along a stretch one is still in a polygon, from 0 to 1. */
struct crossing {
    uint32_t polygon;
    int edge; /* by which a trace leaves it, or -1 */
    double until;
};

typedef LIST(struct crossing) crossing_list;

struct waypoint {
    struct spot spot;
    uint32_t polygon;
    uint32_t step;    /* of the corridor */
    bool is_shortcut; /* the way to it leaves the corridor */
};

typedef LIST(struct waypoint) waypoint_list;

struct height_sample {
    double share, height;
    double exact; /* the height in the world, once it is a bend */
    uint32_t polygon;
};

/* Room that one question after another works in. */
struct workspace {
    struct detour_search *search; /* NULL until it is needed */
    index_list corridor, parents, pending, bends;
    LIST(struct detour_turn) turns;
    waypoint_list ahead; /* the nearest last */
    waypoint_list waypoints, rival;
    crossing_list crossings;
    LIST(struct height_sample) samples;
};

void workspace_free(struct workspace *workspace);

struct layout {
    struct navmesh *navmesh;
    polygon_list polygons; /* with no doors, the navmesh's own */
    struct detour *detour;
    LIST(struct layout_region) regions;
    /* In the world, for each polygon; 0 until asked for. Threads that race to fill one in agree on it. */
    _Atomic double (*corner_heights)[MAX_POLYGON_CORNERS];

    LIST(struct layout_door) doors;
    struct extent_tree door_tree;
    index_list covered;
    uint32_t *shut_counts; /* of the doors over each polygon; NULL with no doors */
    LIST(struct junction) junctions;
    LIST(struct joint) joints;

    uint64_t shown; /* the serial of the ground whose doors those are, or 0 */
    struct workspace workspace;
    uint64_t bytes;
    uint32_t references;
    struct layout *next; /* of the navmesh's */
};

/* Doors that all cross one another would make pieces by the square of their number. After this many pieces
 * have been cut, which others come nowhere near, the rest take whole the polygons that they meet. */
static inline uint64_t layout_cuts_allowed(const struct navmesh *navmesh, uint32_t door_count)
{
    return 20000 + 4 * (uint64_t)navmesh->polygons.count + 50 * (uint64_t)door_count;
}

/* Puts the layout in `*layout` before it is fully built. */
void layout_create(struct layout **layout, struct navmesh *navmesh, const struct door_area *areas,
                   uint32_t count);
void layout_destroy(struct layout *layout); /* takes NULL too */

/* Creates one, or holds the navmesh's that has just these doors. Returns whether it has created one. */
bool layout_share(struct layout **layout, struct navmesh *navmesh, const struct door_area *areas,
                  uint32_t count);
void layout_release(struct layout *layout); /* from any thread; takes NULL too */

void layout_set_shut(struct layout *layout, uint32_t door, bool is_shut);

static inline uint32_t layout_longest_corridor(const struct layout *layout)
{
    return MIN(layout->polygons.count, DETOUR_MAX_CORRIDOR);
}

static inline bool layout_is_open(const struct layout *layout, uint32_t polygon)
{
    return polygon != NO_POLYGON && (!layout->shut_counts || layout->shut_counts[polygon] == 0);
}

/* Goes straight from a spot in a polygon toward another, and lists the polygons on the way: at least the
 * first. Returns whether it got there. */
bool layout_trace(const struct layout *layout, uint32_t polygon, struct spot from, struct spot to,
                  crossing_list *crossings);
