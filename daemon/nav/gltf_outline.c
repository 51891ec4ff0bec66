#include "nav/gltf_outline.h"

#include "base/memory.h"
#include "base/text.h"

#include <jansson.h>
#include <limits.h>
#include <string.h>

#define BASE64 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="

enum kind { WHOLE, NUMBER, FLAG, WORD, OBJECT };

/* A list of any length, for `length`. */
#define ANY SIZE_MAX

struct member {
    const char *key; /* NULL ends a table */
    enum kind kind;
    const struct member *members; /* of an object */
    size_t length;                /* 0 for one value, and otherwise a list */
    bool is_required;
};

/* clang-format off */
static const struct member SCENE[] = {{"nodes", .kind = WHOLE, .length = ANY}, {0}};

static const struct member INSTANCES[] = {
    {"TRANSLATION", .kind = WHOLE}, {"ROTATION", .kind = WHOLE}, {"SCALE", .kind = WHOLE}, {0}};
static const struct member INSTANCING[] = {{"attributes", OBJECT, .members = INSTANCES}, {0}};
static const struct member NODE_EXTENSIONS[] = {{"EXT_mesh_gpu_instancing", OBJECT, .members = INSTANCING}, {0}};
static const struct member NODE[] = {
    {"mesh", .kind = WHOLE},
    {"children", WHOLE, .length = ANY},
    {"matrix", NUMBER, .length = 16},
    {"translation", NUMBER, .length = 3},
    {"rotation", NUMBER, .length = 4},
    {"scale", NUMBER, .length = 3},
    {"extensions", OBJECT, .members = NODE_EXTENSIONS},
    {0}};

static const struct member ATTRIBUTES[] = {{"POSITION", .kind = WHOLE}, {0}};
static const struct member PRIMITIVE[] = {
    {"attributes", OBJECT, ATTRIBUTES, .is_required = true},
    {"indices", .kind = WHOLE},
    {"mode", .kind = WHOLE},
    {0}};
static const struct member MESH[] = {{"primitives", OBJECT, PRIMITIVE, .length = ANY}, {0}};

static const struct member SPARSE_RUN[] = {
    {"bufferView", WHOLE, .is_required = true},
    {"byteOffset", .kind = WHOLE},
    {"componentType", .kind = WHOLE},
    {0}};
static const struct member SPARSE[] = {
    {"count", WHOLE, .is_required = true},
    {"indices", OBJECT, SPARSE_RUN, .is_required = true},
    {"values", OBJECT, SPARSE_RUN, .is_required = true},
    {0}};
static const struct member ACCESSOR[] = {
    {"bufferView", .kind = WHOLE},
    {"byteOffset", .kind = WHOLE},
    {"componentType", WHOLE, .is_required = true},
    {"normalized", .kind = FLAG},
    {"count", WHOLE, .is_required = true},
    {"type", WORD, .is_required = true},
    {"sparse", OBJECT, .members = SPARSE},
    {0}};

static const struct member VIEW[] = {
    {"buffer", WHOLE, .is_required = true},
    {"byteOffset", .kind = WHOLE},
    {"byteLength", WHOLE, .is_required = true},
    {"byteStride", .kind = WHOLE},
    {0}};

static const struct member DOCUMENT[] = {
    {"scene", .kind = WHOLE},
    {"scenes", OBJECT, SCENE, .length = ANY},
    {"nodes", OBJECT, NODE, .length = ANY},
    {"meshes", OBJECT, MESH, .length = ANY},
    {"accessors", OBJECT, ACCESSOR, .length = ANY},
    {"bufferViews", OBJECT, VIEW, .length = ANY},
    {0}};
/* clang-format on */

static const struct {
    const char *extension, *name;
} COMPRESSIONS[] = {
    {"KHR_draco_mesh_compression", "Draco (KHR_draco_mesh_compression)"},
    {"EXT_meshopt_compression", "meshopt (EXT_meshopt_compression)"},
    {"KHR_meshopt_compression", "meshopt (KHR_meshopt_compression)"},
};

static bool is_whole(double number)
{
    return number >= 0 && number <= INT_MAX && number == floor(number);
}

static bool is_word(const char *text)
{
    return text && strlen(text) < 16 && !text[strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")];
}

static bool copy_object(struct gltf_outline *outline, const json_t *object, const struct member *members,
                        struct error *error);

static bool copy_value(struct gltf_outline *outline, const json_t *value, const struct member *member,
                       struct error *error)
{
    double number = json_number_value(value);
    switch (member->kind) {
    case WHOLE:
        if (!json_is_number(value) || !is_whole(number))
            return fail(error, ERROR_INVALID_VALUE, "must be a whole number from 0 to %d", INT_MAX);
        buffer_printf(&outline->json, "%d", (int)number);
        return true;
    case NUMBER:
        if (!json_is_number(value)) return fail(error, ERROR_INVALID_VALUE, "must be a number");
        buffer_printf(&outline->json, "%.17g", number);
        return true;
    case FLAG:
        if (!json_is_boolean(value)) return fail(error, ERROR_INVALID_VALUE, "must be true or false");
        buffer_add_text(&outline->json, json_is_true(value) ? "true" : "false");
        return true;
    case WORD:
        if (!is_word(json_string_value(value)))
            return fail(error, ERROR_INVALID_VALUE, "must be a type's name");
        buffer_printf(&outline->json, "\"%s\"", json_string_value(value));
        return true;
    default: return copy_object(outline, value, member->members, error);
    }
}

static bool copy_list(struct gltf_outline *outline, const json_t *list, const struct member *member,
                      struct error *error)
{
    if (!json_is_array(list)) return fail(error, ERROR_INVALID_VALUE, "must be a list");
    if (member->length != ANY && json_array_size(list) != member->length)
        return fail(error, ERROR_INVALID_VALUE, "must have %zu numbers", member->length);

    buffer_add_byte(&outline->json, '[');
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (i > 0) buffer_add_byte(&outline->json, ',');
        if (!copy_value(outline, json_array_get(list, i), member, error)) return fail_at(error, i);
    }
    buffer_add_byte(&outline->json, ']');
    return true;
}

static bool copy_object(struct gltf_outline *outline, const json_t *object, const struct member *members,
                        struct error *error)
{
    if (!json_is_object(object)) return fail(error, ERROR_INVALID_VALUE, "must be an object");
    outline->object_count++;
    buffer_add_byte(&outline->json, '{');
    const char *comma = "";
    for (const struct member *member = members; member->key; member++) {
        const json_t *value = json_object_get(object, member->key);
        if (!value || json_is_null(value)) {
            if (member->is_required) return fail_on(error, member->key, ERROR_INVALID_VALUE, "is missing");
            continue;
        }
        buffer_printf(&outline->json, "%s\"%s\":", comma, member->key);
        comma = ",";
        if (!(member->length ? copy_list : copy_value)(outline, value, member, error))
            return fail_in(error, member->key);
    }
    buffer_add_byte(&outline->json, '}');
    return true;
}

/* The compression that a list of extensions names, or NULL. */
static const char *find_compression(const json_t *extensions)
{
    for (size_t i = 0; i < json_array_size(extensions); i++) {
        const char *extension = json_string_value(json_array_get(extensions, i));
        for (size_t k = 0; extension && k < COUNT_OF(COMPRESSIONS); k++)
            if (strcmp(extension, COMPRESSIONS[k].extension) == 0) return COMPRESSIONS[k].name;
    }
    return NULL;
}

/* What follows the comma of a data URI in base64, or NULL. */
static const char *base64_in(const char *uri)
{
    const char *data = uri && text_starts_with(uri, "data:") ? strstr(uri, ";base64,") : NULL;
    if (!data) return NULL;
    data += strlen(";base64,");
    return data[strspn(data, BASE64)] ? NULL : data;
}

/* Adds the buffers as the last member. tinygltf decodes those that are in the document itself, and gets a
 * single byte in the place of each other one. */
static void copy_buffers(struct gltf_outline *outline, const json_t *buffers)
{
    outline->json.length--;
    buffer_printf(&outline->json, "%s\"buffers\":[", outline->json.length > 1 ? "," : "");
    for (size_t i = 0; i < json_array_size(buffers); i++) {
        const json_t *uri = json_object_get(json_array_get(buffers, i), "uri");
        if (i == 0) outline->has_own_buffer = json_string_length(uri) == 0;
        const char *data = base64_in(json_string_value(uri));
        if (!data || strcspn(data, "=") < 2) data = "AA==";
        buffer_printf(&outline->json,
                      "%s{\"byteLength\":%zu,\"uri\":\"data:application/octet-stream;base64,%s\"}",
                      i > 0 ? "," : "", strcspn(data, "=") * 3 / 4, data);
        outline->object_count++;
    }
    buffer_add_text(&outline->json, "]}");
}

bool gltf_outline(struct mesh_builder *builder, const char *json, size_t length, struct gltf_outline *outline)
{
    json_error_t fault;
    outline->values.limit = (size_t)MIN(builder->memory - builder->spent, SIZE_MAX);
    const json_t *document =
        json_arena_load(&outline->values, json, length, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (!document)
        return fail_mesh(builder, "the GLB's JSON is broken at byte %d: %s", fault.position, fault.text);

    const char *required = find_compression(json_object_get(document, "extensionsRequired"));
    if (required) return fail_compressed(builder, required);
    outline->compression = find_compression(json_object_get(document, "extensionsUsed"));

    struct error cause = {0};
    if (!copy_object(outline, document, DOCUMENT, &cause))
        return fail_mesh(builder, "in the GLB's JSON, %s %s", *cause.pointer ? cause.pointer : "the whole",
                         cause.detail);
    copy_buffers(outline, json_object_get(document, "buffers"));
    arena_free(&outline->values.arena);
    return true;
}

void gltf_outline_free(struct gltf_outline *outline)
{
    buffer_free(&outline->json);
    arena_free(&outline->values.arena);
}
