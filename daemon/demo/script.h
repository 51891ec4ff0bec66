/* Who lives in the town, and what the player and the weather do in each round. No NPC is in a scene: they do
 * what npcd decides. Lengths are in the default units, 70 to the metre, with x east and y north. */
#pragma once

#include "base/vec3.h"

#include <stdint.h>

#define METRE 70.0

/* What the actors of one sort have in common. */
struct archetype {
    /* What npcd is told. */
    const char *kind, *faction;
    bool guard;
    double hello, fight, flee, alarm, sneak, fov, leash, health;

    /* What only the game needs. */
    double walk_speed, run_speed; /* in units a second */
    double damage;
    int64_t rest_ms; /* how long it stands at each stop; with 0 it does not even stop to look */
};

#define MAX_STOPS 4

struct character {
    const char *id;
    const struct archetype *archetype;
    /* Left alone, it goes from stop to stop, missing each by up to `roam`. The first is its home. */
    double roam;
    unsigned stop_count;
    struct vec3 stops[MAX_STOPS];
    struct vec3 outlook; /* the way that it faces at a stop, if it has one */
    bool sleeps;         /* at the start of each round */
};

enum { PLAYER = 0, CAST_SIZE = 17 };

extern const struct character cast[CAST_SIZE];

#define ROUND_MS 90000

enum gait { GAIT_WALK, GAIT_SNEAK, GAIT_RUN };

/* What the player does as a scene begins. */
enum deed {
    DEED_NONE,
    DEED_THROW, /* a stone, which lands at `landing` */
    DEED_STEAL, /* from the victim */
    DEED_SHOOT  /* an arrow at the victim */
};

struct scene {
    int64_t start_ms;
    bool stormy;
    enum gait gait;
    struct vec3 goal;
    enum deed deed;
    struct vec3 landing;
    const char *victim;
};

/* The scene that is playing so long after the first round began. */
const struct scene *script_scene_at(int64_t elapsed_ms);
