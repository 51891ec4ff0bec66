/* A baked level, as an export or a database holds it. One that is read must be safe to walk and look on. */
#include "nav/ground.h"
#include "tests/fuzz/promise.h"
#include "tests/fuzz/target.h"

enum { PROBES = 5 };

static void promise_finite(struct vec3 point)
{
    PROMISE(isfinite(point.x) && isfinite(point.y) && isfinite(point.z), "a point is not finite");
}

static void walk_between(struct ground *ground, const struct level *level, struct vec3 start,
                         struct vec3 goal)
{
    struct place from;
    struct place to;
    if (!ground_locate(ground, start, INFINITY, &from) || !ground_locate(ground, goal, INFINITY, &to)) return;
    promise_finite(from.point);

    point_list points = {0};
    ground_path(ground, &from, &to, &points);
    PROMISE(points.count > 0, "a path has no points");
    LIST_EACH (point, points) promise_finite(*point);
    ground_is_barred(ground, from.point, points.items[points.count - 1]);
    LIST_FREE(points);

    struct place end;
    ground_go_straight(ground, &from, goal, &end);
    promise_finite(end.point);
    ray_tree_blocks(level->rays, start, goal);
}

static void explore(struct level *level)
{
    struct vec3 probes[PROBES] = {level->bounds.min, level->bounds.max};
    struct vec3 corners[MAX_POLYGON_CORNERS];
    for (uint32_t i = 0; i < level->polygon_count; i++) {
        unsigned count = level_polygon(level, i, corners);
        PROMISE(count >= 3, "a polygon has %u corners", count);
        for (unsigned k = 0; k < count; k++) promise_finite(corners[k]);
        probes[2 + i * (PROBES - 2) / level->polygon_count] = corners[i % count];
    }

    struct door door = {"gate", {probes[3], probes[3]}, 30, false};
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
        door.box.min.along[axis] -= axis == AXIS_X ? 0.1 : 1;
        door.box.max.along[axis] += axis == AXIS_X ? 0.1 : 1;
    }
    struct ground *ground = NULL;
    ground_create(&ground, level, level->frame, &door, 1);
    for (unsigned i = 0; i < 2 * PROBES; i++) {
        if (i == PROBES) ground_set_open(ground, 0, true);
        walk_between(ground, level, probes[i % PROBES], probes[(i + 1 + i / PROBES) % PROBES]);
    }
    ground_destroy(ground);
}

static bool accepts(const char *bytes, size_t length)
{
    struct error error = {0};
    struct level *level = level_read(wire_reader(bytes, length), 16 * MIB, &error);
    if (!level) return promise_refusal(&error);
    explore(level);
    level_release(level);
    return true;
}

static void samples(sample_taker *take, void *context)
{
    static const char *const files[] = {
        /* A yard with a wall in it. */
        "v 0 0 0\nv 8 0 0\nv 8 0 8\nv 0 0 8\nf 1 2 3 4\nv 4 0 2\nv 4 0 6\nv 4 3 6\nv 4 3 2\nf 5 6 7 8\n",
        /* A floor, a ramp up from it, and an island above. */
        "v 0 0 0\nv 3 0 0\nv 3 0 3\nv 0 0 3\nf 1 2 3 4\nv 6 1 0\nv 6 1.5 3\nf 2 5 6 3\n"
        "v 0 4 0\nv 4 4 0\nv 0 4 4\nf 7 8 9\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct frame frame = {i % 2 ? AXIS_Z : AXIS_Y, 1};
        struct bake_options options = bake_defaults(frame);
        struct error error = {0};
        struct mesh mesh;
        PROMISE(mesh_read(files[i], strlen(files[i]), &(struct mesh_source){MESH_OBJ, AXIS_Y, 1}, frame, MIB,
                          &mesh, &error),
                "a sample is refused: %s", error.detail);
        struct level *level =
            level_bake(&mesh, frame, &options, &(struct bake_budget){.memory = 256 * MIB}, &error);
        PROMISE(level, "a sample does not bake: %s", error.detail);
        struct wire_reader bytes = level_bytes(level);
        take(context, (const char *)bytes.next, bytes.left);
        level_release(level);
    }
}

const struct target level_target = {"level", accepts, samples};
