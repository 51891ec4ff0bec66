#include "sim/effects.h"

#include "rules/effect.h"
#include "sim/change.h"
#include "sim/combat.h"
#include "sim/mind.h"

static double value_of(const struct actor *actor, enum actor_field field)
{
    return actor_field(field)->type == FIELD_FLAG ? actor_flag(actor, field) : actor_number(actor, field);
}

void effects_begin(struct world *world, struct actor *actor, enum actor_field field, double amount,
                   int64_t duration_ms, const struct actor *source)
{
    struct before before = change_before(actor);
    double value = value_of(actor, field);
    *(struct effect *)mind_append(world, actor, MEMORY_EFFECTS) =
        (struct effect){(uint8_t)field, amount, world->now_ms + MAX(duration_ms, 1),
                        source ? ref_to(source) : (struct actor_ref){0}};
    if (value_of(actor, field) != value || field == ACTOR_ASLEEP)
        change_by_effect(world, actor, mask_of(field), before);
    world_review_timer(world, actor);
}

static void announce_end(struct world *world, const struct actor *actor, const struct effect *effect)
{
    const struct actor *source = world_resolve(world, effect->source);
    struct event event = {.type = EVENT_EFFECT_ENDED,
                          .field = effect->field,
                          .amount = effect->amount,
                          .source = source && !source->is_removed ? source->id : NULL};
    world_emit(world, actor, &event);
}

/* Those that end together are one change, so that a spell and its counter leave no trace. */
bool effects_end(struct world *world, struct actor *actor)
{
    if (effects_next_end_ms(actor) > world->now_ms) return false;
    struct before before = change_before(actor);
    bool was_stunned = actor_is_stunned(actor);
    struct field_mask ending = {{0}};
    double values[MAX_FIELDS] = {0};
    MEMORY_EACH (struct effect, effect, actor, MEMORY_EFFECTS) {
        if (effect->until_ms > world->now_ms) continue;
        announce_end(world, actor, effect);
        ending = mask_with(ending, effect->field);
    }
    MASK_EACH (field, ending) values[field] = value_of(actor, field);

    for (uint32_t i = actor_item_count(actor, MEMORY_EFFECTS); i-- > 0;) {
        const struct effect *effect = (const struct effect *)actor_items(actor, MEMORY_EFFECTS) + i;
        if (effect->until_ms <= world->now_ms) mind_remove(world, actor, MEMORY_EFFECTS, effect);
    }
    if (was_stunned && !actor_is_stunned(actor) && !actor_is_player(actor)) combat_freshen(world, actor);
    struct field_mask changed = {{0}};
    MASK_EACH (field, ending)
        if (value_of(actor, field) != values[field]) changed = mask_with(changed, field);
    if (mask_any(changed)) change_by_effect(world, actor, changed, before);
    return true;
}
