#include "rules/rules.h"

static bool has_time_to_look(const struct actor *npc)
{
    return actor_cell(npc, ACTOR_PACKAGE)->choice != PACKAGE_ACTIVATE;
}

double look_range(const struct actor *npc, const struct settings *settings)
{
    (void)npc;
    return settings->look_range;
}

bool look_is_recent(int64_t began_ms, const struct settings *settings, int64_t now_ms)
{
    return began_ms != NEVER &&
           now_ms - began_ms < settings->look_duration_ms + seconds_to_ms(settings->look_pause);
}

/* Any recent look keeps it from looking at an NPC, so that it does not work its way through a crowd. */
static bool is_resting(const struct encounter *encounter)
{
    return look_is_recent(actor_moment_ms(encounter->npc, MEMORY_LAST_LOOK), encounter->settings,
                          encounter->now_ms);
}

bool look_could_begin(const struct encounter *alone)
{
    return has_time_to_look(alone->npc) &&
           (alone->settings->look_duration_ms == 0 || (alone->has_player_near && !is_resting(alone)));
}

static enum reason brief_look(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;
    const struct settings *settings = encounter->settings;

    if (npc->state.action == ACTION_LOOK_AT && npc->state.target == actor_original(other))
        return encounter->now_ms - npc->state.since_ms < settings->look_duration_ms ? REASON_NEARBY
                                                                                    : REASON_LOOKED_ENOUGH;
    if (actor_is_player(other)) {
        const struct dated_ref *look = actor_memory_of(npc, MEMORY_LOOKS, other);
        return look && look_is_recent(look->ms, settings, encounter->now_ms) ? REASON_LOOKED_LATELY
                                                                             : REASON_NEARBY;
    }
    if (!encounter->has_player_near) return REASON_NO_PLAYER_NEAR;
    return is_resting(encounter) ? REASON_LOOKED_LATELY : REASON_NEARBY;
}

struct verdict look_weight(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;

    if (actor_flag(other, ACTOR_INCAPACITATED)) return declined(REASON_TARGET_INCAPACITATED);
    if (actor_is_concealed(other)) return declined(REASON_CONCEALED);
    if (!has_time_to_look(npc)) return declined(REASON_PACKAGE);
    if (encounter->distance >= look_range(npc, encounter->settings)) return declined(REASON_TOO_FAR);
    if (actor_follows(npc) == actor_original(other) || actor_follows(other) == actor_original(npc))
        return declined(REASON_ESCORT);
    enum reason reason = encounter->settings->look_duration_ms > 0 ? brief_look(encounter) : REASON_NEARBY;
    return reason == REASON_NEARBY ? accepted(reason) : declined(reason);
}
