#include "base/map.h"

#include "base/dice.h"
#include "base/memory.h"
#include "base/thread_pool.h"

#include <stdlib.h>
#include <string.h>

/* Open addressing with linear probing, at most half full. */

#define MIN_CAPACITY 8

static const char *key_of(const void *item)
{
    return *(const char *const *)item;
}

uint32_t map_hash(const char *key)
{
    uint64_t hash = hash_text(key);
    return (uint32_t)((hash ^ hash >> 32) * 0x9E3779B97F4A7C15 >> 32);
}

static uint32_t home_of(const struct map *map, uint32_t hash)
{
    return hash & (map->capacity - 1);
}

static uint32_t after(const struct map *map, uint32_t place)
{
    return (place + 1) & (map->capacity - 1);
}

static void *find_hashed(const struct map *map, const char *key, uint32_t hash)
{
    for (uint32_t place = home_of(map, hash);; place = after(map, place)) {
        const struct map_entry *entry = &map->entries[place];
        if (!entry->item || (entry->hash == hash && strcmp(key_of(entry->item), key) == 0))
            return entry->item;
    }
}

void *map_find(const struct map *map, const char *key)
{
    return map->count ? find_hashed(map, key, map_hash(key)) : NULL;
}

void *map_find_present(const struct map *map, const char *key, uint32_t hash)
{
    void *found = NULL;
    for (uint32_t place = home_of(map, hash); map->entries[place].item; place = after(map, place)) {
        if (map->entries[place].hash != hash) continue;
        if (found) return find_hashed(map, key, hash);
        found = map->entries[place].item;
    }
    return found;
}

void map_find_many(const struct map *map, const char *const *keys, uint32_t count, size_t item_size,
                   void **items)
{
    uint32_t hashes[MAP_BATCH];
    for (uint32_t i = 0; map->count && i < count; i++) {
        hashes[i] = map_hash(keys[i]);
        __builtin_prefetch(&map->entries[home_of(map, hashes[i])]);
    }
    for (uint32_t i = 0; map->count && i < count; i++) {
        uint32_t place = home_of(map, hashes[i]);
        while (map->entries[place].item && map->entries[place].hash != hashes[i]) place = after(map, place);
        if (map->entries[place].item) memory_prefetch(map->entries[place].item, item_size);
    }
    for (uint32_t i = 0; i < count; i++) items[i] = map->count ? find_hashed(map, keys[i], hashes[i]) : NULL;
}

static void place_entry(struct map *map, struct map_entry entry)
{
    uint32_t place = home_of(map, entry.hash);
    while (map->entries[place].item) place = after(map, place);
    map->entries[place] = entry;
    map->count++;
}

static void resize(struct map *map, uint32_t capacity)
{
    struct map resized = {.capacity = capacity};
    resized.entries = memory_allocate(capacity * sizeof *resized.entries);
    for (uint32_t place = 0; place < map->capacity; place++) {
        if (map->entries[place].item) place_entry(&resized, map->entries[place]);
        thread_pool_yield();
    }
    free(map->entries);
    *map = resized;
}

void map_reserve(struct map *map)
{
    if (map->count >= map->capacity / 2) resize(map, map->capacity ? 2 * map->capacity : MIN_CAPACITY);
}

void map_shrink(struct map *map)
{
    uint32_t capacity = map->capacity;
    while (capacity > MIN_CAPACITY && map->count < capacity / 8) capacity /= 2;
    if (map->count == 0)
        map_free(map);
    else if (capacity < map->capacity)
        resize(map, capacity);
}

void map_insert(struct map *map, void *item)
{
    map_reserve(map);
    place_entry(map, (struct map_entry){map_hash(key_of(item)), item});
}

void *map_obtain(struct map *map, const char *key, size_t size)
{
    void *item = map_find(map, key);
    if (item) return item;
    map_reserve(map);
    size_t key_size = strlen(key) + 1;
    item = memory_allocate(size + key_size);
    *(const char **)item = memcpy((char *)item + size, key, key_size);
    map_insert(map, item);
    return item;
}

void map_remove(struct map *map, const void *item)
{
    uint32_t hole = home_of(map, map_hash(key_of(item)));
    while (map->entries[hole].item != item) hole = after(map, hole);

    /* Pull back each later entry that the hole would cut off from its home. */
    uint32_t mask = map->capacity - 1;
    for (uint32_t place = after(map, hole); map->entries[place].item; place = after(map, place)) {
        uint32_t home = home_of(map, map->entries[place].hash);
        if (((place - home) & mask) < ((place - hole) & mask)) continue;
        map->entries[hole] = map->entries[place];
        hole = place;
    }
    map->entries[hole].item = NULL;
    map->count--;
}

void map_discard(struct map *map, void *item)
{
    map_remove(map, item);
    free(item);
}

void map_free(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}

void map_free_all(struct map *map)
{
    for (uint32_t place = 0; place < map->capacity; place++) free(map->entries[place].item);
    map_free(map);
}
