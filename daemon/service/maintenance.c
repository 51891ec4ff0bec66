#include "service/maintenance.h"

#include "base/memory.h"
#include "service/commit.h"
#include "service/quota.h"

#include <sys/param.h>

/* Events beyond a world's `history` are kept this long, unless the log has grown this large. */
#define EVENT_GRACE_MS 10000
#define EVENT_GRACE_BYTES (32 * MIB)

/* Events and keys are dropped in bunches, at most this often. */
#define TIDY_INTERVAL_MS 200

/* Events that nobody is waiting for are committed at multiples of this, so that worlds share a transaction.
 */
#define SAVE_INTERVAL_MS 5000

/* An update that is undone takes the world back to its last commit, which should not be long before it. */
#define MAX_UNDONE_MS 1000

/* A checkpoint waits longer the more rows of `actors` it has to write, which keeps it to a small share of the
 * writer's time. A long journal would slow a restart, so that cuts the wait short, and the rows with it. */
#define CHECKPOINT_MIN_WAIT_MS 1000
#define CHECKPOINT_ROWS_PER_MS_OF_WAIT 24
#define CHECKPOINT_JOURNAL_BYTES (64 * MIB)

/* A world that keeps changing would write the same rows again and again. So after a checkpoint it rests, for
 * longer the more rows that had. */
#define CHECKPOINT_REST_MS_PER_ROW 10
#define CHECKPOINT_MAX_REST_MS 10000

/* A slice of a checkpoint is short, so that other commits wait little for it; but it grows with what has been
 * journalled since the last slice, so that no load can outrun the checkpoint. */
#define SLICE_ROWS 256
#define JOURNAL_BYTES_PER_EXTRA_ROW 1024

/* About as long as a slice takes, which leaves the writer half its time. */
#define REST_BETWEEN_SLICES_MS 2

static bool must_save(struct runner *runner, int64_t wall_ms)
{
    const struct world *world = runner->world;
    const struct ledger *ledger = &runner->ledger;
    if (runner_conditions(runner).is_stopping) return true;
    if (!ledger_has_news(ledger, world)) return false;
    const struct job *job = QUEUE_FIRST(runner->jobs, struct job);
    if (job && job->kind == JOB_UPDATE && world->now_ms - ledger->saved_ms > MAX_UNDONE_MS) return true;
    if (!ledger_has_events(ledger, world)) return false;
    if (runner->save_ms == NEVER) runner->save_ms = wall_ms - wall_ms % SAVE_INTERVAL_MS + SAVE_INTERVAL_MS;
    /* A recording takes or refuses each commit whole, so its commits are kept small. */
    bool is_recorded = runner->recording.stored.id && !runner->recording.stored.is_full;
    return runner->subscriber_count > 0 || is_recorded || wall_ms >= runner->save_ms;
}

/* A checkpoint writes actors as they are, so the journal must have caught up with them. */
static void save_for_checkpoint(struct runner *runner)
{
    if (!ledger_has_news(&runner->ledger, runner->world)) return;
    bool is_quiet = runner->is_quiet && !ledger_has_events(&runner->ledger, runner->world);
    commit_changes(runner);
    runner->is_quiet = is_quiet;
}

static void mark_ages(struct runner *runner, int64_t wall_ms)
{
    while (runner->age_marks.count > 0 && runner->age_marks.items[0].wall_ms <= wall_ms) {
        runner->aged_seq = runner->age_marks.items[0].seq;
        LIST_REMOVE(runner->age_marks, runner->age_marks.items);
    }
    struct age_mark *last =
        runner->age_marks.count ? &runner->age_marks.items[runner->age_marks.count - 1] : NULL;
    uint64_t newest = runner->world->log.newest;
    if (newest == (last ? last->seq : runner->aged_seq)) return;
    if (last && last->wall_ms >= wall_ms + EVENT_GRACE_MS)
        last->seq = newest;
    else
        LIST_PUSH(runner->age_marks, (struct age_mark){newest, wall_ms + EVENT_GRACE_MS + TIDY_INTERVAL_MS});
}

static uint64_t oldest_in_history(const struct runner *runner)
{
    uint64_t history = (uint64_t)runner->world->settings.history;
    return runner->committed_seq > history ? runner->committed_seq - history + 1 : 1;
}

static uint64_t oldest_to_keep(const struct runner *runner)
{
    const struct event_log *log = &runner->world->log;
    uint64_t wanted = oldest_in_history(runner);
    if (wanted > log->oldest) {
        uint64_t within_grace = event_log_oldest_within(log, EVENT_GRACE_BYTES);
        wanted = MIN(wanted, MAX(runner->aged_seq + 1, within_grace));
    }
    uint64_t affordable = event_log_oldest_within(log, quota_for_events(runner, runner->usage.events));
    return MAX(wanted, MIN(affordable, runner->committed_seq + 1));
}

static int64_t tidy_due_ms(const struct runner *runner)
{
    int64_t due_ms = receipts_next_expiry_ms(&runner->receipts);
    if (oldest_to_keep(runner) > runner->world->log.oldest)
        due_ms = 0;
    else if (oldest_in_history(runner) > runner->world->log.oldest && runner->age_marks.count > 0)
        due_ms = MIN(due_ms, runner->age_marks.items[0].wall_ms);
    return MAX(due_ms, runner->tidied_ms + TIDY_INTERVAL_MS);
}

static void tidy(struct runner *runner, int64_t wall_ms)
{
    runner->tidied_ms = wall_ms;
    ledger_trim_events(&runner->ledger, runner->world, oldest_to_keep(runner), commit_draft(runner));
    receipts_trim(&runner->receipts, wall_ms, &runner->ledger, commit_draft(runner));
    commit_send(runner, COMMIT_MAINTENANCE);
    quota_recount(runner);
}

static int64_t checkpoint_due_ms(const struct runner *runner)
{
    const struct ledger *ledger = &runner->ledger;
    if (runner->checkpoint_in_flight) return NEVER; /* its commit wakes the runner */
    if (ledger->checkpointing)
        return runner_conditions(runner).is_stopping ? 0 : runner->sliced_ms + REST_BETWEEN_SLICES_MS;
    if (runner->journal_since_ms == NEVER) return NEVER;
    if (runner_conditions(runner).is_stopping || ledger->journal_bytes >= CHECKPOINT_JOURNAL_BYTES) return 0;
    return MAX(runner->rested_ms, runner->journal_since_ms + CHECKPOINT_MIN_WAIT_MS +
                                      ledger->stale_count / CHECKPOINT_ROWS_PER_MS_OF_WAIT);
}

static void checkpoint(struct runner *runner, int64_t wall_ms)
{
    struct ledger *ledger = &runner->ledger;
    save_for_checkpoint(runner);
    if (!ledger->checkpointing) {
        int64_t rows = (wall_ms - runner->journal_since_ms) * CHECKPOINT_ROWS_PER_MS_OF_WAIT;
        ledger_begin_checkpoint(ledger, runner_conditions(runner).is_stopping ? INT64_MAX : rows);
        runner->rested_ms =
            wall_ms + MIN((int64_t)ledger->stale_count * CHECKPOINT_REST_MS_PER_ROW, CHECKPOINT_MAX_REST_MS);
        runner->is_quiet = rows >= ledger->stale_count;
        runner->journal_since_ms = NEVER;
        runner->journal_bytes_paced = 0;
    }
    uint64_t journalled = ledger->journal_bytes - runner->journal_bytes_paced;
    ledger_checkpoint(ledger, runner->world, SLICE_ROWS + (int64_t)(journalled / JOURNAL_BYTES_PER_EXTRA_ROW),
                      commit_draft(runner));
    runner->journal_bytes_paced = ledger->journal_bytes;
    commit_send(runner, COMMIT_CHECKPOINT);
}

static bool can_be_maintained(const struct runner *runner)
{
    return runner->world && !runner->is_being_deleted && !runner_conditions(runner).storage_failure;
}

void maintenance_do(struct runner *runner, int64_t wall_ms)
{
    if (runner->world && must_save(runner, wall_ms)) commit_changes(runner);
    if (!can_be_maintained(runner)) return;
    quota_recount(runner);
    mark_ages(runner, wall_ms);
    const struct ledger *ledger = &runner->ledger;
    bool is_behind = ledger->journal_bytes > 0 || (ledger->stale_count > 0 && !ledger->checkpointing);
    bool can_wait = runner->is_quiet && !runner_conditions(runner).is_stopping;
    if (runner->journal_since_ms == NEVER && is_behind && !can_wait) runner->journal_since_ms = wall_ms;
    if (tidy_due_ms(runner) <= wall_ms) tidy(runner, wall_ms);
    if (checkpoint_due_ms(runner) <= wall_ms) checkpoint(runner, wall_ms);
}

int64_t maintenance_next_ms(const struct runner *runner)
{
    if (!can_be_maintained(runner)) return NEVER;
    int64_t tidy_ms = tidy_due_ms(runner);
    int64_t checkpoint_ms = checkpoint_due_ms(runner);
    int64_t save_ms = runner->save_ms != NEVER && runner->subscriber_count > 0 ? 0 : runner->save_ms;
    return MIN(MIN(tidy_ms, checkpoint_ms), save_ms);
}
