#include "store/database.h"

#include "base/embedded.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define APPLICATION_ID 0x4E504344 /* "NPCD" */
#define BUSY_TIMEOUT_MS 1000

static bool is_migration(const struct embedded_file *file)
{
    return strncmp(file->path, "schema/", strlen("schema/")) == 0;
}

int database_version(void)
{
    int version = 0;
    for (const struct embedded_file *file = embedded_files; file->path; file++) version += is_migration(file);
    return version;
}

static bool fail_as(sqlite3 *connection, struct error *error)
{
    return fail(error, ERROR_STORAGE_UNAVAILABLE, "%s", sqlite3_errmsg(connection));
}

static bool execute(sqlite3 *connection, const char *sql, struct error *error)
{
    return sqlite3_exec(connection, sql, NULL, NULL, NULL) == SQLITE_OK || fail_as(connection, error);
}

static bool query_number(sqlite3 *connection, const char *sql, int *number, struct error *error)
{
    sqlite3_stmt *statement = NULL;
    bool found = sqlite3_prepare_v2(connection, sql, -1, &statement, NULL) == SQLITE_OK &&
                 sqlite3_step(statement) == SQLITE_ROW;
    *number = found ? sqlite3_column_int(statement, 0) : fail_as(connection, error);
    sqlite3_finalize(statement);
    return found;
}

static bool connect_to(const char *path, int mode, sqlite3 **connection, struct error *error)
{
    if (sqlite3_open_v2(path, connection, mode | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return fail_as(*connection, error);
    sqlite3_busy_timeout(*connection, BUSY_TIMEOUT_MS);
    return true;
}

/* flock() is independent of the locks that SQLite takes, and ends with the process however it dies. */
static bool claim(struct database *database, const char *path, char full_path[PATH_MAX], struct error *error)
{
    database->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0640);
    if (database->lock >= 0 && flock(database->lock, LOCK_EX | LOCK_NB) == 0 && realpath(path, full_path))
        return true;
    return fail(error, ERROR_STORAGE_UNAVAILABLE, "%s",
                errno == EWOULDBLOCK ? "it is in use by another npcd" : strerror(errno));
}

static bool recognise(sqlite3 *connection, int *version, struct error *error)
{
    int application = 0;
    int tables = 0;
    if (!query_number(connection, "PRAGMA application_id", &application, error) ||
        !query_number(connection, "PRAGMA user_version", version, error) ||
        !query_number(connection, "SELECT count(*) FROM sqlite_master", &tables, error))
        return false;

    bool is_blank = application == 0 && *version == 0 && tables == 0;
    if (!is_blank && (application != APPLICATION_ID || *version < 1))
        return fail(error, ERROR_STORAGE_UNAVAILABLE, "it is not an npcd database");
    if (*version > database_version())
        return fail(error, ERROR_STORAGE_UNAVAILABLE,
                    "it was written by a newer npcd (its format is version %d, and this one reads up to %d)",
                    *version, database_version());
    return true;
}

static bool inspect(sqlite3 *connection, const char *path, int *version, struct error *error)
{
    char wal[PATH_MAX + sizeof "-wal"];
    snprintf(wal, sizeof wal, "%s-wal", path);
    bool had_wal = access(wal, F_OK) == 0;
    if (recognise(connection, version, error)) return true;

    /* Closing would fold someone else's log into their file. */
    sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_wal, NULL);
    return false;
}

static bool configure(sqlite3 *connection, bool sync_full, struct error *error)
{
    int is_wal = 0;
    return execute(connection,
                   "PRAGMA journal_mode = WAL;"
                   "PRAGMA journal_size_limit = 67108864;"
                   "PRAGMA cache_size = -16384;"
                   "PRAGMA secure_delete = OFF;",
                   error) &&
           execute(connection, sync_full ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL",
                   error) &&
           query_number(connection, "SELECT journal_mode = 'wal' FROM pragma_journal_mode", &is_wal, error) &&
           (is_wal || fail(error, ERROR_STORAGE_UNAVAILABLE, "its file system does not support WAL mode"));
}

/* All in one transaction, so that a database is never between versions. */
static bool migrate(sqlite3 *connection, int version, struct error *error)
{
    if (version == database_version()) return true;
    if (!execute(connection, "BEGIN IMMEDIATE", error)) return false;

    int number = 0;
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (is_migration(file) && ++number > version && !execute(connection, file->text, error)) return false;

    char seal[128];
    snprintf(seal, sizeof seal, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
             APPLICATION_ID, number);
    return execute(connection, seal, error);
}

bool database_open(struct database *database, const char *path, bool sync_full, struct error *error)
{
    char full_path[PATH_MAX];
    int version = 0;
    *database = (struct database){.lock = -1};
    if (claim(database, path, full_path, error) &&
        connect_to(full_path, SQLITE_OPEN_READWRITE, &database->writing, error) &&
        inspect(database->writing, full_path, &version, error) &&
        configure(database->writing, sync_full, error) && migrate(database->writing, version, error) &&
        connect_to(full_path, SQLITE_OPEN_READWRITE, &database->sweeping, error) &&
        connect_to(full_path, SQLITE_OPEN_READONLY, &database->reading, error))
        return true;
    database_close(database);
    return false;
}

void database_close(struct database *database)
{
    sqlite3_close(database->reading);
    sqlite3_close(database->sweeping);
    sqlite3_close(database->writing);
    /* Last, because closing any descriptor of the file drops SQLite's locks on it. */
    if (database->lock >= 0) close(database->lock);
    *database = (struct database){.lock = -1};
}
