#include "nav/navmesh.h"

#include "base/thread_pool.h"

/* Follows a set's chain to its least polygon, and shortens it. */
static uint32_t find_root(struct polygon *polygons, uint32_t index)
{
    while (polygons[index].region != index)
        index = polygons[index].region = polygons[polygons[index].region].region;
    return index;
}

/* While the sets are found, `region` is the number of a polygon in the same set, and no greater. */
uint32_t polygons_number_regions(polygon_list *polygons, uint32_t first)
{
    struct polygon *items = polygons->items;
    bool *is_in_set = memory_allocate(polygons->count);
    for (uint32_t index = 0; index < polygons->count; index++) {
        if (items[index].region != NO_REGION) continue;
        thread_pool_yield();
        items[index].region = index;
        for (unsigned edge = 0; edge < items[index].count; edge++) {
            uint32_t neighbour = items[index].neighbours[edge];
            if (neighbour >= index || !is_in_set[neighbour]) continue;
            uint32_t a = find_root(items, index);
            uint32_t b = find_root(items, neighbour);
            items[MAX(a, b)].region = MIN(a, b);
        }
        is_in_set[index] = true;
    }
    for (uint32_t index = 0; index < polygons->count; index++)
        if (is_in_set[index])
            items[index].region = items[index].region == index ? first++ : items[items[index].region].region;
    free(is_in_set);
    return first;
}

static struct extent extent_of(const struct navmesh *navmesh, const struct polygon *polygon)
{
    double low = 0;
    double high = 0;
    relief_range(&navmesh->reliefs.items[polygon->relief], navmesh->samples.items, &low, &high);
    struct extent extent = extent_empty();
    for (unsigned i = 0; i < polygon->count; i++)
        extent_enclose_spot(&extent, polygon_corner(polygon, i), low, high);
    return extent;
}

void navmesh_index(struct navmesh *navmesh)
{
    LIST_EACH (polygon, navmesh->polygons) {
        polygon->region = NO_REGION;
        polygon->next_piece = NO_POLYGON;
    }
    uint32_t region_count = polygons_number_regions(&navmesh->polygons, 0);
    while (navmesh->region_areas.count < region_count) LIST_PUSH(navmesh->region_areas, 0);

    LIST_RESERVE(navmesh->tree.leaves, navmesh->polygons.count);
    LIST_EACH (polygon, navmesh->polygons) {
        extent_tree_add(&navmesh->tree, extent_of(navmesh, polygon));
        double *area = &navmesh->region_areas.items[polygon->region];
        *area += polygon_area(polygon);
        navmesh->largest_area = MAX(navmesh->largest_area, *area);
    }
    extent_tree_build(&navmesh->tree);
    extent_tree_add_buckets(&navmesh->tree);
}

void navmesh_free(struct navmesh *navmesh)
{
    LIST_FREE(navmesh->polygons);
    LIST_FREE(navmesh->reliefs);
    LIST_FREE(navmesh->samples);
    LIST_FREE(navmesh->region_areas);
    extent_tree_free(&navmesh->tree);
}

uint64_t navmesh_bytes(const struct navmesh *navmesh)
{
    return sizeof *navmesh + LIST_BYTES(navmesh->polygons) + LIST_BYTES(navmesh->reliefs) +
           LIST_BYTES(navmesh->samples) + LIST_BYTES(navmesh->region_areas) +
           LIST_BYTES(navmesh->tree.nodes) + LIST_BYTES(navmesh->tree.bucket_ends) +
           LIST_BYTES(navmesh->tree.bucket_leaves);
}
