/* Shows the trap the rows that are written, so that it can kill in a certain kind of commit. */
#include "trap.h"

#include <sqlite3.h>
#include <string.h>

static void on_row(void *context, int operation, const char *schema, const char *table, sqlite3_int64 row)
{
    (void)context;
    (void)schema;
    (void)row;
    if (operation == SQLITE_DELETE) return;
    if (strcmp(table, "actors") == 0) trap_springs(POINT_ACTOR_ROW);
    if (strcmp(table, "worlds") == 0) trap_springs(POINT_WORLD_ROW);
}

static int on_connection(sqlite3 *connection, char **error, const struct sqlite3_api_routines *routines)
{
    (void)error;
    (void)routines;
    sqlite3_update_hook(connection, on_row, NULL);
    return SQLITE_OK;
}

__attribute__((constructor)) static void watch_rows(void)
{
    sqlite3_auto_extension((void (*)(void))on_connection);
}
