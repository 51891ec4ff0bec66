#include "sim/sight.h"

#include "sim/mind.h"
#include "sim/terrain.h"

static bool is_about(const struct sight_report *report, const struct actor *other)
{
    return report->target.slot == other->slot && report->target.stamp == mind_stay(other);
}

const struct sight_report *sight_find_report(const struct actor *npc, const struct actor *other)
{
    MEMORY_EACH (struct sight_report, report, npc, MEMORY_SIGHTS)
        if (is_about(report, other)) return report;
    return NULL;
}

bool sight_is_clear(const struct world *world, const struct actor *npc, const struct actor *other)
{
    const struct sight_report *report = sight_find_report(npc, other);
    if (report) return report->clear;

    const struct settings *settings = &world->settings;
    if (settings->sight == SIGHT_ASK) return false;
    return !terrain_has_obstacles(npc->space) ||
           !terrain_blocks(npc->space, actor_head(npc, settings), actor_head(other, settings));
}

bool sight_needs_reports(const struct world *world, const struct actor *npc)
{
    if (world->settings.sight == SIGHT_ASK) return true;
    struct vec3 head = actor_head(npc, &world->settings);
    return terrain_solid_touches(npc->space, head, head);
}

struct actor *sight_report_target(const struct world *world, const struct sight_report *report)
{
    struct actor *target = world_actor_in(world, report->target.slot);
    return target && is_about(report, target) ? target : NULL;
}

void sight_store_report(struct world *world, struct actor *npc, const struct actor *other, bool clear)
{
    struct sight_report *reports = actor_items(npc, MEMORY_SIGHTS);
    uint32_t kept = 0;
    MEMORY_EACH (struct sight_report, report, npc, MEMORY_SIGHTS) {
        const struct actor *target = sight_report_target(world, report);
        if (target && target != other) reports[kept++] = *report;
    }
    if (kept >= MAX_SIGHT_REPORTS) {
        /* The oldest goes, unless it is of the target: or a crowd would hide that. */
        mind_remove(world, npc, MEMORY_SIGHTS,
                    reports + (npc->state.target && is_about(reports, npc->state.target)));
        kept--;
    }
    reports = mind_resize(world, npc, MEMORY_SIGHTS, kept + 1);
    reports[kept] = (struct sight_report){{other->slot, mind_stay(other)}, clear};
}

void sight_forget(struct world *world, struct actor *actor)
{
    mind_forget(world, actor, MEMORY_SIGHTS);
    *(struct stay *)mind_revise(world, actor, MEMORY_STAY) = (struct stay){world_new_stamp(world)};
}

void sight_end_wait(struct world *world, struct actor *npc)
{
    if (actor_moment_ms(npc, MEMORY_SIGHT_WAIT) == NEVER) return;
    mind_forget(world, npc, MEMORY_SIGHT_WAIT);
    agenda_prompt(&world->agenda, npc);
}
