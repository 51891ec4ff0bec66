#include "sim/templates.h"

#include "rules/vars.h"

#include <assert.h>

static void note_unsaved(struct world *world, struct actor_template *base)
{
    if (base->is_unsaved || world->is_loading) return;
    LIST_PUSH(world->unsaved.templates, names_hold(&world->values.names, base->id));
    base->is_unsaved = true;
}

/* A NULL `value` unsets the field. */
static void write_cell(struct world *world, struct actor_template *base, unsigned index,
                       const union value *value)
{
    assert(!(actor_field(index)->traits & NOT_IN_TEMPLATES));
    if (mask_has(base->written, index)) return;
    base->written = mask_with(base->written, index);
    if (index == ACTOR_CALM) base->calm_before = base->cells[index].number;

    bool comes_or_goes = mask_has(base->given, index) != (value != NULL);
    bool has_changed =
        field_set(actor_field(index), &base->cells[index],
                  value ? *value : actor_field_default(index, &world->settings), &world->values);
    base->given = (value ? mask_with : mask_without)(base->given, index);
    if (has_changed || comes_or_goes) note_unsaved(world, base);
    if (base->actors.count > 0 && (has_changed || (comes_or_goes && index == ACTOR_KIND)))
        base->changed = mask_with(base->changed, index);
}

static void merge_vars(struct world *world, struct actor_template *base, const struct actor_entry *entry)
{
    const union value *given = patch_find(&entry->fields, ACTOR_VARS);
    struct merged_vars room;
    const struct pairs *old = base->cells[ACTOR_VARS].pairs;
    base->written = (struct field_mask){{0}};
    if (given && (!old || vars_growth(old, given->pairs) > 0)) {
        write_cell(world, base, ACTOR_VARS, &(union value){.pairs = vars_merge(&room, old, given->pairs)});
    } else if (given && pairs_overwrite(old, given->pairs)) {
        note_unsaved(world, base);
        if (base->actors.count > 0) base->changed = mask_with(base->changed, ACTOR_VARS);
    }
    if (mask_has(entry->unset, ACTOR_VARS)) write_cell(world, base, ACTOR_VARS, NULL);
    base->written = (struct field_mask){{0}};
}

/* The last entry to name a field decides, so they are taken from the back; but for `vars`, which add up. */
void templates_write(struct world *world, const struct actor_entry *entries, uint32_t count)
{
    for (uint32_t i = count; i-- > 0;) {
        struct actor_template *base = template_find(world, entries[i].id);
        if (!base) {
            base = map_obtain(&world->templates, entries[i].id, sizeof *base);
            world_fill_template(world, base);
            note_unsaved(world, base);
        }
        base->written = mask_with(base->written, ACTOR_VARS);
        const union value *value = entries[i].fields.values;
        MASK_EACH (index, entries[i].fields.given) write_cell(world, base, index, value++);
        MASK_EACH (index, entries[i].unset) write_cell(world, base, index, NULL);
    }
    for (uint32_t i = 0; i < count; i++) merge_vars(world, template_find(world, entries[i].id), &entries[i]);
}

void template_remove(struct world *world, struct actor_template *base)
{
    assert(base->actors.count == 0);
    note_unsaved(world, base);
    world_release_template(world, base);
    map_discard(&world->templates, base);
}

void template_join(struct actor *actor)
{
    if (!*actor->base->id) return;
    actor->place_in_base = actor->base->actors.count;
    LIST_PUSH(actor->base->actors, actor);
}

void template_leave(struct actor_template *base, const struct actor *actor)
{
    if (!*base->id) return;
    assert(base->actors.items[actor->place_in_base] == actor);
    struct actor *last = base->actors.items[--base->actors.count];
    base->actors.items[actor->place_in_base] = last;
    last->place_in_base = actor->place_in_base;
    if (base->actors.count == 0) LIST_FREE(base->actors);
}

void template_sort(struct actor_template *base)
{
    LIST_SORT(base->actors, actor_compare_ids);
    for (uint32_t i = 0; i < base->actors.count; i++) base->actors.items[i]->place_in_base = i;
}

static union value get_cell(const void *base, unsigned index)
{
    return field_get(actor_field(index), &((const struct actor_template *)base)->cells[index]);
}

struct actor_entry template_to_entry(const struct actor_template *base, struct arena *arena)
{
    return (struct actor_entry){arena_text(arena, base->id),
                                .fields = patch_from(&actor_fields, base->given, get_cell, base, arena)};
}
