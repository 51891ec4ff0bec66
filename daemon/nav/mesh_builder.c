#include "nav/mesh_builder.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

/* A vertex and a triangle take the same. */
#define ITEM_BYTES (3 * sizeof(float))

bool mesh_builder_fail_overspent(struct mesh_builder *builder)
{
    return fail_mesh_limit(builder,
                           "reading the level would take more than the %s of memory that is left for it",
                           text_of_size(builder->memory).text);
}

bool mesh_builder_spend(struct mesh_builder *builder, uint64_t bytes)
{
    if (bytes > builder->memory - builder->spent) return mesh_builder_fail_overspent(builder);
    builder->spent += bytes;
    return true;
}

/* Returns the array with room for `wanted` items, or NULL. */
static void *grow(struct mesh_builder *builder, void *items, uint32_t *capacity, uint64_t wanted)
{
    uint64_t affordable = *capacity + (builder->memory - builder->spent) / ITEM_BYTES / 2;
    uint64_t grown = MAX(wanted, MIN(*capacity + *capacity / 2 + 64, affordable));
    if (!mesh_builder_spend(builder, (grown - *capacity) * ITEM_BYTES)) return NULL;
    items = realloc(items, grown * ITEM_BYTES);
    if (items)
        *capacity = (uint32_t)grown;
    else
        (void)fail_out_of_memory(builder->error);
    return items;
}

bool mesh_builder_reserve(struct mesh_builder *builder, uint64_t vertices, uint64_t triangles)
{
    struct mesh *mesh = builder->mesh;
    if (triangles > MAX_MESH_TRIANGLES - mesh->triangle_count)
        return fail_mesh_limit(builder, "a level may have at most %d triangles", MAX_MESH_TRIANGLES);
    if (vertices > MAX_MESH_VERTICES - mesh->vertex_count)
        return fail_mesh_limit(builder, "a level may have at most %d vertices", MAX_MESH_VERTICES);

    vertices += mesh->vertex_count;
    if (vertices > builder->vertex_capacity) {
        float *grown = grow(builder, mesh->vertices, &builder->vertex_capacity, vertices);
        if (!grown) return false;
        mesh->vertices = grown;
    }
    triangles += mesh->triangle_count;
    if (triangles > builder->triangle_capacity) {
        uint32_t *grown = grow(builder, mesh->triangles, &builder->triangle_capacity, triangles);
        if (!grown) return false;
        mesh->triangles = grown;
    }
    return true;
}

/* A quarter turn about x, as Blender makes between its own z and glTF's y. */
static struct vec3 upright(struct vec3 point, enum axis from, enum axis to)
{
    if (from == to) return point;
    return to == AXIS_Z ? vec3(point.x, -point.z, point.y) : vec3(point.x, point.z, -point.y);
}

bool mesh_builder_add_vertex(struct mesh_builder *builder, struct vec3 point)
{
    struct mesh *mesh = builder->mesh;
    if (!mesh_builder_reserve(builder, 1, 0)) return false;

    point = upright(point, builder->source.up, builder->up);
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
        double coordinate = point.along[axis] * builder->source.scale;
        if (!isfinite(coordinate)) return fail_mesh(builder, "a coordinate is NaN or infinite");
        if (fabs(coordinate) > MAX_MESH_COORDINATE)
            return fail_mesh(builder, "a vertex is %.3g game units from the origin, and the limit is %g",
                             fabs(coordinate), MAX_MESH_COORDINATE);
        /* Adding zero turns -0 into 0, so that the same level has the same bytes from any format. */
        mesh->vertices[3 * (size_t)mesh->vertex_count + axis] = (float)coordinate + 0.0F;
    }
    mesh->vertex_count++;
    return true;
}

bool mesh_builder_add_triangle(struct mesh_builder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    struct mesh *mesh = builder->mesh;
    if (!mesh_builder_reserve(builder, 0, 1)) return false;
    uint32_t *corners = &mesh->triangles[3 * (size_t)mesh->triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    return true;
}

static void *trimmed(void *items, uint32_t count)
{
    void *smaller = count > 0 ? realloc(items, count * ITEM_BYTES) : NULL;
    return smaller ? smaller : items;
}

void mesh_builder_trim(struct mesh_builder *builder)
{
    struct mesh *mesh = builder->mesh;
    if (builder->vertex_capacity > mesh->vertex_count)
        mesh->vertices = trimmed(mesh->vertices, mesh->vertex_count);
    if (builder->triangle_capacity > mesh->triangle_count)
        mesh->triangles = trimmed(mesh->triangles, mesh->triangle_count);
}

bool mesh_builder_fail_in(struct mesh_builder *builder, const char *kind, size_t number)
{
    struct error cause = *builder->error;
    if (cause.code != ERROR_INVALID_VALUE) return false; /* no one place is to blame for a limit */
    return fail_mesh(builder, "%s %zu: %s", kind, number, cause.detail);
}
