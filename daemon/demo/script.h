/* Who lives in the town, and what the player, the gate and the weather do in each round. No NPC is in a
 * scene: npcd decides what they do, and moves them. */
#pragma once

#include "demo/scenery.h"

/* What the actors of one sort have in common. */
struct archetype {
    /* What npcd is told. */
    const char *kind, *faction;
    bool guard;
    double hello, fight, flee, alarm, sneak, fov, leash, health;
    double speed, run_speed; /* in units a second */

    double damage; /* which only the game needs */
};

#define MAX_HOMES 4

struct character {
    const char *id;
    const struct archetype *archetype;
    struct vec3 facing;
    /* Each in turn is its `home`, for an equal part of the round. Its leash takes it there. */
    unsigned home_count;
    struct vec3 homes[MAX_HOMES];
    const char *leader; /* or NULL */
    bool sleeps;        /* whenever it has nothing to do */
};

enum { PLAYER = 0, CAST_SIZE = 19 };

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
    enum gait gait;
    struct vec3 goal;
    enum deed deed;
    struct vec3 landing;
    const char *victim;
    bool stormy, gate_is_shut;
};

/* The scene that is playing so long after the first round began. */
const struct scene *script_scene_at(int64_t elapsed_ms);

struct vec3 script_home_at(const struct character *character, int64_t elapsed_ms);
