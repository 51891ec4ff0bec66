#include "sim/restoration.h"

#include "sim/combat.h"
#include "sim/footprint.h"
#include "sim/roster.h"
#include "sim/sides.h"
#include "sim/sight.h"

static void put_ids(struct buffer *ties, struct texts ids)
{
    wire_put_whole(ties, ids.count);
    for (uint32_t i = 0; i < ids.count; i++) wire_put_text(ties, ids.items[i]);
}

/* In the order in which tie_actor() reads them. */
static void put_ties(struct buffer *ties, const struct actor *actor, const struct dossier *dossier)
{
    wire_put_whole(ties, actor->slot);
    wire_put_whole(ties, dossier->opponent_count);
    for (uint32_t i = 0; i < dossier->opponent_count; i++) {
        const struct noted_opponent *opponent = &dossier->opponents[i];
        wire_put_text(ties, opponent->id);
        wire_put_number(ties, opponent->threat);
        wire_put_whole(ties, (uint64_t)opponent->seen_ms);
        wire_put_vector(ties, opponent->seen_at);
    }
    wire_put_whole(ties, dossier->sight_count);
    for (uint32_t i = 0; i < dossier->sight_count; i++) {
        wire_put_text(ties, dossier->sights[i].id);
        wire_put_whole(ties, dossier->sights[i].clear);
    }
    put_ids(ties, dossier->aware_of);
    put_ids(ties, dossier->greeted);
    wire_put_text(ties, dossier->target ? dossier->target : "");
}

struct actor *restoration_add(struct restoration *restoration, const struct dossier *dossier)
{
    struct world *world = restoration->world;
    struct actor *actor = roster_create(world, dossier->entry.id, &dossier->entry.fields);
    struct mind *mind = &actor->mind;
    mind->action = dossier->action;
    mind->reason = dossier->reason;
    mind->shielding = dossier->shielding;
    mind->weight = dossier->weight;
    mind->since_ms = dossier->since_ms;
    mind->truce_end_ms = dossier->truce_end_ms;
    mind->ready_ms = dossier->ready_ms;
    mind->attack_end_ms = dossier->attack_end_ms;
    mind->hit_ms = dossier->hit_ms;
    mind->sight_deadline_ms = dossier->sight_deadline_ms;
    mind->search_point = dossier->search_point;
    actor->written_ms = dossier->written_ms;
    if (actor->ttl > 0) world_note_unsaved(world, actor, UNSAVED_WRITTEN);
    put_ties(&restoration->ties, actor, dossier);
    return actor;
}

struct tying {
    struct world *world;
    bool is_partial;
    struct wire_reader ties;
    struct actor *actor;
    struct error *error; /* which holds the first fault */
};

static void object(struct tying *tying, const char *member, const char *id, const char *fault)
{
    if (tying->error->code == ERROR_NONE)
        error_set(tying->error, ERROR_INVALID_VALUE, "in the memory of \"%s\", %s names \"%s\", %s",
                  tying->actor->id, member, id, fault);
}

/* Returns NULL if the tie is not to be made. */
static struct actor *find(struct tying *tying, const char *member, const char *id)
{
    struct actor *other = world_find(tying->world, id);
    if (!other && !tying->is_partial) object(tying, member, id, "which is not there");
    return other;
}

static void tie_opponents(struct tying *tying)
{
    struct actor *actor = tying->actor;
    for (uint32_t left = wire_get_count(&tying->ties); left > 0; left--) {
        struct actor *other = find(tying, "opponents", wire_get_text(&tying->ties));
        double threat = wire_get_number(&tying->ties);
        int64_t seen_ms = (int64_t)wire_get_whole(&tying->ties);
        struct vec3 seen_at = wire_get_vector(&tying->ties);
        if (!other) continue;
        if (other == actor || other->space != actor->space || !actor_in_play(other) ||
            !actor_in_play(actor)) {
            object(tying, "opponents", other->id, "but opponents are two actors in play in one space");
            continue;
        }
        struct opponent *opponent = combat_oppose(tying->world, actor, other);
        opponent->threat = threat;
        opponent->seen_ms = seen_ms;
        opponent->seen_at = seen_at;
    }
}

static void tie_sights(struct tying *tying)
{
    for (uint32_t left = wire_get_count(&tying->ties); left > 0; left--) {
        const struct actor *other = find(tying, "sights", wire_get_text(&tying->ties));
        bool clear = wire_get_whole(&tying->ties);
        if (other) sight_store_report(tying->world, tying->actor, other, clear);
    }
}

static int compare_refs(const void *a, const void *b)
{
    return COMPARE(((const struct actor_ref *)a)->slot, ((const struct actor_ref *)b)->slot);
}

static void tie_players(struct tying *tying, const char *member, actor_refs *refs)
{
    for (uint32_t left = wire_get_count(&tying->ties); left > 0; left--) {
        const struct actor *other = find(tying, member, wire_get_text(&tying->ties));
        if (other && !actor_is_player(other)) object(tying, member, other->id, "which is no player");
        if (other) LIST_PUSH(*refs, world_refer_to(other));
    }
    LIST_SORT(*refs, compare_refs);
    for (uint32_t i = 1; i < refs->count; i++)
        if (refs->items[i].slot == refs->items[i - 1].slot)
            object(tying, member, world_resolve(tying->world, refs->items[i])->id, "and then again");
}

static void tie_target(struct tying *tying)
{
    struct actor *actor = tying->actor;
    const char *id = wire_get_text(&tying->ties);
    struct actor *target = *id ? find(tying, "target", id) : NULL;
    enum action action = actor->mind.action;
    if (target == actor) object(tying, "target", id, "which is itself");
    if (target && (action == ACTION_NONE || action == ACTION_RETURN))
        object(tying, "target", id, "but its action has none");
    if (actor_is_player(actor) && action != ACTION_NONE)
        object(tying, "action", action_names[action], "but a player has none");
    combat_set_target(actor, target);
    if (action != ACTION_FIGHT || actor_find_opponent(actor, target)) return;
    if (!tying->is_partial)
        object(tying, "action", "fight", "which needs a target that is among its opponents");
    actor->mind.action = ACTION_NONE;
}

static void tie_actor(struct tying *tying)
{
    struct world *world = tying->world;
    struct actor *actor = tying->actor = world->slots.items[wire_get_below(&tying->ties, world->slots.count)];
    tie_opponents(tying);
    tie_sights(tying);
    tie_players(tying, "aware_of", &actor->mind.aware_of);
    tie_players(tying, "greeted", &actor->mind.greeted);
    tie_target(tying);
    world->counted_bytes += footprint_of_acquaintances(&actor->mind);
    world_review_timer(world, actor);
}

bool restoration_tie(struct restoration *restoration, struct error *error)
{
    sides_settle(restoration->world);
    struct error fault = {0};
    struct tying tying = {restoration->world, restoration->is_partial,
                          wire_reader(restoration->ties.bytes, restoration->ties.length), .error = &fault};
    while (tying.ties.left > 0 && fault.code == ERROR_NONE) tie_actor(&tying);
    restoration_free(restoration);
    if (fault.code != ERROR_NONE) *error = fault;
    return fault.code == ERROR_NONE;
}

void restoration_free(struct restoration *restoration)
{
    buffer_free(&restoration->ties);
}
