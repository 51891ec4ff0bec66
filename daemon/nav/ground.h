/* Where one can walk in a space: on its level's navmesh, or with no level on an endless flat; and in either
 * case not through a door that is shut. Points are in the world's axes and game units.
 *
 * Every answer follows from the level, the doors as they are now, and the question. None depends on what was
 * asked before, or on the order in which doors came or changed, so a world that is loaded again walks the
 * same ways. The grounds of one level share room to work in, so only one thread at a time may use them; but
 * see ground_view.h. */
#pragma once

#include "nav/door.h"
#include "nav/level.h"
#include "nav/place.h"

struct ground;

/* Puts the ground in `*ground` before it is fully built, so that its owner can destroy it if memory runs out.
 * `level` may be NULL, and is held otherwise. The doors are in the order of their ids, and are not kept. */
void ground_create(struct ground **ground, struct level *level, struct frame frame, const struct door *doors,
                   uint32_t door_count);

/* On any thread, even while the level's other grounds are in use. Takes NULL too. */
void ground_destroy(struct ground *ground);

/* `door` is its place among those that the ground was created with. */
void ground_set_open(struct ground *ground, uint32_t door, bool is_open);

/* Never 0. It changes with the doors, and no other ground ever has it, so it says whether an answer holds. */
uint64_t ground_version(const struct ground *ground);

/* The level's, or the defaults. */
const struct bake_options *ground_agent(const struct ground *ground);

/* The place nearest to a point, if there is one within that distance, which may be INFINITY. Ground that lies
 * just under the point counts as nearer than ground beside it. The flat is at every height, and every
 * door stands on it. A point that is only just inside a solid comes out of it. */
bool ground_locate(struct ground *ground, struct vec3 point, double within, struct place *place);

/* Whether one who is pushed from a point on the ground to another would pass through a wall of the level into
 * smaller ground that is cut off, which is most likely the inside of a solid. If so, gives where it stops. */
bool ground_stops_push(struct ground *ground, struct vec3 from, struct vec3 to, struct place *place);

/* Replaces `points` with a short way from one place to the other, both ends included, that keeps within
 * `agent_climb` of the level's triangles all along. If there is none it returns false, and the way ends about
 * as near as one can get. On the flat it keeps to the height of `from`. A crack that is narrower than a cell
 * counts as ground. */
bool ground_path(struct ground *ground, const struct place *from, const struct place *to, point_list *points);

/* Goes straight toward a point, as seen from above, until something is in the way. Returns whether nothing
 * was.
 */
bool ground_go_straight(struct ground *ground, const struct place *from, struct vec3 toward,
                        struct place *end);

/* Whether a stretch of a path, found before some door was shut, now leads through that door. */
bool ground_is_barred(const struct ground *ground, struct vec3 from, struct vec3 to);
