/* The ground that a shut door takes from a walker's centre: its rectangle widened by the walker's radius, on
 * the floors where it is in the way. */
#pragma once

#include "nav/door.h"
#include "nav/navmesh.h"

enum { DOOR_SIDES = 4 };

/* In cells. It has no padding, so two can be compared as bytes. */
struct door_area {
    struct half_plane sides[DOOR_SIDES];
    struct extent extent; /* its heights are those of the floors */
};

struct door_area door_area_of(const struct door *door, const struct grid *grid,
                              const struct bake_options *agent);

/* A larger one, at every height. */
struct door_area door_area_widened(const struct door_area *area, double margin);

/* Whether more than a rounding error of the polygon lies in it. */
bool door_area_meets(const struct door_area *area, const struct navmesh *navmesh,
                     const struct polygon *polygon);

/* Whether a stretch passes well inside it as seen from above, and between which shares of the way. */
bool door_area_clip(const struct door_area *area, struct spot from, struct spot to, double *enter,
                    double *leave);
