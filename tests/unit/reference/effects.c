/* Timed effects. */
#include "tests/unit/reference/model.h"

static double sum_of(const struct figure *actor, unsigned index)
{
    const struct field *field = actor_field(index);
    double sum = sheet_get(&actor->told, index).number;
    if (index == ACTOR_PATIENCE && sum == 0) return 0;
    LIST_EACH (spell, actor->spells)
        if (spell->field == index) sum += spell->amount;
    return fmax(field->min, fmin(field->max, sum));
}

void spells_work_out(struct figure *actor)
{
    actor->is = actor->told;
    LIST_EACH (spell, actor->spells)
        sheet_put(&actor->is, spell->field,
                  actor_field(spell->field)->type == FIELD_FLAG
                      ? (union value){.flag = true}
                      : (union value){.number = sum_of(actor, spell->field)});
}

bool spells_stun(const struct figure *actor)
{
    LIST_EACH (spell, actor->spells)
        if (spell->field == ACTOR_INCAPACITATED || spell->field == ACTOR_ASLEEP) return true;
    return false;
}

static void change(struct model *model, struct figure *actor)
{
    struct sheet was = actor->is;
    spells_work_out(actor);
    model_follow_change(model, actor, &was);
}

void spell_begin(struct model *model, const struct report *report)
{
    struct figure *target = model_find(model, report->target);
    if (!target) return;
    struct spell spell = {.field = sheet_index(report->field),
                          .amount = report->amount,
                          .until_ms = model->now_ms + MAX(term_ms(report->duration), 1),
                          .source = report->actor ? model_find(model, report->actor) : NULL};
    LIST_PUSH(target->spells, spell);
    if (spell.field == ACTOR_ASLEEP) {
        target->woken = false;
        target->prompted = true;
    }
    change(model, target);
}

bool spells_end(struct model *model, struct figure *actor)
{
    uint32_t before = actor->spells.count;
    bool was_stunned = spells_stun(actor);
    for (uint32_t i = 0; i < actor->spells.count;) {
        struct spell *spell = &actor->spells.items[i];
        if (spell->until_ms > model->now_ms) {
            i++;
            continue;
        }
        model_emit(model, actor,
                   (struct event){.type = EVENT_EFFECT_ENDED,
                                  .field = (uint8_t)spell->field,
                                  .amount = spell->amount,
                                  .source = figure_id(spell->source)});
        LIST_REMOVE(actor->spells, spell);
    }
    if (actor->spells.count == before) return false;
    if (was_stunned && !spells_stun(actor) && !term_player(actor))
        LIST_EACH (grudge, actor->opponents) grudge->seen_ms = model->now_ms;
    change(model, actor);
    return true;
}
