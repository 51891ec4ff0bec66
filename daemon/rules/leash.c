#include "rules/action.h"

double leash_slack(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    double leash = actor_number(npc, ACTOR_LEASH);
    int64_t hit_ms = actor_moment_ms(npc, MEMORY_HIT);
    if (npc->state.action == ACTION_RETURN) return leash / 4;
    if (hit_ms != NEVER && now_ms - hit_ms < settings->forget_after_ms) return 2 * leash;
    return leash;
}

bool leash_has_strayed(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    return actor_number(npc, ACTOR_LEASH) != 0 &&
           vec3_span(npc->position, npc->home) > leash_slack(npc, settings, now_ms);
}

bool leash_forbids(const struct encounter *encounter, enum action action)
{
    double leash = actor_number(encounter->npc, ACTOR_LEASH);
    if (leash == 0 || encounter->is_opponent || !actions[action].is_leashed) return false;
    return vec3_span(encounter->other->position, encounter->npc->home) > leash;
}
