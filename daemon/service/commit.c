#include "service/commit.h"

/* A part is made while its actors are still in the cache, and sent when a few have been gathered. */
#define PART_ACTORS 96
#define PART_EVENTS 4096
#define PART_BYTES (128 * KIB)

void commit_destroy(struct commit *commit)
{
    if (commit) buffer_free(&commit->write.batch.commands);
    free(commit);
}

struct batch *commit_draft(struct runner *runner)
{
    if (!runner->draft) runner->draft = memory_allocate(sizeof *runner->draft);
    return &runner->draft->write.batch;
}

void commit_discard_draft(struct runner *runner)
{
    commit_destroy(runner->draft);
    runner->draft = NULL;
}

void commit_send(struct runner *runner, enum commit_kind kind)
{
    struct commit *commit = runner->draft;
    if (!commit || commit->write.batch.commands.length == 0) return;
    runner->draft = NULL;
    commit->runner = runner;
    commit->kind = kind;
    commit->seq = runner->ledger.saved_seq;
    commit->time_ms = runner->ledger.saved_ms;

    if (kind == COMMIT_CHANGES || kind == COMMIT_DELETION) runner->awaited = commit;
    if (kind == COMMIT_DELETION) runner->is_being_deleted = true;
    if (kind == COMMIT_CHECKPOINT) runner->checkpoint_in_flight = true;
    runner->commits_in_flight++;
    runner->env->submit(runner->env, &commit->write);
}

void commit_changes(struct runner *runner)
{
    recording_save(&runner->recording, runner->world, commit_draft(runner));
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

void commit_stray_levels(struct runner *runner)
{
    struct batch *draft = commit_draft(runner);
    stored_levels_discard_strays(runner->ledger.number, draft);
    draft->may_use_reserve = true;
    commit_send(runner, COMMIT_MAINTENANCE);
}

void commit_part(struct runner *runner)
{
    uint64_t events = runner->world->log.newest - runner->ledger.saved_seq;
    if (runner->world->unsaved.actors.count < PART_ACTORS && events < PART_EVENTS) return;
    struct batch *draft = commit_draft(runner);
    ledger_save_part(&runner->ledger, runner->world, draft);
    if (draft->commands.length >= PART_BYTES) commit_send(runner, COMMIT_PART);
}
