#include "sim/routes.h"

#include "sim/terrain.h"

void routes_query(struct world *world, struct space *space, struct vec3 from, struct vec3 to,
                  struct route *route)
{
    struct place start;
    struct place end;
    route->points.count = 0;
    route->is_complete = !space;
    struct ground *ground = space ? space_ground(world, space) : NULL;
    if (!ground) {
        to.along[world->settings.up_axis] = from.along[world->settings.up_axis];
        LIST_PUSH(route->points, from);
        LIST_PUSH(route->points, to);
    } else if (ground_locate(ground, from, INFINITY, &start) && ground_locate(ground, to, INFINITY, &end)) {
        route->is_complete = ground_path(ground, &start, &end, &route->points);
    }
    route->length = 0;
    for (uint32_t i = 1; i < route->points.count; i++)
        route->length += vec3_span(route->points.items[i - 1], route->points.items[i]);
}
