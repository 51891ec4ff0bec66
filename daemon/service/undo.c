#include "service/undo.h"

#include "service/commit.h"

void undo_begin(struct runner *runner)
{
    /* The draft may drop expired keys, which memory has dropped already. Its other parts will never count. */
    commit_send(runner, COMMIT_PART);
    runner->stage = STAGE_UNDOING;
}

/* A load starts every timer afresh. A refusal must not, or a client that kept on being refused would keep
 * keys, old events and silent holders alive, and hold back checkpoints and a real-time clock. */
bool undo_finish(struct runner *runner, struct error *error)
{
    const struct runner before = *runner;
    runner->receipts = (struct receipts){0};
    runner->members = (struct members){0};
    memset(&runner->age_marks, 0, sizeof runner->age_marks);

    bool is_loaded = runner_load(runner, error);
    members_free(&runner->members);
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
