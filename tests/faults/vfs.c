/* A VFS that takes the place of SQLite's default one, and is that one with a trap in its reads, writes and
 * syncs. */
#include "trap.h"

#include <sqlite3.h>
#include <stddef.h>

/* It follows the real file's own state, whose `pMethods` then points at it. */
struct wrapping {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *real;
    enum point writing;
};

static sqlite3_vfs *real_vfs;

static const struct wrapping *wrapping_of(const sqlite3_file *file)
{
    return (const struct wrapping *)file->pMethods;
}

static int read_file(sqlite3_file *file, void *bytes, int length, sqlite3_int64 offset)
{
    if (trap_springs(POINT_READ)) return SQLITE_IOERR_READ;
    return wrapping_of(file)->real->xRead(file, bytes, length, offset);
}

static int write_file(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset)
{
    const struct wrapping *wrapping = wrapping_of(file);
    sqlite3_int64 size = 0;
    wrapping->real->xFileSize(file, &size);
    if (offset + length > size && trap_springs(POINT_GROWTH)) return SQLITE_FULL;
    if (!trap_springs(wrapping->writing)) return wrapping->real->xWrite(file, bytes, length, offset);

    /* A write that fails may have got part of the way. */
    wrapping->real->xWrite(file, bytes, (length + 1) / 2, offset);
    return SQLITE_IOERR_WRITE;
}

static int sync_file(sqlite3_file *file, int flags)
{
    return trap_springs(POINT_SYNC) ? SQLITE_IOERR_FSYNC : wrapping_of(file)->real->xSync(file, flags);
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *granted)
{
    (void)vfs;
    int result = real_vfs->xOpen(real_vfs, name, file, flags, granted);
    if (!file->pMethods) return result;

    struct wrapping *wrapping = (void *)((char *)file + real_vfs->szOsFile);
    *wrapping = (struct wrapping){*file->pMethods, file->pMethods,
                                  flags & SQLITE_OPEN_MAIN_DB ? POINT_FILE_WRITE : POINT_LOG_WRITE};
    wrapping->methods.xRead = read_file;
    wrapping->methods.xWrite = write_file;
    wrapping->methods.xSync = sync_file;
    file->pMethods = &wrapping->methods;
    return result;
}

__attribute__((constructor)) static void register_vfs(void)
{
    static sqlite3_vfs vfs;
    real_vfs = sqlite3_vfs_find(NULL);
    vfs = *real_vfs;
    vfs.zName = "faults";
    vfs.szOsFile += (int)sizeof(struct wrapping);
    vfs.xOpen = open_file;
    sqlite3_vfs_register(&vfs, true);
}
