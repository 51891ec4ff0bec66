/* What the files of the ground share. */
#pragma once

#include "nav/layout.h"
#include "nav/level.h"
#include "nav/place.h"

struct ground {
    struct level *level; /* NULL on the flat */
    struct bake_options agent;
    enum axis up;
    struct layout *layout;       /* NULL on a flat with no doors */
    struct workspace *workspace; /* the layout's; or in a view, its own */
    struct navmesh *flat;        /* on a flat with doors */
    struct extent inner;         /* beyond which the flat's polygons are endless */

    uint64_t serial;   /* which no other ground has had, so a layout may go on showing one that is gone */
    uint64_t version;  /* see ground_version() */
    bool has_laid_out; /* its layout was made for it */
    uint32_t door_count;
    bool *is_shut;           /* for each door */
    struct door_area *areas; /* until it has its layout */
    uint32_t *islands;       /* for each junction, the first that is joined to it */
    bool are_islands_known;
};

static inline bool ground_is_shown(const struct ground *ground)
{
    return ground->door_count == 0 || ground->layout->shown == ground->serial;
}

/* Has the layout show this ground's doors. */
void ground_show(const struct ground *ground);

/* The same, and works out the islands. */
void ground_prepare(struct ground *ground);

static inline const struct grid *ground_grid(const struct ground *ground)
{
    return &ground->layout->navmesh->grid;
}

static inline const struct polygon *ground_polygon(const struct ground *ground, uint32_t index)
{
    return &ground->layout->polygons.items[index];
}

/* A point's height in cells. On the flat all are the same. */
static inline double ground_height(const struct ground *ground, struct vec3 point)
{
    return ground->level ? grid_height(ground_grid(ground), point) : 0;
}

uint32_t ground_island(const struct ground *ground, uint32_t polygon);

/* The point for a spot in a polygon. On the flat it is as high as `near`. */
struct vec3 ground_point(const struct ground *ground, uint32_t polygon, struct spot spot, struct vec3 near);

/* The place on the same island as `from` that is nearest to a point. */
struct place ground_nearest_on_island(const struct ground *ground, const struct place *from,
                                      struct vec3 point);

/* Whether a straight line leads from one to the other, and not to some floor above or below it. The polygons
 * on the way are left in the workspace's `crossings`. */
bool ground_leads_straight(const struct ground *ground, const struct waypoint *from,
                           const struct waypoint *to);

/* Moves the workspace's waypoints from `ahead` to `waypoints`, pulling the line through them tight. */
void ground_tighten(const struct ground *ground);

/* Adds the points that lead from the last one in the list to `end`, over the polygons of `crossings`. */
void ground_add_stretch(const struct ground *ground, const crossing_list *crossings, struct vec3 end,
                        point_list *points);
