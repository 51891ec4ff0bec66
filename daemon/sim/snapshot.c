#include "sim/snapshot.h"

#include "sim/templates.h"

enum { PAGE_SLOTS = 256 };

struct page {
    struct queue_link link;
    struct arena arena;
    uint32_t count, read;
    struct actor_copy copies[];
};

static struct space_entry entry_of(const struct space *space, struct arena *arena)
{
    uint32_t count = space->boxes.count;
    struct box *boxes = arena_allocate(arena, count, sizeof *boxes);
    if (count > 0) memcpy(boxes, space->boxes.boxes, count * sizeof *boxes);
    return (struct space_entry){arena_text(arena, space->id), true, count > 0, space->wind, boxes, count};
}

static void begin(struct snapshot *snapshot, const struct world *world)
{
    snapshot->has_begun = true;
    snapshot->settings = settings_copy_of(world, &snapshot->arena);
    snapshot->now_ms = world->now_ms;
    snapshot->spare_us = world->spare_us;
    snapshot->actor_count = world->actors.count;
    snapshot->spaces = arena_allocate(&snapshot->arena, world->spaces.count, sizeof *snapshot->spaces);
    MAP_EACH (struct space, space, world->spaces)
        if (space->declared) snapshot->spaces[snapshot->space_count++] = entry_of(space, &snapshot->arena);
    qsort(snapshot->spaces, snapshot->space_count, sizeof *snapshot->spaces, text_compare);
    snapshot->templates =
        arena_allocate(&snapshot->arena, world->templates.count, sizeof *snapshot->templates);
    MAP_EACH (struct actor_template, base, world->templates)
        snapshot->templates[snapshot->template_count++] = template_to_entry(base, &snapshot->arena);
    qsort(snapshot->templates, snapshot->template_count, sizeof *snapshot->templates, text_compare);
}

bool snapshot_take_more(struct snapshot *snapshot, const struct world *world)
{
    if (!snapshot->has_begun) begin(snapshot, world);
    uint32_t left = world->slots.count - snapshot->next_slot;
    uint32_t count = left < PAGE_SLOTS ? left : PAGE_SLOTS;
    struct page *page = memory_allocate(sizeof *page + count * sizeof *page->copies);
    queue_push(&snapshot->pages, &page->link);
    for (; count > 0; count--) {
        const struct actor *actor = world_actor_in(world, snapshot->next_slot++);
        if (actor)
            page->copies[page->count++] = actor_copy_of(world, actor, &snapshot->scratch, &page->arena);
    }
    return snapshot->next_slot == world->slots.count;
}

static void drop_page(struct snapshot *snapshot)
{
    struct page *page = CONTAINER_OF(queue_pop(&snapshot->pages), struct page, link);
    arena_free(&page->arena);
    free(page);
}

const struct actor_copy *snapshot_next(struct snapshot *snapshot)
{
    for (; snapshot->pages.first; drop_page(snapshot)) {
        struct page *page = CONTAINER_OF(snapshot->pages.first, struct page, link);
        if (page->read < page->count) return &page->copies[page->read++];
    }
    return NULL;
}

void snapshot_free(struct snapshot *snapshot)
{
    while (snapshot->pages.first) drop_page(snapshot);
    arena_free(&snapshot->arena);
    buffer_free(&snapshot->scratch);
    *snapshot = (struct snapshot){0};
}
