/* A space's *terrain*: its level, boxes, doors and links. What that does to sight is answered here, and what
 * it does to walking by the space's ground. */
#pragma once

#include "sim/update.h"

/* Changing it. Each notes its changes in the space's `pending`, and the space is then of no use until
 * terrain_derive(). The entry must have passed its check, and its wind is left to the caller. */
void terrain_apply(struct world *world, struct space *space, const struct space_entry *entry);
void terrain_clear(struct world *world, struct space *space);
void terrain_note_new_level(struct space *space);

/* Brings up to date what follows from the changes, and returns them, leaving none pending. */
unsigned terrain_derive(struct world *world, struct space *space);

/* After a change to the world's axes or units. */
void terrain_change_frame(struct world *world, struct space *space);

/* The entry that would give another space the same wind and terrain; without the boxes unless `with_boxes`.
 * All of it is in the arena. */
struct space_entry terrain_to_entry(const struct space *space, bool with_boxes, struct arena *arena);

/* Its doors or its links, in the order of their ids. */
static inline const void *terrain_fitting(const struct space *space, enum fitting_kind kind, uint32_t index)
{
    return kind == FITTING_DOOR ? (const void *)&space->doors.items[index] : &space->passages.items[index];
}

/* Where one can walk in the space. It is made when first asked for, and is good until the terrain changes. */
struct ground *space_ground(struct world *world, struct space *space);

static inline bool terrain_has_obstacles(const struct space *space)
{
    return space->boxes.count > 0 || space->level || space->doors.count > 0;
}

/* Whether a box or a shut door touches the segment; and whether one of those or the level does. */
static inline bool terrain_solid_touches(const struct space *space, struct vec3 from, struct vec3 to)
{
    return (space->boxes.count > 0 && box_tree_touches(&space->boxes, from, to)) ||
           (space->doors.count > 0 && box_tree_touches(&space->door_boxes, from, to));
}

static inline bool terrain_blocks(const struct space *space, struct vec3 from, struct vec3 to)
{
    return terrain_solid_touches(space, from, to) ||
           (space->level && ray_tree_blocks(space->level->level->rays, from, to));
}

enum obstacle_kind { OBSTACLE_NONE, OBSTACLE_LEVEL, OBSTACLE_BOX, OBSTACLE_DOOR };

struct obstacle {
    enum obstacle_kind kind;
    uint32_t index; /* among the space's boxes or doors */
    double share;   /* how far along the segment it is, from 0 to 1 */
};

/* The first thing that blocks a segment. There is one if and only if terrain_blocks(). */
struct obstacle terrain_cast(const struct space *space, struct vec3 from, struct vec3 to);

/* The shut door that blocks a segment, if nothing else does. Otherwise NULL. */
const struct door *terrain_sole_door(const struct space *space, struct vec3 from, struct vec3 to);
