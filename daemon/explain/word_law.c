/* What a guard makes of others' fights and crimes, beyond what the reason of a weight says. */
#include "explain/wording.h"

#include "sim/crimes.h"

/* The first opponent toward whom the actor has that part, or NULL. */
static const struct actor *opponent_as(const struct actor *actor, enum part part)
{
    MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS)
        if (opponent->part == part) return opponent->actor;
    return NULL;
}

void word_breach_of_peace(struct buffer *out, const struct encounter *encounter)
{
    buffer_printf(out, "%s has attacked %s, who was peaceful", encounter->other->id,
                  opponent_as(encounter->other, PART_AGGRESSOR)->id);
}

static void word_tolerated_creature(struct buffer *out, const struct actor *creature)
{
    const struct actor *person = NULL;
    MEMORY_EACH (struct opponent, opponent, creature, MEMORY_OPPONENTS)
        if (!person && opponent->actor->kind != KIND_CREATURE) person = opponent->actor;
    buffer_printf(out, "; a guard goes for a wild creature that attacks a person, but %s ", creature->id);
    if (actor_has_person_ally(creature))
        buffer_add_text(out, "has a person for an ally");
    else if (person)
        buffer_printf(out, "is afraid of %s", person->id);
    else
        buffer_add_text(out, actor_in_combat(creature) ? "fights only creatures" : "is in no fight");
}

static void word_tolerated_fight(struct buffer *out, const struct actor *other)
{
    const struct actor *aggressor = opponent_as(other, PART_VICTIM);
    const struct actor *outlaw = opponent_as(other, PART_AGGRESSOR);
    if (outlaw)
        buffer_printf(out, "; %s has attacked %s, but a guard does not protect an outlaw", other->id,
                      outlaw->id);
    else if (aggressor)
        buffer_printf(out, "; %s is only hitting back at %s, who began the fight", other->id, aggressor->id);
    else if (actor_in_combat(other))
        buffer_printf(out, "; %s is in a fight, but has attacked no peaceful person", other->id);
}

static void word_unknown_crimes(struct buffer *out, const struct world *world,
                                const struct encounter *encounter)
{
    const struct actor *culprit = encounter->other;
    if (actor_memory_of(culprit, MEMORY_WANTED_BY, encounter->npc)) return;
    MEMORY_EACH (struct untold, untold, culprit, MEMORY_UNTOLD) {
        const struct actor *witness = world_resolve(world, untold->witness);
        if (!witness || !crimes_first_to_tell(world, witness, culprit)) continue;
        buffer_printf(out, "; %s saw a crime by %s, but has told no guard", witness->id, culprit->id);
        return;
    }
    MEMORY_EACH (struct warrant, warrant, culprit, MEMORY_WANTED_BY) {
        const struct actor *guard = world_resolve(world, warrant->guard);
        if (!guard) continue;
        buffer_printf(out, "; %s knows of a crime by %s, but %s does not", guard->id, culprit->id,
                      encounter->npc->id);
        return;
    }
}

void word_forbearance(struct buffer *out, const struct appraisal *appraisal, enum action action)
{
    const struct encounter *encounter = &appraisal->encounter;
    const struct actor *other = encounter->other;
    enum reason reason = appraisal->weights[action].verdict.reason;
    bool has_no_grounds =
        reason == REASON_NOT_A_TARGET || reason == REASON_BELOW_THRESHOLD || reason == REASON_PETTY_BOUNTY;
    if (!actor_is_guard(encounter->npc) || !has_no_grounds) return;
    if (action != (actor_is_player(other) ? ACTION_UPHOLD_LAW : ACTION_FIGHT)) return;

    if (encounter->settings->is_living && actor_has_calm(encounter->npc))
        buffer_printf(out, "; with a calm of %.15g, %s keeps out of others' fights",
                      actor_number(encounter->npc, ACTOR_CALM), encounter->npc->id);
    else if (encounter->settings->is_living)
        (other->kind == KIND_CREATURE ? word_tolerated_creature : word_tolerated_fight)(out, other);
    word_unknown_crimes(out, appraisal->scan->world, encounter);
}
