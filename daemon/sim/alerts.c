#include "sim/alerts.h"

#include "sim/nearest.h"

int64_t alerts_next_ms(const struct world *world)
{
    int64_t next_ms = NEVER;
    if (!world->players || world->schedule.npc_count == 0) return NEVER;
    for (unsigned group = 0; group < ALERT_GROUPS; group++)
        next_ms = MIN(next_ms, alertness_next_ms(&world->settings, group, world->now_ms));
    return next_ms;
}

static bool is_near(const struct world *world, const struct actor *npc, const struct actor *player)
{
    struct encounter encounter = encounter_between(npc, player, &world->settings, world->now_ms);
    return senses_reach(&encounter);
}

static void note(struct world *world, struct actor *npc)
{
    agenda_note(&world->agenda.scans, npc, DUTY_ALERT);
    world->agenda.effort.alerts++;
}

struct sweep {
    struct world *world;
    const struct actor *player;
};

static void visit(struct tree_search *search, struct tree_spot *spot)
{
    const struct sweep *sweep = search->context;
    struct actor *npc = space_actor_at(spot);
    if (!(npc->duties & DUTY_ALERT) && actor_is_in_action(npc) && is_near(sweep->world, npc, sweep->player))
        note(sweep->world, npc);
}

static void sweep_round(struct world *world, const struct actor *player, unsigned group)
{
    double range = world_sensing_range(world, actor_number(player, ACTOR_VISIBILITY));
    struct tree_search search =
        space_search_around(player, range / world->settings.scale, (uint64_t)TAG_ALERT_GROUP << group);
    search.visit = visit;
    search.context = &(struct sweep){world, player};
    point_tree_search(&player->space->index, &search);
}

void alerts_collect(struct world *world)
{
    const struct settings *settings = &world->settings;
    unsigned group = 0;
    while (group < ALERT_GROUPS && alertness_next_ms(settings, group, world->now_ms - 1) != world->now_ms)
        group++;
    if (group == ALERT_GROUPS) return;

    LIST_EACH (actor, world->agenda.timed)
        if (!(*actor)->is_removed && alertness_group(*actor) == group && alertness_is_busy(*actor))
            note(world, *actor);
    LINK_EACH (link, world->players) {
        const struct actor *player = CONTAINER_OF(link, struct actor, among_players);
        world->agenda.effort.alerts++;
        if (player->in_play) sweep_round(world, player, group);
    }
}

struct watcher {
    const struct world *world;
    const struct actor *npc;
};

static bool is_near_watcher(const struct actor *player, const void *context)
{
    const struct watcher *watcher = context;
    return is_near(watcher->world, watcher->npc, player);
}

static bool is_alert(const struct world *world, const struct actor *npc)
{
    double radius = world_sensing_range(world, world->extremes.visibility) / world->settings.scale;
    return alertness_is_busy(npc) ||
           (actor_is_in_action(npc) &&
            nearest_one(npc, radius, TAG_PLAYER, is_near_watcher, &(struct watcher){world, npc}));
}

int64_t alerts_next_scan_ms(const struct world *world, const struct actor *npc)
{
    int64_t regular_ms = scan_schedule_next_ms_of(&world->schedule, npc, world->now_ms);
    if (world->settings.alert_interval_ms == 0 || !is_alert(world, npc)) return regular_ms;
    return MIN(regular_ms, alertness_next_ms(&world->settings, alertness_group(npc), world->now_ms));
}
