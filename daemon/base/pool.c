#include "base/pool.h"

#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

#define PAGE_BYTES 1024

struct page {
    struct link open;
    uint32_t vacant; /* a bit for each place */
    _Alignas(8) char blocks[];
};

/* From 32 bytes to 128 in steps of 16, and then doubling. */
static size_t size_of(unsigned size_class)
{
    return size_class < 6 ? 32 + 16 * (size_t)size_class : (size_t)2 << size_class;
}

/* A block too large to share has a page to itself. */
static unsigned places_for(unsigned size_class)
{
    return size_class < POOL_SHARED_CLASSES ? PAGE_BYTES / (unsigned)size_of(size_class) : 1;
}

static uint32_t all_places(unsigned size_class)
{
    return UINT32_MAX >> (32 - places_for(size_class));
}

static unsigned class_for(size_t item_bytes)
{
    unsigned size_class = 0;
    while (size_of(size_class) < sizeof(struct block) + item_bytes) size_class++;
    return size_class;
}

size_t pool_size_of(const struct block *block)
{
    return size_of(block->size_class);
}

size_t pool_block_size(size_t item_bytes)
{
    return item_bytes ? size_of(class_for(item_bytes)) : 0;
}

static struct block *take(struct pool *pool, unsigned size_class)
{
    size_t size = size_of(size_class);
    bool is_shared = size_class < POOL_SHARED_CLASSES;
    struct page *page = is_shared ? (struct page *)pool->open_pages[size_class] : NULL;
    if (!page) {
        page = memory_allocate(sizeof *page + places_for(size_class) * size);
        page->vacant = all_places(size_class);
        if (is_shared) link_join(&pool->open_pages[size_class], &page->open);
    }
    unsigned place = (unsigned)__builtin_ctz(page->vacant);
    page->vacant &= page->vacant - 1;
    if (!page->vacant) link_leave(&page->open);
    pool->bytes += size;

    struct block *block = (void *)(page->blocks + place * size);
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    *block = (struct block){.size_class = (uint8_t)size_class, .place = (uint8_t)place};
    return block;
}

void pool_release(struct pool *pool, struct block **block)
{
    struct block *old = *block;
    *block = old->next;
    unsigned size_class = old->size_class;
    size_t size = size_of(size_class);
    struct page *page = CONTAINER_OF((char *)old - old->place * size, struct page, blocks);
    assert(!(page->vacant & 1U << old->place));
    bool was_full = !page->vacant;
    page->vacant |= 1U << old->place;
    pool->bytes -= size;
    ASAN_POISON_MEMORY_REGION(old, size);

    if (page->vacant == all_places(size_class)) {
        link_leave(&page->open);
        free(page);
    } else if (was_full) {
        link_join(&pool->open_pages[size_class], &page->open);
    }
}

void *pool_insert(struct pool *pool, struct block **block, uint32_t index, size_t item_size)
{
    struct block *old = *block;
    size_t used = old ? old->count * item_size : 0;
    assert(index * item_size <= used);
    if (!old || sizeof *old + used + item_size > pool_size_of(old)) {
        struct block *grown = take(pool, class_for(used + item_size));
        if (old) {
            memcpy(grown->items, old->items, used);
            grown->count = old->count;
            grown->kind = old->kind;
            pool_release(pool, block);
            grown->next = *block;
        }
        *block = grown;
    }
    unsigned char *item = (*block)->items + index * item_size;
    memmove(item + item_size, item, used - index * item_size);
    (*block)->count++;
    return memset(item, 0, item_size);
}

void pool_remove(struct pool *pool, struct block **block, uint32_t index, size_t item_size)
{
    assert(index < (*block)->count);
    unsigned char *item = (*block)->items + index * item_size;
    memmove(item, item + item_size, (--(*block)->count - index) * item_size);
    if ((*block)->count == 0) pool_release(pool, block);
}
