#include "api/json/explanation_roles.h"

#include "api/json/encode_update.h"
#include "api/json/json_out.h"
#include "explain/forecast.h"
#include "explain/word_roles.h"
#include "sim/behaviours.h"

void encode_detail(struct explanation_writer *writer, const struct remedy *remedy)
{
    out_text(writer->out, "detail", buffer_text(writer->words));
    writer->words->length = 0;
    if (!remedy->exists) return;
    struct update update = remedy_to_update(remedy, writer->explanation->scan->npc, writer->arena);
    out_object(writer->out, "remedy");
    encode_update(writer->out, &update);
    out_object_end(writer->out);
}

static void encode_operand(struct buffer *out, const char *key, const struct condition *condition,
                           double number)
{
    const struct field *type = condition_type(condition);
    if (type->type == FIELD_FLAG)
        out_flag(out, key, number != 0);
    else if (type->type == FIELD_CHOICE)
        out_text(out, key, field_choice(type, (unsigned)number));
    else
        out_number(out, key, number);
}

static void encode_unmet(struct buffer *out, const struct prospect *prospect)
{
    const struct condition *condition = prospect->unmet;
    out_object(out, "condition");
    out_text(out, "subject", condition->subject);
    out_text(out, "comparison",
             field_choice(&condition_form.fields.fields[CONDITION_COMPARISON], condition->comparison));
    if (condition->is_text) {
        out_text(out, "constant", condition->text);
        out_text(out, "value", condition_text(condition, &prospect->encounter));
    } else {
        encode_operand(out, "constant", condition, condition->number);
        encode_operand(out, "value", condition, condition_number(condition, &prospect->encounter));
    }
    out_object_end(out);
}

static void encode_prospect(struct explanation_writer *writer, struct prospect prospect)
{
    struct buffer *out = writer->out;
    out_object(out, NULL);
    out_text(out, "id", prospect.behaviour->id);
    out_number(out, "weight", prospect.behaviour->weight);
    out_text(out, "reason", prospect_names[prospect.reason]);
    if (prospect.other) out_text(out, "target", prospect.other->id);
    if (prospect.unmet) encode_unmet(out, &prospect);
    if (prospect.until_ms != NEVER) out_seconds(out, "until", prospect.until_ms);
    struct remedy remedy = word_prospect(writer->words, &prospect, writer->arena);
    encode_detail(writer, &remedy);
    if (prospect.reason <= PROSPECT_RUNNING) out_flag(out, "chosen", true);
    out_object_end(out);
}

void encode_prospects(struct explanation_writer *writer, struct actor *other)
{
    const struct explanation *explanation = writer->explanation;
    bool is_open = false;
    ITEMS_EACH (struct behaviour_name, name, actor_list_of(explanation->scan->npc, ACTOR_BEHAVIOURS)) {
        const struct behaviour *behaviour = behaviour_named(explanation->scan->world, name);
        if (other && !behaviour_needs_target(behaviour)) continue;
        if (!is_open) out_array(writer->out, "behaviours");
        is_open = true;
        encode_prospect(writer, other ? prospect_toward(explanation, behaviour, other)
                                      : prospect_of(explanation, behaviour));
    }
    if (is_open) out_array_end(writer->out);
}

static void encode_ability(struct explanation_writer *writer, struct readiness readiness)
{
    struct buffer *out = writer->out;
    const struct scan *scan = writer->explanation->scan;
    const struct actor *other = readiness.other;
    out_object(out, NULL);
    out_text(out, "id", readiness.ability->id);
    out_text(out, "reason", readiness_name(&readiness));
    if (other) out_text(out, "target", other->id);
    if (other && other->space == scan->npc->space) {
        out_number(out, "distance", vec3_span(actor_position(scan->npc), actor_position(other)));
        out_number(out, "health_ratio", actor_ratio(other, ACTOR_HEALTH, ACTOR_MAX_HEALTH));
    }
    if (readiness.until_ms != NEVER) out_seconds(out, "until", readiness.until_ms);
    struct remedy remedy = word_readiness(writer->words, &readiness, writer->arena);
    encode_detail(writer, &remedy);
    if (readiness_is_chosen(&readiness)) out_flag(out, "chosen", true);
    out_object_end(out);
}

void encode_readiness(struct explanation_writer *writer)
{
    const struct actor *npc = writer->explanation->scan->npc;
    if (!actor_has_abilities(npc)) return;
    struct arsenal arsenal = arsenal_of(writer->explanation);
    out_array(writer->out, "abilities");
    ITEMS_EACH (struct ability, ability, actor_list_of(npc, ACTOR_ABILITIES))
        encode_ability(writer, readiness_of(&arsenal, ability));
    out_array_end(writer->out);
}

void encode_day_plan(struct explanation_writer *writer)
{
    struct buffer *out = writer->out;
    const struct actor *npc = writer->explanation->scan->npc;
    if (!actor_has_routine(npc)) return;
    struct day_plan plan = day_plan_of(writer->explanation->scan);
    out_object(out, "routine");
    out_number(out, "hour", plan.hour);
    out_text(out, "activity", plan.due->activity);
    out_vector(out, "point", plan.point, PRECISION_SHORT);
    out_text(out, "space", plan.space);
    out_text(out, "stage", stage_names[plan.stage]);
    if (plan.stage == STAGE_RESTING) out_seconds(out, "until", routine_of(npc)->rest_ms);
    out_seconds(out, "next_check", plan.check_ms);
    if (routine_of(npc)->has_post) out_vector(out, "post", routine_of(npc)->post, PRECISION_SHORT);
    if (plan.next) {
        out_object(out, "next");
        out_text(out, "activity", plan.next->activity);
        out_number(out, "from", plan.next->from);
        if (plan.next_ms != NEVER) out_seconds(out, "time", plan.next_ms);
        out_object_end(out);
    }
    struct remedy remedy = word_day_plan(writer->words, &plan, writer->arena);
    encode_detail(writer, &remedy);
    out_object_end(out);
}

void encode_affected_fields(struct buffer *out, const struct actor *actor)
{
    struct field_mask fields = explain_affected_fields(actor);
    if (!mask_any(fields)) return;
    out_array(out, "effects");
    MASK_EACH (field, fields) {
        out_object(out, NULL);
        out_text(out, "field", actor_field(field)->name);
        if (actor_field(field)->type == FIELD_NUMBER) {
            out_number(out, "given", actor_cell(actor, field)->number);
            out_number(out, "value", actor_number(actor, field));
        }
        out_seconds(out, "until", forecast_field_ms(actor, field));
        out_object_end(out);
    }
    out_array_end(out);
}
