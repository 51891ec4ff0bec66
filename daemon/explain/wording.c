/* Why a weight is what it is. */
#include "explain/wording.h"

#include "explain/forecast.h"
#include "rules/ability.h"
#include "sim/fields.h"

#include <assert.h>
#include <stdio.h>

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
        if (field->type == FIELD_CHOICE)
            buffer_add_text(out, field_choice(field, actor_get(actor, (unsigned)index).choice));
        else
            buffer_printf(out, "%.15g", actor_number(actor, index));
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
    buffer_printf(out, " %s", word_figure_beside(sum, FULL_WEIGHT).text);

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
    double span = appraisal->encounter.span;
    double range = range_of(&appraisal->encounter, action);
    buffer_printf(out, "%s is %s away, %s the %s range of %s", appraisal->other->id,
                  DISTANCE_BESIDE(span, range),
                  appraisal->weights[action].verdict.weight > 0 ? "within" : "not within",
                  actions[action].range_name, LENGTH_BESIDE(range, span));
}

static void word_truce(struct buffer *out, const struct encounter *encounter)
{
    int64_t npc_ms = actor_moment_ms(encounter->npc, MEMORY_TRUCE);
    int64_t other_ms = actor_moment_ms(encounter->other, MEMORY_TRUCE);
    buffer_printf(out, "%s is in a truce for another %s s",
                  (npc_ms > other_ms ? encounter->npc : encounter->other)->id,
                  FIGURE(ms_to_seconds((npc_ms > other_ms ? npc_ms : other_ms) - encounter->now_ms)));
}

static struct phrase word_faction(const struct actor *actor)
{
    const char *faction = actor_name(actor, ACTOR_FACTION);
    return *faction ? phrase_printf("the faction %s", faction) : phrase_printf("%s (no faction)", actor->id);
}

void word_relation(struct buffer *out, const struct actor *npc, const struct actor *other,
                   const struct settings *settings)
{
    const struct pair *entry = relation_find(npc, other, settings);
    if (entry && entry->number == relation_stance(npc, other, settings))
        buffer_printf(out, "the relation from %s to %s is %s", entry->key, entry->text,
                      stance_names[(int)entry->number]);
    else if (relation_stance(npc, other, settings) == STANCE_ENEMY)
        buffer_printf(out, "the setting enemies has the pair [%s, %s]", actor_name(npc, ACTOR_FACTION),
                      actor_name(other, ACTOR_FACTION));
    else
        buffer_printf(out, "no relation applies from %s to %s", word_faction(npc).text,
                      word_faction(other).text);
}

static void word_not_a_target(struct buffer *out, const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;
    buffer_printf(out, "%s is neither a player nor a player's ally, and ", other->id);
    if (encounter->settings->relations)
        word_relation(out, npc, other, encounter->settings);
    else if (*actor_name(npc, ACTOR_FACTION) && *actor_name(other, ACTOR_FACTION))
        buffer_printf(out, "the setting enemies has no pair [%s, %s]", actor_name(npc, ACTOR_FACTION),
                      actor_name(other, ACTOR_FACTION));
    else
        buffer_printf(out, "%s has no faction", *actor_name(npc, ACTOR_FACTION) ? other->id : npc->id);
}

/* The first by id of those whom the other is fighting, or is fought by, and whom the NPC protects. */
static void word_ward(struct buffer *out, const struct encounter *encounter)
{
    const struct actor *ward = NULL;
    uint32_t opponents = actor_item_count(encounter->other, MEMORY_OPPONENTS);
    for (uint32_t i = 0; i < opponents + actor_item_count(encounter->other, MEMORY_ATTACKERS); i++) {
        const struct actor *party =
            i < opponents ? ((struct opponent *)actor_items(encounter->other, MEMORY_OPPONENTS))[i].actor
                          : ((struct actor **)actor_items(encounter->other, MEMORY_ATTACKERS))[i - opponents];
        if (relation_stance(encounter->npc, party, encounter->settings) == STANCE_PROTECT &&
            (!ward || strcmp(party->id, ward->id) < 0))
            ward = party;
    }
    assert(ward);
    buffer_printf(out, "%s is in a fight with %s, whom %s protects: ", encounter->other->id, ward->id,
                  encounter->npc->id);
    word_relation(out, encounter->npc, ward, encounter->settings);
}

static void word_fear(struct buffer *out, const struct encounter *encounter, enum reason reason)
{
    if (encounter->npc->is_frenzied) {
        buffer_printf(out, "%s is frenzied, and no relation makes it run", encounter->npc->id);
        return;
    }
    if (reason == REASON_FEARED)
        buffer_printf(out, "%s fears %s: ", encounter->npc->id, encounter->other->id);
    word_relation(out, encounter->npc, encounter->other, encounter->settings);
}

static void word_far_enough(struct buffer *out, const struct encounter *encounter)
{
    double safe_distance = actor_number(encounter->npc, ACTOR_SAFE_DISTANCE);
    double span = fear_safe_span(encounter);
    buffer_printf(out, "%s is afraid of %s, who is %s away, and ", encounter->npc->id, encounter->other->id,
                  DISTANCE_BESIDE(encounter->span, span));
    if (span == safe_distance)
        buffer_printf(out, "its flight ends at its safe_distance of %s",
                      LENGTH_BESIDE(span, encounter->span));
    else
        buffer_printf(out, "with a safe_distance of %s it runs only from one within %s",
                      LENGTH(safe_distance), LENGTH_BESIDE(span, encounter->span));
}

static void word_given_up(struct buffer *out, const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const char *other = encounter->other->id;
    const struct settings *settings = encounter->settings;
    const struct given_up *given_up = actor_memory_of(npc, MEMORY_GIVEN_UP, encounter->other);
    if (given_up->failure == FAILURE_NO_PATH) {
        buffer_printf(out,
                      "no path reaches %s: %s gave up at %s s, and that stands until one does, or %s is "
                      "within its reach of %s",
                      other, npc->id, SECONDS(given_up->ms), other, LENGTH(actor_reach(npc)));
        return;
    }
    bool has_fled = given_up->failure == FAILURE_FLED;
    buffer_printf(out, "%s gave up %s %s at %s s, and that stands until %s ", npc->id,
                  has_fled ? "running from" : "on reaching", other, SECONDS(given_up->ms), other);
    if (!has_fled) buffer_printf(out, "is within its reach of %s, or ", LENGTH(actor_reach(npc)));
    double least = patience_least_move(encounter, given_up) / settings->scale;
    double moved = vec3_span(actor_position(encounter->other), given_up->position);
    buffer_printf(out, "is over %s from %s (now %s)", SPAN_BESIDE(least, moved), PLACE(given_up->position),
                  LENGTH_BESIDE(moved, least));
    if (!has_fled && actor_number(npc, ACTOR_LEASH) > 0) buffer_add_text(out, " and within its leash");
    if (encounter->now_ms < given_up->ms + LEAST_RESPITE_MS)
        buffer_printf(out, " from %s s on", SECONDS(given_up->ms + LEAST_RESPITE_MS));
}

static void word_look(struct buffer *out, const struct encounter *encounter, enum reason reason)
{
    const struct actor *npc = encounter->npc;
    const struct settings *settings = encounter->settings;
    if (reason == REASON_LOOKED_ENOUGH) {
        buffer_printf(out, "%s has looked at %s for %s s, and look_duration is %.15g", npc->id,
                      encounter->other->id, SECONDS(encounter->now_ms - npc->state.since_ms),
                      settings->look_duration);
        return;
    }
    bool is_player = actor_is_player(encounter->other);
    buffer_printf(out, "%s has looked at %s lately, and looks at %s again at %s s (look_pause is %.15g)",
                  npc->id, is_player ? encounter->other->id : "someone", is_player ? "them" : "an NPC",
                  SECONDS(forecast_weight_ms(encounter, ACTION_LOOK_AT)), settings->look_pause);
}

static void word_territory(struct buffer *out, const struct encounter *encounter)
{
    double span = vec3_span(actor_position(encounter->other), actor_home(encounter->npc));
    double territory = encounter->settings->territory / encounter->settings->scale;
    buffer_printf(out, "%s stands %s from the %s of %s, beyond the territory of %s", encounter->other->id,
                  SPAN_BESIDE(span, territory), word_home(encounter->npc), encounter->npc->id,
                  LENGTH_BESIDE(territory, span));
}

static void word_reason(struct buffer *out, const struct appraisal *appraisal, enum action action)
{
    const struct encounter *encounter = &appraisal->encounter;
    const char *npc = encounter->npc->id;
    const char *other = encounter->other->id;
    enum reason reason = appraisal->weights[action].verdict.reason;
    switch (reason) {
    case REASON_TRUCE: word_truce(out, encounter); break;
    case REASON_OUTSIDE_TERRITORY: word_territory(out, encounter); break;
    case REASON_NOT_A_TARGET: word_not_a_target(out, encounter); break;
    case REASON_CONCEALED: word_concealment(out, encounter->other); break;
    case REASON_KEEPING_PEACE: word_breach_of_peace(out, encounter); break;
    case REASON_PROTECTING: word_ward(out, encounter); break;
    case REASON_FEARED:
    case REASON_NOT_FEARED: word_fear(out, encounter, reason); break;
    case REASON_IGNORED: word_relation(out, encounter->npc, encounter->other, encounter->settings); break;
    case REASON_FAR_ENOUGH: word_far_enough(out, encounter); break;
    case REASON_GLIMPSED: word_glimpse(out, encounter, action); break;
    case REASON_GIVEN_UP: word_given_up(out, encounter); break;
    case REASON_LOOKED_ENOUGH:
    case REASON_LOOKED_LATELY: word_look(out, encounter, reason); break;
    case REASON_ALREADY_GREETED:
        buffer_printf(out, "%s has greeted %s, and remembers that until a scan finds them over %s apart", npc,
                      other, SPAN(greet_memory_range(encounter) / encounter->settings->scale));
        if (encounter->settings->look_duration_ms > 0)
            buffer_add_text(out, " and its last look at them is not recent");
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

void word_weight(struct buffer *out, const struct appraisal *appraisal, enum action action)
{
    const struct encounter *encounter = &appraisal->encounter;
    enum reason reason = appraisal->weights[action].verdict.reason;
    bool goes_by_urge =
        action == ACTION_FIGHT && (reason == REASON_AGGRESSION || reason == REASON_BELOW_THRESHOLD);
    word_reason(out, appraisal, action);
    if (goes_by_urge && encounter->settings->relations && relation_is(encounter, STANCE_ENEMY)) {
        buffer_add_text(out, "; ");
        word_relation(out, encounter->npc, encounter->other, encounter->settings);
    }
    if (reason == REASON_FRENZY)
        buffer_printf(out, ": %s is %s away", encounter->other->id, SPAN(encounter->span));
    if (reason == REASON_NEARBY && forecast_weight_ms(encounter, action) != NEVER)
        buffer_printf(out, ", and the look ends at %s s", SECONDS(forecast_weight_ms(encounter, action)));
    if (reason == REASON_TAUNTED)
        buffer_printf(out, " until %s s", SECONDS(explain_taunt_end_ms(appraisal->scan)));
    if ((reason == REASON_OPPONENT || reason == REASON_TAUNTED) &&
        actor_has_marked(encounter->npc, encounter->other))
        buffer_printf(out, ", with a threat of %s",
                      FIGURE(actor_find_opponent(encounter->npc, encounter->other)->threat));
    word_forbearance(out, appraisal, action);
    word_dependence(out, appraisal, action);
}
