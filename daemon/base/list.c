#include "base/list.h"

#include "base/memory.h"

void *list_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = MAX((size_t)*capacity + *capacity / 2 + 2, wanted);
    if (grown > UINT32_MAX) memory_exhausted();
    items = memory_resize(items, grown * item_size);
    *capacity = (uint32_t)grown;
    return items;
}
