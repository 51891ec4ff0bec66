#include "store/probe.h"

int probe_make_room(struct reserve *reserve, struct sweeper *sweeper)
{
    database_roll_back(reserve->database->writing); /* the last attempt to may have failed too */
    reserve_release(reserve);
    return sweeper_shorten_log(sweeper);
}

/* A full disk still takes a small commit, in the room that the failed one left. So there must be room for a
 * large one, in the log and in the file: together as much as the log takes between sweeps. */
static int try_room(struct reserve *reserve)
{
    sqlite3 *connection = reserve->database->writing;
    int result =
        sqlite3_exec(connection, "BEGIN IMMEDIATE; INSERT INTO journal VALUES (0, 0, zeroblob(2 << 20))",
                     NULL, NULL, NULL);
    if (result == SQLITE_OK) result = reserve_cover(reserve);
    if (result == SQLITE_OK) result = sqlite3_db_cacheflush(connection);
    database_roll_back(connection);
    return result;
}

int probe_run(struct reserve *reserve, struct sweeper *sweeper)
{
    int result = probe_make_room(reserve, sweeper);
    return result == SQLITE_OK ? try_room(reserve) : result;
}
