/* One world: its actors, its clock and its events. It knows nothing of the wall clock, of storage or of HTTP.
 * Change it through update.h and move it on through agenda.h.
 *
 * If memory runs out in mid-change, the world is good for nothing but world_destroy(). */
#pragma once

#include "sim/agenda.h"
#include "sim/event_log.h"
#include "sim/last_blows.h"
#include "sim/scan.h"
#include "sim/scan_schedule.h"
#include "sim/space.h"
#include "sim/timers.h"

/* An actor's `unsaved` has a bit for each field that has changed, and these. */
#define UNSAVED_WRITTEN FIELD_BIT(61) /* written_ms */
#define UNSAVED_MIND FIELD_BIT(62)
#define UNSAVED_CREATED FIELD_BIT(63)

/* What has changed since world_mark_saved(). */
struct unsaved {
    LIST(uint32_t) slots; /* of actors that have changed, come or gone; a slot may be here twice */
    LIST(struct space *) spaces;
    bool settings;
};

/* Counts of the work done, which several worlds may share. */
struct tally {
    uint64_t scans, decisions[ACTION_COUNT], events[EVENT_TYPE_COUNT];
};

struct world {
    struct settings settings;
    int64_t now_ms;
    int64_t spare_us; /* what steps have added beyond whole milliseconds */
    uint32_t last_stamp;

    actor_list slots; /* NULL where free */
    LIST(uint32_t) free_slots;
    struct map actors, spaces, parties, retinues;
    struct names names;
    uint8_t banners;        /* a bit for each that a side has; see sides.h */
    uint32_t leaf_size;     /* for the index of each space; see point_tree.h */
    uint64_t counted_bytes; /* of actors, boxes and enemies; see footprint.h */

    struct scan_schedule schedule;
    struct timers timers;
    struct agenda agenda;
    struct event_log log;
    struct unsaved unsaved;
    struct tally *tally; /* or NULL */

    /* Room to work in. */
    struct scan scan;
    struct last_blows last_blows;
    actor_list found, named, noticed, lost;
    struct buffer scratch;
};

/* Puts a world with default settings in `*world`, before it is fully built, so that its owner can destroy it
 * if memory runs out. `epoch` is a random number (see event_log.h). */
void world_create(struct world **world, uint64_t epoch);
void world_destroy(struct world *world);

/* Each returns NULL if there is no such actor. */
static inline struct actor *world_find(const struct world *world, const char *id)
{
    return map_find(&world->actors, id);
}

static inline struct actor *world_actor_in(const struct world *world, uint32_t slot)
{
    return slot < world->slots.count ? world->slots.items[slot] : NULL;
}

static inline struct actor *world_resolve(const struct world *world, struct actor_ref ref)
{
    struct actor *actor = world_actor_in(world, ref.slot);
    return actor && actor->serial == ref.stamp ? actor : NULL;
}

static inline struct actor_ref world_refer_to(const struct actor *actor)
{
    return (struct actor_ref){actor->slot, actor->serial};
}

static inline uint32_t world_new_stamp(struct world *world)
{
    return ++world->last_stamp;
}

static inline void world_review_timer(struct world *world, struct actor *actor)
{
    timers_review(&world->timers, actor, &world->settings, world->now_ms);
}

/* Fills in the event's time and what it says of its actor, and adds it to the log. */
void world_emit(struct world *world, const struct actor *actor, struct event *event);

static inline void world_note_unsaved(struct world *world, struct actor *actor, uint64_t changes)
{
    if (changes && !actor->filing.unsaved) LIST_PUSH(world->unsaved.slots, actor->slot);
    actor->filing.unsaved |= changes;
}

void world_note_space_unsaved(struct world *world, struct space *space);
void world_mark_saved(struct world *world);
