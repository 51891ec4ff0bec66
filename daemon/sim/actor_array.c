#include "sim/actor_array.h"

#include "base/dice.h"

#include <assert.h>

struct actor *actor_array_reserve(struct actor_array *array, uint32_t slot)
{
    assert(slot < 1U << SLOT_BITS);
    while (array->pages.count <= slot / PAGE_ACTORS) LIST_PUSH(array->pages, NULL);
    struct actor_page **page = &array->pages.items[slot / PAGE_ACTORS];
    if (!*page) {
        *page = memory_allocate(sizeof **page);
        array->page_count++;
    }
    if (slot >= array->count) array->count = slot + 1;
    return &(*page)->actors[slot % PAGE_ACTORS];
}

struct actor *actor_array_fill(struct actor_array *array, uint32_t slot, const char *id)
{
    struct actor *actor = actor_array_reserve(array, slot);
    assert(!actor->id);
    thread_pool_yield();
    size_t size = strlen(id) + 1;
    actor->id = memcpy(actor_id_bytes(id) ? memory_allocate(size) : actor->short_id, id, size);
    actor->hash = hash_text(id);
    actor->slot = slot;
    array->pages.items[slot / PAGE_ACTORS]->filled++;
    return actor;
}

void actor_array_vacate(struct actor_array *array, struct actor *actor, struct pool *pool,
                        struct value_store *values)
{
    thread_pool_yield();
    MASK_EACH (index, actor->own) field_release(actor_field(index), (void *)actor_cell(actor, index), values);
    if (actor->overrides) pool_release(pool, &actor->overrides);
    while (actor->memory) pool_release(pool, &actor->memory);
    if (actor->id != actor->short_id) free((void *)actor->id);
    array->pages.items[actor->slot / PAGE_ACTORS]->filled--;
    *actor = (struct actor){0};
}

void actor_array_trim(struct actor_array *array, uint32_t slot)
{
    struct actor_page **page = &array->pages.items[slot / PAGE_ACTORS];
    if (!*page || (*page)->filled > 0) return;
    free(*page);
    *page = NULL;
    array->page_count--;
}

void actor_array_free(struct actor_array *array, struct pool *pool, struct value_store *values)
{
    LIST_EACH (page, array->pages) {
        for (int i = 0; *page && i < PAGE_ACTORS; i++)
            if ((*page)->actors[i].id) actor_array_vacate(array, &(*page)->actors[i], pool, values);
        free(*page);
    }
    LIST_FREE(array->pages);
}
