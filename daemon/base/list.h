/* Growable arrays of any type. All zeroes is an empty list. The macros evaluate `list` more than once. */
#pragma once

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        uint32_t count, capacity;                                                                            \
    }

/* Makes room for `wanted` items in all. */
#define LIST_RESERVE(list, wanted)                                                                           \
    ((wanted) > (list).capacity                                                                              \
         ? (void)((list).items = memory_grow((list).items, &(list).capacity, wanted, sizeof *(list).items))  \
         : (void)0)

#define LIST_PUSH(list, ...)                                                                                 \
    (LIST_RESERVE(list, (list).count + 1), (list).items[(list).count] = __VA_ARGS__, (void)(list).count++)

/* Removes the item that `item` points to, keeping the order of the rest. */
#define LIST_REMOVE(list, item)                                                                              \
    ((list).count--,                                                                                         \
     (void)memmove(item, (item) + 1, (size_t)((list).items + (list).count - (item)) * sizeof *(item)))

#define LIST_SORT(list, compare)                                                                             \
    ((list).count > 1 ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)

#define LIST_FREE(list) (free((list).items), (list).items = NULL, (void)((list).count = (list).capacity = 0))

/* Points `item` at each item in turn. The list must not grow meanwhile. */
#define LIST_EACH(item, list)                                                                                \
    for (__typeof__(&*(list).items) item = (list).items; item && item != (list).items + (list).count; item++)

/* For qsort(): -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
