/* Changes are tried on overlays of actors (see rules/actor.h), so the world is left alone. An overlay must
 * not be copied. */
#pragma once

#include "rules/condition.h"
#include "sim/update.h"

/* Its stats are the game's values, to which the actor's effects still add. Its `vars` are only those that
 * differ from the actor's, so there are none at first. */
void overlay_init(struct overlay *overlay, const struct actor *actor);

/* The actor as it will be once its effects up to that time have ended. */
void overlay_init_at(struct overlay *overlay, const struct actor *actor, int64_t ms,
                     const struct settings *settings);

static inline void overlay_forget(struct overlay *overlay, enum memory_tag tag)
{
    overlay->actor.remembers &= ~MEMORY_BIT(tag);
}

static inline void overlay_stop_following(struct overlay *overlay)
{
    overlay->stats.cells[ACTOR_LEADER].name = "";
    overlay_forget(overlay, MEMORY_ALLEGIANCE);
}

/* Gives a number the value that its effects bring to `wanted`, or as near as its range allows. */
void overlay_aim(struct overlay *overlay, enum actor_field field, double wanted);

/* Stands the other on the line from the NPC through where it really is, `span` game units away. */
void overlay_place(struct overlay *other, const struct actor *npc, double span);

/* A round distance of about one rule unit, in game units. */
double overlay_notch(const struct settings *settings);

/* condition_holds(), for an encounter that may be of overlays. */
bool overlay_meets(const struct condition *condition, const struct encounter *encounter);

/* The entry that would make the actor like its overlay, in the arena. */
struct actor_entry overlay_changes(const struct overlay *overlay, struct arena *arena);
