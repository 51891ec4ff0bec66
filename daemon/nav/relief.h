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

double relief_sample(const struct relief *relief, const uint16_t *samples, struct spot spot);

/* In cells. `samples` are all those of the navmesh. */
static inline double relief_height(const struct relief *relief, const uint16_t *samples, struct spot spot)
{
    return relief_is_level(relief) ? relief->base : relief_sample(relief, samples, spot);
}

/* How many gaps between samples a move of so many cells crosses, along the axis on which that is more. */
double relief_gaps_crossed(const struct relief *relief, double along_u, double along_v);
void relief_range(const struct relief *relief, const uint16_t *samples, double *low, double *high);
