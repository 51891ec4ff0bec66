#include "sim/sight_query.h"

#include "sim/mind.h"
#include "sim/scan.h"

bool sight_query_ask(struct world *world, struct actor *npc)
{
    if (scan_idle_reason(npc) != REASON_NONE) return false;
    if (actor_moment_ms(npc, MEMORY_SIGHT_WAIT) != NEVER) return true;

    const actor_list *doubts = scan_doubts(&world->scan, world, npc);
    if (doubts->count == 0) return false;

    world->scratch.length = 0;
    for (uint32_t i = 0; i < doubts->count && i < MAX_SIGHT_TARGETS; i++)
        wire_put_text(&world->scratch, doubts->items[i]->id);
    struct event query = {.type = EVENT_SIGHT_QUERY,
                          .targets = {world->scratch.bytes, world->scratch.length}};
    world_emit(world, npc, &query);

    mind_set_moment(world, npc, MEMORY_SIGHT_WAIT, world->now_ms + SIGHT_WAIT_MS);
    world_review_timer(world, npc);
    return true;
}

void sight_query_end(struct world *world, struct actor *npc)
{
    if (actor_moment_ms(npc, MEMORY_SIGHT_WAIT) == NEVER) return;
    mind_forget(world, npc, MEMORY_SIGHT_WAIT);
    agenda_prompt(&world->agenda, npc);
}
