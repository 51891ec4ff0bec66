/* The ground that a shut door takes from a walker's centre: its rectangle widened by the walker's radius, on the
 * floors where it is in the way. */
#pragma once

#include "nav/navmesh.h"

struct door;

enum { FOOTPRINT_SIDES = 4 };

/* In cells. It has no padding, so two can be compared as bytes. */
struct footprint {
    struct half_plane sides[FOOTPRINT_SIDES];
    struct extent extent; /* its heights are those of the floors */
};

struct footprint footprint_of(const struct door *door, const struct grid *grid, const struct bake_options *agent);

/* A larger one, at every height. */
struct footprint footprint_widened(const struct footprint *footprint, double margin);

/* Whether more than a rounding error of the polygon lies in it. */
bool footprint_meets(const struct footprint *footprint, const struct navmesh *navmesh, const struct polygon *polygon);

/* Whether a stretch passes well inside it as seen from above, and between which shares of the way. */
bool footprint_clip(const struct footprint *footprint, struct spot from, struct spot to, double *enter, double *leave);
