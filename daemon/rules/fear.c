#include "rules/rules.h"

/* A flight begins only within this share of `safe_distance`, so that it does not begin where it ends. */
#define FLIGHT_START 0.8
/* How far fear must fall below its threshold before a committed NPC stops fleeing. */
#define FEAR_MARGIN 10
#define FRIGHT_MS 3500 /* a blow keeps it running for this long */
#define UNSEEN_MS 5000
#define LEAST_APPROACH METRES(0.1)

double flee_rating(const struct actor *npc)
{
    return actor_number(npc, ACTOR_FLEE) + actor_number(npc, ACTOR_DEMORALIZE) -
           actor_number(npc, ACTOR_RALLY);
}

double fear_rating(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct settings *settings = encounter->settings;

    double rating = flee_rating(npc);
    if (rating >= FULL_WEIGHT) return rating;

    double wounds = 1 - actor_ratio(npc, ACTOR_HEALTH, ACTOR_MAX_HEALTH);
    double base = wounds * settings->fAIFleeHealthMult + rating * settings->fAIFleeFleeMult;
    if (base == 0) return 0;

    /* Were distance to count while it flees, running away would bring its courage back. */
    double distance = npc->state.action == ACTION_FLEE ? 0 : fight_distance(encounter);
    return base + fight_distance_term(settings, distance);
}

double fear_threshold(const struct actor *npc, const struct settings *settings)
{
    return npc->state.action == ACTION_FLEE && settings->commitment_ms > 0 ? FULL_WEIGHT - FEAR_MARGIN
                                                                           : FULL_WEIGHT;
}

static bool is_feared(const struct encounter *encounter)
{
    return !encounter->npc->is_frenzied && relation_is(encounter, STANCE_FEAR);
}

bool fear_prevails(const struct encounter *encounter)
{
    if (encounter->npc->is_frenzied) return false;
    return fear_rating(encounter) >= fear_threshold(encounter->npc, encounter->settings) ||
           is_feared(encounter);
}

static bool is_fleeing_from_other(const struct encounter *encounter)
{
    const struct actor_state *state = &encounter->npc->state;
    return state->action == ACTION_FLEE && state->target == actor_original(encounter->other);
}

/* Whether the one it runs from has come toward it since it last saw them. */
static bool is_pursued(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    if (!is_fleeing_from_other(encounter) || !actor_has_memory(npc, MEMORY_CHASE)) return false;
    double gain = vec3_span(actor_position(npc), chase_of(npc)->seen_at) - encounter->span;
    return gain * encounter->settings->scale > LEAST_APPROACH;
}

double fear_safe_span(const struct encounter *encounter)
{
    double safe_distance = actor_number(encounter->npc, ACTOR_SAFE_DISTANCE);
    return (is_fleeing_from_other(encounter) ? 1 : FLIGHT_START) * safe_distance;
}

bool fear_is_far_enough(const struct encounter *encounter)
{
    return actor_number(encounter->npc, ACTOR_SAFE_DISTANCE) > 0 && !is_pursued(encounter) &&
           encounter->span >= fear_safe_span(encounter);
}

bool fear_has_escaped(const struct encounter *encounter, bool perceived, int64_t seen_ms)
{
    const struct actor *npc = encounter->npc;
    double safe_distance = actor_number(npc, ACTOR_SAFE_DISTANCE);
    if (npc->state.action != ACTION_FLEE || safe_distance == 0) return false;
    if (actor_was_hit_within(npc, FRIGHT_MS, encounter->now_ms)) return false;
    return (encounter->span >= safe_distance && !is_pursued(encounter)) ||
           (!perceived && encounter->now_ms - seen_ms >= UNSEEN_MS);
}

struct verdict flee_weight(const struct encounter *encounter)
{
    if (!is_feared(encounter)) return declined(REASON_NOT_FEARED);
    if (actor_is_concealed(encounter->other)) return declined(REASON_CONCEALED);
    if (actors_are_allies(encounter->npc, encounter->other)) return declined(REASON_ALLY);
    if (patience_leaves_alone(encounter)) return declined(REASON_GIVEN_UP);
    if (fear_is_far_enough(encounter)) return declined(REASON_FAR_ENOUGH);
    return (struct verdict){FEAR_WEIGHT, REASON_FEARED};
}
