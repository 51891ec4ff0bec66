#include "nav/ground_parts.h"

void ground_show(const struct ground *ground)
{
    if (ground_is_shown(ground)) return;
    for (uint32_t door = 0; door < ground->door_count; door++)
        layout_set_shut(ground->layout, door, ground->is_shut[door]);
    ground->layout->shown = ground->serial;
}

static uint32_t find_first(uint32_t *islands, uint32_t junction)
{
    while (islands[junction] != junction) junction = islands[junction] = islands[islands[junction]];
    return junction;
}

static bool is_junction_open(const struct layout *layout, uint32_t junction)
{
    uint32_t polygon = layout->junctions.items[junction].polygon;
    return polygon == NO_POLYGON || layout_is_open(layout, polygon);
}

void ground_prepare(struct ground *ground)
{
    ground_show(ground);
    if (ground->are_islands_known) return;
    const struct layout *layout = ground->layout;
    uint32_t *islands = ground->islands;
    for (uint32_t i = 0; i < layout->junctions.count; i++) islands[i] = i;
    LIST_EACH (joint, layout->joints) {
        if (!is_junction_open(layout, joint->junctions[0]) || !is_junction_open(layout, joint->junctions[1]))
            continue;
        uint32_t a = find_first(islands, joint->junctions[0]);
        uint32_t b = find_first(islands, joint->junctions[1]);
        islands[MAX(a, b)] = MIN(a, b);
    }
    for (uint32_t i = 0; i < layout->junctions.count; i++) islands[i] = islands[islands[i]];
    ground->are_islands_known = true;
}

uint32_t ground_island(const struct ground *ground, uint32_t polygon)
{
    uint32_t region = ground_polygon(ground, polygon)->region;
    uint32_t junction = ground->layout->regions.items[region].junction;
    return junction == NO_JUNCTION ? ground->layout->junctions.count + region : ground->islands[junction];
}

struct vec3 ground_point(const struct ground *ground, uint32_t polygon, struct spot spot, struct vec3 near)
{
    if (ground->level) return level_point(ground->level, ground_polygon(ground, polygon), spot);
    struct vec3 point = grid_point(ground_grid(ground), spot, 0);
    point.along[ground->up] = near.along[ground->up];
    return point;
}
