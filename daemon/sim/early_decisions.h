/* The decisions that lookahead.h has made, and what spoils them. A world owns them. */
#pragma once

#include "base/arena.h"
#include "sim/workspace.h"

/* The kinds of memory that no other actor's scan reads, unless goes_by_others() in lookahead.c says so. */
#define PRIVATE_MEMORIES                                                                                     \
    (MEMORY_BIT(MEMORY_STATE) | MEMORY_BIT(MEMORY_SEARCH) | MEMORY_BIT(MEMORY_OPPONENTS) |                   \
     MEMORY_BIT(MEMORY_ATTACKERS) | MEMORY_BIT(MEMORY_STRIKERS) | MEMORY_BIT(MEMORY_SIGHTS) |                \
     MEMORY_BIT(MEMORY_SIGHT_WAIT) | MEMORY_BIT(MEMORY_AWARE_OF) | MEMORY_BIT(MEMORY_GREETED) |              \
     MEMORY_BIT(MEMORY_ATTACK) | MEMORY_BIT(MEMORY_LAST_LOOK) | MEMORY_BIT(MEMORY_LOOKS) |                   \
     MEMORY_BIT(MEMORY_LEAD) | MEMORY_BIT(MEMORY_CHASE) | MEMORY_BIT(MEMORY_GIVEN_UP) |                      \
     MEMORY_BIT(MEMORY_RANGE) | MEMORY_BIT(MEMORY_ABILITY_COOLDOWNS) | MEMORY_BIT(MEMORY_CUSTOM) |           \
     MEMORY_BIT(MEMORY_BEHAVIOUR_COOLDOWNS) | MEMORY_BIT(MEMORY_ROUTINE))

/* A scan that is to come. */
struct coming_scan {
    int64_t ms;
    uint32_t slot;
    const struct early_decision *decision; /* or NULL */
};

struct slot_and_place {
    uint32_t slot, place; /* the second is among the coming scans */
};

/* What one thread decides with. */
struct seat_room {
    struct world *view; /* of the world at a later time: a shallow copy, which owns nothing */
    bool has_view;
    struct scan scan;
    struct arena decisions;
};

/* All zeroes has nothing decided. */
struct early_decisions {
    LIST(struct coming_scan) scans; /* in the order of their turns */
    uint32_t next;                  /* the first of those whose turn has not come */
    bool is_open;                   /* some are left, and not all spoiled */
    LIST(uint64_t) spoiled;         /* a bit for each slot */
    LIST(struct slot_and_place) by_slot;
    LIST(struct seat_room *) rooms; /* for each seat of the pool; NULL until it is used */

    uint32_t size;  /* how many to take next, which follows how many have been of use; or 0 for the most */
    uint32_t used;  /* of the last lot */
    uint32_t rest;  /* scans to let pass before trying again */
    uint32_t least; /* worth the trouble; 0 for the usual. Tests lower it. */
    uint64_t total_used; /* for tests */
};

static inline void early_decisions_spoil_all(struct early_decisions *ahead)
{
    ahead->is_open = false;
}

static inline void early_decisions_note_memory(struct early_decisions *ahead, const struct actor *actor,
                                               enum memory_tag tag)
{
    if (!ahead->is_open) return;
    ahead->spoiled.items[actor->slot / 64] |= UINT64_C(1) << actor->slot % 64;
    /* Anyone may ask whether one who is calmed is in a fight. */
    if (!(PRIVATE_MEMORIES & MEMORY_BIT(tag)) || (tag == MEMORY_OPPONENTS && actor_has_calm(actor)))
        early_decisions_spoil_all(ahead);
}

/* Frees their memory, and leaves none decided. What has been learnt of their use stays. */
void early_decisions_free(struct early_decisions *ahead);
