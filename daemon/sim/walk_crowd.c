#include "sim/walk_crowd.h"

static double separation(const struct walker *walker)
{
    return 2 * ground_agent(walker_ground(walker))->agent_radius;
}

static bool is_other(const struct walker *walker, const struct actor *actor)
{
    return actor != walker->npc && actor != walker->ignored && actor->in_play;
}

/* Ends the search, if the actor takes up room within its radius. */
static void stop_if_taken(struct tree_search *search, const struct actor *actor, struct vec3 point)
{
    if (is_other(search->context, actor) && vec3_span(point, search->centre) < search->radius)
        search->tags = 0;
}

static void visit_standing(struct tree_search *search, struct tree_spot *spot)
{
    stop_if_taken(search, space_actor_at(spot), spot->position);
}

static void visit_path_end(struct tree_search *search, struct tree_spot *spot)
{
    stop_if_taken(search, CONTAINER_OF(spot, struct path_end, spot)->actor, spot->position);
}

static bool finds_other(const struct walker *walker, const struct point_tree *index, struct vec3 point,
                        double radius, void (*visit)(struct tree_search *search, struct tree_spot *spot))
{
    struct tree_search search = {point, radius, TAG_STANDING, true, visit, .context = (void *)walker};
    point_tree_search(index, &search);
    return search.tags == 0;
}

/* Whether another stands too near the point, or is going to. */
static bool is_taken(const struct walker *walker, struct vec3 point, double gap)
{
    const struct space *space = walker->npc->space;
    return finds_other(walker, &space->path_end_index, point, gap, visit_path_end) ||
           finds_other(walker, &space->index, point, gap, visit_standing);
}

/* A little less than is asked of a place when it is chosen, so that rounding starts no shuffle. */
bool crowd_is_in_the_way(const struct walker *walker)
{
    return finds_other(walker, &walker->npc->space->index, walker->position, 0.95 * separation(walker),
                       visit_standing);
}

struct neighbour {
    const struct walker *walker;
    struct actor *first; /* by id, since the order of the index is not kept over a restart */
};

static void visit_neighbour(struct tree_search *search, struct tree_spot *spot)
{
    struct neighbour *neighbour = search->context;
    struct actor *other = space_actor_at(spot);
    if (is_other(neighbour->walker, other) && actor_is_walker(other) && actor_is_in_action(other) &&
        vec3_span(spot->position, search->centre) < search->radius &&
        (!neighbour->first || strcmp(other->id, neighbour->first->id) < 0))
        neighbour->first = other;
}

void crowd_ask_for_room(const struct walker *walker)
{
    struct neighbour neighbour = {walker, NULL};
    struct tree_search search = {walker->position, 0.95 * separation(walker), TAG_STANDING, true,
                                 visit_neighbour,  .context = &neighbour};
    point_tree_search(&walker->npc->space->index, &search);
    if (neighbour.first) agenda_plan(&walker->world->agenda, neighbour.first);
}

/* A place near the point that is no long walk away. Little can be reached in a straight line from a nook. */
static bool find_round_corner(const struct walker *walker, const struct place *from, struct vec3 point,
                              struct place *place)
{
    struct ground *ground = walker_ground(walker);
    double span = vec3_span(from->point, point);
    return ground_locate(ground, point, span, place) && place->island == from->island &&
           ground_path(ground, from, place, walker_points(walker)) &&
           routes_length(walker_points(walker)) <= 3 * span;
}

/* All round at arm's length, from the side that it comes from. */
static bool find_room_beside(const struct walker *walker, const struct place *wanted, struct place *room)
{
    double gap = separation(walker);
    struct vec3 side =
        walk_heading(walker->world, wanted->point, walker->position, walker_any_direction(walker, 0));
    for (int i = 0; i < 6; i++) {
        struct vec3 direction = walker_turned(walker, side, i % 2 ? i + 1 : -i);
        ground_go_straight(walker_ground(walker), wanted, vec3_plus(wanted->point, direction, 1.1 * gap),
                           room);
        if (!is_taken(walker, room->point, gap)) return true;
    }
    return false;
}

/* Ever faster outward, so that the last of a thousand finds room in few more tries than the tenth. Each
 * walker and each sweep has radii of its own, or a crowd would fill a few circles and leave the ground
 * between them empty. */
static bool sweep_for_room(const struct walker *walker, const struct place *wanted, unsigned sweep,
                           struct place *room)
{
    enum { TRIES = 34, TRIES_IN_THE_OPEN = 56 };
    double gap = separation(walker);
    double radius = gap * (1.1 + 0.165 * (double)(hash_mix(walker->npc->hash + sweep) % 1024) / 1024);
    bool is_clear = true;
    for (unsigned i = 1; i <= (is_clear ? TRIES_IN_THE_OPEN : TRIES); i++) {
        radius *= 1.15;
        struct vec3 direction = walker_any_direction(walker, sweep * TRIES_IN_THE_OPEN + i);
        struct vec3 point = vec3_plus(wanted->point, direction, radius);
        is_clear = ground_go_straight(walker_ground(walker), wanted, point, room);
        if (!is_taken(walker, room->point, gap)) return true;
        if (!is_clear && find_round_corner(walker, wanted, point, room) &&
            !is_taken(walker, room->point, gap))
            return true;
    }
    return false;
}

bool crowd_find_room(const struct walker *walker, const struct place *wanted, struct place *room)
{
    enum { SWEEPS = 8 }; /* between walls, one often misses what room is left */
    *room = *wanted;
    if (!is_taken(walker, wanted->point, separation(walker)) || find_room_beside(walker, wanted, room))
        return true;
    for (unsigned sweep = 0; sweep < SWEEPS; sweep++)
        if (sweep_for_room(walker, wanted, sweep, room)) return true;
    return false;
}

/* Places round a target go to those who are this near them, so that the front of a horde need not wait for
 * its rear. */
#define FORESIGHT 2.5 /* metres */

/* With so many about, a place is taken to be full without asking whom there is room between. */
#define MAX_CLAIMS 48
#define MAX_NEIGHBOURS 96

/* Where others stand or will stand, within `radius` of `centre`. The order in which they are met never
 * matters. */
struct claims {
    const struct walker *walker;
    struct vec3 centre;
    double radius, foresight;
    uint32_t count, neighbours;
    bool is_full;
    struct vec3 points[MAX_CLAIMS];
};

static void claims_add(struct claims *claims, const struct actor *other)
{
    struct vec3 point = walk_path_end(other);
    if (vec3_span(point, claims->centre) >= claims->radius) return;
    if (claims->count == MAX_CLAIMS)
        claims->is_full = true;
    else
        claims->points[claims->count++] = point;
}

static bool is_near(const struct claims *claims, const struct actor *other)
{
    return vec3_span(actor_position(other), claims->centre) < claims->radius + claims->foresight;
}

static void visit_claimant(struct tree_search *search, struct tree_spot *spot)
{
    struct claims *claims = search->context;
    const struct actor *other = space_actor_at(spot);
    if (!is_other(claims->walker, other) || !is_near(claims, other)) return;
    if (++claims->neighbours > MAX_NEIGHBOURS) claims->is_full = true;
    claims_add(claims, other);
    if (claims->is_full) search->tags = 0;
}

static void claims_gather(struct claims *claims, const struct walker *walker, struct vec3 centre,
                          double radius)
{
    claims->walker = walker;
    claims->centre = centre;
    claims->radius = radius;
    claims->foresight = walker_metres(walker, FORESIGHT);
    claims->count = claims->neighbours = 0;
    claims->is_full = false;
    struct tree_search search = {centre, radius + claims->foresight, TAG_IN_PLAY, .visit = visit_claimant,
                                 .context = claims};
    point_tree_search(&walker->npc->space->index, &search);
}

static bool is_claimed(const struct claims *claims, struct vec3 point, double gap)
{
    for (uint32_t i = 0; i < claims->count; i++) {
        struct vec3 offset = vec3_minus(claims->points[i], point);
        if (vec3_dot(offset, offset) < gap * gap) return true;
    }
    return false;
}

bool crowd_find_room_round(const struct walker *walker, const struct actor *target,
                           const struct place *centre, double reach, struct vec3 wanted, struct vec3 *room)
{
    static const double rings[] = {0.75, 0.95, 0.5}; /* as shares of the reach */
    double gap = separation(walker);
    struct claims claims;
    claims_gather(&claims, walker, centre->point, reach + gap);
    /* A pack fans out from afar. */
    if (actor_item_count(target, MEMORY_ATTACKERS) <= MAX_CLAIMS / 2)
        MEMORY_EACH (struct actor *, attacker, target, MEMORY_ATTACKERS)
            if (*attacker != walker->npc && !is_near(&claims, *attacker)) claims_add(&claims, *attacker);
    if (claims.is_full) return false;
    *room = wanted;
    if (!is_claimed(&claims, wanted, gap)) return true;

    struct vec3 side = walk_heading(walker->world, centre->point, wanted, walker_any_direction(walker, 0));
    for (size_t ring = 0; ring < COUNT_OF(rings); ring++) {
        for (int i = 0; i < 12; i++) {
            struct vec3 direction = walker_turned(walker, side, i % 2 ? (i + 1) / 2 : -i / 2);
            struct vec3 point = vec3_plus(centre->point, direction, rings[ring] * reach);
            struct place place;
            if (is_claimed(&claims, point, gap)) continue;
            ground_go_straight(walker_ground(walker), centre, point, &place);
            *room = place.point;
            if (vec3_span(*room, centre->point) < reach && !is_claimed(&claims, *room, gap)) return true;
        }
    }
    return false;
}
