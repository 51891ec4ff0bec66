#include "store/sweeper.h"

#include "base/memory.h"
#include "store/worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* In pages of 4 KiB. The log starts again from its beginning only when all of it has been copied, which under
 * steady writing never happens by itself. So once it is long, the writer stops to copy the little that the
 * thread has left; and if it gets far longer, the writer waits for the thread. */
#define SWEEP_PAGES 1000
#define RESTART_PAGES 12000
#define MAX_PAGES 48000

struct sweeper {
    const struct database *database;
    int pages, pages_swept; /* the writer's alone */
    struct worker worker;   /* its mutex guards the rest */
    bool has_work;
    int result; /* of the first sweep to fail since sweeper_sweep() */
};

/* Up to version 3.51.2, SQLite loses commits if the log starts again just as a checkpoint begins: see
 * https://sqlite.org/wal.html#walresetbug. A reader on another connection prevents that. If it uses the log,
 * the log can't start again; and if it doesn't, the checkpoint may not write to the file.
 *
 * Returns LOG_IN_USE if a reader, or someone else who is sweeping, has kept it from the end of the log. */
static int sweep(const struct database *database)
{
    int pages = 0;
    int copied = 0;
    int result = sqlite3_exec(database->pinning, "BEGIN; PRAGMA user_version", NULL, NULL, NULL);
    if (result == SQLITE_OK)
        result =
            sqlite3_wal_checkpoint_v2(database->sweeping, NULL, SQLITE_CHECKPOINT_PASSIVE, &pages, &copied);
    database_roll_back(database->pinning);
    return result == SQLITE_BUSY || (result == SQLITE_OK && copied < pages) ? LOG_IN_USE : result;
}

static int fault_in(int result)
{
    return result == LOG_IN_USE ? SQLITE_OK : result;
}

static void *work(void *context)
{
    struct sweeper *sweeper = context;
    struct worker *worker = &sweeper->worker;
    pthread_mutex_lock(&worker->mutex);
    while (!worker->stopping) {
        if (!sweeper->has_work) {
            pthread_cond_wait(&worker->has_work, &worker->mutex);
            continue;
        }
        pthread_mutex_unlock(&worker->mutex);
        int result = fault_in(sweep(sweeper->database));
        /* SQLite would leave all the syncing of the file to the last pass, which is the writer's. */
        if (result == SQLITE_OK && fdatasync(sweeper->database->lock) != 0) result = SQLITE_IOERR;
        pthread_mutex_lock(&worker->mutex);
        if (sweeper->result == SQLITE_OK) sweeper->result = result;
        sweeper->has_work = false;
        pthread_cond_signal(&worker->is_idle);
    }
    pthread_mutex_unlock(&worker->mutex);
    return NULL;
}

static int note_commit(void *context, sqlite3 *connection, const char *schema, int pages)
{
    (void)connection;
    (void)schema;
    struct sweeper *sweeper = context;
    if (pages < sweeper->pages) sweeper->pages_swept = 0;
    sweeper->pages = pages;
    return SQLITE_OK;
}

struct sweeper *sweeper_start(const struct database *database, struct error *error)
{
    /* A connection opens the log when it first reads. */
    if (!database_execute(database->sweeping, "PRAGMA user_version", error)) return NULL;
    struct sweeper *sweeper = memory_allocate(sizeof *sweeper);
    sweeper->database = database;
    if (!worker_start(&sweeper->worker, work, sweeper, error)) {
        free(sweeper);
        return NULL;
    }
    sqlite3_wal_hook(database->writing, note_commit, sweeper);
    return sweeper;
}

void sweeper_stop(struct sweeper *sweeper)
{
    if (!sweeper) return;
    sqlite3_wal_hook(sweeper->database->writing, NULL, NULL);
    worker_stop(&sweeper->worker);
    free(sweeper);
}

void sweeper_review(struct sweeper *sweeper)
{
    if (sweeper->pages - sweeper->pages_swept < SWEEP_PAGES) return;
    struct worker *worker = &sweeper->worker;
    pthread_mutex_lock(&worker->mutex);
    while (sweeper->has_work && sweeper->pages >= MAX_PAGES)
        pthread_cond_wait(&worker->is_idle, &worker->mutex);
    bool is_free = !sweeper->has_work;
    bool restarts = is_free && sweeper->pages >= RESTART_PAGES;
    if (is_free && !restarts) {
        sweeper->has_work = true;
        pthread_cond_signal(&worker->has_work);
    }
    pthread_mutex_unlock(&worker->mutex);

    if (is_free) sweeper->pages_swept = sweeper->pages;
    /* The thread is idle until it is next given work, so its connections and the result need no lock. */
    if (restarts && sweeper->result == SQLITE_OK) sweeper->result = fault_in(sweep(sweeper->database));
}

int sweeper_result(struct sweeper *sweeper)
{
    pthread_mutex_lock(&sweeper->worker.mutex);
    int result = sweeper->result;
    pthread_mutex_unlock(&sweeper->worker.mutex);
    return result;
}

int sweeper_sweep(struct sweeper *sweeper)
{
    struct worker *worker = &sweeper->worker;
    pthread_mutex_lock(&worker->mutex);
    while (sweeper->has_work) pthread_cond_wait(&worker->is_idle, &worker->mutex);
    pthread_mutex_unlock(&worker->mutex);
    int result = sweep(sweeper->database);
    sweeper->result = fault_in(result);
    return result;
}

/* The first sweep lets the log start again, and the commit that does so cuts it to the limit. SQLite's
 * own way to cut the log would keep commits waiting for every reader. */
int sweeper_shorten_log(struct sweeper *sweeper)
{
    sqlite3 *writing = sweeper->database->writing;
    int result = sweeper_sweep(sweeper);
    if (result != SQLITE_OK) return result;

    result = sqlite3_exec(writing, "PRAGMA journal_size_limit = 0", NULL, NULL, NULL);
    if (result == SQLITE_OK) result = database_commit_nothing(writing);
    sqlite3_exec(writing, USUAL_LOG_LIMIT, NULL, NULL, NULL);
    return result == SQLITE_OK ? sweeper_sweep(sweeper) : result;
}
