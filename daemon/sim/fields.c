#include "sim/fields.h"

#include "rules/vars.h"
#include "sim/mind.h"
#include "sim/templates.h"

#include <assert.h>

/* The fields that are no stats, and that an entry can reset by leaving them out. The kind is apart. */
static const enum actor_field resettable[] = {ACTOR_FACING, ACTOR_SPACE, ACTOR_HOME};

union value actor_get(const struct actor *actor, unsigned index)
{
    switch (index) {
    case ACTOR_POSITION: return (union value){.vector = actor_position(actor)};
    case ACTOR_FACING: return (union value){.vector = actor->facing};
    case ACTOR_HOME: return (union value){.vector = actor->home};
    case ACTOR_KIND: return (union value){.choice = actor->kind};
    case ACTOR_SPACE: return (union value){.name = actor->space ? actor->space->id : NULL};
    case ACTOR_TEMPLATE: return (union value){.name = actor->base->id};
    default: return field_get(actor_field(index), actor_cell(actor, index));
    }
}

union value actor_get_shown(const struct actor *actor, unsigned index, struct merged_vars *room)
{
    return index == ACTOR_VARS ? (union value){.pairs = vars_of(room, actor)} : actor_get(actor, index);
}

bool actor_owns(const struct actor *actor, unsigned index)
{
    if (index == ACTOR_KIND) return actor->has_own_kind;
    return actor_field(index)->traits & NOT_A_STAT || mask_has(actor->own, index);
}

static void put_stat(struct world *world, struct actor *actor, unsigned index, union value value)
{
    const struct field *field = actor_field(index);
    /* Where no template can stand in between, the default is as good as a value of its own. */
    if (field->traits & NOT_IN_TEMPLATES && field_equal(field, value, field->initial)) {
        actor_drop(world, actor, index);
        return;
    }
    if (!mask_has(actor->own, index)) {
        pool_insert(&world->pool, &actor->overrides, mask_rank(actor->own, index), sizeof(union cell));
        actor->own = mask_with(actor->own, index);
    }
    field_set(field, (void *)actor_cell(actor, index), value, &world->values);
}

void actor_put(struct world *world, struct actor *actor, unsigned index, union value value)
{
    switch (index) {
    case ACTOR_POSITION:
        mind_forget(world, actor, MEMORY_STRIDE);
        actor->spot.position = value.vector;
        break;
    case ACTOR_FACING: actor->facing = value.vector; break;
    case ACTOR_HOME: actor->home = value.vector; break;
    case ACTOR_SPACE: actor->space = space_obtain(world, value.name); break;
    case ACTOR_TEMPLATE: actor->base = template_find(world, value.name); break;
    case ACTOR_KIND:
        actor->kind = value.choice;
        actor->has_own_kind = true;
        break;
    default: put_stat(world, actor, index, value);
    }
}

void actor_drop(struct world *world, struct actor *actor, unsigned index)
{
    if (index == ACTOR_KIND) actor->has_own_kind = false;
    if (!mask_has(actor->own, index)) return;
    field_release(actor_field(index), (void *)actor_cell(actor, index), &world->values);
    pool_remove(&world->pool, &actor->overrides, mask_rank(actor->own, index), sizeof(union cell));
    actor->own = mask_without(actor->own, index);
}

void actor_derive(struct actor *actor, const struct settings *settings)
{
    actor->is_frenzied = settings->is_living && !actor_is_player(actor) &&
                         actor_number(actor, ACTOR_FRENZY) > 0 && !actor_has_calm(actor);
    actor->in_play = !actor_is_dead(actor) && !actor_flag(actor, ACTOR_SUSPENDED);
    /* A kind never changes, so one that the template no longer gives becomes the actor's own. */
    if (template_kind(actor->base) != actor->kind) actor->has_own_kind = true;
}

static union value default_of(const struct world *world, const struct actor *actor, unsigned index)
{
    return index == ACTOR_HOME ? (union value){.vector = actor_position(actor)}
                               : actor_field_default(index, &world->settings);
}

static void write_value(struct world *world, struct actor *actor, unsigned index, union value value,
                        struct field_mask *changed)
{
    if (!field_equal(actor_field(index), actor_get(actor, index), value))
        *changed = mask_with(*changed, index);
    if (mask_has(*changed, index) || !actor_owns(actor, index)) actor_put(world, actor, index, value);
}

static void merge_vars(struct world *world, struct actor *actor, const struct pairs *given,
                       struct field_mask *changed)
{
    struct merged_vars room;
    const struct pairs *own = actor_own_vars(actor);
    if (!own || vars_growth(own, given) > 0)
        write_value(world, actor, ACTOR_VARS, (union value){.pairs = vars_merge(&room, own, given)}, changed);
    else if (pairs_overwrite(own, given))
        *changed = mask_with(*changed, ACTOR_VARS);
}

/* Drops stats and changes the template in one go, so that only what ends up different counts as changed. */
static void inherit(struct world *world, struct actor *actor, struct actor_template *base,
                    struct field_mask dropped, struct field_mask *changed)
{
    struct field_mask open = dropped;
    if (base != actor->base) {
        open = mask_union(open, mask_minus(mask_union(base->given, actor->base->given), actor->own));
        *changed = mask_with(*changed, ACTOR_TEMPLATE);
    }
    MASK_EACH (index, open) {
        const struct field *field = actor_field(index);
        if (field->traits & NOT_A_STAT) continue;
        if (!field_equal(field, actor_get(actor, index), field_get(field, &base->cells[index])))
            *changed = mask_with(*changed, index);
        actor_drop(world, actor, index);
    }
    actor->base = base;
}

struct field_mask actor_write(struct world *world, struct actor *actor, const struct actor_entry *entry)
{
    struct field_mask own_before = actor->has_own_kind ? mask_with(actor->own, ACTOR_KIND) : actor->own;
    struct field_mask reset = entry_resets(entry);
    struct field_mask changed = {{0}};
    struct actor_template *base = mask_has(reset, ACTOR_TEMPLATE) ? &world->defaults : actor->base;

    const union value *value = entry->fields.values;
    MASK_EACH (index, entry->fields.given) {
        if (index == ACTOR_TEMPLATE)
            base = template_find(world, value++->name);
        else if (index == ACTOR_VARS && !entry->replaces)
            merge_vars(world, actor, value++->pairs, &changed);
        else
            write_value(world, actor, index, *value++, &changed);
    }
    assert(base);
    if (mask_any(reset) || base != actor->base) {
        for (size_t i = 0; i < COUNT_OF(resettable); i++)
            if (mask_has(reset, resettable[i]))
                write_value(world, actor, resettable[i], default_of(world, actor, resettable[i]), &changed);
        if (mask_has(reset, ACTOR_KIND)) actor_drop(world, actor, ACTOR_KIND);
        inherit(world, actor, base, mask_minus(reset, mask_minus(reset, actor->own)), &changed);
    }
    actor_derive(actor, &world->settings);

    struct field_mask own = actor->has_own_kind ? mask_with(actor->own, ACTOR_KIND) : actor->own;
    world_note_fields(
        world, actor,
        mask_union(changed, mask_union(mask_minus(own, own_before), mask_minus(own_before, own))));
    return changed;
}

static union value get_from_actor(const void *actor, unsigned index)
{
    return actor_get(actor, index);
}

struct patch actor_patch(const struct actor *actor, struct field_mask fields, struct arena *arena)
{
    return patch_from(&actor_fields, fields, get_from_actor, actor, arena);
}

struct actor_entry actor_to_entry(const struct world *world, const struct actor *actor, struct arena *arena)
{
    struct field_mask fields = mask_with(actor->own, ACTOR_POSITION);
    if (actor->has_own_kind) fields = mask_with(fields, ACTOR_KIND);
    if (actor->base != &world->defaults) fields = mask_with(fields, ACTOR_TEMPLATE);
    for (size_t i = 0; i < COUNT_OF(resettable); i++)
        if (!field_equal(actor_field(resettable[i]), actor_get(actor, resettable[i]),
                         default_of(world, actor, resettable[i])))
            fields = mask_with(fields, resettable[i]);
    return (struct actor_entry){arena_text(arena, actor->id), .fields = actor_patch(actor, fields, arena)};
}
