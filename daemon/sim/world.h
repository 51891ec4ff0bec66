/* One world: its actors, its clock and its events. It knows nothing of the wall clock, of storage or of HTTP.
 * Change it through update.h and move it on through timeline.h.
 *
 * If memory runs out in mid-change, the world is good for nothing but world_destroy(). */
#pragma once

#include "sim/actor_array.h"
#include "sim/agenda.h"
#include "sim/early_decisions.h"
#include "sim/early_paths.h"
#include "sim/event_log.h"
#include "sim/id_order.h"
#include "sim/noise_log.h"
#include "sim/scan_schedule.h"
#include "sim/timers.h"
#include "sim/workspace.h"

/* In place of a kind of memory: the actor is new, so all of it is unsaved. */
#define UNSAVED_CREATION MEMORY_BIT(MEMORY_KIND_COUNT)

/* If the actor in that slot is not the one whose `unsaved` points here, that one is gone. */
struct unsaved_actor {
    struct field_mask fields;
    memory_mask memory;
    uint32_t slot;
};

/* What has changed since world_mark_saved(). */
struct unsaved {
    LIST(struct unsaved_actor) actors;
    LIST(struct space *) spaces;
    LIST(const char *) templates;                  /* changed or gone; names that it holds */
    LIST(const char *) levels, behaviours, leases; /* likewise */
    bool settings;
};

/* Counts of the work done, for the metrics. The world's owner counts the updates and their moves. */
struct tally {
    uint64_t updates, moves, scans, decisions[ACTION_COUNT], events[EVENT_TYPE_COUNT];
};

/* The most that any actor has had of each stat, which bounds how far a search must go. */
struct extremes {
    double view_range, hearing, visibility;
};

/* See leases.h. */
struct lease {
    const char *id;
    char client[NAME_MAX_BYTES + 1];
    int64_t until_ms;
    ref_list members;    /* with some that have left or gone, and some twice */
    uint32_t tidy_count; /* how many there were when those were last taken out */
    bool is_unsaved;
};

struct world {
    struct settings settings;
    int64_t now_ms;
    int64_t spare_us; /* what steps have added beyond whole milliseconds */
    uint32_t last_stamp;
    bool is_loading; /* so no change is unsaved */
    bool is_what_if; /* so its door sets are not counted */

    struct actor_array slots;
    LIST(uint32_t) free_slots;
    struct id_order id_order;
    struct actor_template defaults;
    struct map actors, templates, behaviours, spaces, levels, leases, door_sets, parties, followers;
    struct pool pool; /* of actors' overrides and memory */
    struct value_store values;
    struct side *lanes[SIDE_LANES]; /* who has each but 0, or NULL; see sides.h */
    uint32_t leaf_size;             /* for the index of each space; see point_tree.h */
    uint64_t box_count;             /* in all spaces */
    uint64_t fitting_count;         /* likewise */
    uint64_t terrain_bytes;         /* of its levels, and of its door sets */
    uint64_t long_id_bytes;         /* see actor_id_bytes() */

    struct link *players;
    struct extremes extremes;
    bool has_had_walkers; /* spares other worlds some work, and changes no result */

    struct scan_schedule schedule;
    timer_heap timers;
    int64_t lease_check_ms; /* no lease runs out before this */
    struct agenda agenda;
    struct early_decisions lookahead;
    struct event_log log;
    struct noise_log noises;
    struct unsaved unsaved;
    struct tally *tally; /* or NULL */

    /* See workspace.h. */
    struct scan scan;
    struct last_blows last_blows;
    struct route_room routes;
    struct early_paths early_paths;
    actor_list found, named, noticed, lost;
    LIST(struct space *) changed_spaces;
    struct buffer scratch;
};

/* Puts a world with default settings in `*world`, before it is fully built, so that its owner can destroy it
 * if memory runs out. `epoch` is a random number (see event_log.h). */
void world_create(struct world **world, uint64_t epoch);
void world_destroy(struct world *world);

/* Frees a map of `struct named_level`, such as one that was taken from a world about to be destroyed. */
void world_free_levels(struct map *levels);

/* Gives a setting a value; `crimes` merges by key. Returns whether that is a change. */
bool world_set(struct world *world, enum setting_field setting, union value value);

/* After a change to the settings: works out what follows from them for the defaults and the templates. */
void world_derive(struct world *world);

/* Takes a new actor, or a change to its senses, into `extremes`. */
void world_note_senses(struct world *world, const struct actor *actor);

/* In rule units: no NPC senses one of that `visibility` from farther, a target that it tracks aside. */
double world_sensing_range(const struct world *world, double visibility);

/* Gives a template the defaults of the fields that it does not give. */
void world_fill_template(struct world *world, struct actor_template *base);
void world_release_template(struct world *world, struct actor_template *base);
void world_release_behaviour(struct world *world, struct behaviour *behaviour);

static inline struct frame world_frame(const struct world *world)
{
    return (struct frame){world->settings.up_axis, world->settings.units_per_metre};
}

/* Each returns NULL if there is no such actor. */
static inline struct actor *world_find(const struct world *world, const char *id)
{
    return map_find(&world->actors, id);
}

static inline struct actor *world_actor_in(const struct world *world, uint32_t slot)
{
    return actor_array_at(&world->slots, slot);
}

static inline struct actor *world_resolve(const struct world *world, struct actor_ref ref)
{
    return actor_array_resolve(&world->slots, ref);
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

/* For an event: sorts the actors by id, and appends their ids to the scratch buffer. Returns its new length.
 */
size_t world_pack_ids(struct world *world, actor_list *actors);

static inline struct unsaved_actor *world_unsaved(struct world *world, struct actor *actor)
{
    if (!actor->unsaved) {
        LIST_PUSH(world->unsaved.actors, (struct unsaved_actor){.slot = actor->slot});
        actor->unsaved = world->unsaved.actors.count;
    }
    return &world->unsaved.actors.items[actor->unsaved - 1];
}

static inline void world_note_fields(struct world *world, struct actor *actor, struct field_mask fields)
{
    if (!mask_any(fields)) return;
    early_decisions_spoil_all(&world->lookahead);
    struct unsaved_actor *unsaved = world_unsaved(world, actor);
    unsaved->fields = mask_union(unsaved->fields, fields);
}

static inline void world_note_memory(struct world *world, struct actor *actor, enum memory_tag tag)
{
    early_decisions_note_memory(&world->lookahead, actor, tag);
    if (!world->is_loading && memory_kinds[tag].members.count > 0)
        world_unsaved(world, actor)->memory |= MEMORY_BIT(tag);
}

/* Returns NULL if there is no such space. */
static inline struct space *space_find(const struct world *world, const char *id)
{
    return map_find(&world->spaces, id);
}

/* Finds the space or makes it. */
struct space *space_obtain(struct world *world, const char *id);

/* Files an actor under its `space`. */
void space_enter(struct actor *actor);

/* Takes it out of the one that it is filed under, which may then be freed. */
void space_leave(struct world *world, struct space *space, struct actor *actor);

void world_note_space(struct world *world, struct space *space);

/* Each forgets the last in its list of the unsaved. */
void world_mark_space_saved(struct world *world);
void world_mark_template_saved(struct world *world);
void world_mark_level_saved(struct world *world);
void world_mark_behaviour_saved(struct world *world);
void world_mark_lease_saved(struct world *world);

/* For an item that the caller is about to drop from the list of unsaved actors. Returns its actor, or NULL if
 * that has gone. */
static inline struct actor *world_mark_actor_saved(struct world *world, uint32_t index)
{
    struct actor *actor = world_actor_in(world, world->unsaved.actors.items[index].slot);
    if (!actor || actor->unsaved != index + 1) return NULL;
    actor->unsaved = 0;
    return actor;
}

void world_mark_saved(struct world *world);
