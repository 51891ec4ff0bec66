#include "sim/walk_changes.h"

#include "sim/mind.h"
#include "sim/terrain.h"
#include "sim/walk_path.h"

static void unsettle(struct world *world, struct actor *npc, struct space *from, bool keeps_purpose)
{
    walk_path_drop(world, npc, from, actor_position(npc));
    struct walk *walk = mind_revise(world, npc, MEMORY_WALK);
    walk->leg = LEG_LAST;
    walk->is_blocked = false;
    if (!keeps_purpose) walk->purpose = PURPOSE_NONE;
    agenda_note(&world->agenda.unplaced, npc, DUTY_PLACE);
}

void walk_changes_displace(struct world *world, struct actor *npc, struct space *from, bool was_moving,
                           struct field_mask changed)
{
    unsettle(world, npc, from, was_moving && from == npc->space);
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

/* Changes that take it out of action prompt a scan, and so need no place here. */
static bool bears_on_steering(struct field_mask changed)
{
    return mask_has(changed, ACTOR_SPEED) || mask_has(changed, ACTOR_RUN_SPEED) ||
           mask_has(changed, ACTOR_HOME);
}

void walk_changes_note(struct world *world, struct actor *actor, struct field_mask changed)
{
    bool was_walker = actor_has_memory(actor, MEMORY_WALK);
    if (!actor_is_walker(actor)) {
        if (was_walker) hand_over_to_game(world, actor);
    } else if (!was_walker) {
        agenda_note(&world->agenda.unplaced, actor, DUTY_PLACE);
    } else if (bears_on_steering(changed)) {
        if (mask_has(changed, ACTOR_HOME)) mind_forget(world, actor, MEMORY_ABROAD);
        agenda_steer(&world->agenda, actor);
    }
}

void walk_changes_place(struct world *world, struct actor *npc)
{
    if (!actor_has_memory(npc, MEMORY_WALK))
        ((struct walk *)mind_revise(world, npc, MEMORY_WALK))->post_facing = npc->facing;
    world->has_had_walkers = true;
    struct vec3 position = actor_position(npc);
    struct place place;
    if (!ground_locate(space_ground(world, npc->space), position, INFINITY, &place) ||
        vec3_span(place.point, position) < world_metres(world, 0.001))
        return;
    walk_path_drop(world, npc, npc->space, walk_round(world, place.point));
    agenda_check_attacks(&world->agenda, npc);
    if (!vec3_equal(npc->home, position)) return;
    npc->home = actor_position(npc);
    world_note_fields(world, npc, mask_of(ACTOR_HOME));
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

static void note_ground(struct world *world, struct actor *npc, unsigned changes, const struct box *doors)
{
    const struct ground *ground = space_ground(world, npc->space);
    struct vec3 position = actor_position(npc);
    bool has_shut = changes & SPACE_DOOR_SHUT;
    bool has_opened = changes & (SPACE_DOOR_OPENED | SPACE_LINKS);
    if (changes & SPACE_LEVEL || (has_shut && ground_is_barred(ground, position, position))) {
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
    LIST_EACH (npc, world->found)
        if (actor_has_memory(*npc, MEMORY_PATH)) note_ground(world, *npc, changes, doors);
}
