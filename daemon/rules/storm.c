#include "rules/rules.h"

bool storm_shields(const struct actor *actor, struct vec3 wind, const struct settings *settings)
{
    if (!actor->in_play || actor->kind == KIND_CREATURE || actor_flag(actor, ACTOR_WEREWOLF)) return false;
    if (actor_flag(actor, ACTOR_WEAPON_DRAWN) || actor_flag(actor, ACTOR_SPELL_READIED)) return false;

    double speed = vec3_length(wind);
    if (speed <= settings->fStromWindSpeed || speed == 0) return false;

    struct vec3 facing = vec3_unit(actor->facing);
    if (settings->storm_test == STORM_TEST_ORIGINAL) facing.x = -facing.x;
    double alignment = vec3_dot(facing, vec3_unit(wind));
    return settings->storm_test == STORM_TEST_TAILWIND ? alignment > 0.5 : alignment < -0.5;
}
