/* A level's file, in each format. A mesh that is read must be sound, and safe to cast rays at. */
#include "base/memory.h"
#include "nav/ray_tree.h"
#include "tests/fuzz/promise.h"
#include "tests/fuzz/target.h"

#include <endian.h>

static struct vec3 vertex_at(const struct mesh *mesh, size_t index)
{
    const float *vertex = &mesh->vertices[3 * index];
    return vec3(vertex[0], vertex[1], vertex[2]);
}

static void promise_sound(const struct mesh *mesh)
{
    PROMISE(mesh->triangle_count > 0, "a mesh has no triangles");
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++)
        PROMISE(fabsf(mesh->vertices[i]) <= MAX_MESH_COORDINATE, "a coordinate is %g", mesh->vertices[i]);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        PROMISE(mesh->triangles[i] < mesh->vertex_count, "an index is out of range");

    struct ray_tree *tree;
    ray_tree_create(&tree, mesh);
    for (uint32_t i = 0; i < MIN(mesh->vertex_count, 16); i++) {
        struct vec3 from = vertex_at(mesh, i);
        struct vec3 to = vec3_minus(vertex_at(mesh, mesh->vertex_count - 1 - i), vec3(0, i % 2, 0));
        from.y += i % 3;
        double share = 0;
        PROMISE(ray_tree_cast(tree, from, to, &share) == ray_tree_blocks(tree, from, to),
                "two rays disagree");
        PROMISE(share >= 0 && share <= 1, "a ray ends at %g", share);
    }
    ray_tree_destroy(tree);
}

static bool accepts(const char *bytes, size_t length, enum mesh_format format)
{
    struct mesh mesh;
    struct error error = {0};
    bool accepted = mesh_read(bytes, length, &(struct mesh_source){format, AXIS_Y, 1},
                              (struct frame){AXIS_Z, 1}, MIB, &mesh, &error);
    if (accepted) promise_sound(&mesh);
    mesh_free(&mesh);
    return accepted || promise_refusal(&error);
}

static bool accepts_obj(const char *bytes, size_t length)
{
    return accepts(bytes, length, MESH_OBJ);
}

static bool accepts_json(const char *bytes, size_t length)
{
    return accepts(bytes, length, MESH_JSON);
}

static void add_word(struct buffer *file, size_t number)
{
    uint32_t word = htole32((uint32_t)number);
    buffer_add(file, &word, sizeof word);
}

/* An input that begins with a brace is the two chunks, with a new line between them. It gets its headers
 * here, since few mutations would keep their lengths right. */
static bool accepts_glb(const char *bytes, size_t length)
{
    if (length == 0 || *bytes != '{') return accepts(bytes, length, MESH_GLB);
    const char *line_end = memchr(bytes, '\n', length);
    size_t json_length = line_end ? (size_t)(line_end - bytes) : length;
    size_t binary_length = line_end ? length - json_length - 1 : 0;

    struct buffer file = {0};
    buffer_add_text(&file, "glTF");
    add_word(&file, 2);
    add_word(&file, 28 + json_length + binary_length);
    add_word(&file, json_length);
    buffer_add_text(&file, "JSON");
    buffer_add(&file, bytes, json_length);
    add_word(&file, binary_length);
    buffer_add(&file, "BIN", 4);
    buffer_add(&file, bytes + length - binary_length, binary_length);

    /* A block of the exact size lets AddressSanitizer see any read past the end. */
    file.bytes = memory_resize(file.bytes, file.length);
    bool accepted = accepts(file.bytes, file.length, MESH_GLB);
    buffer_free(&file);
    return accepted;
}

const struct target obj_target = {"obj", accepts_obj, NULL};
const struct target glb_target = {"glb", accepts_glb, NULL};
const struct target json_mesh_target = {"json_mesh", accepts_json, NULL};
