#include "rules/rules.h"

bool look_is_possible(const struct actor *npc)
{
    return actor_cell(npc, ACTOR_PACKAGE)->choice != PACKAGE_ACTIVATE;
}

double look_range(const struct actor *npc, const struct settings *settings)
{
    (void)npc;
    return settings->look_range;
}

struct verdict look_weight(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;

    if (actor_flag(other, ACTOR_INCAPACITATED)) return declined(REASON_TARGET_INCAPACITATED);
    if (actor_is_concealed(other)) return declined(REASON_CONCEALED);
    if (!look_is_possible(npc)) return declined(REASON_PACKAGE);
    if (encounter->distance >= look_range(npc, encounter->settings)) return declined(REASON_TOO_FAR);
    if (actor_follows(npc) == actor_original(other) || actor_follows(other) == actor_original(npc))
        return declined(REASON_ESCORT);
    return accepted(REASON_NEARBY);
}
