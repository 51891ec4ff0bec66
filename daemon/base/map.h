/* A hash table of items that it does not own. An item is a struct whose first member is its key, a
 * `const char *`. All zeroes is an empty map. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct __attribute__((packed)) map_entry {
    uint32_t hash;
    void *item; /* NULL where the entry is free */
};

struct map {
    struct map_entry *entries;
    uint32_t count, capacity;
};

/* Sets `name` to each item in turn, in no useful order. The map must not change meanwhile. */
#define MAP_EACH(type, name, map)                                                                            \
    for (uint32_t place_ = 0; place_ < (map).capacity; place_++)                                             \
        for (type *name = (map).entries[place_].item; name; name = NULL)

void *map_find(const struct map *map, const char *key);

/* The same for a key that is known to be there, given its map_hash(). It seldom reads the key. */
void *map_find_present(const struct map *map, const char *key, uint32_t hash);

/* The same for up to MAP_BATCH keys at once, which is quicker in a large map, as their waits for memory
 * overlap. The first `item_size` bytes of each item are fetched too. */
#define MAP_BATCH 32
void map_find_many(const struct map *map, const char *const *keys, uint32_t count, size_t item_size,
                   void **items);

uint32_t map_hash(const char *key);

/* Makes sure that the next map_insert() allocates nothing. */
void map_reserve(struct map *map);

/* Gives back room if the map has become mostly empty. */
void map_shrink(struct map *map);

/* The item's key must not be in the map. */
void map_insert(struct map *map, void *item);

/* Finds the item, or makes a zeroed one of `size` bytes, in one block with a copy of its key. */
void *map_obtain(struct map *map, const char *key, size_t size);

/* The item must be in the map. The second also calls free() on it. */
void map_remove(struct map *map, const void *item);
void map_discard(struct map *map, void *item);

void map_free(struct map *map);

/* Also calls free() on each item. */
void map_free_all(struct map *map);
