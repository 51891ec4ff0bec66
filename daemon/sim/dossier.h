/* All there is to one actor, in a form that names others by id and so can be taken to another world. A world
 * that is restored from dossiers carries on exactly as the one that they were taken from. */
#pragma once

#include "sim/update.h"

struct noted_opponent {
    const char *id;
    double threat;
    int64_t seen_ms;
    struct vec3 seen_at;
};

struct noted_sight {
    const char *id;
    bool clear;
};

/* It owns nothing. The members are those of `struct mind`. */
struct dossier {
    struct actor_entry entry; /* the kind, the position, and the fields that are not at their defaults */
    uint8_t action, reason;
    bool shielding;
    const char *target; /* or NULL */
    double weight;
    int64_t since_ms, written_ms, truce_end_ms, ready_ms, attack_end_ms, hit_ms, sight_deadline_ms;
    struct vec3 search_point;

    const struct noted_opponent *opponents;
    const struct noted_sight *sights;
    uint32_t opponent_count, sight_count;
    struct texts aware_of, greeted;
};

/* All that the dossier points to is in the arena, so it outlasts any change to the world. */
struct dossier dossier_of(const struct world *world, const struct actor *actor, struct arena *arena);

/* The update that gives a new world this one's fields and settings, in the arena likewise. */
struct update dossier_of_settings(const struct world *world, struct arena *arena);
