/* The heights of the ground within one baked polygon. Most ground is level, and has one exact height. The
 * rest has a lattice of samples over the polygon's bounds, as coarse as its bumps allow. Unlike Recast's
 * detail mesh, that keeps to a known error and costs the same to bake on hills as on a floor. */
#pragma once

#include "base/list.h"
#include "nav/recast.h"

#include <math.h>

typedef LIST(uint16_t) sample_list;

struct relief {
    double exact;       /* of level ground: its height in the world */
    float base, step;   /* a sample stands for the height base + step * sample, in cells */
    uint32_t u, v;      /* the first cell, whose middle has the first sample */
    uint32_t first;     /* where its samples are, row by row along u */
    uint8_t cells[2];   /* along u and v */
    uint8_t samples[2]; /* likewise, evenly from the first cell to the last; 0 for level ground */
};

static inline bool relief_is_level(const struct relief *relief)
{
    return relief->samples[0] == 0;
}

/* The samples of a relief that is not level, ready for reading many heights. */
struct lattice {
    const struct relief *relief;
    const uint16_t *samples;
    double gaps_per_cell[2];
};

struct lattice relief_lattice(const struct relief *relief, const uint16_t *samples);

/* The sample at or before an offset in cells, and the share of the way to the next. */
static inline int lattice_find(const struct lattice *lattice, int axis, double offset, double *share)
{
    int last = lattice->relief->samples[axis] - 1;
    double along = MIN(MAX((offset - 0.5) * lattice->gaps_per_cell[axis], 0), last);
    int index = MIN((int)along, last - 1);
    *share = along - index;
    return index;
}

static inline double lattice_height(const struct lattice *lattice, struct spot spot)
{
    const struct relief *relief = lattice->relief;
    double across = 0;
    double along = 0;
    ptrdiff_t row = lattice_find(lattice, 0, spot.u - relief->u, &across);
    ptrdiff_t column = lattice_find(lattice, 1, spot.v - relief->v, &along);
    const uint16_t *near = lattice->samples + row * relief->samples[1] + column;
    const uint16_t *far = near + relief->samples[1];
    double near_height = near[0] + (near[1] - near[0]) * along;
    double far_height = far[0] + (far[1] - far[0]) * along;
    return relief->base + relief->step * (near_height + (far_height - near_height) * across);
}

double relief_sample(const struct relief *relief, const uint16_t *samples, struct spot spot);

/* In cells. `samples` are all those of the navmesh. */
static inline double relief_height(const struct relief *relief, const uint16_t *samples, struct spot spot)
{
    return relief_is_level(relief) ? relief->base : relief_sample(relief, samples, spot);
}

/* How many gaps between samples a move of so many cells crosses, along the axis on which that is more. */
double relief_gaps_crossed(const struct relief *relief, double along_u, double along_v);
void relief_range(const struct relief *relief, const uint16_t *samples, double *low, double *high);
