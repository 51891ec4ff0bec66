/* What the player and the weather do in each round. No NPC is in the script: they do what npcd decides. */
#pragma once

#include "demo/cast.h"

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
