#include "sim/behaviour_choice.h"

#include "sim/behaviours.h"
#include "sim/perception.h"

/* A behaviour that is an option, or will be if it finds a target. */
struct bid {
    const struct behaviour *behaviour;
    bool is_option, is_running;
    struct actor *target;
    double span; /* to that; and until there is one, how far it may be */
};

/* Best first, and none after the first that is an option. */
struct bids {
    const struct scan *scan;
    uint32_t count;
    struct bid items[MAX_OWN_BEHAVIOURS];
};

bool behaviour_is_in_fight(const struct scan *scan, const struct option *option)
{
    return scan->opponents.count > 0 || actor_has_memory(scan->npc, MEMORY_ATTACKERS) ||
           behaviours_yield_to(option);
}

bool behaviour_is_running(const struct scan *scan, const struct behaviour *behaviour)
{
    const struct dated_name *custom = actor_items(scan->npc, MEMORY_CUSTOM);
    return custom && scan->world->now_ms < custom->until_ms && strcmp(custom->id, behaviour->id) == 0 &&
           (!behaviour_needs_target(behaviour) || scan_has_at_hand(scan, scan->npc->state.target));
}

struct encounter behaviour_alone(const struct scan *scan)
{
    return (struct encounter){scan->npc, NULL, &scan->world->settings, .now_ms = scan->world->now_ms};
}

static bool is_nearer(const struct bid *bid, const struct actor *other, double span)
{
    return span < bid->span ||
           (span == bid->span && (!bid->target || strcmp(other->id, bid->target->id) < 0));
}

static inline bool suits(const struct bid *bid, const struct encounter *encounter)
{
    const struct behaviour *behaviour = bid->behaviour;
    uint32_t open = encounter->span < behaviour->farthest ? behaviour->on_near : behaviour->on_other;
    return is_nearer(bid, encounter->other, encounter->span) && !behaviour_unmet(behaviour, open, encounter);
}

static void take_target(struct bid *bid, struct actor *other, double span)
{
    *bid = (struct bid){bid->behaviour, true, false, other, span};
}

static void seek_player(struct bid *bid, const struct scan *scan, struct encounter encounter)
{
    LIST_EACH (sighting, scan->players) {
        encounter.other = sighting->player;
        encounter.span = sighting->span;
        if (suits(bid, &encounter)) take_target(bid, sighting->player, sighting->span);
    }
}

/* Returns false if the behaviour is no option, whichever NPCs are about. */
static bool make_bid(struct bid *bid, const struct scan *scan, const struct encounter *alone)
{
    const struct behaviour *behaviour = bid->behaviour;
    if (bid->is_running) {
        bid->is_option = true;
        bid->target = behaviour_needs_target(behaviour) ? scan->npc->state.target : NULL;
        return true;
    }
    if (behaviour_unmet(behaviour, behaviour->on_self, alone) ||
        alone->now_ms < actor_ready_ms(scan->npc, MEMORY_BEHAVIOUR_COOLDOWNS, behaviour->id))
        return false;

    bid->is_option = !behaviour_needs_target(behaviour);
    if (!bid->is_option) seek_player(bid, scan, *alone);
    return bid->is_option || !behaviour->is_for_players;
}

/* Bids come in the order of the NPC's list, so a later one loses a tie unless it is running. */
static uint32_t place_for(const struct bids *bids, const struct bid *bid)
{
    uint32_t place = bids->count;
    for (; place > 0; place--) {
        double weight = bids->items[place - 1].behaviour->weight;
        if (bid->behaviour->weight < weight || (bid->behaviour->weight == weight && !bid->is_running)) break;
    }
    return place;
}

static void gather(struct bids *bids)
{
    const struct scan *scan = bids->scan;
    const struct encounter alone = behaviour_alone(scan);
    bool is_doing_one = actor_has_memory(scan->npc, MEMORY_CUSTOM);
    double nearest_player = INFINITY;
    LIST_EACH (sighting, scan->players) nearest_player = MIN(nearest_player, sighting->span);

    ITEMS_EACH (struct behaviour_name, name, actor_list_of(scan->npc, ACTOR_BEHAVIOURS)) {
        const struct behaviour *behaviour = behaviour_named(scan->world, name);
        bool is_running = is_doing_one && behaviour_is_running(scan, behaviour);
        if (behaviour->is_for_players && nearest_player > behaviour->farthest && !is_running) continue;
        struct bid bid = {behaviour, .is_running = is_running, .span = behaviour->farthest};
        if (!behaviour_displaces(behaviour, bid.is_running, &scan->chosen)) continue;
        uint32_t place = place_for(bids, &bid);
        if ((place > 0 && bids->items[place - 1].is_option) || !make_bid(&bid, scan, &alone)) continue;

        if (bid.is_option) bids->count = place;
        for (uint32_t i = bids->count++; i > place; i--) bids->items[i] = bids->items[i - 1];
        bids->items[place] = bid;
    }
}

/* Whether an NPC could become its target. */
static bool seeks_npc(const struct bid *bid)
{
    return !bid->is_option || (bid->target && !bid->is_running && !actor_is_player(bid->target));
}

/* In game units; negative if nobody is sought. */
static double search_radius(const struct bids *bids)
{
    double radius = -1;
    for (uint32_t i = 0; i < bids->count; i++)
        if (seeks_npc(&bids->items[i])) radius = MAX(radius, bids->items[i].span);
    return MIN(radius, bids->scan->range / bids->scan->world->settings.scale);
}

static void consider(struct bids *bids, struct actor *other)
{
    const struct world *world = bids->scan->world;
    struct encounter encounter = encounter_between(bids->scan->npc, other, &world->settings, world->now_ms);
    for (uint32_t i = 0; i < bids->count; i++) {
        struct bid *bid = &bids->items[i];
        if (!seeks_npc(bid) || !suits(bid, &encounter)) continue;
        if (!scan_perceives(world, &encounter)) return;
        take_target(bid, other, encounter.span);
        bids->count = i + 1;
    }
}

/* Neighbours are considered a few at a time, so that the waits for their records overlap. */
struct batch {
    struct bids *bids;
    uint32_t count;
    struct actor *neighbours[8];
};

static void consider_batch(struct batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++) consider(batch->bids, batch->neighbours[i]);
    batch->count = 0;
}

static void visit(struct tree_search *search, struct tree_spot *spot)
{
    struct batch *batch = search->context;
    actor_prefetch_outside(space_actor_at(spot));
    batch->neighbours[batch->count++] = space_actor_at(spot);
    if (batch->count < COUNT_OF(batch->neighbours)) return;
    consider_batch(batch);
    search->radius = search_radius(batch->bids);
}

static void seek_npcs(struct bids *bids)
{
    const struct actor *npc = bids->scan->npc;
    struct tree_search search = space_search_around(npc, search_radius(bids), TAG_NPC);
    if (search.radius < 0) return;
    struct batch batch = {.bids = bids};
    search.near_first = true;
    search.visit = visit;
    search.context = &batch;
    point_tree_search(&npc->space->index, &search);
    consider_batch(&batch);
}

void behaviour_choose(struct scan *scan)
{
    if (behaviour_is_in_fight(scan, &scan->chosen)) return;
    struct bids bids;
    bids.scan = scan;
    bids.count = 0;
    gather(&bids);
    seek_npcs(&bids);
    if (bids.count == 0 || !bids.items[bids.count - 1].is_option) return;

    const struct bid *best = &bids.items[bids.count - 1];
    scan->displaced = scan->chosen;
    scan->behaviour = best->behaviour;
    scan->is_running = best->is_running;
    scan->chosen = (struct option){
        best->target,
        ACTION_CUSTOM,
        {best->behaviour->weight, REASON_BEHAVIOUR},
        .perceived = true,
        .span = best->target ? vec3_span(actor_position(scan->npc), actor_position(best->target)) : 0};
}
