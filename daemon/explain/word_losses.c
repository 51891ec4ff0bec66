/* Why a weight was not chosen, and what it would take to change one. */
#include "explain/wording.h"

#include "sim/fields.h"

/* The ways to lose: the name of each, and what a remedy adds if its option would lose in that way. */
static const struct {
    const char *name, *proviso;
} losses[] = {
    [FATE_OUT_OF_ACTION] = {"out_of_action", "if it were in action"},
    [FATE_STRAYED] = {"strayed", "if it had not strayed"},
    [FATE_RETREATING] = {"retreating", "if it were not retreating"},
    [FATE_NOT_PERCEIVED] = {"not_perceived", "if it perceived them"},
    [FATE_BEYOND_LEASH] = {"beyond_leash", "if its leash allowed"},
    [FATE_TAUNTED] = {"taunted", "if it were not taunted"},
    [FATE_PASSED_OVER] = {"order", "unless its present choice came first"},
    [FATE_OUTRANKED] = {NULL /* by its criterion */, "if its present choice did not rank higher"},
    [FATE_OUTWEIGHED] = {"outweighed", "if nothing else came first"},
    [FATE_OTHER_TARGET] = {"other_target", "if nobody else suited it first"},
    [FATE_BEHAVIOUR] = {"behaviour", "if a behaviour did not come first"},
    [FATE_ERRAND] = {"errand", "if it had no errand"},
    [FATE_COMMITTED] = {"commitment", "once its last decision no longer stands"},
    [FATE_GAVE_UP] = {"gave_up", NULL},
};

static void word_change(struct buffer *out, const struct actor *actor, unsigned index, union value value)
{
    const struct field *field = actor_field(index);
    buffer_printf(out, "%s's %s ", actor->id, field->name);
    if (field->type == FIELD_NUMBER) buffer_printf(out, "at %s", word_exact_stat(index, value.number).text);
    if (field->type == FIELD_NUMBER && effects_add(actor, index, value.number) != value.number)
        buffer_printf(out, " (%s with its effects)", STAT(index, effects_add(actor, index, value.number)));
    if (field->type == FIELD_FLAG) buffer_add_text(out, value.flag ? "set" : "cleared");
    if (index == ACTOR_HOME) buffer_add_text(out, "moved there");
    if (field->type == FIELD_NAME)
        buffer_printf(out, "%s%s", *value.name ? "set to " : "cleared", value.name);
    if (field->type == FIELD_LIST) buffer_add_text(out, "cleared");
    if (field->type == FIELD_CHOICE) buffer_printf(out, "set to %s", field_choice(field, value.choice));
}

/* `joint` is what goes before the next change. Returns `out`. */
static struct buffer *join(struct buffer *out, const char **joint)
{
    buffer_add_text(out, *joint);
    *joint = " and ";
    return out;
}

static void word_changes(struct buffer *out, const struct actor *actor, const struct actor_entry *entry,
                         const char **joint)
{
    MASK_EACH (index, entry->fields.given) {
        const union value *value = patch_find(&entry->fields, index);
        if (index == ACTOR_VARS) {
            for (uint32_t i = 0; i < value->pairs->count; i++)
                buffer_printf(join(out, joint), "%s's vars.%s at %.15g", actor->id,
                              value->pairs->items[i].key, value->pairs->items[i].number);
        } else if (index != ACTOR_POSITION && index != ACTOR_FACING) {
            word_change(join(out, joint), actor, index, *value);
        }
    }
}

void word_remedy(struct buffer *out, const struct remedy *remedy, const struct appraisal *appraisal,
                 enum action action)
{
    if (!remedy->exists) return;
    if (action == ACTION_NONE)
        buffer_add_text(out, "; would notice");
    else
        buffer_printf(out, "; would %s%s", appraisal->weights[action].verdict.weight > 0 ? "not " : "",
                      action == ACTION_LOOK_AT ? "look"
                      : action == ACTION_FLEE  ? "flee"
                                               : actions[action].verb);
    word_means(out, remedy, appraisal->scan->npc, appraisal->other);
}

void word_means(struct buffer *out, const struct remedy *remedy, const struct actor *npc,
                const struct actor *other)
{
    if (patch_find(&remedy->other.fields, ACTOR_POSITION))
        buffer_printf(out, " %s %s", word_shift(fabs(remedy->shift)).text,
                      remedy->shift < 0 ? "closer" : "farther");
    const char *joint = " with ";
    if (patch_find(&remedy->npc.fields, ACTOR_FACING))
        buffer_printf(join(out, &joint), "%s turned to face %s", npc->id, other->id);
    if (remedy->door) buffer_printf(join(out, &joint), "the door %s open", remedy->door);
    if (remedy->has_hour) buffer_printf(join(out, &joint), "the hour at %.15g", remedy->hour);
    if (remedy->max_attackers > 0)
        buffer_printf(join(out, &joint), "max_attackers at %.15g", remedy->max_attackers);
    word_changes(out, npc, &remedy->npc, &joint);
    word_changes(out, other, &remedy->other, &joint);

    if (remedy->fate > FATE_CHOSEN) buffer_printf(out, ", %s", losses[remedy->fate].proviso);
}

const char *word_loss_reason(const struct weighing *weighing)
{
    static const char *const criteria[] = {
        [BY_RUNNING_FIGHT] = "running_fight",
        [BY_WEIGHT] = "weight",
        [BY_URGENCY] = "urgency",
        [BY_PERCEPTION] = "perception",
        [BY_THREAT] = "threat",
        [BY_PLAYER] = "player",
        [BY_TARGET] = "target",
        [BY_DISTANCE] = "distance",
        [BY_ID] = "id",
    };
    return weighing->fate == FATE_OUTRANKED ? criteria[weighing->criterion] : losses[weighing->fate].name;
}

static void word_ranking(struct buffer *out, const struct scan *scan, const struct weighing *loser)
{
    const struct option *chosen = explain_selected(scan);
    const struct actor *target = scan->npc->state.target;
    const char *id = chosen->other->id;
    switch (loser->criterion) {
    case BY_RUNNING_FIGHT:
        buffer_printf(out, "the %s %s comes before all else",
                      chosen->action == ACTION_FLEE ? "flight from" : "running fight with", id);
        break;
    case BY_WEIGHT:
        buffer_printf(out, "%s on %s weighs more, %.15g to %.15g", actions[chosen->action].name, id,
                      chosen->verdict.weight, loser->option.verdict.weight);
        break;
    case BY_URGENCY:
        buffer_printf(out, "%s on %s weighs the same and is more urgent", actions[chosen->action].name, id);
        break;
    case BY_PERCEPTION: buffer_printf(out, "%s weighs the same and is perceived", id); break;
    case BY_THREAT:
        buffer_printf(out, "%s is the greater threat, %s to %s", id,
                      FIGURE(selection_felt_threat(chosen, target)),
                      FIGURE(selection_felt_threat(&loser->option, target)));
        break;
    case BY_PLAYER: buffer_printf(out, "%s weighs the same and is a player", id); break;
    case BY_TARGET: buffer_printf(out, "%s weighs the same and is its target already", id); break;
    case BY_DISTANCE:
        buffer_printf(out, "%s weighs the same and is nearer, at %s", id, SPAN(chosen->span));
        break;
    case BY_ID: buffer_printf(out, "%s is the same in all else and comes first by id", id); break;
    }
}

void word_common_loss(struct buffer *out, const struct scan *scan, enum fate fate)
{
    const struct actor *npc = scan->npc;
    if (fate == FATE_OUT_OF_ACTION) {
        buffer_printf(out, "%s is ", npc->id);
        word_idleness(out, scan);
    } else if (fate == FATE_STRAYED) {
        buffer_printf(out, "%s has strayed, and must go %s first", npc->id,
                      actor_has_memory(npc, MEMORY_ROUTINE) ? "back to its post" : "home");
    } else {
        buffer_add_text(out, "it would ");
        word_deed(out, scan);
        buffer_add_text(out, scan->plan.is_committed ? ": " : " instead: ");
        word_motive(out, scan);
    }
}

static void word_beyond_leash(struct buffer *out, const struct actor *npc, const struct actor *other)
{
    double span = vec3_span(actor_position(other), actor_home(npc));
    double leash = actor_number(npc, ACTOR_LEASH);
    buffer_printf(out, "%s stands %s from the %s of %s, beyond its leash of %s", other->id,
                  SPAN_BESIDE(span, leash), word_home(npc), npc->id, LENGTH_BESIDE(leash, span));
}

void word_loss(struct buffer *out, const struct appraisal *appraisal, enum action action)
{
    const struct scan *scan = appraisal->scan;
    const struct actor *npc = scan->npc;
    const struct option *selected = explain_selected(scan);
    const struct weighing *weighing = &appraisal->weights[action];
    switch (weighing->fate) {
    case FATE_NOT_PERCEIVED:
        buffer_printf(out, "%s does not perceive %s", npc->id, appraisal->other->id);
        break;
    case FATE_BEYOND_LEASH: word_beyond_leash(out, npc, appraisal->other); break;
    case FATE_PASSED_OVER:
        buffer_printf(out, "the selection is first, which goes by order and settles on %s on %s, at %.15g",
                      actions[selected->action].name, selected->other->id, selected->verdict.weight);
        break;
    case FATE_OUTRANKED: word_ranking(out, scan, weighing); break;
    case FATE_TAUNTED:
        buffer_printf(out, "%s has taunted %s, until %s s", selected->other->id, npc->id,
                      SECONDS(explain_taunt_end_ms(scan)));
        break;
    case FATE_BEHAVIOUR: word_behaviour_over(out, scan, weighing->verdict.weight, "comes first"); break;
    case FATE_WEIGHTLESS: word_weight(out, appraisal, action); break;
    case FATE_CHOSEN: break;
    default: word_common_loss(out, scan, weighing->fate);
    }
}
