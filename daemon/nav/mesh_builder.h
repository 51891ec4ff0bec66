/* What the readers of each format put their triangles in. It turns a file's coordinates into the world's, and
 * keeps to the limits. Nothing here unwinds, so a library may call it. */
#pragma once

#include "nav/mesh.h"

struct mesh_builder {
    struct mesh *mesh;
    struct mesh_source source;
    enum axis up;           /* the world's */
    uint64_t memory, spent; /* in bytes */
    uint32_t vertex_capacity, triangle_capacity;
    struct error *error;
};

/* Counts memory that a reader is about to take for itself. */
bool mesh_builder_spend(struct mesh_builder *builder, uint64_t bytes);
bool mesh_builder_fail_overspent(struct mesh_builder *builder);

/* Makes room for so many more, which refuses a mesh that is too large before any of it is read. */
bool mesh_builder_reserve(struct mesh_builder *builder, uint64_t vertices, uint64_t triangles);

bool mesh_builder_add_vertex(struct mesh_builder *builder, struct vec3 point);

/* The reader sees to it that the indices are sound. */
bool mesh_builder_add_triangle(struct mesh_builder *builder, uint32_t a, uint32_t b, uint32_t c);

/* Gives back the room that was not used. */
void mesh_builder_trim(struct mesh_builder *builder);

/* Puts "line 7: " or the like before the error's sentence. Returns false. */
bool mesh_builder_fail_in(struct mesh_builder *builder, const char *kind, size_t number);

#define fail_mesh(builder, ...) fail((builder)->error, ERROR_INVALID_VALUE, __VA_ARGS__)
#define fail_mesh_limit(builder, ...) fail((builder)->error, ERROR_LIMIT_EXCEEDED, __VA_ARGS__)
