#include "api/encode.h"

#include "api/json_out.h"
#include "sim/explain.h"

static void encode_decision(struct buffer *out, const struct decision *decision)
{
    out_object(out, "decision");
    out_text(out, "action", action_names[decision->action]);
    if (decision->target) out_text(out, "target", decision->target->id);
    out_number(out, "weight", decision->weight);
    out_text(out, "reason", reason_names[decision->reason]);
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

/* The terms of a weight that is a sum. */
static void encode_terms(struct buffer *out, enum action action, const struct encounter *encounter)
{
    out_object(out, "terms");
    if (action == ACTION_FIGHT) {
        struct urge urge = fight_urge(encounter);
        out_number(out, "fight", urge.rating);
        if (urge.werewolf != 0) out_number(out, "werewolf", urge.werewolf);
        if (urge.enemy != 0) out_number(out, "enemy", urge.enemy);
        out_number(out, "distance", urge.distance);
        out_number(out, "disposition", urge.disposition);
    } else {
        out_number(out, "alarm", encounter->npc->alarm);
        out_number(out, "bounty", law_bounty_term(encounter->other));
    }
    out_object_end(out);
}

static void encode_weights(struct buffer *out, const struct appraisal *appraisal)
{
    out_object(out, "weights");
    for (enum action action = ACTION_LOOK_AT; action <= ACTION_UPHOLD_LAW; action++) {
        enum reason reason = appraisal->weights[action].reason;
        out_object(out, action_names[action]);
        out_number(out, "weight", appraisal->weights[action].weight);
        out_text(out, "reason", reason_names[reason]);
        if (reason == REASON_AGGRESSION || reason == REASON_WANTED || reason == REASON_BELOW_THRESHOLD)
            encode_terms(out, action, &appraisal->encounter);
        out_object_end(out);
    }
    out_object_end(out);
}

static void encode_candidate(struct buffer *out, const struct appraisal *appraisal)
{
    out_object(out, NULL);
    out_text(out, "id", appraisal->encounter.other->id);
    out_number(out, "distance", appraisal->encounter.span);
    out_text(out, "sight", appraisal->sight_is_clear ? "clear" : "blocked");
    out_flag(out, "perceived", appraisal->perceived);
    encode_awareness(out, &appraisal->awareness);
    encode_weights(out, appraisal);
    out_object_end(out);
}

void encode_explanation(struct buffer *out, struct world *world, const struct actor *npc, uint32_t limit)
{
    struct explanation explanation = explain_npc(world, npc);
    uint32_t shown = explanation.candidates->count < limit ? explanation.candidates->count : limit;

    out_object(out, NULL);
    out_text(out, "actor", npc->id);
    out_seconds(out, "time", world->now_ms);
    encode_state(out, world, npc);
    encode_decision(out, &explanation.decision);
    out_array(out, "candidates");
    for (uint32_t i = 0; i < shown; i++) {
        struct appraisal appraisal = explain_candidate(&explanation, explanation.candidates->items[i]);
        encode_candidate(out, &appraisal);
    }
    out_array_end(out);
    out_whole(out, "omitted", explanation.candidates->count - shown);
    out_object_end(out);
}
