#include "sim/crimes.h"

#include "sim/attention.h"
#include "sim/mind.h"
#include "sim/nearest.h"
#include "sim/update.h"

struct deed {
    struct world *world;
    struct actor *culprit;
    const struct actor *victim;
    unsigned crime;
    double bounty;
    struct vec3 position;
};

static struct untold *untold_of(const struct actor *culprit, uint32_t index)
{
    return (struct untold *)actor_items(culprit, MEMORY_UNTOLD) + index;
}

static bool is_fresh(const struct world *world, int64_t ms)
{
    return world->now_ms - ms < TESTIMONY_MS;
}

static bool is_witness(const struct actor *npc, const void *context)
{
    const struct deed *deed = context;
    const struct world *world = deed->world;
    struct encounter encounter = encounter_between(npc, deed->culprit, &world->settings, world->now_ms);
    return crime_could_witness(&encounter, deed->victim) && scan_perceives(world, &encounter);
}

static bool is_enforcing_witness(const struct actor *npc, const void *context)
{
    return crime_would_enforce(npc, ((const struct deed *)context)->culprit) && is_witness(npc, context);
}

/* The witnesses are in the world's `named`. */
static void announce(const struct deed *deed, const struct actor *guard)
{
    struct world *world = deed->world;
    world->scratch.length = 0;
    size_t length = world_pack_ids(world, &world->named);
    struct event event = {
        .type = EVENT_CRIME,
        .target = deed->culprit->id,
        .crime = world->settings.crimes->items[deed->crime].key,
        .bounty = deed->bounty,
        .witnesses = {world->scratch.bytes, length},
        .victim = deed->victim ? deed->victim->id : "",
    };
    world_emit(world, guard, &event);
}

static void put_on_the_case(const struct deed *deed, struct actor *guard)
{
    struct world *world = deed->world;
    const struct warrant *earlier = actor_memory_of(deed->culprit, MEMORY_WANTED_BY, guard);
    bool is_violent =
        deed->crime == CRIME_ASSAULT || deed->crime == CRIME_MURDER || (earlier && earlier->is_violent);
    ((struct warrant *)mind_remember(world, deed->culprit, MEMORY_WANTED_BY, guard))->is_violent = is_violent;
    space_retag(deed->culprit);
    mind_forget_about(world, guard, MEMORY_GIVEN_UP, deed->culprit);
    if (attention_is_free(world, guard, ACTION_SEARCH, REASON_KNOWN_CULPRIT) &&
        leash_allows(guard, deed->position))
        attention_draw(world, guard, ACTION_SEARCH, REASON_KNOWN_CULPRIT, deed->culprit, deed->position);
}

/* Drops what can no longer be told, and the oldest crimes until there is room. Returns the next number. */
static double make_room(struct world *world, struct actor *culprit, uint32_t room)
{
    for (uint32_t i = actor_item_count(culprit, MEMORY_UNTOLD); i-- > 0;) {
        const struct untold *untold = untold_of(culprit, i);
        if (!is_fresh(world, untold->ms) || !world_resolve(world, untold->witness))
            mind_remove(world, culprit, MEMORY_UNTOLD, untold);
    }
    while (actor_item_count(culprit, MEMORY_UNTOLD) + room > MAX_UNTOLD)
        mind_remove(world, culprit, MEMORY_UNTOLD, untold_of(culprit, 0));
    uint32_t count = actor_item_count(culprit, MEMORY_UNTOLD);
    return count > 0 ? untold_of(culprit, count - 1)->number + 1 : 0;
}

static void leave_to_witnesses(const struct deed *deed, const struct nearest *witnesses)
{
    struct world *world = deed->world;
    bool has_reporter = false;
    for (uint32_t i = 0; i < witnesses->count; i++) {
        struct actor *witness = witnesses->actors[i];
        if (!crime_would_report(witness)) continue;
        has_reporter = true;
        crimes_tidy(world, witness);
        ((struct dated_ref *)mind_remember(world, witness, MEMORY_TO_REPORT, deed->culprit))->ms =
            world->now_ms;
        agenda_prompt(&world->agenda, witness);
    }
    if (!has_reporter) return;

    struct untold untold = {.number = make_room(world, deed->culprit, witnesses->count),
                            deed->crime,
                            deed->bounty,
                            deed->position,
                            world->now_ms};
    if (deed->victim) untold.victim = ref_to(deed->victim);
    for (uint32_t i = 0; i < witnesses->count; i++) {
        untold.witness = ref_to(witnesses->actors[i]);
        *(struct untold *)mind_append(world, deed->culprit, MEMORY_UNTOLD) = untold;
    }
}

void crimes_commit(struct world *world, struct actor *culprit, const struct actor *victim, unsigned crime,
                   double value)
{
    const struct settings *settings = &world->settings;
    if (!culprit->in_play) return;
    struct deed deed = {
        world, culprit, victim, crime, crime_bounty(settings, crime, value), actor_position(culprit)};
    struct nearest witnesses;
    struct nearest guards;
    nearest_init(&witnesses, MAX_WITNESSES, is_witness, &deed);
    nearest_init(&guards, MAX_WITNESSES, is_enforcing_witness, &deed);
    nearest_search(&witnesses, culprit, settings->fAlarmRadius / settings->scale, TAG_NPC);
    nearest_search(&guards, culprit, settings->fAlarmRadius / settings->scale, TAG_ENFORCER);
    if (guards.count == 0) {
        leave_to_witnesses(&deed, &witnesses);
        return;
    }

    world->named.count = 0;
    LIST_PUSH(world->named, guards.actors[0]);
    for (uint32_t i = 0; i < witnesses.count; i++)
        if (witnesses.actors[i] != guards.actors[0]) LIST_PUSH(world->named, witnesses.actors[i]);
    announce(&deed, guards.actors[0]);
    for (uint32_t i = 0; i < guards.count; i++) {
        put_on_the_case(&deed, guards.actors[i]);
        agenda_prompt(&world->agenda, guards.actors[i]);
    }
}

void crimes_commit_by_blow(struct world *world, struct actor *culprit, const struct actor *victim, int crime)
{
    if (crime >= 0 && world->agenda.crimes++ < MAX_DISTURBANCES)
        crimes_commit(world, culprit, victim, (unsigned)crime, 1);
}

const struct untold *crimes_first_to_tell(const struct world *world, const struct actor *witness,
                                          const struct actor *culprit)
{
    MEMORY_EACH (struct untold, untold, culprit, MEMORY_UNTOLD)
        if (ref_names(untold->witness, witness) && is_fresh(world, untold->ms)) return untold;
    return NULL;
}

struct actor *crimes_culprit_to_report(const struct world *world, const struct actor *witness)
{
    MEMORY_EACH (struct dated_ref, item, witness, MEMORY_TO_REPORT) {
        struct actor *culprit = world_resolve(world, item->actor);
        if (culprit && crimes_first_to_tell(world, witness, culprit)) return culprit;
    }
    return NULL;
}

void crimes_tidy(struct world *world, struct actor *witness)
{
    for (uint32_t i = actor_item_count(witness, MEMORY_TO_REPORT); i-- > 0;) {
        const struct dated_ref *item = (struct dated_ref *)actor_items(witness, MEMORY_TO_REPORT) + i;
        const struct actor *culprit = world_resolve(world, item->actor);
        if (!culprit || !crimes_first_to_tell(world, witness, culprit))
            mind_remove(world, witness, MEMORY_TO_REPORT, item);
    }
}

void crimes_tell(struct world *world, struct actor *witness, struct actor *culprit, struct actor *guard)
{
    for (const struct untold *first; (first = crimes_first_to_tell(world, witness, culprit));) {
        double number = first->number;
        struct deed deed = {
            world,         culprit,        world_resolve(world, first->victim), (unsigned)first->crime,
            first->bounty, first->position};
        world->named.count = 0;
        for (uint32_t i = actor_item_count(culprit, MEMORY_UNTOLD); i-- > 0;) {
            const struct untold *untold = untold_of(culprit, i);
            if (untold->number != number) continue;
            struct actor *other = world_resolve(world, untold->witness);
            if (other) LIST_PUSH(world->named, other);
            mind_remove(world, culprit, MEMORY_UNTOLD, untold);
        }
        announce(&deed, guard);
        put_on_the_case(&deed, guard);
    }
    agenda_rouse(&world->agenda, guard);
}

void crimes_silence(struct world *world, struct actor *witness)
{
    MEMORY_EACH (struct dated_ref, item, witness, MEMORY_TO_REPORT) {
        struct actor *culprit = world_resolve(world, item->actor);
        for (const void *untold; culprit && (untold = actor_memory_of(culprit, MEMORY_UNTOLD, witness));)
            mind_remove(world, culprit, MEMORY_UNTOLD, untold);
    }
    mind_forget(world, witness, MEMORY_TO_REPORT);
}

void crimes_settle(struct world *world, struct actor *culprit)
{
    MEMORY_EACH (struct warrant, warrant, culprit, MEMORY_WANTED_BY) {
        struct actor *guard = world_resolve(world, warrant->guard);
        if (guard) agenda_prompt(&world->agenda, guard);
    }
    mind_forget(world, culprit, MEMORY_WANTED_BY);
    mind_forget(world, culprit, MEMORY_UNTOLD);
    space_retag(culprit);
}
