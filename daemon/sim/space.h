/* A space is one coordinate system: its wind, its terrain (see terrain.h), and the index of who stands where.
 * It exists while it is declared or has actors in it. */
#pragma once

#include "base/box_tree.h"
#include "base/text.h"
#include "nav/place.h"
#include "rules/actor.h"
#include "sim/fittings.h"

/* One of a world's levels; see levels.h. */
struct named_level {
    const char *id;
    struct level *level;
    uint32_t space_count; /* that use it */
};

/* What the update under way has done to a space. What follows from each is done once, however often the
 * update names the space. */
enum space_change {
    SPACE_WIND = 1 << 0,
    SPACE_BOXES = 1 << 1,
    SPACE_LEVEL = 1 << 2,       /* it has another or none, or its own was replaced */
    SPACE_DOOR_SHUT = 1 << 3,   /* or added, or moved */
    SPACE_DOOR_OPENED = 1 << 4, /* or removed, or moved */
    SPACE_DOOR_SHAPES = 1 << 5, /* one was added, removed or moved */
    SPACE_LINKS = 1 << 6,
    SPACE_REMOVAL = 1 << 7,
    SPACE_WAYS = SPACE_LEVEL | SPACE_DOOR_SHUT | SPACE_DOOR_OPENED | SPACE_LINKS, /* bear on walking */
};

/* A link, as it lies on the ground. */
struct entrance {
    const struct passage *link;
    struct place place;
    struct place exit; /* if that is in the same space */
    uint64_t search;   /* in the first of an island's: the last that got there */
};

/* Where a moving actor will come to stand. */
struct path_end {
    const char *id; /* the actor's */
    const struct actor *actor;
    struct tree_spot spot;
};

struct space {
    const char *id;
    struct point_tree index;
    struct map path_ends;             /* which it owns */
    struct point_tree path_end_index; /* each is tagged TAG_STANDING */
    uint32_t population;
    struct vec3 wind;
    bool declared;
    bool unsaved, boxes_unsaved;
    uint8_t pending; /* of `enum space_change` */

    struct named_level *level; /* or NULL */
    struct box_tree boxes;
    struct map fittings[FITTING_KIND_COUNT];         /* which it owns */
    struct map unsaved_fittings[FITTING_KIND_COUNT]; /* the ids of those changed or gone */

    /* These follow from the above. */
    LIST(struct door) doors;         /* by id */
    LIST(struct passage) passages;   /* by id */
    struct box_tree door_boxes;      /* in the same order; an open one is absent */
    LIST(struct box) changed_doors;  /* where the update under way has begun or ceased to block sight */
    struct ground *ground;           /* see space_ground() */
    LIST(struct entrance) entrances; /* by island; none until asked for (see links.h) */
    bool has_ground;
    struct door_set *door_set; /* the world's, or NULL; see door_sets.h */
};

/* What the index can be searched for. These take the low 32 bits; engagements and factions the rest. */
enum {
    TAG_STANDING = 1 << 0, /* everyone has either this or TAG_MOVING */
    TAG_GUARD = 1 << 1,
    TAG_BODY = 1 << 13, /* its death is still news; the next three say to whom that can matter */
    TAG_BODY_OF_PERSON = 1 << 20,
    TAG_BODY_OF_ALLY = 1 << 21,
    TAG_BODY_OF_FACTION = 1 << 22, /* and the next six bits, which factions share */
    /* Only actors in play have the rest. */
    TAG_PLAYER = 1 << 2,
    TAG_NPC = 1 << 3,
    TAG_IN_PLAY = TAG_PLAYER | TAG_NPC,
    TAG_FIGHTER = 0xF << 4, /* has opponents, or is one; a bit for each lane (see sides.h) */
    /* And only NPCs these. */
    TAG_COMPANION = 0xF << 8, /* is the ally of a player in play; the same */
    TAG_WEREWOLF = 1 << 12,
    TAG_CULPRIT = 1 << 14,     /* a guard knows of its crimes */
    TAG_KEEN_EARED = 1 << 29,  /* has a `hearing` over 1 */
    TAG_ENFORCER = 1 << 30,    /* see crime_is_enforcer() */
    TAG_ALERT_GROUP = 1 << 15, /* and the next bits, one for each group (see alertness_group()) */
};

#define TAG_MOVING LOOSE_TAG /* is on its way along a path */
#define TAG_ANYONE (TAG_STANDING | TAG_MOVING)

enum {
    SIDE_LANES = 4,
    ENGAGEMENT_TAGS = 1 + SIDE_LANES * (SIDE_LANES - 1),
    FIRST_FACTION_TAG = 32 + ENGAGEMENT_TAGS
};
#define TAG_ANY_ENGAGEMENT (((UINT64_C(1) << ENGAGEMENT_TAGS) - 1) << 32)
#define TAG_ANY_FACTION (UINT64_MAX << FIRST_FACTION_TAG)

/* Factions may share a tag, so a search for one may also find others. */
uint64_t space_faction_tag(const char *faction);

static inline unsigned space_lane_of(const struct actor *actor)
{
    return actor->side && !actor->is_frenzied ? actor->side->lane : 0;
}

/* Of TAG_FIGHTER and TAG_COMPANION, the bits that the actor and its allies can have. */
static inline uint64_t space_lane_tags(const struct actor *actor)
{
    return 0x110U << space_lane_of(actor);
}

/* Each NPC in play has one such tag: for its own lane, and for that of someone whom it fights or who fights
 * it. Lane 0 there also stands for nobody. */
static inline uint64_t space_engagement_tag(unsigned own, unsigned fought)
{
    if (fought == own) fought = 0;
    unsigned number = own == 0 ? fought : 1 + own * (SIDE_LANES - 1) + fought - (fought > own);
    return UINT64_C(1) << (32 + number);
}

/* The tags of the bodies that could matter to the actor, which its own body would have too. */
uint64_t space_body_tags_for(const struct actor *actor);

uint64_t space_tags_of(const struct actor *actor);

/* Brings the index up to date after a change to anything that a tag stands for. */
void space_retag(struct actor *actor);

/* For an actor that has set out on a path to `end`. */
void space_note_moving(struct actor *actor, struct vec3 end);

/* For an actor that is not on its way, or is about to leave. `space` is the one in whose index it is. */
void space_note_standing(struct space *space, struct actor *actor);

void space_destroy(struct space *space);

/* A search around an actor, which passes over that actor. `radius` is in game units. */
static inline struct tree_search space_search_around(const struct actor *actor, double radius, uint64_t tags)
{
    return (struct tree_search){actor_position(actor), radius, tags, .origin = &actor->spot};
}

/* Appends the actors that a search of the space visits. */
void space_collect(const struct space *space, struct tree_search *search, actor_list *found);

/* Appends all actors in the space that have one of `tags`. */
void space_collect_all(const struct space *space, uint64_t tags, actor_list *found);

static inline struct actor *space_actor_at(struct tree_spot *spot)
{
    return CONTAINER_OF(spot, struct actor, spot);
}
