/* GLB: a header, a chunk of glTF's JSON, and a chunk of binary data. The data is read where it lies, so a
 * file's textures cost nothing. */
#include "nav/mesh_formats.h"

#include "base/little_endian.h"
#include "base/memory.h"
#include "nav/gltf_outline.h"
#include "nav/gltf_scene.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

/* What tinygltf takes at most, for each object and each byte of the outline. */
enum { BYTES_PER_OBJECT = 1536, BYTES_PER_BYTE = 16 };

struct chunk {
    const char *bytes;
    size_t length;
};

struct reading {
    struct mesh_builder *builder;
    struct chunk json, binary;
    struct gltf_outline outline;
    bool is_outlined;
};

static bool find_chunks(struct reading *reading, const char *bytes, size_t length)
{
    struct mesh_builder *builder = reading->builder;
    if (length < HEADER_BYTES) return fail_mesh(builder, "the file is cut short, within its header");
    if (little_endian_word(bytes + 4) != 2)
        return fail_mesh(builder, "the file is GLB of version %u; export it as glTF 2.0",
                         little_endian_word(bytes + 4));
    size_t end = little_endian_word(bytes + 8);
    if (end > length)
        return fail_mesh(builder, "the file is cut short: it has %zu of its %zu bytes", length, end);

    reading->binary.bytes = bytes;
    for (size_t at = HEADER_BYTES; at + CHUNK_HEADER_BYTES <= end;) {
        const char *type = bytes + at + 4;
        struct chunk chunk = {bytes + at + CHUNK_HEADER_BYTES, little_endian_word(bytes + at)};
        at += CHUNK_HEADER_BYTES;
        if (chunk.length > end - at)
            return fail_mesh(builder, "the file is damaged: a chunk runs past its end");
        at += chunk.length;
        if (memcmp(type, "JSON", 4) == 0 && !reading->json.bytes) reading->json = chunk;
        if (memcmp(type, "BIN", 4) == 0 && !reading->binary.length) reading->binary = chunk;
    }
    if (!reading->json.bytes) return fail_mesh(builder, "the file is damaged: it has no JSON chunk");
    if (reading->json.length > MAX_GLB_JSON_MIB * MIB)
        return fail_mesh_limit(builder, "a GLB's JSON may be at most %d MiB; join some of its objects",
                               MAX_GLB_JSON_MIB);

    /* It should be padded with spaces, but some tools use zeroes. */
    while (reading->json.length > 0 && !reading->json.bytes[reading->json.length - 1]) reading->json.length--;
    return true;
}

static void make_outline(void *context)
{
    struct reading *reading = context;
    reading->is_outlined =
        gltf_outline(reading->builder, reading->json.bytes, reading->json.length, &reading->outline);
}

/* tinygltf's JSON library allocates in a destructor, where running out would end the process. */
static bool is_available(uint64_t bytes)
{
    void *volatile trial = bytes <= SIZE_MAX ? malloc((size_t)bytes) : NULL;
    bool is_given = trial;
    free(trial);
    return is_given;
}

static bool parse(struct reading *reading, struct gltf **gltf)
{
    struct mesh_builder *builder = reading->builder;
    const struct gltf_outline *outline = &reading->outline;
    if (!memory_attempt(make_outline, reading))
        return outline->values.is_full ? mesh_builder_fail_overspent(builder)
                                       : fail_out_of_memory(builder->error);
    if (!reading->is_outlined) return false;

    uint64_t bytes =
        (uint64_t)outline->object_count * BYTES_PER_OBJECT + (uint64_t)outline->json.length * BYTES_PER_BYTE;
    if (!mesh_builder_spend(builder, bytes)) return false;
    if (!is_available(bytes)) return fail_out_of_memory(builder->error);

    char fault[256];
    *gltf = gltf_parse(outline->json.bytes, outline->json.length, fault, sizeof fault);
    if (*gltf) return true;
    return *fault ? fail_mesh(builder, "the GLB is not sound: %s", fault)
                  : fail_out_of_memory(builder->error);
}

bool mesh_read_glb(struct mesh_builder *builder, const char *bytes, size_t length)
{
    struct reading reading = {.builder = builder};
    struct glb glb = {.builder = builder};
    bool is_parsed = find_chunks(&reading, bytes, length) && parse(&reading, &glb.gltf);
    glb.has_own_buffer = reading.outline.has_own_buffer;
    glb.compression = reading.outline.compression;
    gltf_outline_free(&reading.outline);
    if (!is_parsed) return false;

    glb.counts = gltf_count(glb.gltf);
    glb.binary = (const unsigned char *)reading.binary.bytes;
    glb.binary_length = reading.binary.length;
    bool is_read = gltf_add_scene(&glb);
    gltf_destroy(glb.gltf);
    return is_read;
}
