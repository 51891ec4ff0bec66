/* Who lives in the town. Lengths are in the default units, 70 to the metre, with x east and y north. */
#pragma once

#include "base/vec3.h"

#include <stdint.h>

/* What the actors of one sort have in common. */
struct archetype {
    /* What npcd is told. */
    const char *kind;
    bool guard;
    double hello, fight, flee, sneak, leash, health;

    /* What only the game needs. */
    double walk_speed, run_speed; /* in units a second */
    double damage;
    int64_t rest_ms; /* how long it stands at each stop, and to look at someone */
};

#define MAX_STOPS 4

struct character {
    const char *id;
    const struct archetype *archetype;
    /* Left alone, it goes from stop to stop, missing each by up to `roam`. The first is its home. */
    double roam;
    unsigned stop_count;
    struct vec3 stops[MAX_STOPS];
    const char *leader; /* or NULL */
};

enum { PLAYER = 0, CAST_SIZE = 12 };

extern const struct character cast[CAST_SIZE];

/* For the tables: a point on the ground. */
#define AT(east, north)                                                                                      \
    {                                                                                                        \
        .x = (east), .y = (north)                                                                            \
    }
