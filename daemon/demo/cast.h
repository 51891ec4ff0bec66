/* Who lives in the town. All this is data for npcd, which decides what each NPC does, and moves it. */
#pragma once

#include "demo/scenery.h"

/* One of an NPC's `abilities`. Each list of them ends with one that has no id. */
struct skill {
    const char *id;
    double range, min_range, cooldown;
    /* If it has these it is used on a friend whose health ratio is under `below`. Otherwise it is a blow. */
    double healing, below;
};

/* What the actors of one sort have in common. */
struct archetype {
    /* What npcd is told. */
    const char *kind, *faction;
    bool guard;
    double hello, fight, flee, alarm, sneak, fov, leash, health;
    double speed, run_speed; /* in units a second */

    double damage; /* which only the game needs */
};

#define MAX_CHORE_PLACES 4

/* One entry of a `routine`. Each list of them ends with one that has no activity. */
struct chore {
    double from; /* the hour */
    const char *activity;
    unsigned place_count; /* with none it is at home, and with several it is a patrol */
    struct vec3 places[MAX_CHORE_PLACES];
    double wander;
    bool asleep;
};

struct character {
    const char *id;
    const struct archetype *archetype;
    struct vec3 facing, home;

    /* Each of these may be NULL. */
    const struct chore *routine;
    const struct skill *skills;
    const char *leader, *behaviour;
};

/* The id of the game's one behaviour of its own. */
#define BEGGING "beg"

enum { PLAYER = 0, CAST_SIZE = 22 };

extern const struct character cast[CAST_SIZE];

/* Returns NULL if it has none of that id. */
const struct skill *cast_find_skill(const struct character *character, const char *id);
