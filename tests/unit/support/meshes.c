#include "tests/unit/support/meshes.h"

#include "tests/unit/support/runner.h"

#include <stdlib.h>

static bool read_exactly(const char *bytes, size_t length, enum mesh_format format, uint64_t memory,
                         struct mesh *mesh, struct error *error)
{
    /* A block of the exact size lets AddressSanitizer see any read past the end. */
    char *copy = memory_allocate(length);
    if (length) memcpy(copy, bytes, length);
    bool is_read = mesh_read(copy, length, &(struct mesh_source){format, AXIS_Y, 1},
                             (struct frame){AXIS_Y, 1}, memory, mesh, error);
    free(copy);
    return is_read;
}

void meshes_describe(const char *bytes, size_t length, enum mesh_format format, struct buffer *text)
{
    struct mesh mesh;
    struct error error = {0};
    text->length = 0;
    if (read_exactly(bytes, length, format, 1024 * MIB, &mesh, &error)) {
        for (size_t i = 0; i < 3 * (size_t)mesh.triangle_count; i++) {
            const float *vertex = &mesh.vertices[3 * (size_t)mesh.triangles[i]];
            for (unsigned axis = 0; axis < AXIS_COUNT; axis++)
                buffer_printf(text, "%g%s", round(vertex[axis] * 1e3) / 1e3 + 0.0,
                              axis < 2    ? ","
                              : i % 3 < 2 ? " "
                                          : "; ");
        }
    } else {
        const char *kind = error.code == ERROR_LIMIT_EXCEEDED   ? "limit"
                           : error.code == ERROR_MALFORMED_JSON ? "malformed"
                                                                : "refused";
        buffer_printf(text, "%s: %s%s%s", kind, error.pointer, *error.pointer ? " " : "", error.detail);
    }
    mesh_free(&mesh);
}

void meshes_expect(const char *bytes, size_t length, enum mesh_format format, const char *expected)
{
    struct buffer text = {0};
    meshes_describe(bytes, length, format, &text);
    const char *got = buffer_text(&text);
    const char *gap = strstr(expected, "...");
    bool matches = gap ? strncmp(got, expected, (size_t)(gap - expected)) == 0 && strstr(got, gap + 3)
                       : strcmp(got, expected) == 0;
    ck_assert_msg(matches, "got \"%.600s\", not \"%s\"", got, expected);
    buffer_free(&text);
}

struct error meshes_refusal(const struct buffer *file, enum mesh_format format, uint64_t memory)
{
    struct mesh mesh;
    struct error error = {0};
    ck_assert(!read_exactly(file->bytes, file->length, format, memory, &mesh, &error));
    mesh_free(&mesh);
    return error;
}
