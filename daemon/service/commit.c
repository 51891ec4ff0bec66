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
    struct runner *runner;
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

struct batch *commit_draft(struct runner *runner)
{
    if (!runner->draft) runner->draft = memory_allocate(sizeof *runner->draft);
    return &runner->draft->batch;
}

void commit_discard_draft(struct runner *runner)
{
    commit_destroy(runner->draft);
    runner->draft = NULL;
}

void commit_send(struct runner *runner, enum commit_kind kind)
{
    struct commit *commit = runner->draft;
    if (!commit || commit->batch.commands.length == 0) return;
    runner->draft = NULL;
    commit->runner = runner;
    commit->kind = kind;
    commit->sent_ns = uv_hrtime();
    commit->seq = runner->ledger.saved_seq;
    commit->time_ms = runner->ledger.saved_ms;

    if (kind == COMMIT_CHANGES || kind == COMMIT_DELETION) runner->awaited = commit;
    if (kind == COMMIT_DELETION) runner->is_being_deleted = true;
    if (kind == COMMIT_CHECKPOINT) runner->checkpoint_in_flight = true;
    runner->commits_in_flight++;
    store_submit(runner->service->store, &commit->batch);
}

void commit_changes(struct runner *runner)
{
    recording_save(runner);
    ledger_save(&runner->ledger, runner->world, commit_draft(runner));
    commit_send(runner, COMMIT_CHANGES);
}

void commit_deletion(struct runner *runner, int64_t number, enum commit_kind kind)
{
    commit_discard_draft(runner);
    struct batch *draft = commit_draft(runner);
    ledger_delete_world(&(struct ledger){.number = number}, draft);
    draft->may_use_reserve = true;
    commit_send(runner, kind);
}

void commit_part(struct runner *runner)
{
    uint64_t events = runner->world->log.newest - runner->ledger.saved_seq;
    if (runner->world->unsaved.slots.count < PART_ACTORS && events < PART_EVENTS) return;
    struct batch *draft = commit_draft(runner);
    ledger_save_part(&runner->ledger, runner->world, draft);
    if (draft->commands.length >= PART_BYTES) commit_send(runner, COMMIT_PART);
}

enum progress commit_import(struct runner *runner)
{
    if (runner->commits_in_flight >= IMPORT_PARTS_IN_FLIGHT) return PROGRESS_WAITING;
    if (ledger_save_imported(&runner->ledger, runner->world, commit_draft(runner))) return PROGRESS_DONE;
    commit_send(runner, COMMIT_PART);
    return PROGRESS_MADE;
}

void commit_await(struct runner *runner, struct job *job)
{
    if (runner->awaited)
        queue_push(&runner->awaited->jobs, &job->link);
    else
        job->finish(job);
}

static void take_effect(struct runner *runner, const struct commit *commit)
{
    if (commit->kind == COMMIT_DELETION) {
        subscribers_end_with_world(runner);
        runner_drop_world(runner);
        return;
    }
    if (commit->kind != COMMIT_CHANGES) return;
    histogram_add(&runner->service->counts.commits, (uv_hrtime() - commit->sent_ns) / 1000);
    runner->has_new_events |= commit->seq > runner->committed_seq;
    runner->committed_seq = commit->seq;
    runner->committed_ms = commit->time_ms;
}

void commit_finish(struct batch *batch)
{
    struct commit *commit = CONTAINER_OF(batch, struct commit, batch);
    struct runner *runner = commit->runner;
    runner->commits_in_flight--;
    if (runner->awaited == commit) runner->awaited = NULL;
    if (commit->kind == COMMIT_CHECKPOINT) {
        runner->checkpoint_in_flight = false;
        runner->sliced_ms = service_wall_ms(runner->service);
    }

    if (!batch->failure) take_effect(runner, commit);
    for (struct queue_link *link; (link = queue_pop(&commit->jobs));) {
        struct job *job = CONTAINER_OF(link, struct job, link);
        if (batch->failure)
            runner_fail_lost(runner, &job->error);
        else
            job_take_effect(job, runner);
        job->finish(job);
    }
    if (batch->failure) runner_lose(runner, 0);
    service_schedule(runner->service, runner);
    commit_destroy(commit);
}
