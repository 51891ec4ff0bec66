/* One alarm for each actor that has something coming: its expiry, an attack, an opponent to forget, or the
 * end of a wait for sight. An alarm may ring early, and is then simply set again; so putting a thing off, as
 * every move does to an expiry, costs nothing here. All zeroes is a set with no alarms. */
#pragma once

#include "rules/actor.h"

struct alarm {
    int64_t at_ms;
    struct actor *actor;
};

struct alarms {
    LIST(struct alarm) heap;
};

/* Makes sure that the actor's alarm rings no later than the next thing it has coming after `now_ms`. */
void alarms_review(struct alarms *alarms, struct actor *actor, const struct settings *settings,
                   int64_t now_ms);
void alarms_cancel(struct alarms *alarms, struct actor *actor);

/* Or NEVER. */
int64_t alarms_next_ms(const struct alarms *alarms);

/* Takes out the alarms that ring by `now_ms`, and appends their actors. */
void alarms_collect(struct alarms *alarms, int64_t now_ms, actor_list *rung);

static inline int64_t actor_expiry_ms(const struct actor *actor)
{
    return actor->ttl > 0 ? actor->written_ms + seconds_to_ms(actor->ttl) : NEVER;
}
