/* Maps whose items each hold their own copy of their key. */
#pragma once

#include "base/map.h"
#include "base/memory.h"

#include <string.h>

/* Finds the item, or adds one of `size` bytes that is zeroed but for its key. One free() releases both. */
static inline void *named_obtain(struct map *map, const char *name, size_t size)
{
    const char **item = map_find(map, name);
    if (item) return item;
    map_reserve(map);
    item = memory_allocate(size + strlen(name) + 1);
    *item = memcpy((char *)item + size, name, strlen(name) + 1);
    map_insert(map, item);
    return item;
}
