/* One timer for each actor that has something coming: its expiry, an attack, an opponent to forget, the
 * end of a wait for sight, the next alert scan of a busy NPC, a walker's next corner or beat, a check of its
 * routine, or the end of an effect, a taunt or a behaviour. A timer may run out early, and is then simply set
 * again; so putting a thing off, as every move does to an expiry, costs nothing here. All zeroes is a set
 * with no timers. */
#pragma once

#include "rules/actor.h"

#define TIMED_MEMORIES (MEMORY_BIT(MEMORY_EFFECTS) | MEMORY_BIT(MEMORY_TAUNT) | MEMORY_BIT(MEMORY_CUSTOM))

struct timer {
    int64_t at_ms;
    struct actor *actor;
};

typedef LIST(struct timer) timer_heap;

/* The next thing that the actor has coming after `now_ms`, or NEVER. */
int64_t timers_due_ms(const struct actor *actor, const struct settings *settings, int64_t now_ms);

/* Makes sure that the actor's timer runs out no later than timers_due_ms(). */
void timers_review(timer_heap *timers, struct actor *actor, const struct settings *settings, int64_t now_ms);
void timers_cancel(timer_heap *timers, struct actor *actor);

/* Or NEVER. */
int64_t timers_next_ms(const timer_heap *timers);

/* Takes out the timers that have run out by `now_ms`, and appends their actors. */
void timers_collect(timer_heap *timers, int64_t now_ms, actor_list *due);

static inline int64_t actor_expiry_ms(const struct actor *actor)
{
    double ttl = actor_number(actor, ACTOR_TTL);
    return ttl > 0 ? actor_moment_ms(actor, MEMORY_WRITTEN) + seconds_to_ms(ttl) : NEVER;
}
