#include "api/json/encode_explanation.h"

#include "api/json/encode.h"
#include "api/json/explanation_roles.h"
#include "api/json/json_out.h"
#include "explain/forecast.h"
#include "explain/word_roles.h"

static void encode_words(struct explanation_writer *writer, const char *key)
{
    out_text(writer->out, key, buffer_text(writer->words));
    writer->words->length = 0;
}

static void encode_decision(struct buffer *out, const struct scan *scan)
{
    const struct decision *decision = &scan->decision;
    out_object(out, "decision");
    out_text(out, "action", actions[decision->action].name);
    if (decision->target) out_text(out, "target", decision->target->id);
    out_number(out, "weight", decision->weight);
    out_text(out, "reason", reasons[decision->reason].name);
    if (decision->behaviour) out_text(out, "behaviour", decision->behaviour->id);
    if (decision->action == ACTION_FIGHT && actor_has_abilities(scan->npc))
        out_number(out, "range", actor_reach(scan->npc));
    out_object_end(out);
}

/* Left out where it would be empty. */
static void encode_plan(struct explanation_writer *writer, const struct scan *scan)
{
    struct buffer *out = writer->out;
    const struct plan *plan = &scan->plan;
    int64_t taunt_ms = explain_taunt_end_ms(scan);
    word_outlook(writer->words, scan);
    if (writer->words->length == 0 && !plan->is_committed && !plan->guard && taunt_ms == NEVER) return;
    out_object(out, "plan");
    if (writer->words->length > 0) encode_words(writer, "detail");
    if (plan->lead.action != ACTION_NONE) {
        out_vector(out, "point", plan->lead.point, PRECISION_SHORT);
        out_seconds(out, "lead_until", plan->lead.until_ms);
    }
    if (plan->is_committed) out_seconds(out, "committed_until", forecast_commitment_ms(scan));
    if (forecast_patience_ms(scan) != NEVER) out_seconds(out, "patient_until", forecast_patience_ms(scan));
    if (taunt_ms != NEVER) out_seconds(out, "taunted_until", taunt_ms);
    if (explain_waits_for_place(scan)) out_flag(out, "waits_for_place", true);
    if (plan->guard) {
        out_text(out, "culprit", plan->culprit->id);
        out_text(out, "guard", plan->guard->id);
    }
    out_object_end(out);
}

/* Left out if there are none. */
static void encode_opponents(struct buffer *out, const struct actor *npc)
{
    if (!actor_has_memory(npc, MEMORY_OPPONENTS)) return;
    out_array(out, "opponents");
    MEMORY_EACH (struct opponent, opponent, npc, MEMORY_OPPONENTS) {
        out_object(out, NULL);
        out_text(out, "id", opponent->actor->id);
        out_number(out, "threat", opponent->threat);
        out_seconds(out, "seen", opponent->seen_ms);
        out_vector(out, "seen_at", opponent->seen_at, PRECISION_SHORT);
        out_object_end(out);
    }
    out_array_end(out);
}

static void encode_ranges(struct buffer *out, const struct explanation *explanation)
{
    const struct settings *settings = &explanation->scan->world->settings;
    const struct actor *npc = explanation->scan->npc;
    out_object(out, "ranges");
    SHOWN_EACH (action, settings)
        if (actions[action].range || actions[action].concerns & (CONCERNS_FOES | CONCERNS_FEARED))
            out_number(out, actions[action].name, explain_range(explanation, action));
    out_number(out, "scan", settings->scan_range / settings->scale);
    if (actor_number(npc, ACTOR_VIEW_RANGE) < NUMBER_LIMIT || actor_number(npc, ACTOR_FOV) < ALL_ROUND) {
        out_number(out, "view", explain_view_range(npc, 1, settings));
        out_number(out, "earshot", explain_earshot(npc, settings));
    }
    out_object_end(out);
}

static void encode_awareness(struct buffer *out, const struct awareness *awareness)
{
    out_object(out, "awareness");
    out_number(out, "stealth", awareness->stealth);
    out_number(out, "vigilance", awareness->vigilance);
    out_number(out, "roll", awareness->roll);
    out_number(out, "notice_chance", awareness->notice_chance);
    out_flag(out, "noticed", awareness->noticed);
    out_object_end(out);
}

/* Completes the `detail` that has been begun. */
static void encode_remedy(struct explanation_writer *writer, struct remedy remedy,
                          const struct appraisal *appraisal, enum action action)
{
    word_remedy(writer->words, &remedy, appraisal, action);
    encode_detail(writer, &remedy);
}

static void encode_weight(struct explanation_writer *writer, const struct appraisal *appraisal,
                          enum action action)
{
    struct buffer *out = writer->out;
    const struct weighing *weighing = &appraisal->weights[action];
    struct terms terms = word_terms(appraisal, action);
    out_object(out, actions[action].name);
    out_number(out, "weight", weighing->verdict.weight);
    out_text(out, "reason", reasons[weighing->verdict.reason].name);
    out_object(out, "terms");
    for (unsigned i = 0; i < terms.count; i++) out_number(out, terms.items[i].name, terms.items[i].number);
    out_object_end(out);
    word_weight(writer->words, appraisal, action);
    encode_remedy(writer, remedy_for_weight(appraisal, action, writer->arena), appraisal, action);

    if (weighing->fate == FATE_CHOSEN) out_flag(out, "chosen", true);
    if (weighing->fate > FATE_CHOSEN) {
        out_object(out, "lost");
        out_text(out, "reason", word_loss_reason(weighing));
        word_loss(writer->words, appraisal, action);
        encode_words(writer, "detail");
        out_object_end(out);
    }
    out_object_end(out);
}

static void encode_view(struct buffer *out, const struct appraisal *appraisal)
{
    out_number(out, "distance", appraisal->encounter.span);
    out_text(out, "sense", sense_names[appraisal->sense]);
    out_text(out, "sight", appraisal->sight_is_clear ? "clear" : "blocked");
    out_flag(out, "perceived", appraisal->perceived);
}

static void encode_candidate(struct explanation_writer *writer, struct appraisal appraisal,
                             bool with_prospects)
{
    struct buffer *out = writer->out;
    out_object(out, NULL);
    out_text(out, "id", appraisal.other->id);
    out_text(out, "kind", field_choice(actor_field(ACTOR_KIND), appraisal.other->kind));
    encode_view(out, &appraisal);
    word_perception(writer->words, &appraisal);
    encode_remedy(writer, remedy_for_perception(&appraisal, writer->arena), &appraisal, ACTION_NONE);
    encode_awareness(out, &appraisal.awareness);
    out_object(out, "weights");
    SHOWN_EACH (action, appraisal.encounter.settings) encode_weight(writer, &appraisal, action);
    out_object_end(out);
    encode_affected_fields(out, appraisal.other);
    if (with_prospects) encode_prospects(writer, appraisal.other);
    out_object_end(out);
}

void encode_explanation(struct buffer *out, struct world *world, const struct explanation *explanation,
                        struct arena *arena)
{
    struct explanation_writer writer = {out, &world->scratch, arena, explanation};
    const struct actor *npc = explanation->scan->npc;
    writer.words->length = 0;
    out_text(out, "actor", npc->id);
    out_seconds(out, "time", world->now_ms);
    word_summary(writer.words, explanation);
    encode_words(&writer, "summary");
    encode_state(out, world, npc, ALL_STATE_KEYS);
    encode_decision(out, explanation->scan);
    encode_plan(&writer, explanation->scan);
    encode_opponents(out, npc);
    encode_ranges(out, explanation);
    encode_affected_fields(out, npc);
    encode_day_plan(&writer);
    encode_prospects(&writer, NULL);
    encode_readiness(&writer);
    out_array(out, "candidates");
    for (uint32_t i = 0; i < explanation->shown_count; i++) {
        encode_candidate(&writer, explain_candidate(explanation, explanation->shown[i]),
                         i < MOST_WITH_PROSPECTS);
        thread_pool_yield();
    }
    out_array_end(out);
    out_whole(out, "omitted", explanation->candidates->count - explanation->shown_count);
    if (explanation->exclusion == EXCLUSION_NONE) return;
    out_object(out, "excluded");
    out_text(out, "id", explanation->target->id);
    out_text(out, "reason", exclusion_names[explanation->exclusion]);
    word_exclusion(writer.words, explanation);
    encode_words(&writer, "detail");
    out_object_end(out);
}

void encode_watchers(struct buffer *out, struct world *world, struct actor *actor, uint32_t limit)
{
    const actor_list *watchers = explain_watchers(world, actor);
    uint32_t shown = MIN(watchers->count, limit);
    out_seconds(out, "time", world->now_ms);
    out_array(out, "watchers");
    for (uint32_t i = 0; i < shown; i++) {
        struct appraisal appraisal = explain_watcher(world, watchers->items[i], actor);
        out_object(out, NULL);
        out_text(out, "id", watchers->items[i]->id);
        encode_view(out, &appraisal);
        out_number(out, "notice_chance", appraisal.awareness.notice_chance);
        out_flag(out, "noticed", appraisal.awareness.noticed);
        out_seconds(out, "next_roll", awareness_next_roll_ms(&appraisal.encounter));
        out_object_end(out);
    }
    out_array_end(out);
    out_whole(out, "omitted", watchers->count - shown);
}
