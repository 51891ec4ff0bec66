#include "service/undo.h"

#include "service/commit.h"

void undo_begin(struct host *host)
{
    /* The draft may drop expired keys, which memory has dropped already. Its other parts will never count. */
    commit_send(host, COMMIT_PART);
    host->stage = STAGE_UNDOING;
}

/* A load starts every timer afresh. A refusal must not, or a client that kept on being refused would keep
 * keys and silent holders alive, and hold a real-time clock back. */
bool undo_finish(struct host *host, struct error *error)
{
    struct receipts receipts = host->receipts;
    struct members members = host->members;
    int64_t loaded_ms = host->loaded_ms;
    bool clock_is_running = host->clock_is_running;
    host->receipts = (struct receipts){0};
    host->members = (struct members){0};

    bool is_loaded = host_load(host, error);
    members_free(&host->members);
    host->receipts = receipts;
    host->members = members;
    if (!is_loaded) return false;

    host->loaded_ms = loaded_ms;
    host->clock_is_running = clock_is_running;
    host->stage = STAGE_APPLYING;
    return true;
}
