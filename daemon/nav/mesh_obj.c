/* Wavefront OBJ. The parser takes anything, and reads what it doesn't understand as 0, so each line is
 * checked on its way there. Vertices are read in one pass and faces in a second, since a face may come first.
 */
#include "nav/mesh_formats.h"

#include "base/memory.h"
#include "nav/mesh_face.h"
#include "nav/obj_parser.h"

#include <stdlib.h>
#include <string.h>

#define MAX_LINE_BYTES (2 * MIB)
#define BLANKS " \t"
#define DIGITS "0123456789"

struct reader {
    struct mesh_builder *builder;
    const char *at, *end;
    char wanted; /* the lines of this pass: 'v' or 'f' */
    bool has_failed;

    char *line;
    size_t line_number, line_count; /* they differ after a line that goes on over several */
    bool is_unended;                /* the file stops in this line */
    uint32_t vertices_before;       /* which a negative index counts back from */
    struct face_cutter *cutter;
};

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Passes over the rest of a line of the file and its ending, and returns where its text ends. */
static const char *pass_line(struct reader *reader)
{
    const char *end = reader->at;
    while (end < reader->end && *end != '\n' && *end != '\r') end++;
    reader->is_unended = end == reader->end;
    reader->at = reader->is_unended ? end : end + 1;
    if (reader->at < reader->end && end[0] == '\r' && end[1] == '\n') reader->at++;
    reader->line_count++;
    return end;
}

/* Copies a line without its comment. After a backslash it goes on in the next, as Rhino writes long ones. */
static bool copy_line(struct reader *reader)
{
    size_t length = 0;
    for (;;) {
        const char *start = reader->at;
        size_t size = (size_t)(pass_line(reader) - start);
        const char *comment = memchr(start, '#', size);
        if (comment && (comment == start || is_blank(comment[-1]))) size = (size_t)(comment - start);
        if (size > MAX_LINE_BYTES - length)
            return fail_mesh_limit(reader->builder, "line %zu is longer than 2 MiB", reader->line_number);

        memcpy(reader->line + length, start, size);
        length += size;
        reader->line[length] = '\0';
        if (size == 0 || start[size - 1] != '\\') return true;
        reader->line[length - 1] = ' ';
    }
}

static bool fail_word(struct reader *reader, const char *word, const char *wanted)
{
    int length = (int)MIN(strcspn(word, BLANKS), 40);
    return fail_mesh(reader->builder, "\"%.*s\" is not %s", length, word, wanted);
}

static bool check_vertex(struct reader *reader)
{
    const char *word = reader->line + 1;
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
        word += strspn(word, BLANKS);
        if (!*word) return fail_mesh(reader->builder, "a vertex needs three coordinates");
        char *end;
        double number = strtod(word, &end);
        if (!isfinite(number) || (*end && !is_blank(*end)) || end != word + strspn(word, DIGITS "+-.eE"))
            return fail_word(reader, word, "a finite number");
        word = end;
    }
    return true;
}

/* A corner is a vertex's number, then perhaps those of a texture coordinate and a normal, after slashes. */
static bool check_face(struct reader *reader)
{
    size_t count = 0;
    size_t first_slashes = 0;
    size_t slashes = 0;
    const char *word = reader->line + 1;
    for (word += strspn(word, BLANKS); *word; word += strspn(word, BLANKS)) {
        const char *at = word + (*word == '-' || *word == '+');
        size_t digits = strspn(at, DIGITS);
        for (at += digits, slashes = 0; *at == '/' && slashes < 2; slashes++)
            at += 1 + strspn(at + 1, "-" DIGITS);
        if (digits == 0 || digits > 9 || (*at && !is_blank(*at)))
            return fail_word(reader, word, "the number of a vertex");
        if (count++ == 0) first_slashes = slashes;
        word = at;
    }
    if (count < 3 && reader->is_unended) return fail_mesh(reader->builder, "a face needs three corners");
    if (reader->is_unended && (slashes < first_slashes || word[-1] == '/'))
        return fail_mesh(reader->builder, "the last corner is not whole");
    return true;
}

static void stop(struct reader *reader)
{
    reader->has_failed = true;
    mesh_builder_fail_in(reader->builder, reader->is_unended ? "the file seems cut short in line" : "line",
                         reader->line_number);
}

/* The letter that the line begins with, if that is its whole first word. */
static char keyword(struct reader *reader)
{
    while (reader->at < reader->end && is_blank(*reader->at)) reader->at++;
    size_t left = (size_t)(reader->end - reader->at);
    if (left == 0 || (left > 1 && !is_blank(reader->at[1]))) return '\0';
    return *reader->at;
}

static char *next_line(void *context, size_t *length)
{
    struct reader *reader = context;
    while (!reader->has_failed && reader->at < reader->end) {
        reader->line_number = reader->line_count + 1;
        char kind = keyword(reader);
        reader->vertices_before += kind == 'v';
        if (kind != reader->wanted) {
            pass_line(reader);
        } else if (copy_line(reader) && (kind == 'v' ? check_vertex(reader) : check_face(reader))) {
            *length = strlen(reader->line) + 1;
            reader->line[*length - 1] = '\n';
            return reader->line;
        } else {
            stop(reader);
        }
    }
    return NULL;
}

static void take_vertex(void *context, float x, float y, float z)
{
    struct reader *reader = context;
    if (!mesh_builder_add_vertex(reader->builder, vec3(x, y, z))) stop(reader);
}

static bool add_face(struct reader *reader, const int *numbers, size_t count)
{
    uint32_t vertex_count = reader->builder->mesh->vertex_count;
    for (size_t i = 0; i < count; i++) {
        int64_t index = numbers[i] < 0 ? (int64_t)reader->vertices_before + numbers[i] : numbers[i] - 1;
        if (index < 0 || index >= vertex_count)
            return fail_mesh(reader->builder, "a face names vertex %d, but there are %u%s", numbers[i],
                             numbers[i] < 0 ? reader->vertices_before : vertex_count,
                             numbers[i] < 0 ? " before it" : ", numbered from 1");
        if (!face_add_corner(reader->cutter, (uint32_t)index)) return false;
    }
    return face_cut(reader->cutter);
}

static void take_face(void *context, const int *numbers, size_t count)
{
    if (!add_face(context, numbers, count)) stop(context);
}

static bool read_pass(struct reader reader, char wanted)
{
    static const struct obj_callbacks callbacks = {next_line, take_vertex, take_face};
    reader.wanted = wanted;
    if (!obj_parse(&callbacks, &reader)) return fail_out_of_memory(reader.builder->error);
    return !reader.has_failed;
}

/* OBJ has no mark at its end. But no tool stops among vertices or normals without ending the line. */
static bool check_ending(struct mesh_builder *builder, const char *text, size_t length)
{
    size_t start = length;
    while (start > 0 && text[start - 1] != '\n' && text[start - 1] != '\r') start--;
    if (start == length || text[start] != 'v') return true;
    return fail_mesh(builder, "the file seems cut short: it stops among its vertices, in mid-line; "
                              "if it is whole, end it with a newline");
}

bool mesh_read_obj(struct mesh_builder *builder, const char *text, size_t length)
{
    if (memchr(text, '\0', length)) return fail_mesh(builder, "the file has a NUL byte, so it is not OBJ");
    if (!check_ending(builder, text, length)) return false;

    struct face_cutter cutter = {.builder = builder};
    struct reader reader = {builder, text, text + length, .cutter = &cutter};
    reader.line = malloc(MIN(length, MAX_LINE_BYTES) + 1);
    if (!reader.line) return fail_out_of_memory(builder->error);
    bool is_read = read_pass(reader, 'v') && read_pass(reader, 'f');
    free(reader.line);
    face_cutter_free(&cutter);
    if (!is_read) return false;
    return builder->mesh->triangle_count > 0 ||
           fail_mesh(builder, "the file has no faces (lines that begin with \"f\"); is it whole, and OBJ?");
}
