/* The fields of a field table as SQL columns: one each, or three for a vector. */
#pragma once

#include "base/arena.h"
#include "base/field.h"
#include "store/batch.h"

void columns_write_value(const struct field *field, union value value, struct batch *batch);

/* A row being read from left to right. */
struct row {
    struct sqlite3_stmt *statement;
    int next;
};

/* False ends the query as failed. */
typedef bool row_taker(void *context, struct row *row, struct error *error);

/* Passes over the next column if it is NULL. Returns whether it was. */
bool row_skip_null(struct row *row);

int64_t row_integer(struct row *row);
struct vec3 row_vector(struct row *row);
const char *row_text(struct row *row);
struct wire_reader row_blob(struct row *row);

/* Fails on a value that the field can't take. */
bool row_value(struct row *row, const struct field *field, union value *value, struct arena *scratch,
               struct error *error);
