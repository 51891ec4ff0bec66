#include "sim/early_decisions.h"

void early_decisions_free(struct early_decisions *ahead)
{
    ahead->is_open = false;
    LIST_EACH (room, ahead->rooms) {
        if (!*room) continue;
        free((*room)->view);
        scan_free(&(*room)->scan);
        arena_free(&(*room)->decisions);
        free(*room);
    }
    LIST_FREE(ahead->rooms);
    LIST_FREE(ahead->scans);
    LIST_FREE(ahead->spoiled);
    LIST_FREE(ahead->by_slot);
}
