#include "rules/rules.h"

int64_t attack_delay_ms(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    double base = npc->kind == KIND_CREATURE ? settings->fCombatDelayCreature : settings->fCombatDelayNPC;
    return seconds_to_ms(fmin(base + 0.01 * roll(settings, npc, npc, now_ms), base + 0.9));
}
