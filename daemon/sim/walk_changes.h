/* What an update does to walkers: it puts them on the ground, and has them plan again. */
#pragma once

#include "sim/world.h"

/* For a walker to which the game has given another position, facing or space. `from` is the space in whose index it
 * is. */
void walk_changes_displace(struct world *world, struct actor *npc, struct space *from, bool was_moving,
                           struct field_mask changed);

/* For any actor that is new, or whose fields have changed. */
void walk_changes_note(struct world *world, struct actor *actor, struct field_mask changed);

/* Puts those that are new or have been displaced on the nearest ground; and one. */
void walk_changes_settle(struct world *world);
void walk_changes_place(struct world *world, struct actor *npc);

/* What has happened to a space's ground. */
struct ground_changes {
    bool has_new_level;
    bool has_shut, has_opened; /* a door that is moved has done both, and so have links that change */
    struct box opened;         /* holds all that has opened */
};

void walk_changes_note_ground(struct world *world, struct space *space, const struct ground_changes *changes);
