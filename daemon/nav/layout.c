#include "nav/layout.h"

#include "base/thread_pool.h"

/* Goes through the pieces of the navmesh's polygons that may meet an area. */
struct pieces {
    const struct layout *layout;
    const struct door_area *area;
    uint32_t cursor, polygon;
};

static struct pieces pieces_in(const struct layout *layout, const struct door_area *area)
{
    return (struct pieces){layout, area, 0, NO_POLYGON};
}

/* Moves to the next piece that meets the area. It finds those that were split off meanwhile too. */
static bool pieces_next(struct pieces *pieces)
{
    const struct layout *layout = pieces->layout;
    do {
        thread_pool_yield();
        if (pieces->polygon != NO_POLYGON)
            pieces->polygon = layout->polygons.items[pieces->polygon].next_piece;
        if (pieces->polygon == NO_POLYGON && !extent_tree_next(&layout->navmesh->tree, &pieces->area->extent,
                                                               &pieces->cursor, &pieces->polygon))
            return false;
    } while (!door_area_meets(pieces->area, layout->navmesh, &layout->polygons.items[pieces->polygon]));
    return true;
}

static void cut_along(struct layout *layout, const struct door_area *area, uint64_t *work_left)
{
    struct pieces pieces = pieces_in(layout, area);
    for (; *work_left > 0 && layout->polygons.count < DETOUR_MAX_POLYGONS - 100 && pieces_next(&pieces);
         --*work_left)
        for (int side = 0; side < DOOR_SIDES; side++)
            polygons_cut(&layout->polygons, pieces.polygon, area->sides[side]);
}

static void cut_for_doors(struct layout *layout)
{
    const struct navmesh *navmesh = layout->navmesh;
    LIST_RESERVE(layout->polygons, navmesh->polygons.count + 16 * (size_t)layout->doors.count);
    memcpy(layout->polygons.items, navmesh->polygons.items, navmesh->polygons.count * sizeof(struct polygon));
    layout->polygons.count = navmesh->polygons.count;
    uint64_t work_left = layout_cuts_allowed(navmesh, layout->doors.count);
    LIST_EACH (door, layout->doors) {
        cut_along(layout, &door->area, &work_left);
        extent_tree_add(&layout->door_tree, door->area.extent);
    }
    extent_tree_build(&layout->door_tree);
    polygon_list *polygons = &layout->polygons;
    polygons->items = memory_resize(polygons->items, polygons->count * sizeof *polygons->items);
    polygons->capacity = polygons->count;
}

/* Lists what each door covers, and gives each such polygon a region. Returns how many those are. */
static uint32_t find_covered(struct layout *layout)
{
    uint32_t count = 0;
    LIST_EACH (polygon, layout->polygons) polygon->region = NO_REGION;
    LIST_EACH (door, layout->doors) {
        door->first = layout->covered.count;
        for (struct pieces pieces = pieces_in(layout, &door->area); pieces_next(&pieces); door->count++) {
            LIST_PUSH(layout->covered, pieces.polygon);
            struct polygon *polygon = &layout->polygons.items[pieces.polygon];
            if (polygon->region == NO_REGION) polygon->region = count++;
        }
    }
    return count;
}

static void measure_regions(struct layout *layout, uint32_t count)
{
    LIST_RESERVE(layout->regions, count);
    while (layout->regions.count < count)
        LIST_PUSH(layout->regions, (struct layout_region){extent_empty(), NO_JUNCTION});
    LIST_EACH (polygon, layout->polygons) {
        thread_pool_yield();
        struct extent *extent = &layout->regions.items[polygon->region].extent;
        for (unsigned i = 0; i < polygon->count; i++)
            extent_enclose_spot(extent, polygon_corner(polygon, i), -INFINITY, INFINITY);
    }
}

static uint32_t junction_of(struct layout *layout, uint32_t polygon, uint32_t covered_count)
{
    uint32_t index = layout->polygons.items[polygon].region;
    struct layout_region *region = &layout->regions.items[index];
    if (region->junction == NO_JUNCTION) {
        region->junction = layout->junctions.count;
        LIST_PUSH(layout->junctions,
                  (struct junction){region->extent, index < covered_count ? polygon : NO_POLYGON});
    }
    return region->junction;
}

static void find_joints(struct layout *layout, uint32_t covered_count)
{
    for (uint32_t index = 0; index < layout->polygons.count; index++) {
        const struct polygon *polygon = &layout->polygons.items[index];
        if (polygon->region >= covered_count) continue;
        thread_pool_yield();
        uint32_t junction = junction_of(layout, index, covered_count);
        for (unsigned edge = 0; edge < polygon->count; edge++) {
            uint32_t neighbour = polygon->neighbours[edge];
            if (neighbour == NO_POLYGON || layout->polygons.items[neighbour].region < polygon->region)
                continue;
            uint32_t other = junction_of(layout, neighbour, covered_count);
            LIST_PUSH(layout->joints, (struct joint){{junction, other}});
        }
    }
}

static void add_doors(struct layout *layout, const struct door_area *areas, uint32_t count)
{
    LIST_RESERVE(layout->doors, count);
    for (uint32_t i = 0; i < count; i++) LIST_PUSH(layout->doors, (struct layout_door){.area = areas[i]});
    cut_for_doors(layout);
    uint32_t covered_count = find_covered(layout);
    measure_regions(layout, polygons_number_regions(&layout->polygons, covered_count));
    find_joints(layout, covered_count);
    layout->shut_counts = memory_allocate(layout->polygons.count * sizeof(uint32_t));
    layout->bytes += LIST_BYTES(layout->polygons) + LIST_BYTES(layout->doors) +
                     LIST_BYTES(layout->door_tree.nodes) + LIST_BYTES(layout->covered) +
                     LIST_BYTES(layout->junctions) + LIST_BYTES(layout->joints) +
                     layout->polygons.count * sizeof(uint32_t);
}

void layout_create(struct layout **layout, struct navmesh *navmesh, const struct door_area *areas,
                   uint32_t count)
{
    struct layout *made = *layout = memory_allocate(sizeof *made);
    made->navmesh = navmesh;
    made->references = 1;
    if (count > 0) {
        add_doors(made, areas, count);
    } else {
        made->polygons = navmesh->polygons;
        measure_regions(made, navmesh->region_areas.count);
    }
    made->detour = detour_create(made->polygons.items, made->polygons.count, thread_pool_check_time);
    if (!made->detour) memory_exhausted();
    made->corner_heights = memory_allocate(made->polygons.count * sizeof *made->corner_heights);
    made->bytes += sizeof *made + LIST_BYTES(made->regions) +
                   layout_longest_corridor(made) * sizeof(uint32_t) +
                   made->polygons.count * sizeof *made->corner_heights + detour_bytes(made->detour);
}

void workspace_free(struct workspace *workspace)
{
    detour_search_destroy(workspace->search);
    LIST_FREE(workspace->corridor);
    LIST_FREE(workspace->parents);
    LIST_FREE(workspace->pending);
    LIST_FREE(workspace->bends);
    LIST_FREE(workspace->turns);
    LIST_FREE(workspace->waypoints);
    LIST_FREE(workspace->crossings);
    LIST_FREE(workspace->ahead);
    LIST_FREE(workspace->rival);
    LIST_FREE(workspace->samples);
}

void layout_destroy(struct layout *layout)
{
    if (!layout) return;
    if (layout->doors.count > 0) LIST_FREE(layout->polygons);
    detour_destroy(layout->detour);
    LIST_FREE(layout->regions);
    free(layout->corner_heights);
    LIST_FREE(layout->doors);
    extent_tree_free(&layout->door_tree);
    LIST_FREE(layout->covered);
    free(layout->shut_counts);
    LIST_FREE(layout->junctions);
    LIST_FREE(layout->joints);
    workspace_free(&layout->workspace);
    free(layout);
}

static bool has_doors(const struct layout *layout, const struct door_area *areas, uint32_t count)
{
    if (layout->doors.count != count) return false;
    for (uint32_t i = 0; i < count; i++)
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): to the bit
        if (memcmp(&layout->doors.items[i].area, &areas[i], sizeof *areas) != 0) return false;
    return true;
}

static struct layout *hold_known(struct navmesh *navmesh, const struct door_area *areas, uint32_t count)
{
    lock_take(&navmesh->lock);
    struct layout *known = navmesh->layouts;
    while (known && !has_doors(known, areas, count)) known = known->next;
    if (known) known->references++;
    lock_release(&navmesh->lock);
    return known;
}

bool layout_share(struct layout **layout, struct navmesh *navmesh, const struct door_area *areas,
                  uint32_t count)
{
    *layout = hold_known(navmesh, areas, count);
    if (*layout) return false;
    layout_create(layout, navmesh, areas, count);
    lock_take(&navmesh->lock);
    (*layout)->next = navmesh->layouts;
    navmesh->layouts = *layout;
    lock_release(&navmesh->lock);
    return true;
}

static void unlist(struct layout *layout)
{
    struct layout **link = &layout->navmesh->layouts;
    while (*link && *link != layout) link = &(*link)->next;
    if (*link) *link = layout->next;
}

void layout_release(struct layout *layout)
{
    if (!layout) return;
    struct lock *lock = &layout->navmesh->lock;
    lock_take(lock);
    bool is_last = --layout->references == 0;
    if (is_last) unlist(layout);
    lock_release(lock);
    if (is_last) layout_destroy(layout);
}

void layout_set_shut(struct layout *layout, uint32_t door, bool is_shut)
{
    struct layout_door *changed = &layout->doors.items[door];
    if (changed->is_shut == is_shut) return;
    changed->is_shut = is_shut;
    for (uint32_t i = 0; i < changed->count; i++) {
        uint32_t polygon = layout->covered.items[changed->first + i];
        uint32_t *count = &layout->shut_counts[polygon];
        *count = is_shut ? *count + 1 : *count - 1;
        detour_set_passable(layout->detour, polygon, *count == 0);
    }
}
