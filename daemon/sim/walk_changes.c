#include "sim/walk_changes.h"

#include "base/thread_pool.h"
#include "sim/links.h"
#include "sim/mind.h"
#include "sim/terrain.h"
#include "sim/walk_path.h"

#define LONGEST_PUSH 3 /* metres; a longer move is a teleport */

static void put_at(struct world *world, struct actor *npc, const struct place *place)
{
    struct vec3 position = actor_position(npc);
    if (vec3_span(place->point, position) < world_metres(world, 0.001)) return;
    walk_path_drop(world, npc, npc->space, walk_round(world, place->point));
    agenda_check_attacks(&world->agenda, npc);
    if (!vec3_equal(npc->home, position)) return;
    npc->home = actor_position(npc);
    world_note_fields(world, npc, mask_of(ACTOR_HOME));
}

static void unsettle(struct world *world, struct actor *npc, struct space *from, bool keeps_purpose)
{
    walk_path_drop(world, npc, from, actor_position(npc));
    struct walk *walk = mind_revise(world, npc, MEMORY_WALK);
    walk->leg = LEG_LAST;
    walk->is_blocked = false;
    if (!keeps_purpose) walk->purpose = PURPOSE_NONE;
    agenda_note(&world->agenda.unplaced, npc, DUTY_PLACE);
}

/* A game that knocks an NPC back need not look where the walls are. */
static void stop_at_wall(struct world *world, struct actor *npc, struct vec3 before)
{
    struct vec3 position = actor_position(npc);
    struct place place;
    if (vec3_span(before, position) <= world_metres(world, LONGEST_PUSH) &&
        ground_stops_push(space_ground(world, npc->space), before, position, &place))
        put_at(world, npc, &place);
}

void walk_changes_displace(struct world *world, struct actor *npc, struct whereabouts before,
                           struct field_mask changed)
{
    struct space *from = before.space;
    unsettle(world, npc, from, before.is_moving && from == npc->space);
    if (from == npc->space && mask_has(changed, ACTOR_POSITION)) stop_at_wall(world, npc, before.position);
    if (mask_has(changed, ACTOR_FACING))
        ((struct walk *)mind_revise(world, npc, MEMORY_WALK))->post_facing = npc->facing;
    if (from == npc->space) return;
    mind_forget(world, npc, MEMORY_TRAIL);
    mind_forget(world, npc, MEMORY_ABROAD);
}

void walk_changes_repeat_path(struct world *world, struct actor *actor)
{
    if (!actor_has_memory(actor, MEMORY_PATH)) return;
    walk_path_drop(world, actor, actor->space, actor_position(actor));
    agenda_steer(&world->agenda, actor);
}

static void hand_over_to_game(struct world *world, struct actor *npc)
{
    if (actor_is_moving(npc)) walk_path_stand(world, npc, npc->facing);
    mind_forget(world, npc, MEMORY_WALK);
    mind_forget(world, npc, MEMORY_PATH);
    mind_forget(world, npc, MEMORY_TRAIL);
    mind_forget(world, npc, MEMORY_ABROAD);
}

/* Each may leave it able to go on, or to step out of someone's way. */
static bool bears_on_moving(struct field_mask changed)
{
    return mask_has(changed, ACTOR_SPEED) || mask_has(changed, ACTOR_RUN_SPEED) ||
           mask_has(changed, ACTOR_INCAPACITATED) || mask_has(changed, ACTOR_ASLEEP);
}

static void note_home(struct world *world, struct actor *npc)
{
    mind_forget(world, npc, MEMORY_ABROAD);
    agenda_steer(&world->agenda, npc);
    if (walk_of(npc)->purpose != PURPOSE_GO_BACK || !actor_is_moving(npc)) return;
    ((struct walk *)mind_revise(world, npc, MEMORY_WALK))->goal = npc->home;
    agenda_plan(&world->agenda, npc);
}

void walk_changes_note(struct world *world, struct actor *actor, struct field_mask changed, bool was_in_play)
{
    bool was_walker = actor_has_memory(actor, MEMORY_WALK);
    if (!actor_is_walker(actor)) {
        if (was_walker) hand_over_to_game(world, actor);
    } else if (!was_walker) {
        agenda_note(&world->agenda.unplaced, actor, DUTY_PLACE);
    } else {
        if (mask_has(changed, ACTOR_HOME)) note_home(world, actor);
        if (bears_on_moving(changed) || actor->in_play != was_in_play) agenda_plan(&world->agenda, actor);
    }
}

void walk_changes_place(struct world *world, struct actor *npc)
{
    if (!actor_has_memory(npc, MEMORY_WALK))
        ((struct walk *)mind_revise(world, npc, MEMORY_WALK))->post_facing = npc->facing;
    world->has_had_walkers = true;
    struct place place;
    if (ground_locate(space_ground(world, npc->space), actor_position(npc), INFINITY, &place))
        put_at(world, npc, &place);
}

void walk_changes_settle(struct world *world)
{
    LIST_EACH (npc, world->agenda.unplaced) {
        if (!agenda_discharge(*npc, DUTY_PLACE) || !actor_is_walker(*npc)) continue;
        walk_changes_place(world, *npc);
        agenda_steer(&world->agenda, *npc);
    }
    world->agenda.unplaced.count = 0;
}

/* Of what is left of its path. */
static bool is_barred(const struct ground *ground, const struct actor *npc)
{
    const struct stride *stride = actor_items(npc, MEMORY_STRIDE);
    const struct vec3 *points = actor_items(npc, MEMORY_PATH);
    struct vec3 from = actor_position(npc);
    for (uint32_t i = stride->next; i < actor_item_count(npc, MEMORY_PATH); from = points[i++])
        if (ground_is_barred(ground, from, points[i])) return true;
    return false;
}

static double length_left(const struct actor *npc)
{
    const struct stride *stride = actor_items(npc, MEMORY_STRIDE);
    const struct vec3 *points = actor_items(npc, MEMORY_PATH);
    double length = vec3_span(actor_position(npc), points[stride->next]);
    for (uint32_t i = stride->next + 1; i < actor_item_count(npc, MEMORY_PATH); i++)
        length += vec3_span(points[i - 1], points[i]);
    return length;
}

/* Whether a way through what has been opened could be shorter than its own, or lead where its own does not.
 */
static bool could_gain(const struct actor *npc, const struct box *opened)
{
    const struct walk *walk = walk_of(npc);
    if (walk->is_blocked || walk->leg == LEG_TO_LINK) return true;
    return actor_is_moving(npc) && walk->purpose != PURPOSE_FLEE &&
           sqrt(box_square_distance(opened, actor_position(npc))) +
                   sqrt(box_square_distance(opened, walk_path_end(npc))) <
               0.9 * length_left(npc);
}

struct box walk_changes_enclose_doors(const struct space *space)
{
    struct box all = box_empty();
    LIST_EACH (door, space->changed_doors) {
        struct vec3 centre = vec3_between(door->min, door->max, 0.5);
        double radius = vec3_span(centre, door->max);
        box_enclose(&all, vec3_plus(centre, vec3(1, 1, 1), -radius),
                    vec3_plus(centre, vec3(1, 1, 1), radius));
    }
    return all;
}

/* Whether it stands in a shut door, or one lies across the link that it is on. */
static bool is_caught(struct world *world, const struct actor *npc)
{
    struct vec3 position = actor_position(npc);
    struct vec3 corner;
    return ground_is_barred(space_ground(world, npc->space), position, position) ||
           (walk_of(npc)->leg == LEG_ON_LINK && actor_is_moving(npc) &&
            links_crossing(world, npc->space, position, walk_path_end(npc), &corner) == CROSSING_SHUT);
}

static void note_ground(struct world *world, struct actor *npc, unsigned changes, const struct box *doors)
{
    const struct ground *ground = space_ground(world, npc->space);
    bool has_shut = changes & SPACE_DOOR_SHUT;
    bool has_opened = changes & (SPACE_DOOR_OPENED | SPACE_LINKS);
    if (changes & SPACE_LEVEL || (has_shut && is_caught(world, npc))) {
        unsettle(world, npc, npc->space, actor_is_moving(npc));
    } else if ((actor_is_moving(npc) && (changes & SPACE_LINKS || (has_shut && is_barred(ground, npc)))) ||
               (has_opened && could_gain(npc, doors))) {
        agenda_plan(&world->agenda, npc);
    }
    if (has_opened && actor_has_memory(npc, MEMORY_GIVEN_UP)) agenda_prompt(&world->agenda, npc);
}

void walk_changes_note_ground(struct world *world, struct space *space, unsigned changes,
                              const struct box *doors)
{
    if (!world->has_had_walkers || !(changes & SPACE_WAYS)) return;
    world->found.count = 0;
    space_collect_all(space, TAG_ANYONE, &world->found);
    LIST_EACH (npc, world->found) {
        thread_pool_yield();
        if (actor_has_memory(*npc, MEMORY_PATH)) note_ground(world, *npc, changes, doors);
    }
}
