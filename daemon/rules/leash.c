#include "rules/rules.h"

double leash_slack(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    if (npc->mind.action == ACTION_RETURN) return npc->leash / 4;
    if (npc->mind.hit_ms != NEVER && now_ms - npc->mind.hit_ms < settings->forget_after_ms)
        return 2 * npc->leash;
    return npc->leash;
}

bool leash_has_strayed(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    return npc->leash != 0 && vec3_span(npc->position, npc->home) > leash_slack(npc, settings, now_ms);
}

bool leash_forbids(const struct encounter *encounter, enum action action)
{
    const struct actor *npc = encounter->npc;
    if (npc->leash == 0 || encounter->is_opponent) return false;
    if (action != ACTION_FIGHT && action != ACTION_UPHOLD_LAW) return false;
    return vec3_span(encounter->other->position, npc->home) > npc->leash;
}
