#include "nav/relief.h"

struct lattice relief_lattice(const struct relief *relief, const uint16_t *samples)
{
    struct lattice lattice = {relief, samples + relief->first, {0}};
    for (int axis = 0; axis < 2; axis++)
        lattice.gaps_per_cell[axis] = (double)(relief->samples[axis] - 1) / MAX(relief->cells[axis] - 1, 1);
    return lattice;
}

double relief_sample(const struct relief *relief, const uint16_t *samples, struct spot spot)
{
    struct lattice lattice = relief_lattice(relief, samples);
    return lattice_height(&lattice, spot);
}

double relief_gaps_crossed(const struct relief *relief, double along_u, double along_v)
{
    return MAX(fabs(along_u) * (relief->samples[0] - 1) / relief->cells[0],
               fabs(along_v) * (relief->samples[1] - 1) / relief->cells[1]);
}

void relief_range(const struct relief *relief, const uint16_t *samples, double *low, double *high)
{
    *low = *high = relief->base;
    if (relief_is_level(relief)) return;
    uint16_t least = UINT16_MAX;
    uint16_t most = 0;
    for (uint32_t i = 0; i < (uint32_t)relief->samples[0] * relief->samples[1]; i++) {
        least = MIN(least, samples[relief->first + i]);
        most = MAX(most, samples[relief->first + i]);
    }
    *low += (double)relief->step * least;
    *high += (double)relief->step * most;
}
