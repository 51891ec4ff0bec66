#include "nav/level_format.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a mesh's arrays are used just as they are stored");

enum { FORMAT = 1, ITEM_BYTES = 12 /* of a vertex or a triangle */ };

static void write_relief(const struct relief *relief, const uint16_t *samples, struct buffer *bytes)
{
    wire_put_whole(bytes, relief->samples[0]);
    wire_put_whole(bytes, relief->samples[1]);
    if (relief_is_level(relief)) {
        wire_put_number(bytes, relief->exact);
        return;
    }
    wire_put_number(bytes, relief->base);
    wire_put_number(bytes, relief->step);
    wire_put_whole(bytes, relief->cells[0]);
    wire_put_whole(bytes, relief->cells[1]);
    wire_put_whole(bytes, relief->u);
    wire_put_whole(bytes, relief->v);
    for (uint32_t i = 0; i < (uint32_t)relief->samples[0] * relief->samples[1]; i++)
        wire_put_whole(bytes, samples[relief->first + i]);
}

static void write_polygon(const struct polygon *polygon, struct buffer *bytes)
{
    wire_put_whole(bytes, polygon->relief);
    wire_put_whole(bytes, polygon->count);
    for (unsigned i = 0; i < polygon->count; i++) {
        wire_put_whole(bytes, (uint64_t)polygon->corners[i].u);
        wire_put_whole(bytes, (uint64_t)polygon->corners[i].v);
        wire_put_whole(bytes, polygon->neighbours[i] == NO_POLYGON ? 0 : polygon->neighbours[i] + 1);
    }
}

void level_format_write(const struct bake *bake, struct buffer *bytes)
{
    const struct mesh *mesh = bake->mesh;
    const struct navmesh *navmesh = &bake->navmesh;
    const struct bake_options *options = &bake->options;
    const double numbers[] = {bake->frame.units_per_metre, options->agent_radius, options->agent_height,
                              options->agent_climb,        options->agent_slope,  options->cell};
    /* Enough that the mesh is seldom copied again. */
    buffer_reserve(bytes, ((size_t)mesh->vertex_count + mesh->triangle_count) * ITEM_BYTES +
                              (size_t)navmesh->polygons.count * 80 + (size_t)navmesh->samples.count * 2 +
                              KIB);
    wire_put_whole(bytes, FORMAT);
    wire_put_whole(bytes, bake->frame.up);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) wire_put_number(bytes, numbers[i]);
    wire_put_whole(bytes, mesh->vertex_count);
    wire_put_whole(bytes, mesh->triangle_count);
    while (bytes->length % sizeof(float)) buffer_add_byte(bytes, 0);
    buffer_add(bytes, mesh->vertices, (size_t)mesh->vertex_count * ITEM_BYTES);
    buffer_add(bytes, mesh->triangles, (size_t)mesh->triangle_count * ITEM_BYTES);
    wire_put_whole(bytes, navmesh->reliefs.count);
    LIST_EACH (relief, navmesh->reliefs) write_relief(relief, navmesh->samples.items, bytes);
    wire_put_whole(bytes, navmesh->polygons.count);
    LIST_EACH (polygon, navmesh->polygons) write_polygon(polygon, bytes);
}

static bool read_settings(struct level_contents *level, struct wire_reader *reader, struct error *error)
{
    struct bake_options *options = &level->options;
    double *numbers[] = {&level->frame.units_per_metre, &options->agent_radius, &options->agent_height,
                         &options->agent_climb,         &options->agent_slope,  &options->cell};
    level->frame.up = wire_get_below(reader, AXIS_COUNT);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) *numbers[i] = wire_get_finite(reader);
    return level->frame.up != AXIS_X && level->frame.units_per_metre > 0 &&
           bake_options_check(options, error);
}

/* Passes over some bytes, and returns where they are in the level's own copy. */
static void *take(struct level_contents *level, struct wire_reader *reader, size_t length)
{
    char *start = level->stored->bytes + level->stored->length - reader->left;
    if (length > reader->left) {
        wire_fail(reader);
        return NULL;
    }
    reader->next += length;
    reader->left -= length;
    return start;
}

static bool read_mesh(struct level_contents *level, struct wire_reader *reader, struct error *error)
{
    struct mesh *mesh = &level->mesh;
    mesh->vertex_count = wire_get_below(reader, MAX_MESH_VERTICES + 1);
    mesh->triangle_count = wire_get_below(reader, MAX_LEVEL_TRIANGLES + 1);
    take(level, reader, (reader->left - level->stored->length) % sizeof(float));
    mesh->vertices = take(level, reader, (size_t)mesh->vertex_count * ITEM_BYTES);
    mesh->triangles = take(level, reader, (size_t)mesh->triangle_count * ITEM_BYTES);
    if (reader->failed || !mesh->vertices || !mesh->triangles || mesh->triangle_count == 0) return false;
    for (size_t i = 0; i < (size_t)mesh->vertex_count * 3; i++)
        if (!(fabsf(mesh->vertices[i]) <= MAX_MESH_COORDINATE)) return false;
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++)
        if (mesh->triangles[i] >= mesh->vertex_count) return false;
    level->bounds = bake_bounds(mesh);
    level->navmesh->grid = grid_at(level->bounds.min, level->options.cell, level->frame.up);
    return bake_check_bounds(&level->bounds, level->frame, &level->options, error);
}

static double read_within(struct wire_reader *reader, double low, double high)
{
    double number = wire_get_finite(reader);
    if (number >= low && number <= high) return number;
    wire_fail(reader);
    return 0;
}

static struct relief read_relief(struct level_contents *level, struct wire_reader *reader)
{
    struct navmesh *navmesh = level->navmesh;
    struct relief relief = {.first = navmesh->samples.count};
    for (int axis = 0; axis < 2; axis++)
        relief.samples[axis] = (uint8_t)wire_get_below(reader, TILE_CELLS + 1);
    if (relief.samples[0] == 0 && relief.samples[1] == 0) {
        enum axis up = level->frame.up;
        return level_relief(&navmesh->grid,
                            read_within(reader, level->bounds.min.along[up], level->bounds.max.along[up]));
    }
    relief.base = (float)read_within(reader, -MAX_LEVEL_HEIGHT_CELLS, MAX_LEVEL_HEIGHT_CELLS);
    relief.step = (float)read_within(reader, 0, 2);
    for (int axis = 0; axis < 2; axis++) {
        relief.cells[axis] = (uint8_t)wire_get_below(reader, TILE_CELLS + 1);
        if (relief.cells[axis] == 0 || relief.samples[axis] < 2) wire_fail(reader);
    }
    relief.u = wire_get_below(reader, MAX_LEVEL_WIDTH_CELLS + TILE_CELLS);
    relief.v = wire_get_below(reader, MAX_LEVEL_WIDTH_CELLS + TILE_CELLS);
    for (int i = 0; i < relief.samples[0] * relief.samples[1] && !reader->failed; i++)
        LIST_PUSH(navmesh->samples, (uint16_t)wire_get_below(reader, RECAST_MAX_VOXELS + 1));
    return relief;
}

static bool is_sound_outline(const struct polygon *polygon)
{
    struct extent extent = extent_empty();
    for (unsigned i = 0; i < polygon->count; i++)
        extent_enclose_spot(&extent, polygon_corner(polygon, i), 0, 0);
    return polygon->count >= 3 && extent.max[0] - extent.min[0] <= TILE_CELLS &&
           extent.max[1] - extent.min[1] <= TILE_CELLS && polygon_is_convex(polygon);
}

static struct polygon read_polygon(const struct navmesh *navmesh, uint32_t polygon_count,
                                   struct wire_reader *reader)
{
    struct polygon polygon = {.relief = wire_get_below(reader, navmesh->reliefs.count)};
    polygon.count = wire_get_below(reader, MAX_POLYGON_CORNERS + 1);
    for (unsigned i = 0; i < polygon.count; i++) {
        polygon.corners[i].u = (float)wire_get_below(reader, MAX_LEVEL_WIDTH_CELLS + TILE_CELLS + 1);
        polygon.corners[i].v = (float)wire_get_below(reader, MAX_LEVEL_WIDTH_CELLS + TILE_CELLS + 1);
        uint32_t neighbour = wire_get_below(reader, polygon_count + 1);
        polygon.neighbours[i] = neighbour == 0 ? NO_POLYGON : neighbour - 1;
    }
    if (!is_sound_outline(&polygon)) wire_fail(reader);
    return polygon;
}

static bool are_neighbours_mutual(const polygon_list *polygons)
{
    for (uint32_t index = 0; index < polygons->count; index++) {
        const struct polygon *polygon = &polygons->items[index];
        for (unsigned edge = 0; edge < polygon->count; edge++) {
            if (polygon->neighbours[edge] == NO_POLYGON) continue;
            const struct polygon *neighbour = &polygons->items[polygon->neighbours[edge]];
            int shared = polygon_shared_edge(neighbour, polygon, edge);
            if (neighbour == polygon || shared < 0 || neighbour->neighbours[shared] != index) return false;
        }
    }
    return true;
}

static bool refuse_as_damaged(struct error *error)
{
    return fail(error, ERROR_INVALID_VALUE, "the baked level is damaged or cut short");
}

bool level_format_read(struct level_contents *level, uint64_t memory, struct error *error)
{
    struct navmesh *navmesh = level->navmesh;
    struct wire_reader reader = wire_reader(level->stored->bytes, level->stored->length);
    if (wire_get_whole(&reader) > FORMAT)
        return fail(error, ERROR_INVALID_VALUE, "the level was baked by a newer npcd, or is damaged");
    if (reader.failed || *level->stored->bytes != FORMAT || !read_settings(level, &reader, error) ||
        !read_mesh(level, &reader, error))
        return refuse_as_damaged(error);

    uint32_t count = wire_get_below(&reader, MIN(MAX_LEVEL_POLYGONS, reader.left / 3) + 1);
    if (!level_check_memory(level->stored->length + count * sizeof(struct relief), memory, error))
        return false;
    LIST_RESERVE(navmesh->reliefs, count);
    while (navmesh->reliefs.count < count && !reader.failed)
        LIST_PUSH(navmesh->reliefs, read_relief(level, &reader));

    count = wire_get_below(&reader, MIN(MAX_LEVEL_POLYGONS, reader.left / 11) + 1);
    uint64_t needed = level->stored->length + navmesh_bytes(navmesh) + count * sizeof(struct polygon);
    if (!level_check_memory(needed, memory, error)) return false;
    LIST_RESERVE(navmesh->polygons, count);
    while (navmesh->polygons.count < count && !reader.failed)
        LIST_PUSH(navmesh->polygons, read_polygon(navmesh, count, &reader));

    return (!reader.failed && reader.left == 0 && count > 0 && are_neighbours_mutual(&navmesh->polygons)) ||
           refuse_as_damaged(error);
}
