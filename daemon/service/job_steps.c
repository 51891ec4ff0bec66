#include "service/job_steps.h"

#include "base/memory.h"
#include "service/clients.h"
#include "service/commit.h"
#include "service/realtime.h"

#include <inttypes.h>

static bool may_write(const struct service *service, struct error *error)
{
    if (store_failure(service->store)) return service_is_ready(service, error);
    if (!service_is_backlogged(service)) return true;
    return fail(error, ERROR_TOO_MANY_REQUESTS, "writes are coming faster than the database can take them");
}

static bool create_world(struct job *job, struct host *host)
{
    uint64_t limit = host->service->limits.worlds;
    if (clients_find(host->service, host->owner)->worlds >= limit)
        return fail(&job->error, ERROR_LIMIT_EXCEEDED,
                    "this client has %" PRIu64 " worlds, which is the limit (--max-worlds)", limit);
    host_create_world(host);
    job->created = true;
    return true;
}

static bool answer_again(struct job *job, const struct world *world, const struct stored_receipt *receipt)
{
    if (receipt->fingerprint != update_fingerprint(job->update)) {
        error_set(&job->error, ERROR_KEY_REUSED,
                  "the key \"%.128s\" came before with other changes; give each update a key of its own",
                  job->key);
        return fail_in(&job->error, "key");
    }
    struct answer *answer = &job->answer;
    if (!answer_read(receipt->answer, answer, &job->leftovers.arena) || answer->to > world->log.newest)
        return fail(&job->error, ERROR_STORAGE_UNAVAILABLE, "the stored reply for this key is damaged");
    answer->duplicate = true;
    if (!event_log_reaches(&world->log, answer->from)) {
        answer->cursor_expired = true;
        answer->from = answer->to = world->log.newest;
    }
    return true;
}

static bool begin_update(struct job *job, struct host *host)
{
    if (!host->world && !create_world(job, host)) return false;
    struct world *world = host->world;

    if (job->key) {
        receipts_trim(&host->receipts, service_wall_ms(host->service), &host->ledger, commit_draft(host));
        const struct stored_receipt *receipt = receipts_find(&host->receipts, job->client, job->key);
        if (receipt) return answer_again(job, world, receipt);
    }
    if (!update_check(world, job->update, &host->service->limits, &job->error)) {
        if (job->created) host_drop_world(host);
        return false;
    }
    job->answer.from = world->log.newest;
    struct author author = {.client = job->client, .is_owner = true};
    update_apply(world, job->update, &author, &job->leftovers);
    return true;
}

static bool may_begin(struct job *job, const struct host *host)
{
    if (!host->world && !job->may_create) return host_fail_not_found(job->world, &job->error);
    return (job->kind == JOB_READ || may_write(host->service, &job->error)) &&
           (!job->vet || job->vet(job, host, &job->error));
}

void job_begin(struct job *job, struct host *host)
{
    if (may_begin(job, host) && job->kind == JOB_UPDATE) begin_update(job, host);
}

static struct texts texts_of(const struct id_set *set)
{
    return (struct texts){set->ids.items, set->ids.count};
}

static void make_answer(struct job *job, const struct world *world)
{
    struct answer *answer = &job->answer;
    answer->time_ms = world->now_ms;
    answer->to = world->log.newest;
    answer->unknown = texts_of(&job->leftovers.unknown);
    answer->denied = texts_of(&job->leftovers.denied);
    if (job->query) {
        struct error expiry;
        answer->limit = job->query->limit;
        answer->filter = job->query->filter;
        answer->cursor_expired = !feed_locate(&world->log, job->query, answer->from, &answer->from, &expiry);
    }
    if (!job->query || answer->cursor_expired) answer->from = answer->to;
}

static void keep_receipt(const struct job *job, struct host *host)
{
    struct buffer *record = &host->world->scratch;
    record->length = 0;
    answer_write(record, &job->answer);
    struct stored_receipt receipt = {job->client, job->key, .fingerprint = update_fingerprint(job->update),
                                     .answer = wire_reader(record->bytes, record->length)};
    receipts_add(&host->receipts, receipt, service_wall_ms(host->service), &host->ledger, commit_draft(host));
}

struct presentation {
    struct job *job;
    struct host *host;
};

static void present(void *context)
{
    const struct presentation *presentation = context;
    presentation->job->present(presentation->job, presentation->host, &presentation->job->error);
}

void job_conclude(struct job *job, struct host *host)
{
    if (!host->world) return;
    bool refused = job->error.code != ERROR_NONE;
    if (!refused && job->kind == JOB_UPDATE && !job->answer.duplicate) {
        make_answer(job, host->world);
        if (job->key) keep_receipt(job, host);
    }
    if (!refused && job->kind == JOB_DELETE) {
        ledger_delete_world(&host->ledger, commit_draft(host));
        commit_send(host, COMMIT_DELETION);
        return;
    }
    commit_changes(host);
    realtime_review(host, service_wall_ms(host->service));

    /* Presenting changes nothing, so running out of memory in it costs only this job. */
    if (!refused && job->present && !memory_attempt(present, &(struct presentation){job, host}))
        error_set(&job->error, ERROR_STORAGE_UNAVAILABLE, "the daemon ran out of memory");
}
