#include "store/store.h"

#include "base/lock.h"
#include "base/memory.h"
#include "store/database.h"
#include "store/query.h"
#include "store/writer.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

struct store {
    struct database database;
    bool sync_full;
    struct writer *writer;
    struct queue finished;
    /* Keeps `failure` from changing between a batch's copying it and the writer's getting that batch. */
    struct lock lock;
    const char *_Atomic failure;
    _Atomic size_t backlog;
    _Atomic size_t outstanding; /* batches submitted and not yet collected, or deferred */
    _Atomic int64_t last_world_number;
};

/* Until the store is started there is only one connection. */
static sqlite3 *reader(const struct store *store)
{
    return store->database.reading ? store->database.reading : store->database.writing;
}

static bool note_last_number(void *context, struct row *row, struct error *error)
{
    (void)error;
    ((struct store *)context)->last_world_number = row_integer(row);
    return true;
}

struct store *store_open(const struct store_options *options, struct error *error)
{
    struct store *store = memory_allocate(sizeof *store);
    store->sync_full = options->sync_full;
    struct sql_query last_number = {
        .sql = "SELECT max(last) FROM (SELECT max(number) AS last FROM worlds UNION SELECT max(world) FROM "
               "journal"
               " UNION SELECT max(world) FROM spaces UNION SELECT max(world) FROM templates"
               " UNION SELECT max(world) FROM level_parts UNION SELECT max(world) FROM discarded_levels"
               " UNION SELECT max(world) FROM discarded_worlds)",
        note_last_number,
        store};
    if (database_open(&store->database, options->path, error) &&
        query_run(reader(store), &last_number, error))
        store->writer = writer_create(&store->database, options->notify, options->context, error);
    if (store->writer) return store;
    store_is_sound(store, error);
    store_close(store);
    return NULL;
}

bool store_is_sound(struct store *store, struct error *error)
{
    return database_is_sound(&store->database, error);
}

bool store_start(struct store *store, struct error *error)
{
    return database_accept(&store->database, store->sync_full, error) &&
           writer_start(store->writer, &store->database, error);
}

void store_close(struct store *store)
{
    if (!store) return;
    writer_stop(store->writer);
    database_close(&store->database);
    free(store);
}

void store_submit(struct store *store, struct batch *batch)
{
    lock_take(&store->lock);
    /* The writer may have recovered already, while batches that this one builds on are yet to be collected.
     */
    store->outstanding++;
    batch->failure = batch->is_probe || batch->may_use_reserve ? NULL : store->failure;
    store->backlog += batch->commands.length;
    writer_submit(store->writer, batch);
    lock_release(&store->lock);
}

struct batch *store_collect(struct store *store, bool wait)
{
    if (!store->finished.first) store->finished = writer_collect(store->writer, wait);
    struct queue_link *link = queue_pop(&store->finished);
    if (!link) return NULL;

    struct batch *batch = CONTAINER_OF(link, struct batch, link);
    store->backlog -= batch->commands.length;
    store->outstanding--;
    if (!batch->failure && !batch->is_probe) return batch;
    lock_take(&store->lock);
    /* Batches behind a probe have been refused. Until their callers know, the next might build on them. */
    if (batch->failure || store->outstanding == 0) store->failure = batch->failure;
    lock_release(&store->lock);
    return batch;
}

void store_defer(struct store *store)
{
    store->outstanding++;
}

void store_settle(struct store *store)
{
    store->outstanding--;
}

const char *store_failure(const struct store *store)
{
    return store->failure;
}

size_t store_backlog(const struct store *store)
{
    return store->backlog;
}

bool store_measure(const struct store *store, struct disk_usage *usage)
{
    struct stat database;
    struct stat log;
    struct statvfs disk;
    if (fstat(store->database.lock, &database) != 0 || fstatvfs(store->database.lock, &disk) != 0)
        return false;
    bool has_log = stat(sqlite3_filename_wal(sqlite3_db_filename(reader(store), "main")), &log) == 0;
    *usage = (struct disk_usage){(uint64_t)database.st_size, has_log ? (uint64_t)log.st_size : 0,
                                 disk.f_bavail * disk.f_frsize};
    return true;
}

int64_t store_new_world_number(struct store *store)
{
    return ++store->last_world_number;
}

bool store_each(struct store *store, enum stored_list list, row_taker *take, void *context,
                struct error *error)
{
    static const char *const queries[] = {[STORED_WORLDS] = "SELECT owner, name FROM worlds",
                                          [STORED_CLIENTS] = "SELECT name, token_hash FROM clients",
                                          [STORED_HOLDS] = "SELECT name FROM holds"};
    return query_run(reader(store), &(struct sql_query){queries[list], take, .context = context}, error);
}

bool store_read_recording(struct store *store, const struct stored_recording *recording, int64_t *part,
                          struct buffer *out, struct error *error)
{
    return recordings_read(reader(store), recording, part, out, error);
}

void store_put_client(const char *name, const void *token_hash, size_t hash_length, struct batch *batch)
{
    batch_add(batch, PUT_CLIENT);
    batch_text(batch, name);
    batch_blob(batch, token_hash, hash_length);
}

void store_delete_client(const char *name, struct batch *batch)
{
    batch_add(batch, DELETE_CLIENT);
    batch_text(batch, name);
}

void store_set_hold(const char *name, bool is_held, struct batch *batch)
{
    batch_add(batch, is_held ? PUT_HOLD : DELETE_HOLD);
    batch_text(batch, name);
}

/* Once the store has started, loads may overlap, so each has a connection of its own. */
bool store_load(struct store *store, struct loading *loading, struct error *error)
{
    if (!store->database.reading) return load_world(store->database.writing, loading, error);
    sqlite3 *connection = NULL;
    bool is_loaded = database_connect(store->database.path, SQLITE_OPEN_READONLY, &connection, error) &&
                     load_world(connection, loading, error);
    sqlite3_close(connection);
    return is_loaded;
}
