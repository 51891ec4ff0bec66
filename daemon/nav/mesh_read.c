#include "nav/mesh.h"

#include "base/memory.h"
#include "base/text.h"
#include "nav/mesh_formats.h"

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define EXPORT_INSTEAD "export the level as GLB or OBJ"

/* Files that are sent by mistake, by how they begin. */
static const struct {
    const char *start, *advice;
} MISTAKES[] = {
    {"\xFF\xFE", "is in UTF-16; save it as UTF-8"},
    {"\xFE\xFF", "is in UTF-16; save it as UTF-8"},
    {"\x1F\x8B", "is compressed with gzip; unpack it first"},
    {"PK\x03\x04", "is a zip archive; unpack it first"},
    {"version https://git-lfs", "is a Git LFS pointer; fetch the file itself with `git lfs pull`"},
    {"BLENDER", "is a .blend file; " EXPORT_INSTEAD},
    {"Kaydara FBX", "is FBX; " EXPORT_INSTEAD},
    {"[gd_scene", "is a Godot scene; " EXPORT_INSTEAD},
};

static bool starts_with(const char *bytes, size_t length, const char *start)
{
    return length >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

static bool looks_like_json(const char *bytes, size_t length)
{
    size_t at = 0;
    while (at < length && strchr(" \t\r\n", bytes[at])) at++;
    return at < length && bytes[at] == '{';
}

/* Names what the file is, if that is plainly not what it was sent as. */
static bool check_format(struct mesh_builder *builder, const char *bytes, size_t length)
{
    enum mesh_format format = builder->source.format;
    if (length == 0) return fail_mesh(builder, "the file is empty");
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++)
        if (starts_with(bytes, length, MISTAKES[i].start))
            return fail_mesh(builder, "the file %s", MISTAKES[i].advice);

    if (starts_with(bytes, length, "glTF"))
        return format == MESH_GLB || fail_mesh(builder, "the file is GLB; send it with format=glb");
    if (looks_like_json(bytes, length)) {
        if (memmem(bytes, length, "\"asset\"", strlen("\"asset\"")))
            return fail_mesh(builder, "the file is glTF as text (.gltf); export it as binary (.glb), and "
                                      "send that with format=glb");
        return format == MESH_JSON || fail_mesh(builder, "the file is JSON; send it with format=json");
    }
    return format != MESH_GLB || fail_mesh(builder, "the file is not GLB, which begins with \"glTF\"; "
                                                    "if it is OBJ, send it with format=obj");
}

static bool read_format(struct mesh_builder *builder, const char *bytes, size_t length)
{
    switch (builder->source.format) {
    case MESH_GLB: return mesh_read_glb(builder, bytes, length);
    case MESH_JSON: return mesh_read_json(builder, bytes, length);
    default: return mesh_read_obj(builder, bytes, length);
    }
}

bool mesh_read(const char *bytes, size_t length, const struct mesh_source *source, struct frame frame,
               uint64_t memory, struct mesh *mesh, struct error *error)
{
    *mesh = (struct mesh){0};
    struct mesh_builder builder = {mesh, *source, frame.up, memory, .error = error};
    if (starts_with(bytes, length, BYTE_ORDER_MARK)) {
        bytes += strlen(BYTE_ORDER_MARK);
        length -= strlen(BYTE_ORDER_MARK);
    }

    if (!check_format(&builder, bytes, length) || !read_format(&builder, bytes, length)) {
        text_make_printable(error->detail); /* it may quote the file */
        return false;
    }
    if (mesh->triangle_count == 0) return fail_mesh(&builder, "the file has no triangles");
    mesh_builder_trim(&builder);
    return true;
}

void mesh_free(struct mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->triangles);
    *mesh = (struct mesh){0};
}
