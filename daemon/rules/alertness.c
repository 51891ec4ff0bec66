#include "rules/action.h"

bool alertness_is_busy(const struct actor *npc)
{
    return !actor_is_player(npc) && actor_is_in_action(npc) &&
           (actor_is_fighter(npc) || !action_is_idle(npc->state.action) ||
            actor_has_memory(npc, MEMORY_LEAD));
}

int64_t alertness_next_ms(const struct settings *settings, unsigned group, int64_t now_ms)
{
    int64_t interval_ms = settings->alert_interval_ms;
    int64_t due_ms = now_ms - now_ms % interval_ms + group * interval_ms / ALERT_GROUPS;
    return due_ms > now_ms ? due_ms : due_ms + interval_ms;
}
