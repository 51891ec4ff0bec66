#include "store/query.h"

#include "base/memory.h"
#include "base/thread_pool.h"

struct reading {
    const struct sql_query *query;
    sqlite3_stmt *statement;
    struct error *error;
    int result;
};

static void take_rows(void *context)
{
    struct reading *reading = context;
    const struct sql_query *query = reading->query;
    do {
        thread_pool_yield();
        reading->result = sqlite3_step(reading->statement);
    } while (reading->result == SQLITE_ROW &&
             query->take_row(query->context, &(struct row){.statement = reading->statement}, reading->error));
}

bool query_run(sqlite3 *connection, const struct sql_query *query, struct error *error)
{
    struct reading reading = {.query = query, .error = error};
    reading.result = sqlite3_prepare_v2(connection, query->sql, -1, &reading.statement, NULL);
    for (int i = 0; reading.result == SQLITE_OK && i < sqlite3_bind_parameter_count(reading.statement); i++)
        reading.result = query->texts[i]
                             ? sqlite3_bind_text(reading.statement, i + 1, query->texts[i], -1, SQLITE_STATIC)
                             : sqlite3_bind_int64(reading.statement, i + 1, query->integers[i]);

    if (reading.result == SQLITE_OK && !memory_attempt(take_rows, &reading)) reading.result = SQLITE_NOMEM;
    if (reading.result != SQLITE_DONE && reading.result != SQLITE_ROW)
        error_set(error, ERROR_STORAGE_UNAVAILABLE, "%s",
                  reading.result == SQLITE_NOMEM ? "out of memory" : sqlite3_errmsg(connection));
    sqlite3_finalize(reading.statement);
    return reading.result == SQLITE_DONE;
}
