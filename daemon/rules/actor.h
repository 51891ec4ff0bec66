/* An actor, and how the rules read it. The record has only what every actor needs. Its stats are in a
 * template that it shares, but for those that it overrides; these and its memory are in its world's pool. */
#pragma once

#include "base/list.h"
#include "base/point_tree.h"
#include "base/pool.h"
#include "base/thread_pool.h"
#include "rules/actor_fields.h"
#include "rules/mind.h"
#include "rules/verdict.h"

typedef LIST(struct actor *) actor_list;

/* A world's defaults are a template too, with the id "". */
struct actor_template {
    const char *id;
    union cell cells[ACTOR_FIELD_COUNT]; /* the default, where it does not give a field */
    struct field_mask given;
    actor_list actors; /* in no order; the defaults don't list theirs */

    /* For sim/templates.c. */
    struct field_mask written, changed; /* by the update under way */
    double calm_before;
    bool is_unsaved;
};

/* Members are in the order of how often they are read: by a move, by others' scans, and by its own. */
struct actor {
    const char *id; /* NULL in a vacant slot */
    char short_id[16];
    struct tree_spot spot; /* in the index of its space; see actor_position() */
    struct space *space;
    struct actor_template *base; /* its template, or the world's defaults */
    struct field_mask own;       /* the stats that it overrides */
    struct block *overrides;     /* a cell for each */
    uint32_t slot;               /* its place in the world's array, which a later actor may take */
    uint32_t serial;             /* a stamp that it keeps for life */
    memory_mask remembers;
    uint32_t unsaved; /* its place among the world's unsaved actors, from 1 */
    uint16_t duties;  /* see sim/agenda.h */
    uint8_t kind;
    bool in_play; /* neither dead nor suspended */
    bool has_own_kind : 1, is_removed : 1, is_overlay : 1;
    bool is_frenzied : 1;    /* under the living rules, it has frenzy and no calm */
    uint8_t counted;         /* what its side counts it as */
    uint8_t blows_witnessed; /* see sim/witnesses.c */
    uint64_t hash;           /* of the id */
    struct side *side;       /* NULL for one that has never had an ally */
    struct block *memory;    /* a chain, with a block for each kind in `remembers` */

    struct vec3 facing;
    struct actor_state state;
    struct link *watchers; /* the NPCs whose target it is */
    union {
        struct link watching;      /* an NPC, among its target's watchers */
        struct link among_players; /* a player, who has no target, among the world's */
    };
    struct vec3 home;
    uint32_t timer;         /* its place in the heap of timers, from 1 */
    uint32_t place_in_base; /* among its template's actors */
};

/* A copy of an actor, which the rules take for that actor. Its stats are all in `stats`, to be changed
 * freely. */
struct overlay {
    struct actor actor;
    struct actor_template stats;
    const struct actor *original;
};

/* For comparing with a pointer that the world holds. */
static inline const struct actor *actor_original(const struct actor *actor)
{
    return actor->is_overlay ? ((const struct overlay *)actor)->original : actor;
}

/* A stat as the game gave it. */
static inline const union cell *actor_cell(const struct actor *actor, enum actor_field field)
{
    if (!mask_has(actor->own, field)) return &actor->base->cells[field];
    return (const union cell *)(void *)actor->overrides->items + mask_rank(actor->own, field);
}

/* effect.c: what the actor's effects make of a number that the game gave; and whether one is on that field.
 */
double effects_add(const struct actor *actor, enum actor_field field, double given) __attribute__((pure));
bool effects_touch(const struct actor *actor, enum actor_field field) __attribute__((pure));

static inline bool actor_has_effects(const struct actor *actor)
{
    return __builtin_expect((actor->remembers & MEMORY_BIT(MEMORY_EFFECTS)) != 0, 0);
}

/* Each reads a stat as the rules go by it. */
static inline double actor_number(const struct actor *actor, enum actor_field field)
{
    double given = actor_cell(actor, field)->number;
    return actor_has_effects(actor) ? effects_add(actor, field, given) : given;
}

static inline bool actor_flag(const struct actor *actor, enum actor_field field)
{
    return actor_cell(actor, field)->flag || (actor_has_effects(actor) && effects_touch(actor, field));
}

static inline const char *actor_name(const struct actor *actor, enum actor_field field)
{
    return actor_cell(actor, field)->name;
}

static inline const struct item_list *actor_list_of(const struct actor *actor, enum actor_field field)
{
    return actor_cell(actor, field)->list;
}

/* Returns NULL if the actor has no memory of that kind. */
static inline struct block *actor_block(const struct actor *actor, enum memory_tag tag)
{
    if (!(actor->remembers & MEMORY_BIT(tag))) return NULL;
    struct block *block = actor->memory;
    while (block->kind != tag) block = block->next;
    return block;
}

/* Its record of a kind that is no list, or the kind's blank. */
static inline const void *actor_recall(const struct actor *actor, enum memory_tag tag)
{
    const struct block *block = actor_block(actor, tag);
    return block ? block->items : tag == MEMORY_STATE ? &actor->state : memory_kinds[tag].blank;
}

static inline int64_t actor_moment_ms(const struct actor *actor, enum memory_tag tag)
{
    return ((const struct moment *)actor_recall(actor, tag))->ms;
}

/* The items of a list, which are good until it changes. NULL if there are none. */
static inline void *actor_items(const struct actor *actor, enum memory_tag tag)
{
    struct block *block = actor_block(actor, tag);
    return block ? block->items : NULL;
}

static inline uint32_t actor_item_count(const struct actor *actor, enum memory_tag tag)
{
    const struct block *block = actor_block(actor, tag);
    return block ? block->count : 0;
}

/* Points `item` at each item of a list in turn. The list must not change meanwhile. */
#define MEMORY_EACH(type, item, actor, tag)                                                                  \
    for (__typeof__(type) *item = actor_items(actor, tag),                                                   \
                          *item##_end = item ? item + CONTAINER_OF(item, struct block, items)->count : NULL; \
         item != item##_end; item++)

static inline bool actor_has_memory(const struct actor *actor, enum memory_tag tag)
{
    return actor->remembers & MEMORY_BIT(tag);
}

static inline struct vec3 stride_position(const struct stride *stride)
{
    double share =
        (stride_distance_at(stride, *stride->now_ms) - stride->start) / (stride->end - stride->start);
    return share > 0 ? vec3_between(stride->from, stride->to, share) : stride->from;
}

/* Where it is at this instant. That of a walker follows from its path and the time, and the index trails it.
 */
static inline struct vec3 actor_position(const struct actor *actor)
{
    if (__builtin_expect(!actor_has_memory(actor, MEMORY_STRIDE), 1)) return actor->spot.position;
    return stride_position(actor_items(actor, MEMORY_STRIDE));
}

/* Has a copy of an actor stand at a place. */
static inline void actor_pin_copy(struct actor *copy, struct vec3 position)
{
    copy->remembers &= ~MEMORY_BIT(MEMORY_STRIDE);
    copy->spot.position = position;
}

static inline struct actor_ref ref_to(const struct actor *actor)
{
    return (struct actor_ref){actor->slot, actor->serial};
}

static inline bool ref_names(struct actor_ref ref, const struct actor *actor)
{
    return ref.slot == actor->slot && ref.stamp == actor->serial;
}

/* The first item about `other` in a list that names actors BY_SERIAL, or NULL. */
static inline const void *actor_memory_of(const struct actor *actor, enum memory_tag tag,
                                          const struct actor *other)
{
    const struct block *list = actor_block(actor, tag);
    for (uint32_t i = 0; list && i < list->count; i++) {
        const void *item = list->items + i * memory_kinds[tag].size;
        if (ref_names(*(const struct actor_ref *)item, other)) return item;
    }
    return NULL;
}

/* Hints that what others see of the actor is about to be read; and that all its own scan needs is. */
static inline void actor_prefetch_outside(const struct actor *actor)
{
    memory_prefetch(actor, offsetof(struct actor, memory));
}

static inline void actor_prefetch_inside(const struct actor *actor)
{
    memory_prefetch(actor, offsetof(struct actor, home));
}

/* The same for the first of its blocks, once the record is there. */
static inline void actor_prefetch_memory(const struct actor *actor)
{
    __builtin_prefetch(actor->overrides);
    __builtin_prefetch(actor->memory);
    __asm__ volatile(""); /* see memory_prefetch() */
}

/* The rules know nothing else of a space, which like any item of a map starts with its id. */
static inline const char *actor_space_id(const struct actor *actor)
{
    return *(const char *const *)(const void *)actor->space;
}

static inline bool actor_is_player(const struct actor *actor)
{
    return actor->kind == KIND_PLAYER;
}

/* Whether npcd moves it; and whether it is on its way just now. */
static inline bool actor_is_walker(const struct actor *actor)
{
    return actor_cell(actor, ACTOR_MOVED_BY)->choice == MOVED_BY_NPCD && !actor_is_player(actor);
}

static inline bool actor_is_moving(const struct actor *actor)
{
    return actor_has_memory(actor, MEMORY_STRIDE);
}

static inline bool actor_is_dead(const struct actor *actor)
{
    return actor_flag(actor, ACTOR_DEAD) || actor_number(actor, ACTOR_HEALTH) <= 0;
}

static inline bool actor_is_concealed(const struct actor *actor)
{
    return actor_flag(actor, ACTOR_INVISIBLE) || actor_number(actor, ACTOR_CHAMELEON) >= CONCEALING_CHAMELEON;
}

/* Whether its field `asleep` holds, rather than its routine. */
static inline bool actor_is_put_to_sleep(const struct actor *actor)
{
    return actor_flag(actor, ACTOR_ASLEEP) && !actor_has_memory(actor, MEMORY_WOKEN);
}

static inline bool actor_is_asleep(const struct actor *actor)
{
    return actor_is_put_to_sleep(actor) || actor_has_memory(actor, MEMORY_DOZING);
}

static inline bool actor_is_stunned(const struct actor *npc)
{
    return actor_has_effects(npc) &&
           (effects_touch(npc, ACTOR_INCAPACITATED) || effects_touch(npc, ACTOR_ASLEEP));
}

static inline bool actor_is_in_action(const struct actor *npc)
{
    return npc->in_play && !actor_flag(npc, ACTOR_INCAPACITATED) && !actor_is_asleep(npc);
}

static inline bool actor_is_guard(const struct actor *actor)
{
    return actor->kind == KIND_NPC && actor_flag(actor, ACTOR_GUARD);
}

static inline bool actor_has_calm(const struct actor *actor)
{
    return actor_number(actor, ACTOR_CALM) > 0;
}

static inline bool actors_share_faction(const struct actor *a, const struct actor *b)
{
    const char *faction = actor_name(a, ACTOR_FACTION);
    return *faction && strcmp(faction, actor_name(b, ACTOR_FACTION)) == 0;
}

/* Whether the last blow that it took was less than `ms` ago. */
static inline bool actor_was_hit_within(const struct actor *actor, int64_t ms, int64_t now_ms)
{
    int64_t hit_ms = actor_moment_ms(actor, MEMORY_HIT);
    return hit_ms != NEVER && now_ms - hit_ms < ms;
}

static inline bool actor_is_werewolf(const struct actor *actor)
{
    return actor_flag(actor, ACTOR_WEREWOLF) ||
           (actor_is_player(actor) && actor_flag(actor, ACTOR_KNOWN_WEREWOLF));
}

static inline bool actor_in_combat(const struct actor *actor)
{
    return actor->remembers & MEMORY_BIT(MEMORY_OPPONENTS);
}

/* Whether it has opponents, or is one. */
static inline bool actor_is_fighter(const struct actor *actor)
{
    return actor->remembers & (MEMORY_BIT(MEMORY_OPPONENTS) | MEMORY_BIT(MEMORY_ATTACKERS));
}

static inline bool actor_in_truce(const struct actor *actor, int64_t now_ms)
{
    return now_ms < actor_moment_ms(actor, MEMORY_TRUCE);
}

static inline struct vec3 actor_search_point(const struct actor *npc)
{
    return ((const struct search *)actor_recall(npc, MEMORY_SEARCH))->point;
}

/* What the rules take for its home: the field, or its post if it keeps a routine. */
static inline struct vec3 actor_home(const struct actor *npc)
{
    const struct routine_state *routine = actor_items(npc, MEMORY_ROUTINE);
    return !routine ? npc->home : routine->has_post ? routine->post : actor_position(npc);
}

/* The actor that its `leader` names, or NULL. */
static inline struct actor *actor_follows(const struct actor *actor)
{
    return ((const struct allegiance *)actor_recall(actor, MEMORY_ALLEGIANCE))->follows;
}

static inline bool actors_are_allies(const struct actor *a, const struct actor *b)
{
    return a->side && a->side == b->side && a->slot != b->slot && !a->is_frenzied && !b->is_frenzied;
}

static inline bool actor_has_allies(const struct actor *actor)
{
    return actor->side && actor->side->size > 1;
}

/* Whether an ally in play is a player; and whether one is anything but a creature. */
static inline bool actor_has_player_ally(const struct actor *npc)
{
    return npc->side && npc->side->players_in_play > 0;
}

static inline bool actor_has_person_ally(const struct actor *creature)
{
    return creature->side && creature->side->people_in_play > 0;
}

static inline struct vec3 actor_head(const struct actor *actor, const struct settings *settings)
{
    struct vec3 head = actor_position(actor);
    head.along[settings->up_axis] += actor_number(actor, ACTOR_HEIGHT);
    return head;
}

/* Returns NULL if `other` is not one of the actor's opponents. */
static inline struct opponent *actor_find_opponent(const struct actor *actor, const struct actor *other)
{
    MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS)
        if (other && opponent->actor == actor_original(other)) return opponent;
    return NULL;
}

static inline bool actor_has_marked(const struct actor *npc, const struct actor *other)
{
    const struct opponent *opponent = actor_find_opponent(npc, other);
    return opponent && opponent->is_marked;
}

static inline bool actor_is_taunted_by(const struct actor *npc, const struct actor *other)
{
    const struct taunt *taunt = actor_items(npc, MEMORY_TAUNT);
    return taunt && ref_names(taunt->by, other);
}

/* When an ability or a behaviour is ready again, by a list of cooldowns; 0 if that does not have it. */
static inline int64_t actor_ready_ms(const struct actor *npc, enum memory_tag cooldowns, const char *id)
{
    MEMORY_EACH (struct dated_name, cooldown, npc, cooldowns)
        if (*cooldown->id == *id && strcmp(cooldown->id, id) == 0) return cooldown->until_ms;
    return 0;
}

/* The distance to keep that it last announced, or 0. */
static inline double actor_kept_range(const struct actor *npc)
{
    return ((const struct kept_range *)actor_recall(npc, MEMORY_RANGE))->range;
}

/* The id of the behaviour that it is doing, or "". */
static inline const char *actor_behaviour(const struct actor *npc)
{
    return ((const struct dated_name *)actor_recall(npc, MEMORY_CUSTOM))->id;
}

/* Of health or fatigue to its maximum: 0 to 1. */
static inline double actor_ratio(const struct actor *actor, enum actor_field current,
                                 enum actor_field maximum)
{
    if (actor_number(actor, maximum) == 0) return 1;
    double ratio = actor_number(actor, current) / actor_number(actor, maximum);
    return ratio < 0 ? 0 : ratio > 1 ? 1 : ratio;
}

/* For qsort() on arrays of actor pointers. */
static inline int actor_compare_ids(const void *a, const void *b)
{
    thread_pool_yield();
    return strcmp((*(struct actor *const *)a)->id, (*(struct actor *const *)b)->id);
}
