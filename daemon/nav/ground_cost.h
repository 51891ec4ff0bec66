/* What a ground with doors takes, in memory and in work. */
#pragma once

#include "nav/layout_survey.h"
#include "nav/level.h"

struct ground;

/* The bytes are beside the level's, and err on the high side. */
struct ground_cost {
    uint64_t shared_bytes; /* once for all the grounds with this level and these doors */
    uint64_t own_bytes;    /* for each of them */
    struct layout_survey survey;
};

/* Takes what ground_create() does, with at least one door, but makes no ground. */
struct ground_cost ground_foresee(struct level *level, struct frame frame, const struct door *doors,
                                  uint32_t door_count);

/* Of a ground that has just been created: how many polygons were laid out for it. */
uint32_t ground_polygons_laid(const struct ground *ground);
