/* A what-if is answered in a small world that holds copies of just those actors that can bear on one NPC once
 * an update has been applied. The update is really applied to it, prompted scans and all, so it can be
 * explained like any other world. */
#pragma once

#include "sim/actor_copy.h"

#define MAX_WHAT_IF_ACTORS 100000
#define MAX_WHAT_IF_PAIRS 4000000 /* of a scanned NPC and a neighbour */

/* All zeroes is ready for use. */
struct what_if {
    struct world *world;
    struct skipped skipped;

    const struct world *source;
    const struct update *update;
    uint16_t *marks; /* by the source's slots */
    actor_list actors, found;
    LIST(const char *) scanned;     /* the NPCs that the update may prompt, and the one in question */
    uint32_t surveyed;              /* how many of those have had their neighbours taken */
    uint64_t pairs;                 /* toward MAX_WHAT_IF_PAIRS */
    LIST(struct space *) borrowers; /* of the source's boxes */
    LIST(const char *) linked;      /* the spaces that copied links lead into, yet to be copied */
    struct copy_loader loader;
    struct buffer scratch;
    struct map templates; /* of the source: those whose actors have been taken */
    struct map guarded;   /* of the source: the spaces whose guards have been taken */
    struct arena arena;
};

static inline bool what_if_takes(enum report_type type)
{
    return type == REPORT_EFFECT || type == REPORT_THREAT || type == REPORT_TAUNT || type == REPORT_HEAL ||
           type == REPORT_NOISE || type == REPORT_CRIME;
}

/* The update has passed its check, and has only what decode_what_if() takes: no removals, scans or step, and
 * no reports of other types than those. `target_id` names one more actor to take along, or is
 * NULL. The scans are left to what_if_work(). Whether or not these succeed or run out of memory, call
 * what_if_free() before the source changes. */
bool what_if_make(struct what_if *what_if, const struct world *source, const struct update *update,
                  const char *npc_id, const char *target_id, struct error *error);

/* Runs one scan. If that NPC turns out to be one whose surroundings have not been copied, as when a call
 * for help rouses it, the small world is built anew instead. Returns false while there is more to do, or with
 * an error. */
bool what_if_work(struct what_if *what_if, struct error *error);

void what_if_free(struct what_if *what_if);
