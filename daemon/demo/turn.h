/* One turn of the game: the world as it stands, and what the game is about to tell it. */
#pragma once

#include "demo/body.h"
#include "demo/cast.h"
#include "sim/routes.h"

/* Only a very long step of the clock fills a turn, and its blows are stale by then. */
#define MAX_TURN_BODIES 256
#define MAX_TURN_REPORTS 256

/* What does not apply to its type is NULL or 0. */
struct turn_report {
    const char *type, *actor, *target, *crime;
    double damage, amount, value, range;
    struct vec3 position; /* of a noise, which has a range */
};

enum toggle { TOGGLE_NONE, TOGGLE_ON, TOGGLE_OFF };

struct turn {
    struct world *world; /* NULL if this turn creates it */
    struct route *route; /* room in which to find a path */

    bool clears_cast, sets_hour, sets_rules, sets_space, removes_old_template;
    enum toggle shut_gate, storm;
    bool creates[CAST_SIZE];
    double light[ARCHETYPE_COUNT]; /* a new `visibility` for that template, or 0 */

    struct body bodies[MAX_TURN_BODIES];
    struct turn_report reports[MAX_TURN_REPORTS];
    unsigned body_count, report_count;
};

/* The actor as this turn has it so far. NULL if there is no such actor, or no room. */
struct body *turn_body(struct turn *turn, const char *id);

void turn_report(struct turn *turn, struct turn_report report);

/* Takes the attacker's var `damage` from the target's health, and reports the hit. */
void turn_strike(struct turn *turn, const struct actor *attacker, const char *target);

/* Gives the healer's var `healing` to the target, and reports that. */
void turn_mend(struct turn *turn, const struct actor *healer, const char *target);
