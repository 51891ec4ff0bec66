#include "api/json/encode_roles.h"

#include "api/json/json_out.h"
#include "rules/routine.h"

void encode_taunt(struct buffer *out, const char *key, const struct world *world, const struct actor *npc)
{
    const struct taunt *taunt = actor_items(npc, MEMORY_TAUNT);
    const struct actor *taunter = taunt ? world_resolve(world, taunt->by) : NULL;
    if (!taunter) return;
    out_object(out, key);
    out_text(out, "by", taunter->id);
    out_seconds(out, "until", taunt->until_ms);
    out_object_end(out);
}

void encode_cooldowns(struct buffer *out, const char *key, const struct world *world, const struct actor *npc)
{
    bool is_open = false;
    ITEMS_EACH (struct ability, ability, actor_list_of(npc, ACTOR_ABILITIES)) {
        int64_t ready_ms = actor_ready_ms(npc, MEMORY_ABILITY_COOLDOWNS, ability->id);
        if (ready_ms <= world->now_ms) continue;
        if (!is_open) out_object(out, key);
        is_open = true;
        out_seconds(out, ability->id, ready_ms);
    }
    if (is_open) out_object_end(out);
}

void encode_effects(struct buffer *out, const char *key, const struct world *world, const struct actor *actor)
{
    if (!actor_has_effects(actor)) return;
    out_array(out, key);
    MEMORY_EACH (struct effect, effect, actor, MEMORY_EFFECTS) {
        const struct actor *source = world_resolve(world, effect->source);
        out_object(out, NULL);
        out_text(out, "field", actor_field(effect->field)->name);
        if (actor_field(effect->field)->type == FIELD_NUMBER) out_number(out, "amount", effect->amount);
        out_seconds(out, "until", effect->until_ms);
        if (source) out_text(out, "source", source->id);
        out_object_end(out);
    }
    out_array_end(out);
}

void encode_routine(struct buffer *out, const char *key, const struct actor *npc)
{
    const struct routine_entry *entry = routine_begun(npc);
    const struct routine_state *state = routine_of(npc);
    if (!entry) return;
    out_object(out, key);
    out_text(out, "activity", entry->activity);
    out_vector(out, "point", state->point, PRECISION_SHORT);
    out_text(out, "space", routine_space(npc, entry));
    out_flag(out, "arrived", state->has_arrived);
    out_flag(out, "asleep", actor_has_memory(npc, MEMORY_DOZING));
    out_flag(out, "interrupted", state->is_interrupted);
    out_object_end(out);
}
