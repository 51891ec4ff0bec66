/* The records of a world's actors, by slot. They lie in pages, so a record never moves. All zeroes is an
 * empty array. */
#pragma once

#include "rules/actor.h"

#define SLOT_BITS 24

enum { PAGE_ACTORS = 16 };

struct actor_page {
    uint32_t filled;
    struct actor actors[PAGE_ACTORS];
};

struct actor_array {
    LIST(struct actor_page *) pages; /* NULL where every slot is vacant */
    uint32_t page_count;             /* of the pages that are not NULL */
    uint32_t count;                  /* no slot from this one on has been used */
};

/* Sets `name` to each actor in turn, by slot. */
#define ACTORS_EACH(name, array)                                                                             \
    for (struct actor *name = actor_array_next(&(array), 0); name;                                           \
         name = actor_array_next(&(array), name->slot + 1))

/* For a slot that is known to be filled. It does not touch the record. */
static inline struct actor *actor_array_get(const struct actor_array *array, uint32_t slot)
{
    return &array->pages.items[slot / PAGE_ACTORS]->actors[slot % PAGE_ACTORS];
}

/* Returns NULL if the slot is vacant, or its actor has been removed. */
static inline struct actor *actor_array_at(const struct actor_array *array, uint32_t slot)
{
    struct actor_page *page = slot < array->count ? array->pages.items[slot / PAGE_ACTORS] : NULL;
    struct actor *actor = page ? &page->actors[slot % PAGE_ACTORS] : NULL;
    return actor && actor->id && !actor->is_removed ? actor : NULL;
}

static inline void actor_array_prefetch(const struct actor_array *array, uint32_t slot)
{
    const struct actor_page *page = slot < array->count ? array->pages.items[slot / PAGE_ACTORS] : NULL;
    if (page) actor_prefetch_inside(&page->actors[slot % PAGE_ACTORS]);
}

static inline struct actor *actor_array_next(const struct actor_array *array, uint32_t slot)
{
    thread_pool_yield();
    for (; slot < array->count; slot++)
        if (actor_array_at(array, slot)) return actor_array_at(array, slot);
    return NULL;
}

/* The slot's record, vacant or not. */
struct actor *actor_array_reserve(struct actor_array *array, uint32_t slot);

/* Gives a vacant slot an actor that has nothing but an id. */
struct actor *actor_array_fill(struct actor_array *array, uint32_t slot, const char *id);

/* Frees all that an actor owns, and leaves its record zero. */
void actor_array_vacate(struct actor_array *array, struct actor *actor, struct pool *pool,
                        struct value_store *values);

/* Frees the slot's page if all of it is vacant. */
void actor_array_trim(struct actor_array *array, uint32_t slot);

void actor_array_free(struct actor_array *array, struct pool *pool, struct value_store *values);

/* What an id takes beside its record. */
static inline size_t actor_id_bytes(const char *id)
{
    return strlen(id) < sizeof((struct actor *)NULL)->short_id ? 0 : strlen(id) + 16;
}

/* Returns NULL if the actor has gone. */
static inline struct actor *actor_array_resolve(const struct actor_array *array, struct actor_ref ref)
{
    struct actor *actor = actor_array_at(array, ref.slot);
    return actor && actor->serial == ref.stamp ? actor : NULL;
}
