/* Going to a place, by way of links where they are needed. */
#pragma once

#include "sim/walker.h"

/* Plans the first leg of the way into walker_points(). If the walker has walked to a link it takes that, and
 * then this returns false: there is nothing more to do at this instant. */
bool travel_plan(struct walker *walker, const struct destination *to, double speed, struct leg_of_route *leg);

/* Has it go to a point in its own space, or as near as it can get, unless it is doing so or has done so. */
void travel_to(struct walker *walker, struct vec3 point, double speed, enum purpose purpose);

/* The same for a point in another space. Returns false, having done nothing, if there is no way. */
bool travel_abroad(struct walker *walker, const char *space, struct vec3 point, double speed,
                   enum purpose purpose);

/* Where travel_to() would have it go: to the point, or to where there is room near it. Changes nothing. */
struct destination travel_find_end(struct walker *walker, struct vec3 point);
