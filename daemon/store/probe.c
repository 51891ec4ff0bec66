#include "store/probe.h"

#include <stdio.h>

/* A full disk still takes a small commit, in the room that the failed one left. So the log must take as much
 * as it does between sweeps. */
static int try_room(sqlite3 *connection)
{
    int result =
        sqlite3_exec(connection, "BEGIN IMMEDIATE; INSERT INTO journal VALUES (0, 0, zeroblob(4 << 20))",
                     NULL, NULL, NULL);
    if (result == SQLITE_OK) result = sqlite3_db_cacheflush(connection);
    database_roll_back(connection);
    return result;
}

/* A write that changes nothing, but has to reach the disk. */
static int try_commit(sqlite3 *connection)
{
    char sql[64];
    snprintf(sql, sizeof sql, "PRAGMA user_version = %d", database_version());
    return sqlite3_exec(connection, sql, NULL, NULL, NULL);
}

/* The first sweep lets the log be used again from its start. The second is sure to have something to copy. */
int probe_run(sqlite3 *connection, struct sweeper *sweeper)
{
    database_roll_back(connection); /* the last attempt to may have failed too */
    int result = sweeper_retry(sweeper);
    if (result == SQLITE_OK) result = try_room(connection);
    if (result == SQLITE_OK) result = try_commit(connection);
    return result == SQLITE_OK ? sweeper_retry(sweeper) : result;
}
