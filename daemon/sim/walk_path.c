#include "sim/walk_path.h"

#include "sim/mind.h"

#include <assert.h>

#define INDEX_SLACK 1.5 /* metres */
#define FARTHEST_MS 1e15

struct vec3 walk_heading(const struct world *world, struct vec3 from, struct vec3 to, struct vec3 otherwise)
{
    struct vec3 offset = vec3_minus(to, from);
    offset.along[world->settings.up_axis] = 0;
    return vec3_length(offset) > world_metres(world, 1e-4) ? vec3_unit(offset) : otherwise;
}

static struct vec3 rounded(struct vec3 point, double per_unit)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double coordinate = round(point.along[axis] * per_unit) / per_unit + 0.0; /* never -0 */
        point.along[axis] = MIN(MAX(coordinate, -NUMBER_LIMIT), NUMBER_LIMIT);
    }
    return point;
}

struct vec3 walk_round(const struct world *world, struct vec3 point)
{
    double per_unit = 1;
    while (world_metres(world, per_unit) < 1000) per_unit *= 10;
    return rounded(point, per_unit);
}

struct vec3 walk_path_end(const struct actor *npc)
{
    if (!actor_is_moving(npc)) return actor_position(npc);
    return ((const struct vec3 *)actor_items(npc, MEMORY_PATH))[actor_item_count(npc, MEMORY_PATH) - 1];
}

static void file_at(struct actor *npc, struct space *space, struct vec3 position)
{
    npc->spot.position = position;
    point_tree_move(&space->index, &npc->spot);
}

/* The first millisecond in which the stretch is behind it. */
static int64_t stretch_end_ms(const struct stride *stride)
{
    double duration_ms = stride->end / stride->speed * 1000;
    if (duration_ms > FARTHEST_MS) return NEVER;
    int64_t ms = stride->since_ms + (int64_t)duration_ms - 1;
    while (stride_distance_at(stride, ms) < stride->end) ms++;
    return ms;
}

/* Moves the stride on to the stretch that the NPC is on now, turning it at each corner. Returns false if
 * there is none left. */
static bool find_stretch(const struct world *world, struct actor *npc, struct stride *stride)
{
    const struct vec3 *points = actor_items(npc, MEMORY_PATH);
    double distance = stride_distance_at(stride, world->now_ms);
    while (distance >= stride->end) {
        if (++stride->next == actor_item_count(npc, MEMORY_PATH)) return false;
        stride->from = points[stride->next - 1];
        stride->to = points[stride->next];
        stride->start = stride->end;
        stride->end += vec3_span(stride->from, stride->to);
        npc->facing = walk_heading(world, stride->from, stride->to, npc->facing);
    }
    return true;
}

static void keep_stride(struct world *world, struct actor *npc, struct stride stride)
{
    double slack = npc->space->index.slack = world_metres(world, INDEX_SLACK);
    int64_t drift_ms = (int64_t)MIN(slack / stride.speed * 1000, FARTHEST_MS);
    stride.due_ms = MIN(stretch_end_ms(&stride), world->now_ms + drift_ms);
    *(struct stride *)mind_revise(world, npc, MEMORY_STRIDE) = stride;
    file_at(npc, npc->space, stride_position(&stride));
}

static void begin_stride(struct world *world, struct actor *npc, struct stride stride)
{
    keep_stride(world, npc, stride);
    space_note_moving(npc, walk_path_end(npc));
}

static struct stride first_stride(const struct world *world, const struct actor *npc)
{
    return (struct stride){&world->now_ms, walk_of(npc)->since_ms, .speed = walk_of(npc)->speed};
}

static void note_place(struct world *world, struct actor *npc)
{
    world_note_fields(world, npc, mask_with(mask_of(ACTOR_POSITION), ACTOR_FACING));
    agenda_check_storm(&world->agenda, npc);
}

static void come_to_stand(struct world *world, struct actor *npc, struct vec3 position)
{
    mind_forget(world, npc, MEMORY_STRIDE);
    file_at(npc, npc->space, position);
    space_note_standing(npc->space, npc);
    ((struct walk *)mind_revise(world, npc, MEMORY_WALK))->stopped_ms = world->now_ms;
    note_place(world, npc);
}

static void set_path(struct world *world, struct actor *npc, const struct vec3 *points, uint32_t count,
                     double speed)
{
    struct walk *walk = mind_revise(world, npc, MEMORY_WALK);
    walk->since_ms = world->now_ms;
    walk->speed = speed;
    mind_forget(world, npc, MEMORY_PATH); /* a long one gives its room back */
    memcpy(mind_resize(world, npc, MEMORY_PATH, count), points, count * sizeof *points);

    struct buffer *packed = &world->scratch;
    packed->length = 0;
    char *end = buffer_reserve(packed, count * WIRE_VECTOR_ROOM);
    for (uint32_t i = 0; i < count; i++) end = wire_store_vector(end, points[i]);
    buffer_end_at(packed, end);
    struct event event = {
        .type = EVENT_PATH, .points = {packed->bytes, packed->length}, .speed = speed, .facing = npc->facing};
    world_emit(world, npc, &event);
}

static bool is_rest_of_path(const struct actor *npc, const point_list *points, double speed)
{
    const struct stride *stride = actor_items(npc, MEMORY_STRIDE);
    if (!stride || stride->speed != speed) return false;
    uint32_t left = actor_item_count(npc, MEMORY_PATH) - stride->next;
    const struct vec3 *rest = (const struct vec3 *)actor_items(npc, MEMORY_PATH) + stride->next;
    if (left != points->count - 1) return false;
    for (uint32_t i = 0; i < left; i++)
        if (!vec3_equal(rest[i], points->items[i + 1])) return false;
    return true;
}

void walk_path_start(struct world *world, struct actor *npc, const point_list *points, double speed)
{
    assert(points->count >= 2 && speed > 0);
    if (is_rest_of_path(npc, points, speed)) return;
    set_path(world, npc, points->items, points->count, speed);
    struct stride stride = first_stride(world, npc);
    if (find_stretch(world, npc, &stride))
        begin_stride(world, npc, stride);
    else
        come_to_stand(world, npc,
                      points->items[0]); /* where numbers are too coarse to tell the points apart */
    note_place(world, npc);
}

void walk_path_stand(struct world *world, struct actor *npc, struct vec3 facing)
{
    struct vec3 position = actor_position(npc);
    if (actor_is_moving(npc)) position = walk_round(world, position);
    if (!vec3_equal(facing, npc->facing) || actor_is_moving(npc))
        npc->facing = rounded(vec3_unit(facing), 1000);
    if (actor_is_moving(npc) || !actor_has_memory(npc, MEMORY_PATH))
        come_to_stand(world, npc, position);
    else
        note_place(world, npc);
    set_path(world, npc, &position, 1, 0);
}

void walk_path_drop(struct world *world, struct actor *npc, struct space *space, struct vec3 position)
{
    mind_forget(world, npc, MEMORY_STRIDE);
    mind_forget(world, npc, MEMORY_PATH);
    file_at(npc, space, position);
    space_note_standing(space, npc);
    world_note_fields(world, npc, mask_with(mask_of(ACTOR_POSITION), ACTOR_FACING));
}

bool walk_path_advance(struct world *world, struct actor *npc)
{
    struct stride stride = *(const struct stride *)actor_items(npc, MEMORY_STRIDE);
    if (!find_stretch(world, npc, &stride)) {
        come_to_stand(world, npc, walk_path_end(npc));
        return true;
    }
    keep_stride(world, npc, stride);
    agenda_check_storm(&world->agenda, npc);
    return false;
}

void walk_path_resume(struct world *world, struct actor *npc)
{
    if (actor_item_count(npc, MEMORY_PATH) < 2) return;
    struct vec3 facing = npc->facing;
    struct stride stride = first_stride(world, npc);
    if (find_stretch(world, npc, &stride))
        begin_stride(world, npc, stride);
    else
        npc->facing = facing;
}
