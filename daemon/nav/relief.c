#include "nav/relief.h"

/* The sample at or before an offset in cells, and the share of the way to the next. */
static size_t find_sample(const struct relief *relief, int axis, double offset, double *share)
{
    double last = relief->samples[axis] - 1;
    double along = MIN(MAX((offset - 0.5) * last / MAX(relief->cells[axis] - 1, 1), 0), last);
    size_t index = MIN((size_t)along, (size_t)relief->samples[axis] - 2);
    *share = along - (double)index;
    return index;
}

double relief_sample(const struct relief *relief, const uint16_t *samples, struct spot spot)
{
    double across = 0;
    double along = 0;
    size_t row = find_sample(relief, 0, spot.u - relief->u, &across);
    size_t column = find_sample(relief, 1, spot.v - relief->v, &along);
    const uint16_t *near = samples + relief->first + row * relief->samples[1] + column;
    const uint16_t *far = near + relief->samples[1];
    double near_height = near[0] + (near[1] - near[0]) * along;
    double far_height = far[0] + (far[1] - far[0]) * along;
    return relief->base + relief->step * (near_height + (far_height - near_height) * across);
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
