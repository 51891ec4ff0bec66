/* A space's links as they lie on its ground: where each begins and ends, whether a door shuts it, and how it
 * is crossed. */
#pragma once

#include "sim/world.h"

#define NO_ISLAND UINT32_MAX

/* The longest link, in metres, that is climbed or jumped rather than passed in an instant. */
#define LONGEST_CLIMB 10

/* The space's entrances on one island, and how many. Those that are shut or off the ground are on none. */
struct entrance *links_on_island(struct world *world, struct space *space, uint32_t island, uint32_t *count);

/* A place in a space, which need not exist yet: a link may lead into one that is empty and undeclared. */
struct destination {
    const char *space;
    struct place place; /* on NO_ISLAND if nobody can stand there */
};

/* Where one comes out of a link of that space. */
struct destination links_exit(struct world *world, const struct space *space,
                              const struct entrance *entrance);

enum crossing_kind { CROSSING_STRAIGHT, CROSSING_BENT, CROSSING_INSTANT, CROSSING_SHUT };

/* How a link between two places of one space is crossed. One that is bent goes by `corner`: up and then
 * across, or across and then down. */
enum crossing_kind links_crossing(struct world *world, struct space *space, struct vec3 from, struct vec3 to,
                                  struct vec3 *corner);
