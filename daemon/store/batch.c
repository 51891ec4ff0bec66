#include "store/batch.h"

#include <sqlite3.h>

/* A command is a statement's number, then each value as SQLite's code for its type and, in this machine's own
 * representation, 8 bytes: the value, or the length of the text or blob that follows. */
union word {
    int64_t integer;
    double real;
    size_t length;
};

void batch_add(struct batch *batch, enum statement statement)
{
    buffer_add_byte(&batch->commands, statement);
}

/* Returns where the word ends. */
static size_t add_value(struct batch *batch, unsigned type, union word word)
{
    buffer_add_byte(&batch->commands, type);
    buffer_add(&batch->commands, &word, sizeof word);
    return batch->commands.length;
}

void batch_integer(struct batch *batch, int64_t integer)
{
    add_value(batch, SQLITE_INTEGER, (union word){.integer = integer});
}

void batch_real(struct batch *batch, double real)
{
    add_value(batch, SQLITE_FLOAT, (union word){.real = real});
}

void batch_vector(struct batch *batch, struct vec3 vector)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) batch_real(batch, vector.along[axis]);
}

void batch_text(struct batch *batch, const char *text)
{
    add_value(batch, text ? SQLITE_TEXT : SQLITE_NULL, (union word){.length = text ? strlen(text) : 0});
    if (text) buffer_add_text(&batch->commands, text);
}

void batch_blob(struct batch *batch, const void *bytes, size_t length)
{
    add_value(batch, SQLITE_BLOB, (union word){.length = length});
    buffer_add(&batch->commands, bytes, length);
}

size_t batch_open_blob(struct batch *batch)
{
    return add_value(batch, SQLITE_BLOB, (union word){0});
}

size_t batch_open_text(struct batch *batch)
{
    return add_value(batch, SQLITE_TEXT, (union word){0});
}

void batch_close(struct batch *batch, size_t opened)
{
    union word word = {.length = batch->commands.length - opened};
    memcpy(batch->commands.bytes + opened - sizeof word, &word, sizeof word);
}

static int bind_next(sqlite3_stmt *statement, int parameter, const char **next)
{
    char type = **next;
    union word word;
    memcpy(&word, *next + 1, sizeof word);
    const char *bytes = *next + 1 + sizeof word;
    *next = type == SQLITE_TEXT || type == SQLITE_BLOB ? bytes + word.length : bytes;

    switch (type) {
    case SQLITE_INTEGER: return sqlite3_bind_int64(statement, parameter, word.integer);
    case SQLITE_FLOAT: return sqlite3_bind_double(statement, parameter, word.real);
    case SQLITE_TEXT:
        return sqlite3_bind_text64(statement, parameter, bytes, word.length, SQLITE_STATIC, SQLITE_UTF8);
    case SQLITE_BLOB: return sqlite3_bind_blob64(statement, parameter, bytes, word.length, SQLITE_STATIC);
    default: return sqlite3_bind_null(statement, parameter);
    }
}

int batch_run(const struct batch *batch, sqlite3_stmt *const statements[STATEMENT_COUNT])
{
    const char *next = batch->commands.bytes;
    while (next && next < batch->commands.bytes + batch->commands.length) {
        sqlite3_stmt *statement = statements[(unsigned char)*next++];
        int parameters = sqlite3_bind_parameter_count(statement);
        for (int parameter = 1; parameter <= parameters; parameter++) {
            int result = bind_next(statement, parameter, &next);
            if (result != SQLITE_OK) return result;
        }
        int result = sqlite3_step(statement);
        sqlite3_reset(statement);
        if (result != SQLITE_DONE) return result;
    }
    return SQLITE_OK;
}
