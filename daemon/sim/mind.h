/* Changing an actor's memory, of any kind (see rules/mind.h). Each change is noted as unsaved. */
#pragma once

#include "sim/world.h"

/* The actor's record, to be changed. If it has none it gets a blank one. */
void *mind_revise(struct world *world, struct actor *actor, enum memory_tag tag);

/* For a kind that is a `struct moment`. */
void mind_set_moment(struct world *world, struct actor *actor, enum memory_tag tag, int64_t ms);

/* Returns a new item about `other`, at the end of a list that names actors BY_SERIAL or BY_STAY. It drops any
 * earlier item about that actor, those that have lapsed, and if need be the oldest. */
void *mind_remember(struct world *world, struct actor *actor, enum memory_tag tag, struct actor *other);

/* Returns a zeroed item at the end of a list, which must be under its limit. Its other items may have moved.
 */
void *mind_append(struct world *world, struct actor *actor, enum memory_tag tag);

/* Gives a list that many items, which are all to be written. */
void *mind_resize(struct world *world, struct actor *actor, enum memory_tag tag, uint32_t count);

/* The items after it move up. */
void mind_remove(struct world *world, struct actor *actor, enum memory_tag tag, const void *item);

/* Removes the item about `other`, if there is one, from a list that names actors BY_SERIAL. */
void mind_forget_about(struct world *world, struct actor *actor, enum memory_tag tag,
                       const struct actor *other);

void mind_forget(struct world *world, struct actor *actor, enum memory_tag tag);

/* What an actor has of a kind, list or not: `count` structs of the kind's size. */
struct records {
    unsigned char *items;
    uint32_t count;
};

static inline struct records mind_records(const struct actor *actor, enum memory_tag tag)
{
    if (tag == MEMORY_STATE) return (struct records){(unsigned char *)&actor->state, 1};
    struct block *block = actor_block(actor, tag);
    return block ? (struct records){block->items, block->count} : (struct records){0};
}

static inline uint32_t mind_stay(const struct actor *actor)
{
    const struct stay *stay = actor_items(actor, MEMORY_STAY);
    return stay ? (uint32_t)stay->stamp : actor->serial;
}

/* For a member that NAMES_AN_ACTOR: that actor, or NULL if there is none or the reference has lapsed. */
struct actor *mind_resolve(const struct world *world, const struct field *member, const void *record);
void mind_refer(const struct field *member, void *record, struct actor *other);

/* The actor that an item of a list is about. NULL if it has gone, and the item then counts for nothing. */
struct actor *mind_subject(const struct world *world, const struct actor *actor, enum memory_tag tag,
                           uint32_t index);

/* Calls `visit` for each other actor that a stored memory names, until it returns false. */
typedef bool mind_visitor(void *context, enum memory_tag tag, const struct field *member,
                          struct actor *other);
bool mind_visit(const struct world *world, const struct actor *actor, mind_visitor *visit, void *context);

/* Whether a mind that has been read in is one that the simulation could have made. */
bool mind_check(const struct world *world, const struct actor *actor, struct error *error);

/* Words a fault of that kind. `key` is as in an export. */
bool mind_fail(struct error *error, const struct actor *actor, const char *key, const char *named,
               const char *fault);
