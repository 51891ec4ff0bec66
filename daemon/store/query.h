/* Reading rows. */
#pragma once

#include "store/columns.h"

#include <sqlite3.h>

struct sql_query {
    const char *sql;
    row_taker *take_row;
    void *context;
    /* The parameters from ?1 on: first those texts that are not NULL, else the integers. */
    const char *texts[2];
    int64_t integers[2];
};

/* Running out of memory in `take_row` is one more failure. */
bool query_run(sqlite3 *connection, const struct sql_query *query, struct error *error);
