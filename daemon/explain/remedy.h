/* What it would take to change a weight. A remedy is found by trying changes on copies of the two actors and
 * asking the rules again, so it knows which field each reason is about, but none of their formulas. */
#pragma once

#include "explain/explain.h"
#include "sim/update.h"

/* Entries of an update, one for the NPC and one for the other. Either may give no fields. */
struct remedy {
    bool exists;
    struct actor_entry npc, other;
    double shift;     /* how much farther the other then stands, in game units */
    enum fate fate;   /* of a weight that it gives */
    const char *door; /* of their space, that must be opened too; or NULL */
    bool has_hour;
    double hour;
    double max_attackers; /* the setting; or 0 to leave it */
};

/* One that gives a weight of 0 a weight, and brings any other to 0. Its values are in the arena. */
struct remedy remedy_for_weight(const struct appraisal *appraisal, enum action action, struct arena *arena);

/* One that has the NPC perceive a candidate that it does not. */
struct remedy remedy_for_perception(const struct appraisal *appraisal, struct arena *arena);

/* The one that makes two actors like their overlays. */
struct remedy remedy_between(const struct overlay *npc, const struct overlay *other, struct arena *arena);

/* If one door is all that stands between the two, puts them in `doorless`, a copy of their space that has no
 * doors, and returns its id. */
const char *remedy_open_door(const struct world *world, struct overlay *npc, struct overlay *other,
                             struct space *doorless);

/* The update that applies one that exists to that NPC, in the arena. */
struct update remedy_to_update(const struct remedy *remedy, const struct actor *npc, struct arena *arena);
