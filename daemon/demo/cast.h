/* Who lives in the town. All this is data for npcd, which decides what each NPC does, and moves it. */
#pragma once

#include "demo/scenery.h"

/* One of an NPC's `abilities`. Each list of them ends with one that has no id. */
struct skill {
    const char *id;
    double range, min_range, cooldown;
    double below; /* if it has this it heals a friend whose health ratio is lower; otherwise it is a blow */
};

/* The `vars` of a template that the game goes by: what a blow takes, and what a healing gives. */
#define DAMAGE_VAR "damage"
#define HEALING_VAR "healing"

/* And the `visibility` that the game last gave it. While the two agree, it follows day and night. */
#define LIGHT_VAR "light"

/* The one template of earlier releases. */
#define OLD_TEMPLATE "outdoors"

/* A template: what the actors of one sort have in common. */
struct archetype {
    const char *id, *kind, *faction;
    bool guard;
    double hello, fight, flee, alarm, sneak, fov, leash, health;
    double speed, run_speed; /* in units a second; 0 for one that the game moves */
    double damage, healing;

    /* Each of these may be NULL. */
    const struct skill *skills;
    const char *behaviour;
};

/* clang-format off */
enum archetype_index {
    ROGUE, TOWNSFOLK, WORKER, BEGGAR, GUARD, SENTRY, BANDIT, ARCHER, HEALER, WOLF, DEER, TAME, ARCHETYPE_COUNT
};
/* clang-format on */

extern const struct archetype archetypes[ARCHETYPE_COUNT];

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
    enum archetype_index archetype;
    struct vec3 facing, home;

    /* Each of these may be NULL. */
    const struct chore *routine;
    const char *leader;
};

/* The id of the game's one behaviour of its own. */
#define BEGGING "beg"

enum { PLAYER = 0, CAST_SIZE = 22 };

extern const struct character cast[CAST_SIZE];

bool cast_has(const char *id);
