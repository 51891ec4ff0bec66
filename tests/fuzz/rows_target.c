/* One column of the stored town, overwritten: "TABLE.COLUMN=VALUE". SQLite turns the value into a number
 * where the column is for one and the value looks like one. */
#include "tests/fuzz/vault.h"

#include <stdio.h>

/* Each table that the town has rows in, with those of its rows that are overwritten. */
static const struct {
    const char *name, *rows;
} tables[] = {
    {"worlds", "true"}, {"spaces", "true"}, {"boxes", "true"},          {"doors", "true"},
    {"links", "true"},  {"events", "true"}, {"actors", "id = 'clerk'"},
};

/* An actor's key, under any of its names, holds its slot; and high slots take too long (see
 * journal_target.c). */
static bool is_column(const char *table, const char *column)
{
    static const char *const keys[] = {"key", "oid", "rowid", NULL};
    return text_find_loosely(keys, column) < 0 &&
           sqlite3_table_column_metadata(vault_connection(), NULL, table, column, NULL, NULL, NULL, NULL,
                                         NULL) == SQLITE_OK;
}

static bool accepts(const char *bytes, size_t length)
{
    char name[64];
    const char *equals = memchr(bytes, '=', length < sizeof name ? length : sizeof name);
    if (!equals) return false;
    *(char *)mempcpy(name, bytes, (size_t)(equals - bytes)) = '\0';
    char *column = name;
    const char *table = strsep(&column, ".");

    for (size_t i = 0; column && i < COUNT_OF(tables); i++) {
        if (strcmp(table, tables[i].name) != 0 || !is_column(table, column)) continue;
        char sql[400];
        snprintf(sql, sizeof sql, AS_OLD_ROWS "UPDATE %s SET \"%s\" = CAST(?1 AS TEXT) WHERE %s", table,
                 column, tables[i].rows);
        return vault_survives(sql, equals + 1, length - (size_t)(equals + 1 - bytes));
    }
    return false;
}

struct sampling {
    size_t table;
    sample_taker *take;
    void *context;
};

static void sample_column(void *context, const char *column, size_t length)
{
    const struct sampling *sampling = context;
    const char *table = tables[sampling->table].name;
    char sql[256];
    snprintf(sql, sizeof sql, "SELECT '%s.%.*s=' || coalesce(\"%.*s\", '') FROM %s WHERE %s", table,
             (int)length, column, (int)length, column, table, tables[sampling->table].rows);
    vault_sample(sql, sampling->take, sampling->context);
}

/* Each column with the value that it has. Blobs have targets of their own. */
static void samples(sample_taker *take, void *context)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        char sql[128];
        snprintf(sql, sizeof sql,
                 "SELECT name FROM pragma_table_info('%s') WHERE type != 'BLOB' AND name != 'key'",
                 tables[i].name);
        vault_sample(sql, sample_column, &(struct sampling){i, take, context});
    }
}

const struct target rows_target = {"rows", accepts, samples};
