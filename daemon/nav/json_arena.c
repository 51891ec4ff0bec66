#include "nav/json_arena.h"

#include "base/memory.h"

#include <jansson.h>

/* Jansson's allocator takes no context. This is NULL except while something is being parsed. */
static _Thread_local struct json_arena *current;

/* All of a value is in the arena, so jumping out of jansson leaks nothing, and it never sees NULL. */
static void *allocate_for_jansson(size_t size)
{
    if (!current) return memory_resize(NULL, size);
    current->is_full = current->arena.size + size > current->limit;
    void *memory = current->is_full ? NULL : arena_try_allocate(&current->arena, size);
    if (memory) return memory;
    current = NULL;
    memory_exhausted();
}

static void free_for_jansson(void *memory)
{
    if (!current) free(memory);
}

void json_arena_init(void)
{
    json_set_alloc_funcs(allocate_for_jansson, free_for_jansson);
    json_object_seed(0);
}

json_t *json_arena_load(struct json_arena *values, const char *bytes, size_t length, size_t flags,
                        json_error_t *fault)
{
    current = values;
    json_t *value = json_loadb(bytes, length, flags, fault);
    current = NULL;
    return value;
}
