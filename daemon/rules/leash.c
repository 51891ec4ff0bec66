#include "rules/action.h"

double leash_slack(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    double leash = actor_number(npc, ACTOR_LEASH);
    bool is_on_errand = npc->state.reason == REASON_GOING_BACK || npc->state.reason == REASON_GAVE_UP;
    if (npc->state.action == ACTION_RETURN && !is_on_errand) return leash / 4;
    if (npc->state.action == ACTION_RETURN || actor_was_hit_within(npc, settings->forget_after_ms, now_ms))
        return 2 * leash;
    return leash;
}

bool leash_has_strayed(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    return actor_number(npc, ACTOR_LEASH) != 0 &&
           vec3_span(actor_position(npc), actor_home(npc)) > leash_slack(npc, settings, now_ms) &&
           !walk_has_ended(npc, actor_home(npc));
}

bool leash_allows(const struct actor *npc, struct vec3 place)
{
    double leash = actor_number(npc, ACTOR_LEASH);
    return leash == 0 || vec3_span(place, actor_home(npc)) <= leash;
}

bool leash_forbids(const struct encounter *encounter, enum action action)
{
    return !encounter->is_opponent && actions[action].is_leashed &&
           !leash_allows(encounter->npc, actor_position(encounter->other));
}
