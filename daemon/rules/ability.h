/* Abilities: which fits whom, and the distance that they have an NPC keep. See docs/roles.md. */
#pragma once

#include "rules/rules.h"

static inline bool actor_has_abilities(const struct actor *npc)
{
    return actor_list_of(npc, ACTOR_ABILITIES) != NULL;
}

/* Whether it is on an enemy, and can be used at any health and every few seconds. */
bool ability_is_regular(const struct ability *ability);

/* The one that sets the distance to keep, or NULL. */
const struct ability *ability_main(const struct actor *npc);

/* How near its target it means to be, in game units: by its main ability, or else its `reach`. */
static inline double actor_reach(const struct actor *npc)
{
    const struct ability *main = actor_has_abilities(npc) ? ability_main(npc) : NULL;
    return main ? main->range : actor_number(npc, ACTOR_REACH);
}

bool ability_is_melee(const struct ability *ability, const struct actor *npc,
                      const struct settings *settings);
int64_t ability_duration_ms(const struct ability *ability, const struct actor *npc);

bool actors_are_friends(const struct actor *npc, const struct actor *other);

/* Why an ability is not used. Each is tested only if those before it are not the cause. */
enum unfitness {
    UNFIT_NONE,
    UNFIT_NOT_NOW, /* for the NPC's action */
    UNFIT_COOLDOWN,
    UNFIT_NOBODY, /* no friend, or no target that is still a foe */
    UNFIT_HEALTHY,
    UNFIT_TOO_FAR,
    UNFIT_TOO_NEAR,
    UNFIT_OUT_OF_SIGHT,
    UNFIT_NO_PLACE,
};

/* The first two of those, for an NPC that has that action; and the next four. */
enum unfitness ability_check_user(const struct ability *ability, const struct actor *npc, enum action action,
                                  int64_t now_ms);
enum unfitness ability_check_target(const struct ability *ability, const struct encounter *encounter);

/* The first time after `now_ms` at which an NPC that is fighting tries its abilities. */
int64_t ability_next_try_ms(const struct actor *npc, int64_t now_ms);
