/* What timed effects make of an actor's fields. */
#include "explain/word_roles.h"

#include "explain/forecast.h"

void word_effect_on(struct buffer *out, const struct actor *actor, enum actor_field field)
{
    int64_t end_ms = forecast_field_ms(actor, field);
    if (end_ms != NEVER) buffer_printf(out, " (by an effect, until %s s)", SECONDS(end_ms));
}

void word_dependence(struct buffer *out, const struct appraisal *appraisal, enum action action)
{
    int64_t end_ms = forecast_effects_ms(appraisal->scan->world, &appraisal->encounter, action);
    if (end_ms != NEVER)
        buffer_printf(out, "; that is due to an effect, which ends at %s s", SECONDS(end_ms));
}

void word_effects(struct buffer *out, const struct actor *actor)
{
    const char *joint = NULL;
    struct field_mask fields = explain_affected_fields(actor);
    MASK_EACH (field, fields) {
        if (!joint) buffer_printf(out, "By effects, %s", actor->id);
        buffer_printf(out, "%s %s ", joint ? joint : "'s", actor_field(field)->name);
        if (actor_field(field)->type == FIELD_FLAG)
            buffer_add_text(out, "is set");
        else
            buffer_printf(out, "is %s in place of %s", STAT(field, actor_number(actor, field)),
                          STAT(field, actor_cell(actor, field)->number));
        buffer_printf(out, " until %s s", SECONDS(forecast_field_ms(actor, field)));
        joint = "; its";
    }
    if (joint) buffer_add_byte(out, '.');
}

void word_idleness(struct buffer *out, const struct scan *scan)
{
    const struct actor *npc = scan->npc;
    enum reason reason = scan->decision.reason;
    buffer_add_text(out, reasons[reason].name);
    if (reason == REASON_ASLEEP && !actor_is_put_to_sleep(npc)) buffer_add_text(out, " by its routine");
    if (reason == REASON_ASLEEP && actor_is_put_to_sleep(npc)) word_effect_on(out, npc, ACTOR_ASLEEP);
    if (reason == REASON_SUSPENDED) word_effect_on(out, npc, ACTOR_SUSPENDED);
    if (reason == REASON_INCAPACITATED) word_effect_on(out, npc, ACTOR_INCAPACITATED);
    if (reason == REASON_DEAD)
        word_effect_on(out, npc, actor_flag(npc, ACTOR_DEAD) ? ACTOR_DEAD : ACTOR_HEALTH);
}
