#include "service/undo.h"

#include "service/commit.h"

void undo_begin(struct host *host)
{
    /* The draft may drop expired keys, which memory has dropped already. Its other parts will never count. */
    commit_send(host, COMMIT_PART);
    host->stage = STAGE_UNDOING;
}

/* A load starts every timer afresh. A refusal must not, or a client that kept on being refused would keep
 * keys, old events and silent holders alive, and hold back checkpoints and a real-time clock. */
bool undo_finish(struct host *host, struct error *error)
{
    const struct host before = *host;
    host->receipts = (struct receipts){0};
    host->members = (struct members){0};
    memset(&host->age_marks, 0, sizeof host->age_marks);

    bool is_loaded = host_load(host, error);
    members_free(&host->members);
    host->receipts = before.receipts;
    host->members = before.members;
    host->age_marks = before.age_marks;
    if (!is_loaded) return false;

    host->loaded_ms = before.loaded_ms;
    host->clock_is_running = before.clock_is_running;
    host->aged_seq = before.aged_seq;
    host->journal_since_ms = before.ledger.checkpointing ? 0 : before.journal_since_ms;
    host->recording.has_reader = before.recording.has_reader;
    host->stage = STAGE_APPLYING;
    return true;
}
