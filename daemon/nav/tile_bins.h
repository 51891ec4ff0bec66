/* Which of a level's triangles reach into each tile or its border, and what it will take to bake them. */
#pragma once

#include "nav/navmesh.h"

struct tile_bin {
    uint32_t first, count; /* among `triangles` */
    float area;            /* that they cover, in cells, counting each layer */
    float outline;         /* the length of their edges, as seen from above */
    bool repeats;          /* it has just the same ground as the tile before it in its row */
};

/* All zeroes but for the first three is ready to be counted. */
struct tile_bins {
    const struct mesh *mesh;
    struct grid grid;
    int border;
    uint32_t rows, columns; /* along u and v */
    struct tile_bin *bins;
    uint32_t *triangles;
    uint64_t entry_count;
};

/* `far` is the corner of the level's bounds opposite the origin. Returns false as soon as there are more
 * entries than the limit. */
bool tile_bins_count(struct tile_bins *bins, struct spot far, uint64_t entry_limit);
void tile_bins_fill(struct tile_bins *bins);
void tile_bins_free(struct tile_bins *bins);
