/* A game sends a frame's hits together with what came of them, and reports are applied last. A *last blow* is
 * a hit that would be ignored only because its own update has killed, suspended or removed one of the two, or
 * moved one to another space. This module finds those among an update's reports. */
#pragma once

#include "rules/actor.h"

struct update;
struct world;

/* How many last blows on its allies an NPC takes in from one update. */
#define MAX_BLOWS_WITNESSED 64

struct last_blow {
    uint32_t report; /* its place among the update's */
    struct actor *attacker, *victim;
    const char *space; /* where the victim was struck; a name that the blow holds */
    struct vec3 position;
    bool attacker_is_gone, victim_is_gone;
    bool has_landed;                       /* no truce kept it from counting */
    uint32_t first_witness, witness_count; /* of a victim that is gone: its allies within earshot */
};

/* A hit's two actors, as they were when the update began. A space is NULL for one that was not in play. */
struct hit_start {
    uint32_t report;
    const char *attacker_space, *victim_space; /* names that it holds */
    struct vec3 victim_position;
    const char *attacker_leader, *attacker_party; /* likewise; NULL if there was no such actor */
};

/* All zeroes is ready for use. */
struct last_blows {
    LIST(struct hit_start) starts;
    LIST(struct last_blow) found; /* in the order of the reports */
    actor_list witnesses;
};

/* Before an update's first change. */
void last_blows_prepare(struct world *world, const struct update *update);

/* After its moves, while allies are still as they were and those to be removed have DUTY_REMOVAL. */
void last_blows_find(struct world *world, const struct update *update);

/* After its reports. */
void last_blows_clear(struct world *world);

void last_blows_free(struct last_blows *blows);
