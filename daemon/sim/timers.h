/* One timer for each actor that has something coming: its expiry, an attack, an opponent to forget, or the
 * end of a wait for sight. A timer may ring early, and is then simply set again; so putting a thing off, as
 * every move does to an expiry, costs nothing here. All zeroes is a set with no timers. */
#pragma once

#include "rules/actor.h"

struct timer {
    int64_t at_ms;
    struct actor *actor;
};

struct timers {
    LIST(struct timer) heap;
};

/* Makes sure that the actor's timer rings no later than the next thing it has coming after `now_ms`. */
void timers_review(struct timers *timers, struct actor *actor, const struct settings *settings,
                   int64_t now_ms);
void timers_cancel(struct timers *timers, struct actor *actor);

/* Or NEVER. */
int64_t timers_next_ms(const struct timers *timers);

/* Takes out the timers that ring by `now_ms`, and appends their actors. */
void timers_collect(struct timers *timers, int64_t now_ms, actor_list *rung);

static inline int64_t actor_expiry_ms(const struct actor *actor)
{
    return actor->ttl > 0 ? actor->written_ms + seconds_to_ms(actor->ttl) : NEVER;
}
