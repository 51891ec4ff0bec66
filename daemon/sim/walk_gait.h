/* Setting out on a way that has been planned, and coming to stand. */
#pragma once

#include "sim/walker.h"

/* Whether a change of course had better wait for the next beat, as the last path has only just gone out. */
bool gait_is_too_soon(const struct walker *walker);

/* Notes what the walker is about, as of now. `target` may be NULL. */
void gait_note(struct walker *walker, enum purpose purpose, const struct actor *target, struct vec3 goal,
               bool is_blocked);

/* Starts along walker_points(), which begin at its place. If they lead nowhere or it has no speed it stands,
 * and this returns false. */
bool gait_set_out(struct walker *walker, double speed, enum leg leg);

/* Has it stand, after a step aside if someone is in the way, and turn to `facing` if that is far from its
 * own. */
void gait_stand(struct walker *walker, struct vec3 facing);
void gait_stand_facing(struct walker *walker, struct vec3 point);

/* Has it stand just where and as it is. */
void gait_halt(struct walker *walker);

/* Whether it is stopping at this instant, or has only just been put there or become able to move. */
bool gait_is_stopping(const struct walker *walker);
