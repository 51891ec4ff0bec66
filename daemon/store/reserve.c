#include "store/reserve.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* For the log of a deletion, and of each of the cleaner's steps. */
#define MARGIN_BYTES ((off_t)(2 * MIB))

/* It grows and shrinks by at least this much, so that most commits leave it alone. */
#define STEP_BYTES ((off_t)(256 * KIB))

bool reserve_open(struct reserve *reserve, const struct database *database, struct error *error)
{
    char path[PATH_MAX + sizeof "-reserve"];
    snprintf(path, sizeof path, "%s-reserve", sqlite3_db_filename(database->writing, "main"));
    *reserve = (struct reserve){.database = database};
    reserve->file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (reserve->file < 0 || unlink(path) != 0)
        return fail(error, ERROR_STORAGE_UNAVAILABLE, "can't make a file beside it: %s", strerror(errno));

    int page_bytes = 0;
    if (!database_query_number(database->writing, "PRAGMA page_size", &page_bytes, error)) return false;
    reserve->page_bytes = page_bytes;
    return true;
}

void reserve_close(struct reserve *reserve)
{
    if (reserve->file >= 0) close(reserve->file);
    reserve->file = -1;
}

static void shrink(struct reserve *reserve, off_t bytes)
{
    if (ftruncate(reserve->file, bytes) == 0) reserve->bytes = bytes;
}

void reserve_release(struct reserve *reserve)
{
    shrink(reserve, 0);
}

/* That of `ulimit -f`, which no reserve can get round. */
static bool is_within_size_limit(off_t bytes)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || (rlim_t)bytes <= limit.rlim_cur;
}

int reserve_cover(struct reserve *reserve)
{
    sqlite3 *connection = reserve->database->writing;
    int pages = 0;
    int result = database_try_number(connection, "PRAGMA page_count", &pages);
    if (result != SQLITE_OK) return result;
    struct stat file;
    if (fstat(reserve->database->lock, &file) != 0) return SQLITE_IOERR;

    off_t size = pages * reserve->page_bytes;
    off_t growth = size > file.st_size ? size - file.st_size : 0;
    if (growth > 0 && !is_within_size_limit(size + STEP_BYTES)) return SQLITE_FULL;

    off_t needed = growth + MARGIN_BYTES;
    if (reserve->bytes > needed + 2 * STEP_BYTES) shrink(reserve, needed + STEP_BYTES);
    if (reserve->bytes >= needed) return SQLITE_OK;

    int fault = posix_fallocate(reserve->file, reserve->bytes, needed + STEP_BYTES - reserve->bytes);
    if (fault) return fault == ENOSPC || fault == EDQUOT || fault == EFBIG ? SQLITE_FULL : SQLITE_IOERR;
    reserve->bytes = needed + STEP_BYTES;
    return SQLITE_OK;
}
