#include "detour_level.h"

#include "nav/level.h"
#include "nav/navmesh.h"

#include <stdio.h>

static struct level *bake_file(const char *path, struct frame frame)
{
    FILE *file = fopen(path, "rb");
    if (!file) die("can't open %s", path);
    struct buffer text = {0};
    while (!feof(file) && !ferror(file)) text.length += fread(buffer_reserve(&text, MIB), 1, MIB, file);
    fclose(file);

    struct mesh mesh = {0};
    struct error error = {0};
    struct bake_options options = bake_defaults(frame);
    if (!mesh_read(text.bytes, text.length, &(struct mesh_source){MESH_OBJ, frame.up, 1}, frame, UINT64_MAX,
                   &mesh, &error))
        die("%s", error.detail);
    buffer_free(&text);
    struct level *level =
        level_bake(&mesh, frame, &options, &(struct bake_budget){.memory = UINT64_MAX}, &error);
    if (!level) die("%s", error.detail);
    return level;
}

void detour_level_point(const struct detour_level *level, const double world[3], float point[3])
{
    for (int i = 0; i < AXIS_COUNT; i++) {
        int axis = (level->up + 2 + i) % AXIS_COUNT;
        point[i] = (float)(world[axis] - level->origin[axis]);
    }
}

struct detour_level detour_level_bake(const char *path, const char *up)
{
    struct frame frame = {strcmp(up, "z") == 0 ? AXIS_Z : AXIS_Y, 1};
    struct level *level = bake_file(path, frame);
    struct detour_level baked = {
        .origin = {level->bounds.min.x, level->bounds.min.y, level->bounds.min.z},
        .up = (int)frame.up,
        .cell = (float)level->options.cell,
        .tile_side = (float)(level->options.cell * TILE_CELLS),
        .height = (float)vec3_minus(level->bounds.max, level->bounds.min).along[frame.up],
        .polygons = allocate(level->polygon_count, sizeof *baked.polygons),
        .polygon_count = level->polygon_count,
    };
    for (uint32_t index = 0; index < level->polygon_count; index++) {
        const struct polygon *polygon = &level->navmesh->polygons.items[index];
        struct peer_polygon *copy = &baked.polygons[index];
        struct spot centre = polygon_centre(polygon);
        struct vec3 corners[MAX_POLYGON_CORNERS];
        copy->tile_x = (int)(centre.v / TILE_CELLS);
        copy->tile_z = (int)(centre.u / TILE_CELLS);
        copy->count = level_polygon(level, index, corners);
        for (unsigned i = 0; i < copy->count; i++) {
            detour_level_point(&baked, corners[i].along, copy->corners[i]);
            copy->neighbours[i] = polygon->neighbours[i];
        }
    }
    level_release(level);
    return baked;
}
