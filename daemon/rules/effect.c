#include "rules/effect.h"

bool effect_can_touch(enum actor_field field)
{
    enum field_type type = actor_field(field)->type;
    return (type == FIELD_NUMBER || type == FIELD_FLAG) && field != ACTOR_TTL;
}

bool effects_touch(const struct actor *actor, enum actor_field field)
{
    MEMORY_EACH (struct effect, effect, actor, MEMORY_EFFECTS)
        if (effect->field == field) return true;
    return false;
}

double effects_add(const struct actor *actor, enum actor_field field, double given)
{
    const struct field *row = actor_field(field);
    if (given == 0 && row->zero_is_never) return given;
    double sum = given;
    MEMORY_EACH (struct effect, effect, actor, MEMORY_EFFECTS)
        if (effect->field == field) sum += effect->amount;
    return sum == given ? given : MIN(MAX(sum, row->min), row->max);
}

int64_t effects_next_end_ms(const struct actor *actor)
{
    int64_t end_ms = NEVER;
    MEMORY_EACH (struct effect, effect, actor, MEMORY_EFFECTS) end_ms = MIN(end_ms, effect->until_ms);
    return end_ms;
}
