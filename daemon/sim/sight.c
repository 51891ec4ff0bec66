#include "sim/sight.h"

#include "sim/footprint.h"

static bool is_about(const struct sight_report *report, const struct actor *other)
{
    return report->target.slot == other->slot && report->target.stamp == other->mind.stay;
}

const struct sight_report *sight_find_report(const struct actor *npc, const struct actor *other)
{
    LIST_EACH (report, npc->mind.sights)
        if (is_about(report, other)) return report;
    return NULL;
}

bool sight_is_clear(const struct world *world, const struct actor *npc, const struct actor *other)
{
    const struct sight_report *report = sight_find_report(npc, other);
    if (report) return report->clear;

    const struct settings *settings = &world->settings;
    if (settings->sight == SIGHT_ASK) return false;
    const struct box_tree *boxes = &npc->filing.space->boxes;
    return boxes->count == 0 ||
           !box_tree_touches(boxes, actor_head(npc, settings), actor_head(other, settings));
}

bool sight_needs_reports(const struct world *world, const struct actor *npc)
{
    if (world->settings.sight == SIGHT_ASK) return true;
    const struct box_tree *boxes = &npc->filing.space->boxes;
    struct vec3 head = actor_head(npc, &world->settings);
    return boxes->count > 0 && box_tree_touches(boxes, head, head);
}

struct actor *sight_report_target(const struct world *world, const struct sight_report *report)
{
    struct actor *target = world_actor_in(world, report->target.slot);
    return target && is_about(report, target) ? target : NULL;
}

void sight_store_report(struct world *world, struct actor *npc, const struct actor *other, bool clear)
{
    struct mind *mind = &npc->mind;
    uint32_t kept = 0;
    LIST_EACH (report, mind->sights) {
        const struct actor *target = sight_report_target(world, report);
        if (target && target != other) mind->sights.items[kept++] = *report;
    }
    mind->sights.count = kept;

    if (kept >= MAX_SIGHT_REPORTS) {
        struct sight_report *oldest = mind->sights.items;
        if (mind->target && is_about(oldest, mind->target)) oldest++; /* or a crowd would hide the target */
        LIST_REMOVE(mind->sights, oldest);
    }
    world->counted_bytes -= footprint_of_sights(mind);
    LIST_PUSH(mind->sights, (struct sight_report){{other->slot, other->mind.stay}, clear});
    world->counted_bytes += footprint_of_sights(mind);
    world_note_unsaved(world, npc, UNSAVED_MIND);
}

void sight_forget(struct world *world, struct actor *actor)
{
    actor->mind.sights.count = 0;
    actor->mind.stay = world_new_stamp(world);
    world_note_unsaved(world, actor, UNSAVED_MIND);
}

bool sight_ask(struct world *world, struct actor *npc)
{
    if (scan_idle_reason(npc) != REASON_NONE) return false;
    if (npc->mind.sight_deadline_ms != NEVER) return true;

    const actor_list *doubts = scan_doubts(&world->scan, world, npc);
    if (doubts->count == 0) return false;

    world->scratch.length = 0;
    for (uint32_t i = 0; i < doubts->count && i < MAX_SIGHT_TARGETS; i++)
        wire_put_text(&world->scratch, doubts->items[i]->id);
    struct event query = {.type = EVENT_SIGHT_QUERY,
                          .targets = {world->scratch.bytes, world->scratch.length}};
    world_emit(world, npc, &query);

    npc->mind.sight_deadline_ms = world->now_ms + SIGHT_WAIT_MS;
    world_note_unsaved(world, npc, UNSAVED_MIND);
    world_review_timer(world, npc);
    return true;
}

void sight_stop_waiting(struct world *world, struct actor *npc)
{
    if (npc->mind.sight_deadline_ms == NEVER) return;
    npc->mind.sight_deadline_ms = NEVER;
    world_note_unsaved(world, npc, UNSAVED_MIND);
    agenda_prompt(world, npc);
}
