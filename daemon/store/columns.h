/* The fields of a field table as SQL columns: one each, or three for a vector. */
#pragma once

#include "base/arena.h"
#include "base/field.h"
#include "store/batch.h"

/* Appends ", name" for each column. */
void columns_name(const struct field_table *table, struct buffer *sql);

/* Appends the object's value for each column. */
void columns_write(const struct field_table *table, const void *object, struct batch *batch);

/* A row being read from left to right. */
struct row {
    struct sqlite3_stmt *statement;
    int next;
};

int64_t row_integer(struct row *row);
struct vec3 row_vector(struct row *row);
const char *row_text(struct row *row);
struct wire_reader row_blob(struct row *row);

/* Sets the object's fields from the row's next columns. Fails on a value that its field can't take. */
bool columns_read(const struct field_table *table, struct row *row, void *object, struct names *names,
                  struct arena *scratch, struct error *error);
