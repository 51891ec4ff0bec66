/* The items of those fields of an actor that are lists: `abilities`, `routine` and `behaviours`. */
#pragma once

#include "base/item_list.h"

#define MAX_ABILITIES 64
#define MAX_ROUTINE_ENTRIES 96
#define MAX_PATROL_POINTS 256
#define MAX_OWN_BEHAVIOURS 64

/* The numbers of these three enumerations are stored: add new ones at the end. */
enum ability_aim { ON_ENEMY, ON_ALLY, ON_SELF };
enum ability_key {
    ABILITY_ID,
    ABILITY_RANGE,
    ABILITY_MIN_RANGE,
    ABILITY_COOLDOWN,
    ABILITY_DURATION,
    ABILITY_ON,
    ABILITY_BELOW,
    ABILITY_KEY_COUNT
};
enum routine_key {
    ROUTINE_FROM,
    ROUTINE_ACTIVITY,
    ROUTINE_AT,
    ROUTINE_SPACE,
    ROUTINE_WANDER,
    ROUTINE_PATROL,
    ROUTINE_ASLEEP,
    ROUTINE_KEY_COUNT
};

struct ability {
    unsigned given;
    uint8_t on;
    const char *id;
    double range, min_range, cooldown, duration, below;
};

struct patrol_point {
    unsigned given;
    struct vec3 point;
};

struct routine_entry {
    unsigned given;
    bool asleep;
    double from;
    int64_t from_time; /* the same as a time of day; see day.h */
    const char *activity, *space;
    struct vec3 at;
    double wander;
    const struct item_list *patrol;
};

struct behaviour_name {
    unsigned given;
    uint32_t hash; /* its map_hash() */
    const char *id;
};

extern const struct item_form ability_form, routine_entry_form, behaviour_name_form;
