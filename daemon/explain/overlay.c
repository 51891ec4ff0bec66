#include "explain/overlay.h"

#include "sim/fields.h"

void overlay_init(struct overlay *overlay, const struct actor *actor)
{
    *overlay = (struct overlay){*actor, *actor->base, actor};
    MASK_EACH (index, actor->own) overlay->stats.cells[index] = *actor_cell(actor, index);
    overlay->stats.cells[ACTOR_VARS].pairs = NULL;
    overlay->actor.own = (struct field_mask){{0}};
    overlay->actor.base = &overlay->stats;
    overlay->actor.is_overlay = true;
    actor_pin_copy(&overlay->actor, actor_position(actor));
}

static double within_range(enum actor_field field, double number)
{
    return MIN(MAX(number, actor_field(field)->min), actor_field(field)->max);
}

void overlay_init_at(struct overlay *overlay, const struct actor *actor, int64_t ms,
                     const struct settings *settings)
{
    overlay_init(overlay, actor);
    overlay_forget(overlay, MEMORY_EFFECTS);
    union cell *cells = overlay->stats.cells;
    struct field_mask summed = {{0}};
    MEMORY_EACH (struct effect, effect, actor, MEMORY_EFFECTS) {
        const struct field *field = actor_field(effect->field);
        if (effect->until_ms <= ms) continue;
        if (field->type == FIELD_FLAG) {
            cells[effect->field].flag = true;
        } else if (!field->zero_is_never || actor_cell(actor, effect->field)->number != 0) {
            cells[effect->field].number += effect->amount;
            summed = mask_with(summed, effect->field);
        }
    }
    MASK_EACH (field, summed) cells[field].number = within_range(field, cells[field].number);
    actor_derive(&overlay->actor, settings);
}

void overlay_aim(struct overlay *overlay, enum actor_field field, double wanted)
{
    MEMORY_EACH (struct effect, effect, &overlay->actor, MEMORY_EFFECTS)
        if (effect->field == field) wanted -= effect->amount;
    overlay->stats.cells[field].number =
        wanted == 0 && actor_field(field)->zero_is_never ? 0 : within_range(field, wanted);
}

void overlay_place(struct overlay *other, const struct actor *npc, double span)
{
    struct vec3 from = actor_position(npc);
    struct vec3 offset = vec3_minus(actor_position(other->original), from);
    struct vec3 direction = vec3_unit(vec3_length(offset) > 0 ? offset : npc->facing);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double coordinate = from.along[axis] + direction.along[axis] * MAX(span, 0);
        other->actor.spot.position.along[axis] =
            fmin(fmax(round(coordinate * 1e4) / 1e4, -NUMBER_LIMIT), NUMBER_LIMIT);
    }
}

double overlay_notch(const struct settings *settings)
{
    return pow(10, ceil(log10(0.5 / settings->scale)));
}

bool overlay_meets(const struct condition *condition, const struct encounter *encounter)
{
    if (condition->quantity != QUANTITY_VAR) return condition_holds(condition, encounter);
    struct encounter read = *encounter;
    const struct actor **actor = condition->needs_other ? &read.other : &read.npc;
    if (!pairs_first(actor_cell(*actor, ACTOR_VARS)->pairs, condition->subject + condition->key_at))
        *actor = actor_original(*actor);
    return condition_holds(condition, &read);
}

struct actor_entry overlay_changes(const struct overlay *overlay, struct arena *arena)
{
    struct field_mask changed = {{0}};
    for (unsigned i = 0; i < ACTOR_FIELD_COUNT; i++) {
        const struct field *field = actor_field(i);
        union value value = actor_get(&overlay->actor, i);
        bool is_same = i == ACTOR_VARS ? !value.pairs
                       : field->type == FIELD_LIST
                           ? value.list == actor_list_of(overlay->original, i)
                           : field_equal(field, actor_get(overlay->original, i), value);
        if (!is_same) changed = mask_with(changed, i);
    }
    return (struct actor_entry){overlay->actor.id, .fields = actor_patch(&overlay->actor, changed, arena)};
}
