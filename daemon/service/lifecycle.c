#include "service/lifecycle.h"

#include "service/commit.h"
#include "service/quota.h"
#include "service/token.h"
#include "store/store.h"

/* A recording's new segment may be what did not fit. Trying it again at once would fail every job. */
#define ROLL_DELAY_MS 30000

void lifecycle_drop_world(struct runner *runner)
{
    if (runner->ledger.number)
        runner->env->charge(runner->env, runner->owner, (struct usage){.worlds = 1}, (struct usage){0});
    world_destroy(runner->world);
    runner->world = NULL;
    ledger_free(&runner->ledger);
    receipts_free(&runner->receipts);
    map_free_all(&runner->members);
    recording_free(&runner->recording);
    quota_recount(runner);
    commit_discard_draft(runner);
    LIST_FREE(runner->age_marks);
    runner->journal_since_ms = NEVER;
    runner->clock_is_running = runner->is_being_deleted = false;
    runner->aged_seq = runner->committed_seq = 0;
    runner->committed_ms = 0;
}

static void adopt_ledger(struct runner *runner, struct ledger ledger)
{
    runner->ledger = ledger;
    runner->loaded_ms = runner_wall_ms(runner);
    runner->env->charge(runner->env, runner->owner, (struct usage){0}, (struct usage){.worlds = 1});
}

void lifecycle_create_world(struct runner *runner, struct world *imported)
{
    lifecycle_drop_world(runner);
    adopt_ledger(runner, ledger_for_new_world(runner->env->new_world_number(runner->env), runner->owner,
                                              runner->name));
    runner->world = imported;
    if (!imported) world_create(&runner->world, token_draw_number());
    runner->world->tally = &runner->tally;
}

static void restore_receipt(void *context, const struct stored_receipt *receipt)
{
    struct runner *runner = context;
    if (runner->stage == STAGE_UNDOING) return; /* lifecycle_undo() keeps the receipts in memory */
    receipts_restore(&runner->receipts, receipt, runner->loaded_ms);
}

static void restore_member(void *context, const char *client, const char *role)
{
    struct runner *runner = context;
    enum role stored = strcmp(role, role_names[ROLE_WRITER]) == 0 ? ROLE_WRITER : ROLE_READER;
    members_obtain(&runner->members, client)->role = stored;
    members_commit_role(&runner->members, client, stored);
}

bool lifecycle_load(struct runner *runner, struct error *error)
{
    struct loading loading = {runner->owner,   runner->name,      token_draw_number(),
                              restore_receipt, .context = runner, .take_member = restore_member};
    /* Reading a large level again would hold up every world. */
    if (runner->world) {
        loading.known_levels = runner->world->levels;
        runner->world->levels = (struct map){0};
    }
    lifecycle_drop_world(runner);
    struct error cause;
    runner->loaded_ms = runner_wall_ms(runner); /* from which the keys are kept afresh */
    bool is_loaded = runner->env->load(runner->env, &loading, &cause);
    world_free_levels(&loading.known_levels);
    if (!is_loaded)
        return fail(error, cause.code, "the world \"%s\" can't be loaded: %.300s", runner->key, cause.detail);
    runner->is_lost = false;
    if (!loading.world) return true;

    runner->world = loading.world;
    runner->world->tally = &runner->tally;
    adopt_ledger(runner, loading.ledger);
    runner->recording.stored = loading.recording;
    runner->recording.seq = runner->committed_seq = runner->world->log.newest;
    runner->committed_ms = runner->world->now_ms;
    quota_recount(runner);
    return true;
}

void lifecycle_lose(struct runner *runner, int64_t delay_ms)
{
    runner->is_lost = true;
    runner->reload_ms = runner_wall_ms(runner) + delay_ms;
    runner->stage = STAGE_BETWEEN_JOBS;
    runner->next_roll_ms = runner_wall_ms(runner) + ROLL_DELAY_MS;
    struct queue jobs = queue_take(&runner->jobs);
    for (struct queue_link *link; (link = queue_pop(&jobs));) {
        struct job *job = CONTAINER_OF(link, struct job, link);
        /* Else a game that keeps writing to a full disk would keep its world from being deleted. */
        if (delay_ms == 0 && job_frees_space(job)) {
            queue_push(&runner->jobs, link);
            continue;
        }
        runner_fail_lost(runner, &job->error);
        job->finish(job);
    }
}

/* A load starts every timeout afresh. A refusal must not, or a client that kept on being refused would keep
 * keys, old events and silent holders alive, and hold back checkpoints and a real-time clock. */
bool lifecycle_undo(struct runner *runner, struct error *error)
{
    const struct runner before = *runner;
    runner->receipts = (struct receipts){0};
    runner->members = (struct map){0};
    memset(&runner->age_marks, 0, sizeof runner->age_marks);

    bool is_loaded = lifecycle_load(runner, error);
    map_free_all(&runner->members);
    runner->receipts = before.receipts;
    runner->members = before.members;
    runner->age_marks = before.age_marks;
    if (!is_loaded) return false;

    runner->loaded_ms = before.loaded_ms;
    runner->clock_is_running = before.clock_is_running;
    runner->aged_seq = before.aged_seq;
    runner->journal_since_ms = before.ledger.checkpointing ? 0 : before.journal_since_ms;
    runner->recording.has_reader = before.recording.has_reader;
    runner->stage = STAGE_APPLYING;
    return true;
}
