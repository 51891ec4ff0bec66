#include "rules/ability.h"

#define LONGEST_MELEE METRES(4)
#define REGULAR_COOLDOWN 5 /* seconds */
#define TRY_INTERVAL_MS 250

/* The rows of the table of main abilities, from the last up. */
enum standing { STANDING_NONE, STANDING_SUPPORT, STANDING_RARE, STANDING_REGULAR };

bool ability_is_regular(const struct ability *ability)
{
    return ability->on == ON_ENEMY && !item_has(ability, ABILITY_BELOW) &&
           ability->cooldown <= REGULAR_COOLDOWN;
}

static enum standing standing_of(const struct ability *ability, const struct actor *npc)
{
    if (ability->on != ON_ENEMY) return ability->on == ON_ALLY ? STANDING_SUPPORT : STANDING_NONE;
    return ability_is_regular(ability) || actor_flag(npc, ACTOR_RANGED) ? STANDING_REGULAR : STANDING_RARE;
}

const struct ability *ability_main(const struct actor *npc)
{
    const struct ability *main = NULL;
    enum standing best = STANDING_NONE;
    ITEMS_EACH (struct ability, ability, actor_list_of(npc, ACTOR_ABILITIES)) {
        enum standing standing = standing_of(ability, npc);
        bool wins_tie = main && (standing == STANDING_RARE ? ability->cooldown < main->cooldown
                                                           : ability->range > main->range);
        if (standing < best || (standing == best && !wins_tie)) continue;
        main = ability;
        best = standing;
    }
    return main;
}

bool ability_is_melee(const struct ability *ability, const struct actor *npc, const struct settings *settings)
{
    return ability->range * settings->scale <= LONGEST_MELEE ||
           (!actor_flag(npc, ACTOR_RANGED) && ability->range <= actor_number(npc, ACTOR_REACH));
}

int64_t ability_duration_ms(const struct ability *ability, const struct actor *npc)
{
    return seconds_to_ms(item_has(ability, ABILITY_DURATION) ? ability->duration
                                                             : actor_number(npc, ACTOR_ATTACK_DURATION));
}

bool actors_are_friends(const struct actor *npc, const struct actor *other)
{
    if (actors_are_allies(npc, other)) return true;
    return npc->slot != other->slot && actors_share_faction(npc, other) && !npc->is_frenzied &&
           !other->is_frenzied && !actor_find_opponent(npc, other) && !actor_find_opponent(other, npc);
}

static bool suits_action(const struct ability *ability, enum action action)
{
    if (action == ACTION_FIGHT) return true;
    return ability->on != ON_ENEMY && item_has(ability, ABILITY_BELOW) && action != ACTION_FLEE &&
           action != ACTION_RETURN;
}

enum unfitness ability_check_user(const struct ability *ability, const struct actor *npc, enum action action,
                                  int64_t now_ms)
{
    if (!actor_is_in_action(npc) || !suits_action(ability, action)) return UNFIT_NOT_NOW;
    return now_ms < actor_ready_ms(npc, MEMORY_ABILITY_COOLDOWNS, ability->id) ? UNFIT_COOLDOWN : UNFIT_NONE;
}

enum unfitness ability_check_target(const struct ability *ability, const struct encounter *encounter)
{
    const struct actor *other = encounter->other;
    if (ability->on == ON_ENEMY && actors_are_allies(encounter->npc, other)) return UNFIT_NOBODY;
    if (ability->on == ON_ALLY && !actors_are_friends(encounter->npc, other)) return UNFIT_NOBODY;
    if (item_has(ability, ABILITY_BELOW) &&
        actor_ratio(other, ACTOR_HEALTH, ACTOR_MAX_HEALTH) >= ability->below)
        return UNFIT_HEALTHY;
    if (ability->on == ON_SELF) return UNFIT_NONE;
    if (encounter->span > ability->range || (ability->on == ON_ALLY && !encounter_in_range(encounter)))
        return UNFIT_TOO_FAR;
    return encounter->span < ability->min_range ? UNFIT_TOO_NEAR : UNFIT_NONE;
}

int64_t ability_next_try_ms(const struct actor *npc, int64_t now_ms)
{
    int64_t ready_ms = ((const struct attack_times *)actor_recall(npc, MEMORY_ATTACK))->ready_ms;
    return ready_ms > now_ms ? ready_ms : now_ms + TRY_INTERVAL_MS - (now_ms - ready_ms) % TRY_INTERVAL_MS;
}
