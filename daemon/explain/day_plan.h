/* Where an NPC stands with its routine, and what comes next. */
#pragma once

#include "explain/remedy.h"
#include "rules/routine.h"

enum routine_stage {
    STAGE_ASLEEP,
    STAGE_INTERRUPTED,
    STAGE_RESTING,  /* after an interruption */
    STAGE_DUE,      /* an entry begins at its next check */
    STAGE_RESUMING, /* at its next check */
    STAGE_THERE,
    STAGE_NO_WAY,
    STAGE_ON_ITS_WAY,
};

/* As in replies. */
extern const char *const stage_names[];

struct day_plan {
    const struct scan *scan;
    enum routine_stage stage;
    double hour;
    const struct routine_entry *due;
    struct vec3 point; /* of that entry, and its space */
    const char *space;
    int64_t check_ms;                 /* its next check */
    const struct routine_entry *next; /* NULL if it has only one entry */
    int64_t next_ms;                  /* its first check in that; NEVER if the clock stands, or has none */
};

/* For an NPC that has a routine. */
struct day_plan day_plan_of(const struct scan *scan);

/* Whether another entry is due by its next check. */
bool day_plan_is_overtaken(const struct day_plan *plan);

/* For STAGE_ASLEEP: whether its next check wakes it. */
bool day_plan_wakes(const struct day_plan *plan);

/* One that wakes it at its next check, frees it, or takes it there if the game moves it, as its stage asks.
 */
struct remedy remedy_for_routine(const struct day_plan *plan, struct arena *arena);
