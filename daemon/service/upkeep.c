#include "service/upkeep.h"

#include "base/memory.h"
#include "service/commit.h"

/* Events beyond a world's `history` are kept this long, unless the log has grown this large. */
#define EVENT_GRACE_MS 10000
#define EVENT_GRACE_BYTES (32 * MIB)

/* Events and keys are dropped in bunches, at most this often. */
#define TIDY_INTERVAL_MS 200

/* A checkpoint waits longer the more rows it has to write, which keeps it to a small share of the writer's
 * time; but not past the size of journal that a restart can replay in a few seconds. */
#define CHECKPOINT_MIN_WAIT_MS 1000
#define CHECKPOINT_ROWS_PER_MS_OF_WAIT 32
#define CHECKPOINT_JOURNAL_BYTES (256 * MIB)

/* A slice of a checkpoint is short, so that other commits wait little for it; but it grows with what has been
 * journalled since the last slice, so that no load can outrun the checkpoint. */
#define SLICE_ROWS 256
#define JOURNAL_BYTES_PER_EXTRA_ROW 1024

/* About as long as a slice takes, which leaves the writer half its time. */
#define REST_BETWEEN_SLICES_MS 2

static int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static uint64_t earlier_seq(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t later_seq(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static void mark_ages(struct host *host, int64_t wall_ms)
{
    while (host->age_marks.count > 0 && host->age_marks.items[0].wall_ms <= wall_ms) {
        host->aged_seq = host->age_marks.items[0].seq;
        LIST_REMOVE(host->age_marks, host->age_marks.items);
    }
    struct age_mark *last = host->age_marks.count ? &host->age_marks.items[host->age_marks.count - 1] : NULL;
    uint64_t newest = host->world->log.newest;
    if (newest == (last ? last->seq : host->aged_seq)) return;
    if (last && last->wall_ms >= wall_ms + EVENT_GRACE_MS)
        last->seq = newest;
    else
        LIST_PUSH(host->age_marks, (struct age_mark){newest, wall_ms + EVENT_GRACE_MS + TIDY_INTERVAL_MS});
}

static uint64_t oldest_in_history(const struct host *host)
{
    uint64_t history = (uint64_t)host->world->settings.history;
    return host->committed_seq > history ? host->committed_seq - history + 1 : 1;
}

static uint64_t oldest_to_keep(const struct host *host)
{
    const struct event_log *log = &host->world->log;
    uint64_t wanted = oldest_in_history(host);
    if (wanted > log->oldest)
        wanted = earlier_seq(wanted,
                             later_seq(host->aged_seq + 1, event_log_oldest_within(log, EVENT_GRACE_BYTES)));
    uint64_t affordable = event_log_oldest_within(log, quota_for_events(host));
    return later_seq(wanted, earlier_seq(affordable, host->committed_seq + 1));
}

static int64_t tidy_due_ms(const struct host *host)
{
    int64_t due_ms = receipts_next_expiry_ms(&host->receipts);
    if (oldest_to_keep(host) > host->world->log.oldest)
        due_ms = 0;
    else if (oldest_in_history(host) > host->world->log.oldest && host->age_marks.count > 0)
        due_ms = earlier(due_ms, host->age_marks.items[0].wall_ms);
    return due_ms > host->tidied_ms + TIDY_INTERVAL_MS ? due_ms : host->tidied_ms + TIDY_INTERVAL_MS;
}

static void tidy(struct host *host, int64_t wall_ms)
{
    host->tidied_ms = wall_ms;
    ledger_trim_events(&host->ledger, host->world, oldest_to_keep(host), commit_draft(host));
    receipts_trim(&host->receipts, wall_ms, &host->ledger, commit_draft(host));
    commit_send(host, COMMIT_UPKEEP);
    quota_recount(host);
}

static int64_t checkpoint_due_ms(const struct host *host)
{
    const struct ledger *ledger = &host->ledger;
    if (host->checkpoint_in_flight) return NEVER; /* its commit wakes the host */
    if (ledger->checkpointing) return host->service->stopping ? 0 : host->sliced_ms + REST_BETWEEN_SLICES_MS;
    if (host->journal_since_ms == NEVER) return NEVER;
    if (host->service->stopping || ledger->journal_bytes >= CHECKPOINT_JOURNAL_BYTES) return 0;
    return host->journal_since_ms + CHECKPOINT_MIN_WAIT_MS +
           ledger->stale_count / CHECKPOINT_ROWS_PER_MS_OF_WAIT;
}

static void checkpoint(struct host *host)
{
    struct ledger *ledger = &host->ledger;
    uint64_t journalled = ledger->checkpointing ? ledger->journal_bytes - host->journal_bytes_paced : 0;
    if (!ledger->checkpointing) host->journal_since_ms = NEVER;
    ledger_checkpoint(ledger, host->world, SLICE_ROWS + (uint32_t)(journalled / JOURNAL_BYTES_PER_EXTRA_ROW),
                      commit_draft(host));
    host->journal_bytes_paced = ledger->journal_bytes;
    commit_send(host, COMMIT_CHECKPOINT);
}

static bool can_be_kept_up(const struct host *host)
{
    return host->world && !host->is_being_deleted && !store_failure(host->service->store);
}

void upkeep_do(struct host *host, int64_t wall_ms)
{
    if (!can_be_kept_up(host)) return;
    quota_recount(host);
    mark_ages(host, wall_ms);
    if (host->journal_since_ms == NEVER && host->ledger.journal_bytes > 0) host->journal_since_ms = wall_ms;
    if (tidy_due_ms(host) <= wall_ms) tidy(host, wall_ms);
    if (checkpoint_due_ms(host) <= wall_ms) checkpoint(host);
}

int64_t upkeep_next_ms(const struct host *host)
{
    return can_be_kept_up(host) ? earlier(tidy_due_ms(host), checkpoint_due_ms(host)) : NEVER;
}

void upkeep_reset(struct host *host)
{
    LIST_FREE(host->age_marks);
    host->aged_seq = 0;
    host->journal_since_ms = NEVER;
}
