#include "sim/outcome.h"

#include "sim/attacks.h"
#include "sim/combat.h"
#include "sim/footprint.h"

static void remember_opponents(struct world *world, struct actor *npc, const struct scan *scan)
{
    /* From the back, so that dropping one moves none that is still to be matched with its recollection. */
    uint32_t kept = scan->opponents.count;
    for (uint32_t i = npc->mind.opponents.count; i-- > 0;) {
        struct opponent *opponent = &npc->mind.opponents.items[i];
        if (kept == 0 || scan->opponents.items[kept - 1].opponent != opponent)
            combat_drop(world, npc, opponent);
        else if (scan->opponents.items[--kept].perceived)
            combat_see(world, npc, opponent);
    }
}

static void forget_greetings(struct world *world, struct actor *npc)
{
    actor_refs *greeted = &npc->mind.greeted;
    for (uint32_t i = greeted->count; i-- > 0;) {
        const struct actor *player = world_resolve(world, greeted->items[i]);
        if (player && player->filing.space == npc->filing.space) {
            struct encounter encounter = encounter_between(npc, player, &world->settings, world->now_ms);
            if (!greet_is_forgotten(&encounter)) continue;
        }
        LIST_REMOVE(*greeted, &greeted->items[i]);
        world_note_unsaved(world, npc, UNSAVED_MIND);
    }
}

static int compare_nearness(const void *left, const void *right)
{
    const struct sighting *a = left;
    const struct sighting *b = right;
    return a->span != b->span ? COMPARE(a->span, b->span) : strcmp(a->player->id, b->player->id);
}

static int compare_slots(const void *left, const void *right)
{
    return COMPARE(((const struct sighting *)left)->player->slot,
                   ((const struct sighting *)right)->player->slot);
}

/* Cuts the scan's players down to those that the NPC is aware of, in the order of their slots. */
static void narrow_to_aware(struct scan *scan)
{
    uint32_t kept = 0;
    LIST_EACH (sighting, scan->players)
        if (!actors_are_allies(scan->npc, sighting->player)) scan->players.items[kept++] = *sighting;
    scan->players.count = kept;
    if (kept > MAX_AWARE_OF) {
        LIST_SORT(scan->players, compare_nearness);
        scan->players.count = MAX_AWARE_OF;
    }
    for (uint32_t i = 1; i < scan->players.count; i++) {
        if (compare_slots(&scan->players.items[i - 1], &scan->players.items[i]) < 0) continue;
        LIST_SORT(scan->players, compare_slots);
        return;
    }
}

/* Appends the ids to the world's scratch buffer. Returns its new length. */
static size_t pack_by_id(struct world *world, actor_list *actors)
{
    LIST_SORT(*actors, actor_compare_ids);
    LIST_EACH (actor, *actors) wire_put_text(&world->scratch, (*actor)->id);
    return world->scratch.length;
}

static void emit_awareness(struct world *world, const struct actor *npc)
{
    world->scratch.length = 0;
    size_t middle = pack_by_id(world, &world->noticed);
    size_t end = pack_by_id(world, &world->lost);
    struct event event = {
        .type = EVENT_AWARENESS,
        .noticed = {world->scratch.bytes, middle},
        .lost = {world->scratch.bytes + middle, end - middle},
    };
    world_emit(world, npc, &event);
}

static void update_awareness(struct world *world, struct actor *npc, struct scan *scan)
{
    narrow_to_aware(scan);
    actor_refs *aware_of = &npc->mind.aware_of;
    world->noticed.count = world->lost.count = 0;

    uint32_t next = 0;
    LIST_EACH (before, *aware_of) {
        struct actor *player = world_resolve(world, *before);
        if (!player) continue; /* a removed player leaves with no event */
        for (; next < scan->players.count && scan->players.items[next].player->slot < player->slot; next++)
            LIST_PUSH(world->noticed, scan->players.items[next].player);
        if (next < scan->players.count && scan->players.items[next].player == player)
            next++;
        else
            LIST_PUSH(world->lost, player);
    }
    for (; next < scan->players.count; next++) LIST_PUSH(world->noticed, scan->players.items[next].player);

    if (world->noticed.count > 0 || world->lost.count > 0)
        emit_awareness(world, npc);
    else if (aware_of->count == scan->players.count)
        return;
    aware_of->count = 0;
    LIST_EACH (sighting, scan->players) LIST_PUSH(*aware_of, world_refer_to(sighting->player));
    world_note_unsaved(world, npc, UNSAVED_MIND);
}

static void act_on(struct world *world, struct actor *npc, const struct decision *decision)
{
    switch (decision->action) {
    case ACTION_RETURN: combat_drop_all(world, npc); break;
    case ACTION_GREET: LIST_PUSH(npc->mind.greeted, world_refer_to(decision->target)); break;
    case ACTION_FIGHT:
    case ACTION_FLEE:
        if (!actor_find_opponent(npc, decision->target)) combat_oppose(world, npc, decision->target);
        break;
    default: break;
    }
}

static void adopt(struct world *world, struct actor *npc, const struct decision *decision)
{
    struct mind *mind = &npc->mind;
    bool starts_fight = decision->action == ACTION_FIGHT && mind->action != ACTION_FIGHT;
    bool is_news = decision->action != mind->action || decision->target != mind->target ||
                   (decision->action == ACTION_SEARCH && !vec3_equal(decision->point, mind->search_point));

    if (is_news || decision->reason != mind->reason || decision->weight != mind->weight ||
        decision->action == ACTION_GREET)
        world_note_unsaved(world, npc, UNSAVED_MIND);
    mind->reason = (uint8_t)decision->reason;
    mind->weight = decision->weight;
    if (!is_news) return;

    mind->action = (uint8_t)decision->action;
    mind->since_ms = world->now_ms;
    if (decision->action == ACTION_SEARCH) mind->search_point = decision->point;
    combat_set_target(npc, decision->target);
    if (starts_fight) attacks_wind_up(world, npc);

    struct event event = {
        .type = EVENT_ACTION,
        .action = decision->action,
        .reason = decision->reason,
        .target = decision->target ? decision->target->id : "",
        .weight = decision->weight,
        .point = decision->point,
    };
    world_emit(world, npc, &event);
}

void outcome_scan(struct world *world, struct actor *npc)
{
    struct scan *scan = &world->scan;
    uint64_t bytes_before = footprint_of_acquaintances(&npc->mind);
    if (world->tally) world->tally->scans++;
    scan_decide(scan, world, npc);
    if (scan->idle) {
        combat_forget_unseen(world, npc);
    } else {
        remember_opponents(world, npc, scan);
        forget_greetings(world, npc);
    }
    update_awareness(world, npc, scan);
    act_on(world, npc, &scan->decision);
    adopt(world, npc, &scan->decision);
    attacks_consider(world, npc);
    world->counted_bytes += footprint_of_acquaintances(&npc->mind) - bytes_before;
}
