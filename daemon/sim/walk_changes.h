/* What an update does to walkers: it puts them on the ground, and has them plan again. */
#pragma once

#include "sim/world.h"

/* Where an actor was before a change. The space is the one in whose index it is. */
struct whereabouts {
    struct space *space;
    struct vec3 position;
    bool is_moving;
};

static inline struct whereabouts whereabouts_of(const struct actor *actor)
{
    return (struct whereabouts){actor->space, actor_position(actor), actor_is_moving(actor)};
}

/* For a walker to which the game has given another position, facing or space. */
void walk_changes_displace(struct world *world, struct actor *npc, struct whereabouts before,
                           struct field_mask changed);

/* For any actor that is new, or whose fields have changed. */
void walk_changes_note(struct world *world, struct actor *actor, struct field_mask changed, bool was_in_play);

/* Has a walker emit a path at this instant, for a game that has only now begun to hear of it. */
void walk_changes_repeat_path(struct world *world, struct actor *actor);

/* Puts those that are new or have been displaced on the nearest ground; and one. */
void walk_changes_settle(struct world *world);
void walk_changes_place(struct world *world, struct actor *npc);

/* A box that holds the space's `changed_doors`, however they are turned. */
struct box walk_changes_enclose_doors(const struct space *space);

/* `changes` are of `enum space_change`. */
void walk_changes_note_ground(struct world *world, struct space *space, unsigned changes,
                              const struct box *doors);
