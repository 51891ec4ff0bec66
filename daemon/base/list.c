#include "base/list.h"

#include "base/memory.h"

void *list_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = (size_t)*capacity + *capacity / 2 + 2;
    if (grown < wanted) grown = wanted;
    if (grown > UINT32_MAX) memory_exhausted();
    items = memory_resize(items, grown * item_size);
    *capacity = (uint32_t)grown;
    return items;
}
