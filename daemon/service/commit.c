#include "service/commit.h"

#include "base/memory.h"
#include "service/job_steps.h"
#include "service/subscriber.h"

/* A part is made while its actors are still in the cache, and sent when a few have been gathered. */
#define PART_ACTORS 96
#define PART_EVENTS 4096
#define PART_BYTES (128 * KIB)

#define IMPORT_PARTS_IN_FLIGHT 4

struct commit {
    struct batch batch;
    struct host *host;
    enum commit_kind kind;
    uint64_t seq;
    int64_t time_ms;
    uint64_t sent_ns;
    struct queue jobs;
};

static void commit_destroy(struct commit *commit)
{
    if (commit) buffer_free(&commit->batch.commands);
    free(commit);
}

struct batch *commit_draft(struct host *host)
{
    if (!host->draft) host->draft = memory_allocate(sizeof *host->draft);
    return &host->draft->batch;
}

void commit_discard_draft(struct host *host)
{
    commit_destroy(host->draft);
    host->draft = NULL;
}

void commit_send(struct host *host, enum commit_kind kind)
{
    struct commit *commit = host->draft;
    if (!commit || commit->batch.commands.length == 0) return;
    host->draft = NULL;
    commit->host = host;
    commit->kind = kind;
    commit->sent_ns = uv_hrtime();
    commit->seq = host->ledger.saved_seq;
    commit->time_ms = host->ledger.saved_ms;

    if (kind == COMMIT_CHANGES || kind == COMMIT_DELETION) host->awaited = commit;
    if (kind == COMMIT_DELETION) host->is_being_deleted = true;
    if (kind == COMMIT_CHECKPOINT) host->checkpoint_in_flight = true;
    host->commits_in_flight++;
    store_submit(host->service->store, &commit->batch);
}

void commit_changes(struct host *host)
{
    recording_save(host);
    ledger_save(&host->ledger, host->world, commit_draft(host));
    commit_send(host, COMMIT_CHANGES);
}

void commit_deletion(struct host *host, int64_t number, enum commit_kind kind)
{
    commit_discard_draft(host);
    struct batch *draft = commit_draft(host);
    ledger_delete_world(&(struct ledger){.number = number}, draft);
    draft->may_use_reserve = true;
    commit_send(host, kind);
}

void commit_part(struct host *host)
{
    uint64_t events = host->world->log.newest - host->ledger.saved_seq;
    if (host->world->unsaved.slots.count < PART_ACTORS && events < PART_EVENTS) return;
    struct batch *draft = commit_draft(host);
    ledger_save_part(&host->ledger, host->world, draft);
    if (draft->commands.length >= PART_BYTES) commit_send(host, COMMIT_PART);
}

enum progress commit_import(struct host *host)
{
    if (host->commits_in_flight >= IMPORT_PARTS_IN_FLIGHT) return PROGRESS_WAITING;
    if (ledger_save_imported(&host->ledger, host->world, commit_draft(host))) return PROGRESS_DONE;
    commit_send(host, COMMIT_PART);
    return PROGRESS_MADE;
}

void commit_await(struct host *host, struct job *job)
{
    if (host->awaited)
        queue_push(&host->awaited->jobs, &job->link);
    else
        job->finish(job);
}

static void take_effect(struct host *host, const struct commit *commit)
{
    if (commit->kind == COMMIT_DELETION) {
        subscribers_end_with_world(host);
        host_drop_world(host);
        return;
    }
    if (commit->kind != COMMIT_CHANGES) return;
    histogram_add(&host->service->counts.commits, (uv_hrtime() - commit->sent_ns) / 1000);
    host->has_new_events |= commit->seq > host->committed_seq;
    host->committed_seq = commit->seq;
    host->committed_ms = commit->time_ms;
}

void commit_finish(struct batch *batch)
{
    struct commit *commit = CONTAINER_OF(batch, struct commit, batch);
    struct host *host = commit->host;
    host->commits_in_flight--;
    if (host->awaited == commit) host->awaited = NULL;
    if (commit->kind == COMMIT_CHECKPOINT) {
        host->checkpoint_in_flight = false;
        host->sliced_ms = service_wall_ms(host->service);
    }

    if (!batch->failure) take_effect(host, commit);
    for (struct queue_link *link; (link = queue_pop(&commit->jobs));) {
        struct job *job = CONTAINER_OF(link, struct job, link);
        if (batch->failure)
            host_fail_lost(host, &job->error);
        else
            job_take_effect(job, host);
        job->finish(job);
    }
    if (batch->failure) host_lose(host, 0);
    service_schedule(host->service, host);
    commit_destroy(commit);
}
