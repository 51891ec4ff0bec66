/* What is left to do at the world's present instant.
 *
 * An update and a millisecond of the clock end alike: scans by id, then the steering of walkers by id, then
 * storm changes by id, then attacks by id. Whatever comes before only notes here whom that may concern. */
#pragma once

#include "sim/space.h"

/* The lists that an actor is on, so that it is on none twice. */
enum duty {
    DUTY_SCAN = 1 << 0,
    DUTY_STORM = 1 << 1,
    DUTY_STIRRED = 1 << 2,
    DUTY_ATTACK = 1 << 3,
    DUTY_SIDE = 1 << 4,
    DUTY_HOME = 1 << 5,
    DUTY_RETAG = 1 << 6,
    DUTY_WATCHED = 1 << 7,
    DUTY_VICTIM = 1 << 8,
    DUTY_REMOVAL = 1 << 9, /* has no list: the update is about to remove it */
    DUTY_ALERT = 1 << 10,  /* is among the scans, for an alert scan */
    DUTY_ROUSED = 1 << 11,
    DUTY_DEATH = 1 << 12,
    DUTY_PLACE = 1 << 13,
    DUTY_STEER = 1 << 14,
    DUTY_PLAN = 1 << 15, /* has no list: its steering must plan afresh */
};

/* The work that can't be foreseen when an update is checked, since the world was created or loaded. */
struct effort {
    uint64_t attacks;
    uint64_t alerts;      /* alert scans, and searches round a player for the NPCs to give one */
    uint64_t beats;       /* steerings for no other cause, checks of routines, and tries of abilities */
    uint64_t path_points; /* of the ways that have been planned, and their worth in ground laid out */
};

struct agenda {
    bool open;    /* the present instant is unfinished */
    bool ticking; /* the scans are the first round of a millisecond of the clock */
    int64_t until_ms;
    struct effort effort;
    uint32_t crimes;         /* by the blows of the update under way */
    uint32_t heal_witnesses; /* NPCs that its heals have reached */

    actor_list scans;
    uint32_t scans_done;
    actor_list roused; /* is scanned after those, and stays listed until the instant ends */
    uint32_t roused_done;
    actor_list unplaced; /* is to be put on the ground */
    actor_list steers;
    uint32_t steers_done;
    bool is_steering;

    actor_list deaths;  /* has died, which those who see it know of */
    actor_list storms;  /* may have to start or stop shielding */
    actor_list stirred; /* an attack by or on it may have become possible */
    actor_list attacks;
    uint32_t attacks_done;
    bool is_attacking;    /* all else in the instant is done */
    actor_list sides;     /* may have changed sides */
    actor_list mistagged; /* its side's tags in the index may be out of date */
    actor_list watched;   /* changed in a way that prompts the NPCs whose target it is */
    actor_list victims;   /* was hit, which prompts those who hear it */
    actor_list homes;     /* changed space, and gets a new home after the moves */
    actor_list timed;     /* its timer has run out */
    actor_list removed;   /* freed when the instant ends, as the lists above may still hold it */
};

static inline void agenda_note(actor_list *list, struct actor *actor, enum duty duty)
{
    thread_pool_yield();
    if (actor->duties & duty) return;
    LIST_PUSH(*list, actor);
    actor->duties |= (uint16_t)duty;
}

/* Takes the duty off an actor. Returns whether it is still to be done. */
static inline bool agenda_discharge(struct actor *actor, enum duty duty)
{
    thread_pool_yield();
    bool pending = actor->duties & duty;
    actor->duties &= (uint16_t)~duty;
    return pending && !actor->is_removed;
}

/* Has an NPC scanned at this instant. A player is passed over. */
static inline void agenda_prompt(struct agenda *agenda, struct actor *actor)
{
    if (!actor_is_player(actor)) agenda_note(&agenda->scans, actor, DUTY_SCAN);
}

/* Has an NPC scanned after the scans that are listed now, unless it has been roused at this instant before.
 */
static inline void agenda_rouse(struct agenda *agenda, struct actor *npc)
{
    agenda_note(&agenda->roused, npc, DUTY_ROUSED);
}

static inline void agenda_steer(struct agenda *agenda, struct actor *npc)
{
    agenda_note(&agenda->steers, npc, DUTY_STEER);
}

static inline void agenda_plan(struct agenda *agenda, struct actor *npc)
{
    agenda_steer(agenda, npc);
    npc->duties |= DUTY_PLAN;
}

/* Prompts the NPCs whose target the actor is. */
static inline void agenda_prompt_watchers(struct agenda *agenda, const struct actor *actor)
{
    LINK_EACH (link, actor->watchers) agenda_prompt(agenda, CONTAINER_OF(link, struct actor, watching));
}

/* Each notes that the actor has moved or changed, in a way that may bear on shielding or on attacks. */
static inline void agenda_check_storm(struct agenda *agenda, struct actor *actor)
{
    if (actor->state.shielding || !vec3_equal(actor->space->wind, vec3(0, 0, 0)))
        agenda_note(&agenda->storms, actor, DUTY_STORM);
}

static inline void agenda_check_attacks(struct agenda *agenda, struct actor *actor)
{
    if (!actor_is_fighter(actor)) return;
    __builtin_prefetch(&actor->state);
    __builtin_prefetch(&actor->state.action);
    agenda_note(&agenda->stirred, actor, DUTY_STIRRED);
}
