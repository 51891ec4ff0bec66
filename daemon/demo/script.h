/* Who lives in the town, and what the player and the weather do in each round. No NPC is in a scene: they do
 * what npcd decides. Lengths are in the default units, 70 to the metre, with x east and y north. */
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

/* A scene that waits for an NPC lasts over 5 s, so that a scan falls within it. */
#define ROUND_MS 80000

enum gait { GAIT_WALK, GAIT_SNEAK, GAIT_RUN };

enum deed {
    DEED_NONE,
    DEED_HUNT,     /* strike the victim until it is dead */
    DEED_ROB,      /* strike the victim once, earn a bounty, and resist arrest */
    DEED_VANISH,   /* be invisible */
    DEED_SURRENDER /* stop resisting, and ask for a truce */
};

struct scene {
    int64_t start_ms;
    bool stormy;
    enum gait gait;
    enum deed deed;
    struct vec3 goal; /* unless there is a victim */
    const char *victim;
};

/* The scene that is playing so long after the first round began. */
const struct scene *script_scene_at(int64_t elapsed_ms);
