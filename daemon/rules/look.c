#include "rules/rules.h"

struct verdict look_weight(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;

    if (other->incapacitated) return declined(REASON_TARGET_INCAPACITATED);
    if (actor_is_concealed(other)) return declined(REASON_CONCEALED);
    if (!look_is_possible(npc)) return declined(REASON_PACKAGE);
    if (encounter->distance >= encounter->settings->look_range) return declined(REASON_TOO_FAR);
    if (npc->follows == other || other->follows == npc) return declined(REASON_ESCORT);
    return accepted(REASON_NEARBY);
}
