#include "explain/wording.h"

#include "sim/sight.h"

#include <stdio.h>

struct figure word_figure(double number)
{
    struct figure figure;
    if (fabs(number) < 1)
        snprintf(figure.text, sizeof figure.text, "%.3g", number + 0.0);
    else
        snprintf(figure.text, sizeof figure.text, "%.15g", round(number * 100) / 100);
    return figure;
}

/* With more digits where the usual would make it look equal to a threshold that it is not. */
static struct figure figure_beside(double number, double threshold)
{
    struct figure figure = word_figure(number);
    if (number != threshold && strcmp(figure.text, FIGURE(threshold)) == 0)
        snprintf(figure.text, sizeof figure.text, "%.15g", number);
    return figure;
}

const char *word_verb(enum action action)
{
    static const char *const verbs[ACTION_COUNT] = {
        [ACTION_NONE] = "do nothing",   [ACTION_LOOK_AT] = "look at",   [ACTION_GREET] = "greet",
        [ACTION_FIGHT] = "attack",      [ACTION_UPHOLD_LAW] = "arrest", [ACTION_FLEE] = "flee from",
        [ACTION_SEARCH] = "search for", [ACTION_RETURN] = "go home",
    };
    return verbs[action];
}

static void add_term(struct terms *terms, const char *name, double number)
{
    terms->items[terms->count++] = (struct term){name, number};
}

static double range_of(const struct encounter *encounter, enum action action)
{
    return (action == ACTION_GREET ? greet_range(encounter) : encounter->settings->look_range) /
           encounter->settings->scale;
}

struct terms word_terms(const struct appraisal *appraisal, enum action action)
{
    const struct encounter *encounter = &appraisal->encounter;
    struct terms terms = {0};
    if (action == ACTION_FIGHT) {
        struct urge urge = fight_urge(encounter);
        add_term(&terms, "fight", urge.rating);
        if (urge.werewolf != 0) add_term(&terms, "werewolf", urge.werewolf);
        if (urge.enemy != 0) add_term(&terms, "enemy", urge.enemy);
        add_term(&terms, "distance", urge.distance);
        add_term(&terms, "disposition", urge.disposition);
    } else if (action == ACTION_UPHOLD_LAW) {
        add_term(&terms, "alarm", encounter->npc->alarm);
        add_term(&terms, "bounty", law_bounty_term(encounter->other));
    } else {
        add_term(&terms, "distance", encounter->span);
        add_term(&terms, "range", range_of(encounter, action));
    }
    return terms;
}

static void word_sum(struct buffer *out, const struct appraisal *appraisal, enum action action)
{
    struct terms terms = word_terms(appraisal, action);
    double sum = 0;
    for (unsigned i = 0; i < terms.count; i++) sum += terms.items[i].number;
    if (action == ACTION_FIGHT)
        buffer_printf(out, "the urge to fight is %s", figure_beside(sum, FULL_WEIGHT).text);
    else
        buffer_printf(out, "a bounty of %.15g weighs %s", appraisal->other->bounty,
                      figure_beside(sum, FULL_WEIGHT).text);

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
                  action == ACTION_GREET ? "greeting" : "look",
                  FIGURE(range_of(&appraisal->encounter, action)));
}

static void word_truce(struct buffer *out, const struct encounter *encounter)
{
    const struct actor *actor = encounter->npc->mind.truce_end_ms > encounter->other->mind.truce_end_ms
                                    ? encounter->npc
                                    : encounter->other;
    buffer_printf(out, "%s is in a truce for another %s s", actor->id,
                  FIGURE(ms_to_seconds(actor->mind.truce_end_ms - encounter->now_ms)));
}

static void word_not_a_target(struct buffer *out, const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;
    buffer_printf(out, "%s is neither a player nor a player's ally, and ", other->id);
    if (*npc->faction && *other->faction)
        buffer_printf(out, "the setting enemies has no pair [%s, %s]", npc->faction, other->faction);
    else
        buffer_printf(out, "%s has no faction", *npc->faction ? other->id : npc->id);
}

void word_weight(struct buffer *out, const struct appraisal *appraisal, enum action action)
{
    const struct encounter *encounter = &appraisal->encounter;
    const char *npc = encounter->npc->id;
    const char *other = encounter->other->id;
    switch (appraisal->weights[action].verdict.reason) {
    case REASON_NEARBY:
    case REASON_HELLO:
    case REASON_TOO_FAR: word_distance(out, appraisal, action); break;
    case REASON_AGGRESSION:
    case REASON_WANTED:
    case REASON_BELOW_THRESHOLD: word_sum(out, appraisal, action); break;
    case REASON_TRUCE: word_truce(out, encounter); break;
    case REASON_NOT_A_TARGET: word_not_a_target(out, encounter); break;
    case REASON_OPPONENT: buffer_printf(out, "%s is already an opponent of %s", other, npc); break;
    case REASON_SELF_DEFENCE: buffer_printf(out, "%s is fighting %s", other, npc); break;
    case REASON_DEFENDING_ALLY: buffer_printf(out, "%s is in a fight with an ally of %s", other, npc); break;
    case REASON_RESISTING_ARREST: buffer_printf(out, "%s is resisting arrest", other); break;
    case REASON_WILD_CREATURE: buffer_printf(out, "%s is a wild creature in combat", other); break;
    case REASON_WEREWOLF: buffer_printf(out, "%s is a werewolf in combat", other); break;
    case REASON_DEATH_WARRANT: buffer_printf(out, "%s is in combat under a death warrant", other); break;
    case REASON_TARGET_INCAPACITATED: buffer_printf(out, "%s is incapacitated", other); break;
    case REASON_CREATURE: buffer_printf(out, "%s is a creature", npc); break;
    case REASON_NOT_PLAYER: buffer_printf(out, "%s is not a player", other); break;
    case REASON_NO_HELLO: buffer_printf(out, "%s has a hello of 0", npc); break;
    case REASON_ALLY: buffer_printf(out, "%s is an ally of %s", other, npc); break;
    case REASON_NO_ALARM: buffer_printf(out, "%s has an alarm of 0", npc); break;
    case REASON_NOT_GUARD: buffer_printf(out, "%s is not a guard", npc); break;
    case REASON_CONCEALED:
        if (encounter->other->invisible)
            buffer_printf(out, "%s is invisible", other);
        else
            buffer_printf(out, "%s has chameleon %.15g, and %d conceals", other, encounter->other->chameleon,
                          CONCEALING_CHAMELEON);
        break;
    case REASON_PACKAGE:
        buffer_printf(out, "%s is busy with the package %s", npc,
                      actor_fields.fields[ACTOR_PACKAGE].choices[encounter->npc->package]);
        break;
    case REASON_ESCORT: buffer_printf(out, "one of %s and %s is the other's leader", npc, other); break;
    case REASON_ALREADY_GREETED:
        buffer_printf(out,
                      "%s has greeted %s, and remembers that until a scan finds them over %s units apart",
                      npc, other, FIGURE(greet_memory_range(encounter) / encounter->settings->scale));
        break;
    case REASON_PETTY_BOUNTY:
        buffer_printf(out, "bounty %.15g is below iCrimeThreshold %.15g", encounter->other->bounty,
                      encounter->settings->iCrimeThreshold);
        break;
    default: abort(); /* the rest are reasons for decisions */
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

/* `joint` is what goes before the next change. */
static void word_changes(struct buffer *out, const struct actor_entry *entry, const char **joint)
{
    const union value *value = entry->fields.values;
    for (uint64_t left = entry->fields.given; left && value; value++) {
        const struct field *field = &actor_fields.fields[field_set_pop(&left)];
        if (field->type == FIELD_VECTOR) continue;
        buffer_printf(out, "%s%s's %s ", *joint, entry->id, field->name);
        if (field->type == FIELD_NUMBER) buffer_printf(out, "at %.15g", value->number);
        if (field->type == FIELD_FLAG) buffer_add_text(out, value->flag ? "set" : "cleared");
        if (field->type == FIELD_NAME) buffer_add_text(out, "cleared");
        if (field->type == FIELD_CHOICE) buffer_printf(out, "set to %s", field->choices[value->choice]);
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
                      action == ACTION_LOOK_AT ? "look" : word_verb(action));
    struct figure shift = word_figure(fabs(remedy->shift));
    if (patch_find(&remedy->other.fields, ACTOR_POSITION))
        buffer_printf(out, " %s unit%s %s", shift.text, strcmp(shift.text, "1") == 0 ? "" : "s",
                      remedy->shift < 0 ? "closer" : "farther");
    const char *joint = " with ";
    word_changes(out, &remedy->npc, &joint);
    word_changes(out, &remedy->other, &joint);

    static const char *const provisos[] = {
        [FATE_OUT_OF_ACTION] = "if it were in action",
        [FATE_STRAYED] = "if it had not strayed",
        [FATE_NOT_PERCEIVED] = "if it perceived them",
        [FATE_BEYOND_LEASH] = "if its leash allowed",
        [FATE_PASSED_OVER] = "unless its present choice came first",
        [FATE_OUTRANKED] = "if its present choice did not rank higher",
    };
    if (remedy->fate > FATE_CHOSEN) buffer_printf(out, ", %s", provisos[remedy->fate]);
}

const char *word_loss_reason(const struct weighing *weighing)
{
    static const char *const fates[] = {
        [FATE_OUT_OF_ACTION] = "out_of_action", [FATE_STRAYED] = "strayed",
        [FATE_NOT_PERCEIVED] = "not_perceived", [FATE_BEYOND_LEASH] = "beyond_leash",
        [FATE_PASSED_OVER] = "order",
    };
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
    return weighing->fate == FATE_OUTRANKED ? criteria[weighing->criterion] : fates[weighing->fate];
}

static void word_ranking(struct buffer *out, const struct scan *scan, const struct weighing *loser)
{
    const struct option *chosen = &scan->chosen;
    const struct actor *target = scan->npc->mind.target;
    const char *id = chosen->other->id;
    switch (loser->criterion) {
    case BY_RUNNING_FIGHT: buffer_printf(out, "the running fight with %s comes before all else", id); break;
    case BY_WEIGHT:
        buffer_printf(out, "%s on %s weighs more, %.15g to %.15g", action_names[chosen->action], id,
                      chosen->verdict.weight, loser->verdict.weight);
        break;
    case BY_URGENCY:
        buffer_printf(out, "%s on %s weighs the same and is more urgent", action_names[chosen->action], id);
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

void word_loss(struct buffer *out, const struct explanation *explanation, const struct appraisal *appraisal,
               enum action action)
{
    const struct scan *scan = explanation->scan;
    const struct actor *npc = scan->npc;
    switch (appraisal->weights[action].fate) {
    case FATE_OUT_OF_ACTION:
        buffer_printf(out, "%s is %s", npc->id, reason_names[explanation->decision.reason]);
        break;
    case FATE_STRAYED: buffer_printf(out, "%s has strayed, and must go home first", npc->id); break;
    case FATE_NOT_PERCEIVED:
        buffer_printf(out, "%s does not perceive %s", npc->id, appraisal->other->id);
        break;
    case FATE_BEYOND_LEASH:
        buffer_printf(out, "%s stands %s units from the home of %s, beyond its leash of %s",
                      appraisal->other->id, FIGURE(vec3_span(appraisal->other->position, npc->home)), npc->id,
                      FIGURE(npc->leash));
        break;
    case FATE_PASSED_OVER:
        buffer_printf(out, "the selection is first, which goes by order and settles on %s on %s, at %.15g",
                      action_names[scan->chosen.action], scan->chosen.other->id, scan->chosen.verdict.weight);
        break;
    case FATE_OUTRANKED: word_ranking(out, scan, &appraisal->weights[action]); break;
    case FATE_WEIGHTLESS:
    case FATE_CHOSEN: break;
    }
}

const char *word_exclusion_reason(enum exclusion exclusion)
{
    static const char *const names[] = {
        [EXCLUSION_ITSELF] = "itself",
        [EXCLUSION_OTHER_SPACE] = "other_space",
        [EXCLUSION_DEAD] = "dead",
        [EXCLUSION_SUSPENDED] = "suspended",
        [EXCLUSION_OUT_OF_RANGE] = "out_of_range",
    };
    return names[exclusion];
}

void word_exclusion(struct buffer *out, const struct explanation *explanation, const struct actor *other,
                    enum exclusion exclusion)
{
    const struct actor *npc = explanation->scan->npc;
    struct encounter encounter = scan_encounter(explanation->scan, other);
    switch (exclusion) {
    case EXCLUSION_ITSELF: buffer_add_text(out, "an NPC is no candidate of its own"); break;
    case EXCLUSION_OTHER_SPACE:
        buffer_printf(out, "%s is in the space %s, and %s is in %s", other->id, other->space, npc->id,
                      npc->space);
        break;
    case EXCLUSION_DEAD:
        buffer_printf(out, "%s is dead", other->id);
        if (!other->dead) buffer_printf(out, ", with a health of %.15g", other->health);
        break;
    case EXCLUSION_SUSPENDED: buffer_printf(out, "%s is suspended", other->id); break;
    case EXCLUSION_OUT_OF_RANGE: word_out_of_range(out, &encounter); break;
    case EXCLUSION_NONE: break;
    }
}
