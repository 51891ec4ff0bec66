/* A walker that is being steered: what the files that choose its way (walk_*.c) have in common. */
#pragma once

#include "rules/action.h"
#include "sim/routes.h"
#include "sim/terrain.h"
#include "sim/walk_path.h"

struct walker {
    struct world *world;
    struct actor *npc;
    struct vec3 position;
    bool must_plan;              /* its path is gone, or may no longer be right */
    const struct actor *ignored; /* one whom it may stand in, or NULL */
    bool is_located;
    struct place here;
    const struct early_path *early; /* a guess at the way that it will take, or NULL */

    /* While that guess is being made, on any thread: what it uses in place of the world's. */
    struct ground *own_ground;
    point_list *own_points;
};

/* Whether it has no path, or has come to the end of one that was only a part of its way. */
static inline bool walker_lacks_path(const struct actor *npc)
{
    enum leg leg = walk_of(npc)->leg;
    return (!actor_is_moving(npc) && leg != LEG_LAST && leg != LEG_ASIDE) ||
           !actor_has_memory(npc, MEMORY_PATH);
}

static inline double walker_metres(const struct walker *walker, double metres)
{
    return world_metres(walker->world, metres);
}

static inline struct ground *walker_ground(const struct walker *walker)
{
    return walker->own_ground ? walker->own_ground : space_ground(walker->world, walker->npc->space);
}

/* Where it is on the ground. NULL if shut doors have left none. */
static inline const struct place *walker_place(struct walker *walker)
{
    if (!walker->is_located)
        walker->is_located = ground_locate(walker_ground(walker), walker->position, INFINITY, &walker->here);
    return walker->is_located ? &walker->here : NULL;
}

/* A point of its own space. */
static inline struct destination walker_destination(const struct walker *walker, struct vec3 point)
{
    return routes_destination_on(walker_ground(walker), walker->npc->space->id, point);
}

/* The room for the way that is being planned. */
static inline point_list *walker_points(const struct walker *walker)
{
    return walker->own_points ? walker->own_points : &walker->world->routes.way;
}

/* A level direction, turned by that many twelfths of a circle. A table keeps it the same on every machine. */
static inline struct vec3 walker_turned(const struct walker *walker, struct vec3 direction, int twelfths)
{
    static const double root = 0.8660254037844386;
    const double cosines[12] = {1, root, 0.5, 0, -0.5, -root, -1, -root, -0.5, 0, 0.5, root};
    double cosine = cosines[(twelfths % 12 + 12) % 12];
    double sine = cosines[(twelfths % 12 + 21) % 12];
    enum axis depth = walker->world->settings.up_axis == AXIS_Y ? AXIS_Z : AXIS_Y;
    struct vec3 turned = vec3(cosine * direction.x - sine * direction.along[depth], 0, 0);
    turned.along[depth] = sine * direction.x + cosine * direction.along[depth];
    return turned;
}

/* A level direction that follows from the world's seed, the NPC, the time and `n`. */
static inline struct vec3 walker_any_direction(const struct walker *walker, unsigned n)
{
    const struct world *world = walker->world;
    uint64_t bits = hash_mix(
        hash_mix(hash_mix((uint64_t)world->settings.seed ^ walker->npc->hash) ^ (uint64_t)world->now_ms) ^ n);
    double aside = ((double)(bits & 0xFFFF) / 0xFFFF - 0.5) / 2;
    struct vec3 direction = vec3(1, 0, 0);
    direction = vec3_plus(direction, walker_turned(walker, direction, 3), aside);
    return walker_turned(walker, vec3_unit(direction), (int)((bits >> 16) % 12));
}
