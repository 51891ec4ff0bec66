/* An actor: what the game says of it, what it remembers, and how the world has filed it. */
#pragma once

#include "base/link.h"
#include "base/list.h"
#include "base/memory.h"
#include "base/point_tree.h"
#include "rules/settings.h"
#include "rules/verdict.h"

#define NEVER INT64_MAX
#define CONCEALING_CHAMELEON 75
#define DEFAULT_HELLO 30

/* These numbers are stored: add new ones at the end. */
enum kind { KIND_NPC, KIND_CREATURE, KIND_PLAYER };
enum package {
    PACKAGE_NONE,
    PACKAGE_WANDER,
    PACKAGE_TRAVEL,
    PACKAGE_ESCORT,
    PACKAGE_FOLLOW,
    PACKAGE_ACTIVATE,
    PACKAGE_PURSUE
};

typedef LIST(struct actor *) actor_list;

/* Actors that are allies of each other. */
struct side {
    struct link *members;
    uint32_t size;
    uint32_t players_in_play;
    uint32_t people_in_play; /* members that are not creatures */
    bool is_party;

    /* What its members' tags in the index go by. */
    bool is_tagged_with_player;
    uint8_t banner;
};

struct opponent {
    struct actor *actor;
    double threat;
    int64_t seen_ms;
    struct vec3 seen_at;
    uint32_t place; /* among the other's `attackers` */
};

/* A reference that lapses by itself: it holds while the actor in that slot still has that stamp. */
struct actor_ref {
    uint32_t slot, stamp;
};

typedef LIST(struct actor_ref) actor_refs;

struct sight_report {
    struct actor_ref target; /* by its `stay` */
    bool clear;
};

/* All that an actor carries from one moment to the next beside its fields. */
struct mind {
    /* The last scan. */
    uint8_t action, reason;
    bool shielding;
    uint32_t stay; /* a stamp that is renewed each time it changes space */
    struct actor *target;
    double weight;
    int64_t since_ms;

    LIST(struct opponent) opponents;  /* all in play and in its space */
    actor_refs aware_of;              /* by `serial`, in the order of their slots */
    actor_refs greeted;               /* by `serial` */
    LIST(struct sight_report) sights; /* oldest first */

    int64_t truce_end_ms;
    int64_t ready_ms, attack_end_ms;
    int64_t hit_ms;            /* or NEVER */
    int64_t sight_deadline_ms; /* of the scan that waits for the game's answer, or NEVER */
    struct vec3 search_point;  /* while the action is `search` */
};

/* The world's own bookkeeping, which no rule reads. */
struct filing {
    struct space *space;
    struct link *watchers; /* the NPCs whose target it is */
    uint64_t unsaved;      /* see world.h */
    struct tree_spot spot;
    uint16_t duties; /* see agenda.h */
    uint8_t counted; /* what its side counts it as */
    bool removed;
    uint32_t timer; /* its place in the heap of timers, from 1 */
    struct link watching;
};

/* More of the same, which only a change of leader or party needs. */
struct allegiance {
    struct link following, siding;
    struct retinue *retinue; /* the one it is in */
    struct side own_side;    /* of those whose root it is, unless it has a party */
};

/* Members are in the order of how often they are read: by a move and by others' scans, by its own scan, and
 * seldom. */
struct actor {
    const char *id;
    uint64_t hash;   /* of the id */
    uint32_t slot;   /* its place in the world's roster, which a later actor may take */
    uint32_t serial; /* a stamp that it keeps for life */
    struct vec3 position;

    uint8_t kind, package;
    bool guard, dead, suspended, incapacitated, sneaking, invisible, werewolf, known_werewolf;
    bool flying, swimming, weapon_drawn, spell_readied, ranged;
    bool resisting_arrest, death_warrant, chargen, enforces_warrants;
    uint8_t blows_witnessed; /* no field: see sim/witnesses.c */
    double health, chameleon, height, ttl;
    const char *authority;

    /* Kept up by the world. */
    struct side *side;
    struct actor *follows; /* the actor that `leader` names, if it exists */
    struct filing filing;

    actor_list attackers; /* those that have it as an opponent */
    struct mind mind;

    const char *space, *faction;
    struct pairs *dispositions;
    struct vec3 facing;
    double sneak, agility, luck, blind, fatigue, max_fatigue;
    double hello, fight, calm, frenzy, disposition, alarm, leash;

    struct allegiance allegiance;
    double bounty, boot_weight, flee, rally, demoralize, max_health, reach, attack_duration;
    const char *leader, *party;
    struct vec3 home;
    int64_t written_ms; /* kept only while it has a `ttl` */
};

/* The rows that code refers to; the table has more after these. */
enum actor_field {
    ACTOR_POSITION,
    ACTOR_FACING,
    ACTOR_KIND,
    ACTOR_SPACE,
    ACTOR_LEADER,
    ACTOR_PARTY,
    ACTOR_AUTHORITY,
    ACTOR_INCAPACITATED,
    ACTOR_CALM,
    ACTOR_FRENZY,
    ACTOR_RALLY,
    ACTOR_DEMORALIZE,
    ACTOR_BOUNTY,
    ACTOR_RESISTING_ARREST,
    ACTOR_DISPOSITIONS,
    ACTOR_HEIGHT,
    ACTOR_REACH,
    ACTOR_HOME,
    ACTOR_LEASH,
    ACTOR_TTL,
    ACTOR_PACKAGE,
};

extern const struct field_table actor_fields;

/* Some defaults depend on the world or on the actor's position. */
union value actor_default(unsigned index, const struct actor *actor, const struct settings *settings);

/* Gives a set of fields their defaults. Returns the set of those that changed. */
uint64_t actor_reset(struct actor *actor, uint64_t fields, const struct settings *settings,
                     struct names *names);

/* Hints that what others see of the actor is about to be read; and that all its own scan needs is. */
static inline void actor_prefetch_outside(const struct actor *actor)
{
    memory_prefetch((const char *)actor - sizeof(uint64_t),
                    sizeof(uint64_t) + offsetof(struct actor, filing.spot.position));
}

static inline void actor_prefetch_inside(const struct actor *actor)
{
    memory_prefetch((const char *)actor - sizeof(uint64_t),
                    sizeof(uint64_t) + offsetof(struct actor, allegiance.own_side.banner));
}

static inline bool actor_is_player(const struct actor *actor)
{
    return actor->kind == KIND_PLAYER;
}

static inline bool actor_is_dead(const struct actor *actor)
{
    return actor->dead || actor->health <= 0;
}

static inline bool actor_in_play(const struct actor *actor)
{
    return !actor_is_dead(actor) && !actor->suspended;
}

static inline bool actor_is_concealed(const struct actor *actor)
{
    return actor->invisible || actor->chameleon >= CONCEALING_CHAMELEON;
}

static inline bool actor_in_combat(const struct actor *actor)
{
    return actor->mind.opponents.count > 0;
}

static inline bool actor_in_truce(const struct actor *actor, int64_t now_ms)
{
    return now_ms < actor->mind.truce_end_ms;
}

static inline bool actors_are_allies(const struct actor *a, const struct actor *b)
{
    return a != b && a->side == b->side;
}

static inline struct vec3 actor_head(const struct actor *actor, const struct settings *settings)
{
    struct vec3 head = actor->position;
    head.along[settings->up_axis] += actor->height;
    return head;
}

/* Returns NULL if `other` is not one of the actor's opponents. */
static inline struct opponent *actor_find_opponent(const struct actor *actor, const struct actor *other)
{
    LIST_EACH (opponent, actor->mind.opponents)
        if (opponent->actor == other) return opponent;
    return NULL;
}

/* Of health or fatigue: 0 to 1. */
static inline double stat_ratio(double current, double maximum)
{
    if (maximum == 0) return 1;
    double ratio = current / maximum;
    return ratio < 0 ? 0 : ratio > 1 ? 1 : ratio;
}

/* For qsort() on arrays of actor pointers. */
int actor_compare_ids(const void *a, const void *b);
