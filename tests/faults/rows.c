/* Shows the trap each row that is written to the table of actors, so that it can kill in a checkpoint. */
#include "trap.h"

#include <sqlite3.h>
#include <string.h>

static void on_row(void *context, int operation, const char *schema, const char *table, sqlite3_int64 row)
{
    (void)context;
    (void)schema;
    (void)row;
    if (operation != SQLITE_DELETE && strcmp(table, "actors") == 0) trap_springs(POINT_ACTOR_ROW);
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
