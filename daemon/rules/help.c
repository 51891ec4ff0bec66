#include "rules/rules.h"

static bool hears_call(const struct actor *npc, const struct actor *caller)
{
    return !actor_flag(npc, ACTOR_INCAPACITATED) && !actor_has_calm(npc) && !npc->is_frenzied &&
           !actor_in_combat(npc) && actor_number(npc, ACTOR_HEARING) > 0 &&
           vec3_span(actor_position(npc), actor_position(caller)) <= actor_number(caller, ACTOR_HELP_RANGE);
}

/* A guard sees for itself who is to blame, unless another guard calls. */
static bool judges_for_itself(const struct actor *npc, const struct actor *caller,
                              const struct settings *settings)
{
    return settings->is_living && actor_is_guard(npc) && caller->kind == KIND_NPC && !actor_is_guard(caller);
}

bool help_comes_to_look(const struct actor *npc, const struct actor *caller, const struct settings *settings)
{
    return judges_for_itself(npc, caller, settings) && hears_call(npc, caller);
}

bool help_joins(const struct encounter *encounter, const struct actor *caller)
{
    const struct actor *npc = encounter->npc;
    const struct actor *foe = encounter->other;
    const struct settings *settings = encounter->settings;

    bool is_bound =
        actors_are_allies(npc, caller) ||
        (!actor_is_player(caller) && actors_share_faction(npc, caller) && !actors_share_faction(npc, foe));
    bool are_fellow_guards = settings->is_living && actor_is_guard(npc) && actor_is_guard(caller) &&
                             !*actor_name(npc, ACTOR_FACTION) && !*actor_name(caller, ACTOR_FACTION);
    if (!(is_bound || are_fellow_guards) || !hears_call(npc, caller) ||
        judges_for_itself(npc, caller, settings))
        return false;
    if (npc == foe || actors_are_allies(npc, foe) || actor_in_truce(npc, encounter->now_ms)) return false;
    if (relation_is(encounter, STANCE_IGNORE) || !leash_allows(npc, actor_position(foe))) return false;
    if (patience_is_retreating(npc, settings, encounter->now_ms) || patience_ignores_blow(encounter, false))
        return false;
    return !(fear_is_far_enough(encounter) && fear_prevails(encounter));
}
