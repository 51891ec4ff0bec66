/* Cuts a glTF document down to what places triangles, and checks the types of what is left.
 *
 * tinygltf can't be given a whole one. It opens the files that it names, fails on textures and animations
 * that it doesn't know, recurses without limit, and passes over a value of the wrong type as if it weren't
 * there. */
#pragma once

#include "base/buffer.h"
#include "nav/json_arena.h"
#include "nav/mesh_builder.h"

/* It starts as all zeroes. */
struct gltf_outline {
    struct buffer json;
    size_t object_count;
    bool has_own_buffer;     /* the first buffer is the GLB's binary chunk, rather than a URI */
    const char *compression; /* one that it uses but says it can do without, or NULL */
    struct json_arena values;
};

#define fail_compressed(builder, name)                                                                       \
    fail_mesh(builder, "the meshes are compressed with %s; export them without compression", name)

/* It may unwind. Free the outline whatever happens. */
bool gltf_outline(struct mesh_builder *builder, const char *json, size_t length,
                  struct gltf_outline *outline);
void gltf_outline_free(struct gltf_outline *outline);
