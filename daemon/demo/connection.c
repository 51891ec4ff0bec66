#include "demo/connection.h"

#include "base/memory.h"
#include "service/service.h"

/* The events are only copied here: they are not true until the job has been committed. */
static bool present(struct job *job, struct runner *runner, struct error *error)
{
    (void)error;
    struct connection *connection = CONTAINER_OF(job, struct connection, job);
    const struct event_log *log = &runner->world->log;
    for (uint64_t seq = job->answer.from + 1; seq <= job->answer.to; seq++) {
        struct event event;
        event_log_read(log, seq, &event);
        event_write(&connection->events, &event);
    }
    connection->next_cursor = event_log_cursor(log, job->answer.to);
    return true;
}

static enum reply_status status_of(const struct connection *connection)
{
    const struct answer *answer = &connection->job.answer;
    switch (connection->job.error.code) {
    case ERROR_NONE: break;
    case ERROR_TOO_MANY_REQUESTS:
    case ERROR_WORLD_HELD:
    case ERROR_STORAGE_UNAVAILABLE: return REPLY_TRY_AGAIN;
    case ERROR_WORLD_NOT_FOUND: return REPLY_WORLD_DELETED;
    default: return REPLY_REFUSED;
    }
    if (!answer->cursor_expired) return REPLY_OK;

    /* A world never goes back on an answer, so this is a new one, made between two updates. */
    bool is_another = answer->time_ms < connection->time_ms || answer->to < connection->cursor.seq;
    return is_another ? REPLY_WORLD_DELETED : REPLY_MISSED_EVENTS;
}

static void finish(struct job *job)
{
    struct connection *connection = CONTAINER_OF(job, struct connection, job);
    struct reply reply = {status_of(connection), job->error.detail, job->created, job->answer.time_ms,
                          wire_reader(connection->events.bytes, connection->events.length)};
    if (job->error.code == ERROR_NONE) {
        connection->has_cursor = true;
        connection->cursor = connection->next_cursor;
        connection->time_ms = job->answer.time_ms;
    }
    connection->on_reply(connection, reply);
}

void connection_send(struct connection *connection, const struct buffer *json)
{
    struct job *job = &connection->job;
    struct submission *submission = &connection->submission;
    job_reset(job);
    arena_free(&connection->arena);
    connection->events.length = 0;

    *submission = (struct submission){.query = {connection->has_cursor ? FEED_FROM_CURSOR : FEED_FROM_NOW,
                                                connection->cursor, .limit = UINT32_MAX}};
    *job = (struct job){.kind = JOB_UPDATE,
                        .client = ADMIN_CLIENT,
                        .owner = ADMIN_CLIENT,
                        .world = DEMO_WORLD,
                        .update = &submission->update,
                        .may_create = !connection->has_cursor,
                        .query = &submission->query,
                        .present = present,
                        .finish = finish};
    struct decoder decoder = {&connection->arena, &connection->service->limits, &job->error};
    if (!parse_json(&decoder, json->bytes, json->length, decode_update, submission) ||
        !service_submit(connection->service, job))
        finish(job);
}

void connection_free(struct connection *connection)
{
    job_reset(&connection->job);
    arena_free(&connection->arena);
    buffer_free(&connection->events);
}
