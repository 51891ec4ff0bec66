/* Ways across a space's ground and through its links. */
#pragma once

#include "sim/links.h"

/* The answer to a query. Its owner frees `points`. */
struct route {
    point_list points;
    double length;
    bool is_complete;
};

/* A way between two points of one space, which may take that space's own links. `space` may be NULL, for one
 * that does not exist. `early` is NULL, or has its ends from routes_locate_ends() for the same points. */
void routes_query(struct world *world, struct space *space, struct vec3 from, struct vec3 to,
                  const struct early_path *early, struct route *route);
bool routes_locate_ends(struct ground *ground, struct vec3 from, struct vec3 to, struct early_path *path);

/* The second is for one who has that space's ground. */
struct destination routes_destination(struct world *world, const char *space, struct vec3 point);
struct destination routes_destination_on(struct ground *ground, const char *space, struct vec3 point);

/* The first part of a way: to its end, or to its first link. */
struct leg_of_route {
    bool is_complete;                /* the whole way is */
    const struct entrance *entrance; /* of the link, or NULL */
};

/* Replaces `points` with that part. To a destination in the same space it keeps to that space. If there is no
 * way, it ends as near as one can get, which is where it began if the destination is in another space.
 * `early` is any guess at the way, or NULL. */
struct leg_of_route routes_first_leg(struct world *world, struct space *space, const struct place *from,
                                     const struct destination *to, const struct early_path *early,
                                     point_list *points);

/* Whether there is a way, at a small part of the cost of finding it. */
bool routes_exist(struct world *world, struct space *space, const struct place *from,
                  const struct destination *to);

/* Whether the ground's own path between two places of a space is likely to be asked for. */
bool routes_may_be_direct(const struct space *space, const struct place *from, const struct place *to);

double routes_length(const point_list *points);
