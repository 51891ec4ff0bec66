#include "store/writer.h"

#include "base/memory.h"
#include "store/probe.h"
#include "store/sweeper.h"
#include "store/worker.h"

#include <stdlib.h>

struct writer {
    sqlite3 *connection;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    sqlite3_stmt *begin, *commit;
    const char *failure; /* why it is refusing batches, or NULL */
    void (*notify)(void *context);
    void *context;

    struct sweeper *sweeper;
    struct worker worker; /* its mutex guards the rest */
    struct queue submitted, finished;
    bool busy;
};

static struct batch *batch_at(struct queue_link *link)
{
    return CONTAINER_OF(link, struct batch, link);
}

static int run(sqlite3_stmt *statement)
{
    sqlite3_step(statement);
    return sqlite3_reset(statement);
}

static const char *failure_of(int result)
{
    return result == SQLITE_OK ? NULL : sqlite3_errstr(result);
}

/* Commits the batches from `first` on in one transaction. */
static void commit_from(struct writer *writer, struct queue_link *first)
{
    int result = run(writer->begin);
    for (struct queue_link *link = first; link && result == SQLITE_OK; link = link->next)
        if (!batch_at(link)->failure) result = batch_run(batch_at(link), writer->statements);
    if (result == SQLITE_OK) result = run(writer->commit);
    writer->failure = failure_of(result);
    if (!writer->failure) return;

    database_roll_back(writer->connection);
    for (struct queue_link *link = first; link; link = link->next) batch_at(link)->failure = writer->failure;
}

static void finish(struct writer *writer, struct queue batches)
{
    if (!writer->failure) writer->failure = failure_of(sweeper_result(writer->sweeper));
    for (struct queue_link *link = batches.first; link; link = link->next) {
        struct batch *batch = batch_at(link);
        if (batch->is_probe) writer->failure = failure_of(probe_run(writer->connection, writer->sweeper));
        if (writer->failure) batch->failure = writer->failure;
        if (batch->failure || batch->is_probe) continue;
        commit_from(writer, link);
        return;
    }
}

static void *work(void *context)
{
    struct writer *writer = context;
    pthread_mutex_lock(&writer->worker.mutex);
    while (writer->submitted.first || !writer->worker.stopping) {
        if (!writer->submitted.first) {
            pthread_cond_wait(&writer->worker.has_work, &writer->worker.mutex);
            continue;
        }
        struct queue batches = queue_take(&writer->submitted);
        writer->busy = true;
        pthread_mutex_unlock(&writer->worker.mutex);

        finish(writer, batches);

        pthread_mutex_lock(&writer->worker.mutex);
        for (struct queue_link *link; (link = queue_pop(&batches));) queue_push(&writer->finished, link);
        writer->busy = false;
        pthread_cond_signal(&writer->worker.is_idle);
        pthread_mutex_unlock(&writer->worker.mutex);
        if (writer->notify) writer->notify(writer->context);
        sweeper_review(writer->sweeper);
        pthread_mutex_lock(&writer->worker.mutex);
    }
    pthread_mutex_unlock(&writer->worker.mutex);
    return NULL;
}

static bool prepare(struct writer *writer, const char *sql, sqlite3_stmt **statement, struct error *error)
{
    return sqlite3_prepare_v3(writer->connection, sql, -1, SQLITE_PREPARE_PERSISTENT, statement, NULL) ==
               SQLITE_OK ||
           fail(error, ERROR_STORAGE_UNAVAILABLE, "%s", sqlite3_errmsg(writer->connection));
}

static bool prepare_all(struct writer *writer, struct error *error)
{
    struct buffer sql = {0};
    bool prepared = prepare(writer, "BEGIN IMMEDIATE", &writer->begin, error) &&
                    prepare(writer, "COMMIT", &writer->commit, error);
    for (enum statement statement = 0; prepared && statement < STATEMENT_COUNT; statement++) {
        sql.length = 0;
        statement_sql(statement, &sql);
        prepared = prepare(writer, buffer_text(&sql), &writer->statements[statement], error);
    }
    buffer_free(&sql);
    return prepared;
}

struct writer *writer_create(const struct database *database, void (*notify)(void *context), void *context,
                             struct error *error)
{
    struct writer *writer = memory_allocate(sizeof *writer);
    writer->connection = database->writing;
    writer->notify = notify;
    writer->context = context;
    if (prepare_all(writer, error)) return writer;
    writer_stop(writer);
    return NULL;
}

bool writer_start(struct writer *writer, const struct database *database, struct error *error)
{
    writer->sweeper = sweeper_start(database, error);
    return writer->sweeper && worker_start(&writer->worker, work, writer, error);
}

void writer_stop(struct writer *writer)
{
    if (!writer) return;
    worker_stop(&writer->worker);
    sweeper_stop(writer->sweeper);
    for (int i = 0; i < STATEMENT_COUNT; i++) sqlite3_finalize(writer->statements[i]);
    sqlite3_finalize(writer->begin);
    sqlite3_finalize(writer->commit);
    free(writer);
}

void writer_submit(struct writer *writer, struct batch *batch)
{
    pthread_mutex_lock(&writer->worker.mutex);
    queue_push(&writer->submitted, &batch->link);
    pthread_mutex_unlock(&writer->worker.mutex);
    pthread_cond_signal(&writer->worker.has_work);
}

struct queue writer_collect(struct writer *writer, bool wait)
{
    pthread_mutex_lock(&writer->worker.mutex);
    while (wait && (writer->busy || writer->submitted.first))
        pthread_cond_wait(&writer->worker.is_idle, &writer->worker.mutex);
    struct queue finished = queue_take(&writer->finished);
    pthread_mutex_unlock(&writer->worker.mutex);
    return finished;
}
