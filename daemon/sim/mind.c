#include "sim/mind.h"

#include "rules/action.h"
#include "rules/effect.h"
#include "rules/routine.h"

#include <assert.h>

/* The place in the chain that has the kind's block, or else its end. */
static struct block **place_of(struct actor *actor, enum memory_tag tag)
{
    struct block **place = &actor->memory;
    while (*place && (*place)->kind != tag) place = &(*place)->next;
    return place;
}

void *mind_append(struct world *world, struct actor *actor, enum memory_tag tag)
{
    assert(tag != MEMORY_STATE && !actor->is_overlay);
    assert(actor_item_count(actor, tag) < MAX(memory_kinds[tag].limit, 1)); /* or it could not be loaded */
    world_note_memory(world, actor, tag);
    struct block **place = place_of(actor, tag);
    void *item = pool_insert(&world->pool, place, *place ? (*place)->count : 0, memory_kinds[tag].size);
    (*place)->kind = (uint8_t)tag;
    if (tag == MEMORY_STRIDE && place != &actor->memory) { /* others read it, so it goes first */
        (*place)->next = actor->memory;
        actor->memory = *place;
        *place = NULL;
    }
    actor->remembers |= MEMORY_BIT(tag);
    return item;
}

void *mind_resize(struct world *world, struct actor *actor, enum memory_tag tag, uint32_t count)
{
    if (count == 0) mind_forget(world, actor, tag);
    while (actor_item_count(actor, tag) < count) mind_append(world, actor, tag);
    struct block *block = actor_block(actor, tag);
    if (!block) return NULL;
    world_note_memory(world, actor, tag);
    block->count = count;
    return block->items;
}

void *mind_revise(struct world *world, struct actor *actor, enum memory_tag tag)
{
    const struct memory_kind *kind = &memory_kinds[tag];
    assert(kind->blank);
    world_note_memory(world, actor, tag);
    void *record = mind_records(actor, tag).items;
    return record ? record : memcpy(mind_append(world, actor, tag), kind->blank, kind->size);
}

void mind_set_moment(struct world *world, struct actor *actor, enum memory_tag tag, int64_t ms)
{
    if (ms == ((const struct moment *)memory_kinds[tag].blank)->ms)
        mind_forget(world, actor, tag);
    else if (ms != actor_moment_ms(actor, tag))
        ((struct moment *)mind_revise(world, actor, tag))->ms = ms;
}

void mind_remove(struct world *world, struct actor *actor, enum memory_tag tag, const void *item)
{
    struct block **place = place_of(actor, tag);
    assert(*place);
    size_t size = memory_kinds[tag].size;
    world_note_memory(world, actor, tag);
    if ((*place)->count == 1) actor->remembers &= ~MEMORY_BIT(tag);
    pool_remove(&world->pool, place,
                (uint32_t)((size_t)((const unsigned char *)item - (*place)->items) / size), size);
}

void mind_forget(struct world *world, struct actor *actor, enum memory_tag tag)
{
    if (!(actor->remembers & MEMORY_BIT(tag))) return;
    world_note_memory(world, actor, tag);
    pool_release(&world->pool, place_of(actor, tag));
    actor->remembers &= ~MEMORY_BIT(tag);
}

void mind_forget_about(struct world *world, struct actor *actor, enum memory_tag tag,
                       const struct actor *other)
{
    const void *item = actor_memory_of(actor, tag, other);
    if (item) mind_remove(world, actor, tag, item);
}

static uint32_t stamp_for(const struct field *member, const struct actor *other)
{
    return member->traits & BY_STAY ? mind_stay(other) : other->serial;
}

struct actor *mind_resolve(const struct world *world, const struct field *member, const void *record)
{
    const void *at = (const char *)record + member->offset;
    if (member->traits & BY_POINTER) return *(struct actor *const *)at;
    const struct actor_ref *ref = at;
    struct actor *other = world_actor_in(world, ref->slot);
    return other && ref->stamp == stamp_for(member, other) ? other : NULL;
}

struct actor *mind_subject(const struct world *world, const struct actor *actor, enum memory_tag tag,
                           uint32_t index)
{
    const struct block *list = actor_block(actor, tag);
    assert(list && index < list->count);
    return mind_resolve(world, memory_kinds[tag].members.fields,
                        list->items + index * memory_kinds[tag].size);
}

void *mind_remember(struct world *world, struct actor *actor, enum memory_tag tag, struct actor *other)
{
    const struct memory_kind *kind = &memory_kinds[tag];
    assert(!(kind->members.fields->traits & ONLY_PLAYERS) || actor_is_player(other));
    for (uint32_t i = actor_item_count(actor, tag); i-- > 0;) {
        const struct actor *subject = mind_subject(world, actor, tag, i);
        if (!subject || subject == other || (i == 0 && actor_item_count(actor, tag) == kind->limit))
            mind_remove(world, actor, tag, mind_records(actor, tag).items + i * kind->size);
    }
    void *item = mind_append(world, actor, tag);
    mind_refer(kind->members.fields, item, other);
    return item;
}

void mind_refer(const struct field *member, void *record, struct actor *other)
{
    void *at = (char *)record + member->offset;
    if (member->traits & BY_POINTER)
        *(struct actor **)at = other;
    else
        *(struct actor_ref *)at =
            other ? (struct actor_ref){other->slot, stamp_for(member, other)} : (struct actor_ref){0};
}

bool mind_visit(const struct world *world, const struct actor *actor, mind_visitor *visit, void *context)
{
    for (memory_mask left = actor->remembers | MEMORY_BIT(MEMORY_STATE); left; left &= left - 1) {
        enum memory_tag tag = (enum memory_tag)__builtin_ctzll(left);
        struct records records = mind_records(actor, tag);
        FIELDS_EACH (member, memory_kinds[tag].members) {
            for (uint32_t i = 0; member->traits & NAMES_AN_ACTOR && i < records.count; i++) {
                struct actor *other = mind_resolve(world, member, records.items + i * memory_kinds[tag].size);
                if (other && !visit(context, tag, member, other)) return false;
            }
        }
    }
    return true;
}

bool mind_fail(struct error *error, const struct actor *actor, const char *key, const char *named,
               const char *fault)
{
    return fail(error, ERROR_INVALID_VALUE, "in the memory of \"%s\", %s names \"%s\", %s", actor->id, key,
                named, fault);
}

struct checking {
    const struct actor *actor;
    struct error *error;
};

static const char *fault_in(const struct actor *actor, enum memory_tag tag, const struct field *member,
                            const struct actor *other)
{
    if (!other->id) return "which is not there";
    if (member->traits & ONLY_PLAYERS && !actor_is_player(other)) return "which is no player";
    if (tag == MEMORY_STATE && other == actor) return "which is itself";
    if (tag == MEMORY_STATE && actions[actor->state.action].has_no_target) return "but its action has none";
    if ((tag == MEMORY_WANTED_BY || tag == MEMORY_FINDERS) && actor_is_player(other))
        return "which is no NPC";
    if ((tag == MEMORY_LEAD || tag == MEMORY_TRAIL) && other == actor) return "which is itself";
    if (tag == MEMORY_OPPONENTS &&
        (other == actor || other->space != actor->space || !other->in_play || !actor->in_play))
        return "but opponents are two actors in play in one space";
    return NULL;
}

static bool check_other(void *context, enum memory_tag tag, const struct field *member, struct actor *other)
{
    const struct checking *checking = context;
    const char *fault = fault_in(checking->actor, tag, member, other);
    const char *key = memory_kinds[tag].name ? memory_kinds[tag].name : member->name;
    return !fault || mind_fail(checking->error, checking->actor, key, other->id ? other->id : "", fault);
}

static bool check_walk(const struct world *world, const struct actor *actor, struct error *error)
{
    const struct walk *walk = walk_of(actor);
    uint32_t points = actor_item_count(actor, MEMORY_PATH);
    const char *fault = NULL;
    if (!actor_has_memory(actor, MEMORY_WALK))
        fault = points > 0 ? "has no time" : NULL;
    else if (!actor_is_walker(actor))
        fault = "is of one whom npcd does not move";
    else if (walk->since_ms > world->now_ms || walk->planned_ms > world->now_ms)
        fault = "begins in the future";
    else if (points > 0 && (points > 1) != (walk->speed > 0))
        fault = "must have one point and no speed, or more and some";
    else if (vec3_length(walk->post_facing) <= SHORTEST_DIRECTION)
        fault = "has no walk_post_facing";
    return !fault ||
           fail(error, ERROR_INVALID_VALUE, "in the memory of \"%s\", the path %s", actor->id, fault);
}

static bool check_roles(const struct actor *actor, struct error *error)
{
    MEMORY_EACH (struct effect, effect, actor, MEMORY_EFFECTS)
        if (!effect_can_touch(effect->field))
            return mind_fail(error, actor, "effects", actor_field(effect->field)->name,
                             "which no effect can be on");
    if (actor_has_memory(actor, MEMORY_CUSTOM) &&
        (actor->state.action != ACTION_CUSTOM || actor_is_player(actor)))
        return mind_fail(error, actor, "behaviour", actor_behaviour(actor), "but its action is not custom");
    if (actor_has_memory(actor, MEMORY_ROUTINE) && !*routine_of(actor)->home_space)
        return mind_fail(error, actor, "routine_home_space", "", "which is no space");
    return true;
}

bool mind_check(const struct world *world, const struct actor *actor, struct error *error)
{
    enum action action = actor->state.action;
    if (!mind_visit(world, actor, check_other, &(struct checking){actor, error})) return false;
    if (!check_walk(world, actor, error) || !check_roles(actor, error)) return false;
    MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS)
        if (actor_find_opponent(actor, opponent->actor) != opponent)
            return mind_fail(error, actor, "opponents", opponent->actor->id, "and then again");
    if (actor_is_player(actor) && action != ACTION_NONE)
        return mind_fail(error, actor, "action", actions[action].name, "but a player has none");
    if (actor_is_player(actor) && actor->state.target)
        return mind_fail(error, actor, "target", actor->state.target->id, "but a player has none");
    MEMORY_EACH (struct untold, untold, actor, MEMORY_UNTOLD)
        if (untold->crime >= world->settings.crimes->count)
            return mind_fail(error, actor, "untold", phrase_printf("%g", untold->crime).text,
                             "which is no place in the setting crimes");
    enum action lead = lead_of(actor)->action;
    if (actions[lead].is_chase || lead == ACTION_GREET || lead == ACTION_REPORT || lead == ACTION_CUSTOM)
        return mind_fail(error, actor, "lead_action", actions[lead].name, "which no lead can have");
    return action != ACTION_FIGHT || actor_find_opponent(actor, actor->state.target) ||
           mind_fail(error, actor, "action", "fight", "which needs a target that is among its opponents");
}
