#include "explain/wording.h"

#include "sim/fields.h"
#include "sim/sight.h"

#include <assert.h>
#include <stdio.h>

struct phrase word_figure(double number)
{
    return fabs(number) < 1 ? phrase_printf("%.3g", number + 0.0)
                            : phrase_printf("%.15g", round(number * 100) / 100);
}

/* With more digits where the usual would make it look equal to a threshold that it is not. */
static struct phrase figure_beside(double number, double threshold)
{
    bool looks_equal = number != threshold && strcmp(FIGURE(number), FIGURE(threshold)) == 0;
    return looks_equal ? phrase_printf("%.15g", number) : word_figure(number);
}

/* See `struct reason_row`. */
static void word_sentence(struct buffer *out, const char *sentence, const struct encounter *encounter)
{
    for (const char *blank; (blank = strchr(sentence, '{')); sentence = strchr(blank, '}') + 1) {
        const struct actor *actor = text_starts_with(blank, "{npc") ? encounter->npc : encounter->other;
        char name[32];
        buffer_add(out, sentence, (size_t)(blank - sentence));
        if (sscanf(blank, "{%*[a-z].%31[a-z_]", name) != 1) {
            buffer_add_text(out, actor->id);
            continue;
        }
        int index = field_find(&actor_fields, name);
        assert(index >= 0);
        const struct field *field = actor_field((unsigned)index);
        union value value = actor_get(actor, (unsigned)index);
        if (field->type == FIELD_CHOICE)
            buffer_add_text(out, field_choice(field, value.choice));
        else
            buffer_printf(out, "%.15g", value.number);
    }
    buffer_add_text(out, sentence);
}

static double range_of(const struct encounter *encounter, enum action action)
{
    return actions[action].range(encounter->npc, encounter->settings) / encounter->settings->scale;
}

struct terms word_terms(const struct appraisal *appraisal, enum action action)
{
    const struct encounter *encounter = &appraisal->encounter;
    if (actions[action].terms) return actions[action].terms(encounter);
    if (!actions[action].range) return (struct terms){0};
    return (struct terms){{{"distance", encounter->span}, {"range", range_of(encounter, action)}}, 2};
}

static void word_sum(struct buffer *out, const struct appraisal *appraisal, enum action action)
{
    struct terms terms = word_terms(appraisal, action);
    double sum = 0;
    for (unsigned i = 0; i < terms.count; i++) sum += terms.items[i].number;
    word_sentence(out, actions[action].sum, &appraisal->encounter);
    buffer_printf(out, " %s", figure_beside(sum, FULL_WEIGHT).text);

    buffer_printf(out, " (%s %s", terms.items[0].name, FIGURE(terms.items[0].number));
    for (const struct term *term = terms.items + 1; term < terms.items + terms.count; term++)
        if (term->number != 0)
            buffer_printf(out, " %c %s %s", term->number < 0 ? '-' : '+', term->name,
                          FIGURE(fabs(term->number)));
    buffer_add_byte(out, ')');
    if (appraisal->weights[action].verdict.weight == 0) buffer_printf(out, ", short of %g", FULL_WEIGHT);
}

static void word_distance(struct buffer *out, const struct appraisal *appraisal, enum action action)
{
    buffer_printf(out, "%s is %s units away, %s the %s range of %s", appraisal->other->id,
                  figure_beside(appraisal->encounter.span, range_of(&appraisal->encounter, action)).text,
                  appraisal->weights[action].verdict.weight > 0 ? "within" : "not within",
                  actions[action].range_name, FIGURE(range_of(&appraisal->encounter, action)));
}

static void word_truce(struct buffer *out, const struct encounter *encounter)
{
    int64_t npc_ms = actor_moment_ms(encounter->npc, MEMORY_TRUCE);
    int64_t other_ms = actor_moment_ms(encounter->other, MEMORY_TRUCE);
    buffer_printf(out, "%s is in a truce for another %s s",
                  (npc_ms > other_ms ? encounter->npc : encounter->other)->id,
                  FIGURE(ms_to_seconds((npc_ms > other_ms ? npc_ms : other_ms) - encounter->now_ms)));
}

static void word_not_a_target(struct buffer *out, const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;
    buffer_printf(out, "%s is neither a player nor a player's ally, and ", other->id);
    if (*actor_name(npc, ACTOR_FACTION) && *actor_name(other, ACTOR_FACTION))
        buffer_printf(out, "the setting enemies has no pair [%s, %s]", actor_name(npc, ACTOR_FACTION),
                      actor_name(other, ACTOR_FACTION));
    else
        buffer_printf(out, "%s has no faction", *actor_name(npc, ACTOR_FACTION) ? other->id : npc->id);
}

void word_weight(struct buffer *out, const struct appraisal *appraisal, enum action action)
{
    const struct encounter *encounter = &appraisal->encounter;
    const char *npc = encounter->npc->id;
    const char *other = encounter->other->id;
    enum reason reason = appraisal->weights[action].verdict.reason;
    switch (reason) {
    case REASON_TRUCE: word_truce(out, encounter); break;
    case REASON_NOT_A_TARGET: word_not_a_target(out, encounter); break;
    case REASON_CONCEALED:
        if (actor_flag(encounter->other, ACTOR_INVISIBLE))
            buffer_printf(out, "%s is invisible", other);
        else
            buffer_printf(out, "%s has chameleon %.15g, and %d conceals", other,
                          actor_number(encounter->other, ACTOR_CHAMELEON), CONCEALING_CHAMELEON);
        break;
    case REASON_ALREADY_GREETED:
        buffer_printf(out,
                      "%s has greeted %s, and remembers that until a scan finds them over %s units apart",
                      npc, other, FIGURE(greet_memory_range(encounter) / encounter->settings->scale));
        break;
    case REASON_PETTY_BOUNTY:
        buffer_printf(out, "bounty %.15g is below iCrimeThreshold %.15g",
                      actor_number(encounter->other, ACTOR_BOUNTY), encounter->settings->iCrimeThreshold);
        break;
    default:
        if (reasons[reason].sentence)
            word_sentence(out, reasons[reason].sentence, encounter);
        else if (actions[action].terms)
            word_sum(out, appraisal, action);
        else if (actions[action].range)
            word_distance(out, appraisal, action);
        else
            buffer_printf(out, "the reason is %s", reasons[reason].name);
    }
}

static void word_roll(struct buffer *out, const struct appraisal *appraisal)
{
    const struct awareness *awareness = &appraisal->awareness;
    double percent = round(100 * awareness->notice_chance);
    bool is_certain = percent == 0 || percent == 100;
    if (!is_certain)
        buffer_printf(out, "a roll of %d %s the %g needed for ", awareness->roll,
                      awareness->noticed ? "meets" : "misses", 100 - percent);
    buffer_printf(out, "stealth %s against vigilance %s", FIGURE(awareness->stealth),
                  FIGURE(awareness->vigilance));
    if (is_certain)
        buffer_printf(out, " is %s noticed", awareness->noticed ? "always" : "never");
    else
        buffer_printf(out, " (%g%% chance, rolled again at %.15g s)", percent,
                      ms_to_seconds(awareness_next_roll_ms(&appraisal->encounter)));
}

static void word_out_of_range(struct buffer *out, const struct encounter *encounter)
{
    double range = encounter->settings->scan_range / encounter->settings->scale;
    buffer_printf(out, "%s is %s units away, beyond the scan range of %s", encounter->other->id,
                  figure_beside(encounter->span, range).text, FIGURE(range));
}

void word_perception(struct buffer *out, const struct appraisal *appraisal)
{
    const struct encounter *encounter = &appraisal->encounter;
    if (!encounter_in_range(encounter))
        word_out_of_range(out, encounter);
    else if (appraisal->sight_is_clear && appraisal->perceived && !appraisal->awareness.noticed)
        buffer_printf(out, "%s is its target already, and needs no roll", encounter->other->id);
    else if (appraisal->sight_is_clear)
        word_roll(out, appraisal);
    else if (sight_find_report(encounter->npc, encounter->other))
        buffer_add_text(out, "the game's last sight report says that the view is blocked");
    else if (encounter->settings->sight == SIGHT_ASK)
        buffer_add_text(out, "the setting sight is ask, and the game has sent no sight report for the two");
    else
        buffer_add_text(out, "a box blocks the line between their heads");
}

/* The ways to lose: the name of each, and what a remedy adds if its option would lose in that way. */
static const struct {
    const char *name, *proviso;
} losses[] = {
    [FATE_OUT_OF_ACTION] = {"out_of_action", "if it were in action"},
    [FATE_STRAYED] = {"strayed", "if it had not strayed"},
    [FATE_NOT_PERCEIVED] = {"not_perceived", "if it perceived them"},
    [FATE_BEYOND_LEASH] = {"beyond_leash", "if its leash allowed"},
    [FATE_PASSED_OVER] = {"order", "unless its present choice came first"},
    [FATE_OUTRANKED] = {NULL /* by its criterion */, "if its present choice did not rank higher"},
};

/* `joint` is what goes before the next change. */
static void word_changes(struct buffer *out, const struct actor_entry *entry, const char **joint)
{
    MASK_EACH (index, entry->fields.given) {
        const struct field *field = actor_field(index);
        const union value *value = patch_find(&entry->fields, index);
        if (field->type == FIELD_VECTOR) continue;
        buffer_printf(out, "%s%s's %s ", *joint, entry->id, field->name);
        if (field->type == FIELD_NUMBER) buffer_printf(out, "at %.15g", value->number);
        if (field->type == FIELD_FLAG) buffer_add_text(out, value->flag ? "set" : "cleared");
        if (field->type == FIELD_NAME) buffer_add_text(out, "cleared");
        if (field->type == FIELD_CHOICE) buffer_printf(out, "set to %s", field_choice(field, value->choice));
        *joint = " and ";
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
                      action == ACTION_LOOK_AT ? "look" : actions[action].verb);
    struct phrase shift = word_figure(fabs(remedy->shift));
    if (patch_find(&remedy->other.fields, ACTOR_POSITION))
        buffer_printf(out, " %s unit%s %s", shift.text, strcmp(shift.text, "1") == 0 ? "" : "s",
                      remedy->shift < 0 ? "closer" : "farther");
    const char *joint = " with ";
    word_changes(out, &remedy->npc, &joint);
    word_changes(out, &remedy->other, &joint);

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
    const struct option *chosen = &scan->chosen;
    const struct actor *target = scan->npc->state.target;
    const char *id = chosen->other->id;
    switch (loser->criterion) {
    case BY_RUNNING_FIGHT: buffer_printf(out, "the running fight with %s comes before all else", id); break;
    case BY_WEIGHT:
        buffer_printf(out, "%s on %s weighs more, %.15g to %.15g", actions[chosen->action].name, id,
                      chosen->verdict.weight, loser->verdict.weight);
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
        buffer_printf(out, "%s weighs the same and is nearer, at %s units", id, FIGURE(chosen->span));
        break;
    case BY_ID: buffer_printf(out, "%s is the same in all else and comes first by id", id); break;
    }
}

void word_loss(struct buffer *out, const struct appraisal *appraisal, enum action action)
{
    const struct scan *scan = appraisal->scan;
    const struct actor *npc = scan->npc;
    switch (appraisal->weights[action].fate) {
    case FATE_OUT_OF_ACTION:
        buffer_printf(out, "%s is %s", npc->id, reasons[scan->decision.reason].name);
        break;
    case FATE_STRAYED: buffer_printf(out, "%s has strayed, and must go home first", npc->id); break;
    case FATE_NOT_PERCEIVED:
        buffer_printf(out, "%s does not perceive %s", npc->id, appraisal->other->id);
        break;
    case FATE_BEYOND_LEASH:
        buffer_printf(out, "%s stands %s units from the home of %s, beyond its leash of %s",
                      appraisal->other->id, FIGURE(vec3_span(appraisal->other->position, npc->home)), npc->id,
                      FIGURE(actor_number(npc, ACTOR_LEASH)));
        break;
    case FATE_PASSED_OVER:
        buffer_printf(out, "the selection is first, which goes by order and settles on %s on %s, at %.15g",
                      actions[scan->chosen.action].name, scan->chosen.other->id, scan->chosen.verdict.weight);
        break;
    case FATE_OUTRANKED: word_ranking(out, scan, &appraisal->weights[action]); break;
    case FATE_WEIGHTLESS: word_weight(out, appraisal, action); break;
    case FATE_CHOSEN: break;
    }
}

void word_exclusion(struct buffer *out, const struct explanation *explanation)
{
    const struct actor *npc = explanation->scan->npc;
    const struct actor *other = explanation->target;
    struct encounter encounter = scan_encounter(explanation->scan, other);
    switch (explanation->exclusion) {
    case EXCLUSION_ITSELF: buffer_add_text(out, "an NPC is no candidate of its own"); break;
    case EXCLUSION_OTHER_SPACE:
        buffer_printf(out, "%s is in the space %s, and %s is in %s", other->id, other->space->id, npc->id,
                      npc->space->id);
        break;
    case EXCLUSION_DEAD:
        buffer_printf(out, "%s is dead", other->id);
        if (!actor_flag(other, ACTOR_DEAD))
            buffer_printf(out, ", with a health of %.15g", actor_number(other, ACTOR_HEALTH));
        break;
    case EXCLUSION_SUSPENDED: buffer_printf(out, "%s is suspended", other->id); break;
    case EXCLUSION_OUT_OF_RANGE: word_out_of_range(out, &encounter); break;
    case EXCLUSION_NONE: break;
    }
}
