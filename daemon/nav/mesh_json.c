/* {"vertices": [x, y, z, ...], "triangles": [a, b, c, ...]}
 *
 * Jansson reads one key or number at a time. Given the whole, it would take ten times the mesh's memory. */
#include "nav/mesh_formats.h"

#include "base/memory.h"
#include "nav/json_arena.h"

#include <jansson.h>
#include <string.h>

#define MAX_VALUE_BYTES KIB
#define SHAPE "{\"vertices\": [x, y, z, ...], \"triangles\": [a, b, c, ...]}"

enum key { KEY_VERTICES, KEY_TRIANGLES, KEY_COUNT };
static const char *const KEYS[KEY_COUNT] = {"vertices", "triangles"};

struct reader {
    struct mesh_builder *builder;
    const char *start, *at, *end;
    struct json_arena values;
    bool has[KEY_COUNT];
    bool succeeded;
};

/* The next character that is not blank, or NUL at the end. */
static char peek(struct reader *reader)
{
    for (; reader->at < reader->end; reader->at++)
        if (*reader->at != ' ' && *reader->at != '\n' && *reader->at != '\r' && *reader->at != '\t')
            return *reader->at;
    return '\0';
}

static bool take(struct reader *reader, char mark)
{
    if (peek(reader) != mark) return false;
    reader->at++;
    return true;
}

static bool fail_syntax(struct reader *reader, const char *wanted)
{
    struct error *error = reader->builder->error;
    if (reader->at == reader->end) return fail(error, ERROR_MALFORMED_JSON, "the file is cut short");
    return fail(error, ERROR_MALFORMED_JSON, "after %td bytes: wanted %s, got '%.*s'; a level is " SHAPE,
                reader->at - reader->start, wanted, (int)MIN(reader->end - reader->at, 12), reader->at);
}

/* The value lasts until the next is read. NULL if there is none. */
static json_t *next_value(struct reader *reader)
{
    json_error_t fault;
    arena_free(&reader->values.arena);
    size_t length = MIN((size_t)(reader->end - reader->at), MAX_VALUE_BYTES);
    json_t *value =
        json_arena_load(&reader->values, reader->at, length,
                        JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK, &fault);
    if (value) reader->at += fault.position;
    return value;
}

static bool read_number(struct reader *reader, enum key key, double *number)
{
    char first = peek(reader);
    json_t *value = first == '-' || (first >= '0' && first <= '9') ? next_value(reader) : NULL;
    if (!value && (reader->end - reader->at < 2 || first == ']' || first == ','))
        return fail_syntax(reader, "a number");
    if (!value)
        return fail_mesh(reader->builder, "wanted a finite number, got '%.*s'; a level is " SHAPE,
                         (int)MIN(reader->end - reader->at, 12), reader->at);

    *number = json_number_value(value);
    if (key == KEY_VERTICES || (*number >= 0 && *number < MAX_MESH_VERTICES && *number == floor(*number)))
        return true;
    return fail_mesh(reader->builder, "%.10g is not the index of a vertex", *number);
}

static bool add_three(struct mesh_builder *builder, enum key key, struct vec3 three)
{
    if (key == KEY_VERTICES) return mesh_builder_add_vertex(builder, three);
    return mesh_builder_add_triangle(builder, (uint32_t)three.x, (uint32_t)three.y, (uint32_t)three.z);
}

static bool read_list(struct reader *reader, enum key key)
{
    if (!take(reader, '[')) return fail_syntax(reader, "a list");
    if (take(reader, ']')) return true;

    struct vec3 three = {0};
    size_t count = 0;
    do {
        if (!read_number(reader, key, &three.along[count % 3])) return fail_at(reader->builder->error, count);
        if (++count % 3 == 0 && !add_three(reader->builder, key, three))
            return fail_at(reader->builder->error, count - 3);
    } while (take(reader, ','));

    if (!take(reader, ']')) return fail_syntax(reader, "',' or ']'");
    return count % 3 == 0 || fail_mesh(reader->builder, "wanted numbers in threes, got %zu", count);
}

static bool read_member(struct reader *reader)
{
    struct error *error = reader->builder->error;
    const char *name = peek(reader) == '"' ? json_string_value(next_value(reader)) : NULL;
    if (!name) return fail_syntax(reader, "a key");

    enum key key = 0;
    while (key < KEY_COUNT && strcmp(name, KEYS[key]) != 0) key++;
    if (key == KEY_COUNT)
        return fail(error, ERROR_UNKNOWN_FIELD, "there is no field \"%.64s\"; a level is " SHAPE, name);
    if (reader->has[key]) return fail(error, ERROR_MALFORMED_JSON, "\"%s\" is given twice", name);
    reader->has[key] = true;

    if (!take(reader, ':')) return fail_syntax(reader, "':'");
    return read_list(reader, key) || fail_in(error, KEYS[key]);
}

static bool read_object(struct reader *reader)
{
    if (!take(reader, '{')) return fail_syntax(reader, "'{'");
    if (!take(reader, '}')) {
        do {
            if (!read_member(reader)) return false;
        } while (take(reader, ','));
        if (!take(reader, '}')) return fail_syntax(reader, "',' or '}'");
    }
    if (peek(reader) || reader->at < reader->end) return fail_syntax(reader, "the end");

    for (enum key key = 0; key < KEY_COUNT; key++)
        if (!reader->has[key])
            return fail_mesh(reader->builder, "\"%s\" is missing; a level is " SHAPE, KEYS[key]);
    return true;
}

static bool check_indices(struct mesh_builder *builder)
{
    const struct mesh *mesh = builder->mesh;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        if (mesh->triangles[i] < mesh->vertex_count) continue;
        error_set(builder->error, ERROR_INVALID_VALUE,
                  "a triangle names vertex %u, but there are %u, numbered from 0", mesh->triangles[i],
                  mesh->vertex_count);
        error_prefix_index(builder->error, i);
        return fail_in(builder->error, KEYS[KEY_TRIANGLES]);
    }
    return true;
}

static void read_all(void *context)
{
    struct reader *reader = context;
    reader->succeeded = read_object(reader) && check_indices(reader->builder);
}

bool mesh_read_json(struct mesh_builder *builder, const char *text, size_t length)
{
    /* Jansson would pass over a NUL that follows a number. */
    if (memchr(text, '\0', length))
        return fail(builder->error, ERROR_MALFORMED_JSON, "JSON in UTF-8 may not contain a NUL byte");

    struct reader reader = {builder, text, text, text + length, .values.limit = SIZE_MAX};
    bool completed = memory_attempt(read_all, &reader);
    arena_free(&reader.values.arena);
    return completed ? reader.succeeded : fail_out_of_memory(builder->error);
}
