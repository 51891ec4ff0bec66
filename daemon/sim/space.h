/* A space is one coordinate system: its wind, its boxes, and the index of who stands where.
 * It exists while it is declared or has actors in it. */
#pragma once

#include "base/box_tree.h"
#include "base/memory.h"
#include "base/text.h"
#include "rules/actor.h"

struct world;

struct space {
    const char *id;
    struct point_tree index;
    uint32_t population;
    struct box_tree boxes;
    struct vec3 wind;
    bool declared;
    bool unsaved, boxes_unsaved;
    uint8_t chores; /* see update_apply.c */
    char id_bytes[];
};

/* What the index can be searched for. */
enum {
    TAG_ANYONE = 1 << 0,
    TAG_GUARD = 1 << 1,
    /* Only actors in play have the rest. */
    TAG_PLAYER = 1 << 2,
    TAG_NPC = 1 << 3,
    TAG_IN_PLAY = TAG_PLAYER | TAG_NPC,
    TAG_FIGHTER = 0xF << 4, /* has opponents, or is one; a bit for each banner (see sides.h) */
    /* And only NPCs these. */
    TAG_COMPANION = 0xF << 8, /* is the ally of a player in play; the same */
    TAG_WEREWOLF = 1 << 12,
    TAG_FIRST_FACTION_BIT = 13,
};

/* Of TAG_FIGHTER and TAG_COMPANION, the bits that a side's members have. */
static inline uint32_t space_banner_tags(const struct side *side)
{
    return 0x110U << side->banner;
}

/* Factions share the remaining bits, so a search for one may also find others. */
uint32_t space_faction_tag(const char *faction);

/* Returns NULL if there is no such space. */
struct space *space_find(const struct world *world, const char *id);
/* Finds the space or makes it. */
struct space *space_obtain(struct world *world, const char *id);
void space_destroy(struct space *space);

void space_set_boxes(struct world *world, struct space *space, const struct box *boxes, uint32_t count);

/* Frees a space that has no reason left to exist. */
void space_retire_if_unused(struct world *world, struct space *space);

/* Files an actor under the space that its `space` field names, and takes it out again. */
void space_enter(struct world *world, struct actor *actor);
void space_leave(struct world *world, struct actor *actor);

/* Bring the index up to date after a change to the actor's position, or to anything that a tag stands for. */
void space_track(struct actor *actor);
void space_retag(struct actor *actor);

/* A search around an actor, which passes over that actor. `radius` is in game units. */
static inline struct tree_search space_search_around(const struct actor *actor, double radius, uint32_t tags)
{
    return (struct tree_search){actor->position, radius, tags, .origin = &actor->filing.spot};
}

/* Appends the actors that a search of the space visits. */
void space_collect(const struct space *space, struct tree_search *search, actor_list *found);

/* Appends all actors in the space that have one of `tags`. */
void space_collect_all(const struct space *space, uint32_t tags, actor_list *found);

static inline struct actor *space_actor_at(struct tree_spot *spot)
{
    return CONTAINER_OF(spot, struct actor, filing.spot);
}
