#include "sim/lookahead.h"

#include "sim/alerts.h"
#include "sim/behaviours.h"
#include "sim/decide.h"
#include "sim/neighbours.h"

/* With fewer, waking a thread costs more than it saves. */
#define LEAST_SCANS 256

/* A *lot* is the scans that are decided together. It is *dense* if it has a good share of the NPCs. Going
 * through it by slot then pays even on one thread, and the more the larger it is. Any other only gives free
 * threads something to do. */
#define DENSE_SHARE 4
#define MOST_DENSE_SCANS 131072
#define MOST_SPARSE_SCANS 8192

/* A real-time world that keeps up goes on by less than this, and is in no hurry. */
#define LEAST_SPAN_MS 20

#define LEAST_SCANS_PER_ITEM 32
#define MOST_ITEMS 128
#define SLOT_BUCKETS 2048

/* The results of a scan. Its players follow it, then its opponents, and then any plan. */
struct early_decision {
    struct decision decision;
    struct verdict chosen;
    uint32_t player_count;
    uint16_t opponent_count;
    bool idle, has_plan;
    struct sighting players[];
};

/* Deciding. */

static bool has_behaviour_on_others(const struct world *world, const struct actor *npc)
{
    ITEMS_EACH (struct behaviour_name, name, actor_list_of(npc, ACTOR_BEHAVIOURS))
        if (behaviour_named(world, name)->goes_by_others) return true;
    return false;
}

/* Whether the NPC may go by whom others fight, or by what they are doing. */
static bool goes_by_others(const struct scan *scan)
{
    const struct actor *npc = scan->npc;
    return neighbours_has_wards(scan) || has_behaviour_on_others(scan->world, npc);
}

/* The same, for what shows only afterwards: whether it has looked for a place among its target's attackers.
 */
static bool may_have_gone_by_others(const struct scan *scan)
{
    return scan->world->settings.max_attackers > 0 &&
           (scan->chosen.action == ACTION_FIGHT || scan->npc->state.action == ACTION_FIGHT);
}

static const struct early_decision *keep(const struct scan *scan, struct arena *arena)
{
    size_t players = scan->players.count * sizeof *scan->players.items;
    size_t opponents = scan->opponents.count * sizeof *scan->opponents.items;
    struct early_decision *early = arena_allocate(
        arena, 1, sizeof *early + players + opponents + (scan->has_plan ? sizeof scan->plan : 0));
    *early = (struct early_decision){scan->decision,      scan->chosen.verdict,
                                     scan->players.count, (uint16_t)scan->opponents.count,
                                     scan->idle,          scan->has_plan};
    struct sighting *player = early->players;
    LIST_EACH (sighting, scan->players) *player++ = *sighting;
    struct kept_opponent *opponent = (void *)player;
    LIST_EACH (kept, scan->opponents) *opponent++ = *kept;
    if (scan->has_plan) *(struct plan *)(void *)opponent = scan->plan;
    return early;
}

static struct seat_room *room_of(struct world *world, unsigned seat)
{
    struct seat_room **room = &world->lookahead.rooms.items[seat];
    if (!*room) *room = memory_allocate(sizeof **room);
    if (!(*room)->view) (*room)->view = memory_allocate(sizeof *world);
    if (!(*room)->has_view) *(*room)->view = *world;
    (*room)->has_view = true;
    return *room;
}

static struct actor *npc_at(const struct world *world, uint32_t place)
{
    const struct early_decisions *ahead = &world->lookahead;
    return actor_array_get(&world->slots, ahead->by_slot.items[place].slot);
}

/* An NPC's neighbours are mostly among those just before and after it, so records are fetched well ahead. */
enum { RECORDS_AHEAD = 192 };

static void prefetch_record(const struct world *world, uint32_t place)
{
    if (place < world->lookahead.scans.count) actor_prefetch_inside(npc_at(world, place));
}

static void prefetch(const struct world *world, uint32_t place)
{
    enum { NEAR = 6, NEXT = 3 };
    const struct early_decisions *ahead = &world->lookahead;
    prefetch_record(world, place + RECORDS_AHEAD);
    if (place + NEAR >= ahead->scans.count) return;
    __builtin_prefetch(&ahead->scans.items[ahead->by_slot.items[place + NEAR].place]);
    actor_prefetch_memory(npc_at(world, place + NEAR));
    const struct actor *next = npc_at(world, place + NEXT);
    if (next->memory) __builtin_prefetch(next->memory->next);
    if (next->spot.leaf != npc_at(world, place + NEXT - 1)->spot.leaf)
        point_tree_prefetch_points(&next->spot);
}

static uint32_t scans_per_item(const struct early_decisions *ahead)
{
    return MAX(ahead->scans.count / MOST_ITEMS, LEAST_SCANS_PER_ITEM);
}

static void decide_some(void *context, uint32_t item, unsigned seat)
{
    struct world *world = context;
    struct early_decisions *ahead = &world->lookahead;
    struct seat_room *room = room_of(world, seat);
    struct scan *scan = &room->scan;
    uint32_t end = MIN((item + 1) * scans_per_item(ahead), ahead->scans.count);
    uint32_t first = item * scans_per_item(ahead);
    for (uint32_t i = 0; i < MIN(end - first, RECORDS_AHEAD); i++) prefetch_record(world, first + i);
    for (uint32_t place = first; place < end; place++) {
        struct coming_scan *coming = &ahead->scans.items[ahead->by_slot.items[place].place];
        prefetch(world, place);
        thread_pool_yield();
        room->view->now_ms = coming->ms;
        scan->world = room->view;
        scan->npc = npc_at(world, place);
        if (scan->npc->is_removed || goes_by_others(scan)) continue;
        decide(scan, scan->world, scan->npc);
        if (!may_have_gone_by_others(scan)) coming->decision = keep(scan, &room->decisions);
    }
}

/* Roughly, which is enough. Actors that a game creates together tend to stand together. */
static void sort_by_slot(struct early_decisions *ahead, uint32_t slot_count)
{
    uint32_t starts[SLOT_BUCKETS + 1] = {0};
    unsigned shift = 0;
    while (slot_count >> shift >= SLOT_BUCKETS) shift++;
    LIST_EACH (coming, ahead->scans) starts[(coming->slot >> shift) + 1]++;
    for (uint32_t i = 1; i < SLOT_BUCKETS; i++) starts[i] += starts[i - 1];
    LIST_RESERVE(ahead->by_slot, ahead->scans.count);
    for (uint32_t i = 0; i < ahead->scans.count; i++)
        ahead->by_slot.items[starts[ahead->scans.items[i].slot >> shift]++] =
            (struct slot_and_place){ahead->scans.items[i].slot, i};
}

static void decide_all(struct world *world)
{
    struct early_decisions *ahead = &world->lookahead;
    sort_by_slot(ahead, world->slots.count);
    uint32_t words = world->slots.count / 64 + 1;
    LIST_RESERVE(ahead->spoiled, words);
    memset(ahead->spoiled.items, 0, words * sizeof *ahead->spoiled.items);
    while (ahead->rooms.count < thread_pool_width()) LIST_PUSH(ahead->rooms, NULL);
    LIST_EACH (room, ahead->rooms) {
        if (!*room) continue;
        (*room)->has_view = false;
        arena_free(&(*room)->decisions);
    }
    thread_pool_share((ahead->scans.count - 1) / scans_per_item(ahead) + 1, decide_some, world);
    ahead->is_open = true;
}

/* Choosing what to decide. */

static uint32_t least(const struct early_decisions *ahead)
{
    return ahead->least ? ahead->least : LEAST_SCANS;
}

/* Where most decisions are spoiled, fewer are taken at a time, and at last none for a while. */
static void close_last_lot(struct early_decisions *ahead)
{
    if (ahead->size == 0) ahead->size = MOST_DENSE_SCANS;
    if (ahead->scans.count == 0) return;
    if (2 * ahead->used >= ahead->scans.count)
        ahead->size = MIN(2 * ahead->size, MOST_DENSE_SCANS);
    else if (ahead->scans.count / 4 >= least(ahead))
        ahead->size = ahead->scans.count / 4;
    else
        ahead->rest = 16 * least(ahead);
    ahead->total_used += ahead->used;
    ahead->scans.count = ahead->next = ahead->used = 0;
}

/* How many to decide, of about so many scans to come; or 0. A world off the pool is a light one on the loop,
 * which must not be kept. A what-if may lack the neighbours of a scan until its turn. */
static uint32_t size_of_lot(struct world *world, int64_t coming)
{
    struct early_decisions *ahead = &world->lookahead;
    if (coming < least(ahead) || world->is_what_if) return 0;
    close_last_lot(ahead);
    if (ahead->rest > 0) return 0;
    if (ahead->least) return ahead->size;
    if (!thread_pool_is_inside()) return 0;
    if (MIN(coming, ahead->size) >= world->schedule.npc_count / DENSE_SHARE) return ahead->size;
    return thread_pool_has_room() ? MIN(ahead->size, MOST_SPARSE_SCANS) : 0;
}

void lookahead_decide_listed(struct world *world)
{
    const struct agenda *agenda = &world->agenda;
    struct early_decisions *ahead = &world->lookahead;
    uint32_t size = ahead->is_open ? 0 : size_of_lot(world, agenda->scans.count - agenda->scans_done);
    if (size == 0) return;
    for (uint32_t i = agenda->scans_done; i < agenda->scans.count && ahead->scans.count < size; i++)
        if (i == agenda->scans_done || agenda->scans.items[i] != agenda->scans.items[i - 1])
            LIST_PUSH(ahead->scans,
                      (struct coming_scan){world->now_ms, .slot = agenda->scans.items[i]->slot});
    decide_all(world);
}

/* The last time whose scans can be decided now. No NPC is due twice by then, and nobody has alert scans,
 * which are decided together when they come. */
static int64_t horizon_ms(const struct world *world)
{
    int64_t last_ms = MIN(world->agenda.until_ms, world->now_ms + world->schedule.interval_ms);
    return world->settings.alert_interval_ms > 0 ? MIN(last_ms, alerts_next_ms(world) - 1) : last_ms;
}

void lookahead_decide_due(struct world *world)
{
    struct early_decisions *ahead = &world->lookahead;
    /* Where a walker will be is known only as far as its next turn or corner. */
    if (ahead->is_open || world->has_had_walkers || world->schedule.npc_count < least(ahead)) return;
    if (world->agenda.until_ms - world->now_ms < LEAST_SPAN_MS) return;
    int64_t last_ms = horizon_ms(world);
    int64_t expected = (last_ms - world->now_ms) * world->schedule.npc_count / world->schedule.interval_ms;
    uint32_t size = size_of_lot(world, expected);
    if (size == 0) return;

    for (int64_t ms = world->now_ms; ahead->scans.count < size;) {
        ms = scan_schedule_next_ms(&world->schedule, ms);
        if (ms > last_ms) break;
        struct scheduled_npcs due = scan_schedule_due(&world->schedule, ms);
        for (uint32_t i = 0; i < due.count; i++)
            LIST_PUSH(ahead->scans, (struct coming_scan){ms, .slot = due.items[i].slot});
    }
    if (ahead->scans.count > 0) decide_all(world);
}

/* Using the decisions. */

/* Each stage uses what the one before has fetched. */
static void prefetch_coming(const struct world *world)
{
    enum { FAR = 12, NEAR = 6, NEXT = 3 };
    const struct early_decisions *ahead = &world->lookahead;
    if (ahead->next + FAR >= ahead->scans.count) return;
    const struct coming_scan *coming = &ahead->scans.items[ahead->next];
    actor_prefetch_inside(actor_array_get(&world->slots, coming[FAR].slot));
    if (coming[FAR].decision) memory_prefetch(coming[FAR].decision, sizeof(struct early_decision) + 32);

    const struct actor *npc = actor_array_get(&world->slots, coming[NEAR].slot);
    const struct early_decision *early = coming[NEAR].decision;
    actor_prefetch_memory(npc);
    if (!early) {
        point_tree_prefetch_leaf(&npc->spot);
    } else if (early->decision.target != npc->state.target) {
        __builtin_prefetch(npc->watching.next);
        __builtin_prefetch(npc->watching.back);
        if (early->decision.target) actor_prefetch_inside(early->decision.target);
    }

    npc = actor_array_get(&world->slots, coming[NEXT].slot);
    early = coming[NEXT].decision;
    if (npc->memory) __builtin_prefetch(npc->memory->next);
    if (!early) point_tree_prefetch_points(&npc->spot);
    if (early && early->decision.target) __builtin_prefetch(early->decision.target->watchers);
    for (uint32_t i = 0; early && i < MIN(early->player_count, 4); i++)
        actor_prefetch_outside(early->players[i].player);
}

const struct early_decision *lookahead_take(struct world *world, const struct actor *npc)
{
    struct early_decisions *ahead = &world->lookahead;
    if (!ahead->is_open) {
        ahead->rest -= ahead->rest > 0;
        return NULL;
    }
    const struct coming_scan *coming = &ahead->scans.items[ahead->next];
    if (coming->slot != npc->slot || coming->ms != world->now_ms) return NULL;
    ahead->next++;
    prefetch_coming(world);
    return coming->decision;
}

bool lookahead_recall(struct world *world, const struct actor *npc, const struct early_decision *early)
{
    struct early_decisions *ahead = &world->lookahead;
    if (!early || !ahead->is_open || ahead->spoiled.items[npc->slot / 64] >> npc->slot % 64 & 1) return false;
    ahead->used++;

    struct scan *scan = &world->scan;
    scan->world = world;
    scan->npc = npc;
    scan->idle = early->idle;
    scan->decision = early->decision;
    scan->chosen.verdict = early->chosen;
    scan->players.count = scan->opponents.count = 0;
    for (uint32_t i = 0; i < early->player_count; i++) LIST_PUSH(scan->players, early->players[i]);
    const struct kept_opponent *opponents = (const void *)(early->players + early->player_count);
    for (uint32_t i = 0; i < early->opponent_count; i++) LIST_PUSH(scan->opponents, opponents[i]);
    if (early->has_plan)
        scan->plan = *(const struct plan *)(const void *)(opponents + early->opponent_count);
    else if (scan->has_plan)
        scan->plan = (struct plan){0};
    scan->has_plan = early->has_plan;
    return true;
}

void lookahead_finish(struct early_decisions *ahead)
{
    if (ahead->rooms.count == 0) return;
    close_last_lot(ahead);
    early_decisions_free(ahead);
}
