/* What the player, the gate, the weather and the light do in each round. No NPC is in a scene. */
#pragma once

#include "demo/cast.h"

#define ROUND_MS 90000

/* One round is played by day, and the next by night. */
#define DAY_LENGTH_MS (2 * (int64_t)ROUND_MS)
#define FIRST_HOUR 8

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

extern const struct vec3 storm_wind;

/* The scene that is playing so long after the first round began. */
const struct scene *script_scene_at(int64_t elapsed_ms);

/* Everyone's `visibility` at that hour. It changes by tenths, at dusk and at dawn. */
double script_visibility_at(double hour);
