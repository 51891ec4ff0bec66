#include "tests/unit/support/sketch.h"

#include "base/turned_box.h"
#include "tests/unit/support/runner.h"

struct vec3 sketch_point(const struct sketch *sketch, double x, double y, double z)
{
    double metre = sketch->frame.units_per_metre;
    struct vec3 point =
        vec3((x + sketch->offset.x) * metre, (y + sketch->offset.y) * metre, (z + sketch->offset.z) * metre);
    return sketch->frame.up == AXIS_Y ? point : vec3(point.z, point.x, point.y);
}

struct door sketch_door(const struct sketch *sketch, struct vec3 min, struct vec3 max, double yaw)
{
    struct box box = {sketch_point(sketch, min.x, min.y, min.z), sketch_point(sketch, max.x, max.y, max.z)};
    return (struct door){.id = "door", .box = box, .yaw = yaw};
}

static void add_triangle(struct sketch *sketch, struct vec3 a, struct vec3 b, struct vec3 c)
{
    bool is_reversed = sketch->winding == WINDING_MIXED ? sketch->vertices.count % 27 == 0
                                                        : sketch->winding == WINDING_REVERSED;
    const struct vec3 corners[] = {a, is_reversed ? c : b, is_reversed ? b : c};
    ROW_EACH (corner, corners) {
        struct vec3 point = sketch_point(sketch, corner->x, corner->y, corner->z);
        ROW_EACH (along, point.along) LIST_PUSH(sketch->vertices, (float)*along);
    }
}

void sketch_quad(struct sketch *sketch, struct vec3 a, struct vec3 b, struct vec3 c, struct vec3 d)
{
    add_triangle(sketch, a, b, c);
    add_triangle(sketch, a, c, d);
}

void sketch_floor(struct sketch *sketch, struct vec3 from, struct vec3 to)
{
    sketch_quad(sketch, from, vec3(from.x, from.y, to.z), to, vec3(to.x, to.y, from.z));
}

void sketch_block(struct sketch *sketch, struct vec3 min, struct vec3 max, double yaw)
{
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    struct turned_box turned = turned_box((struct box){min, max}, yaw, AXIS_Y);
    struct vec3 at[8];
    for (int i = 0; i < 8; i++)
        at[i] = turned_box_to_world(
            &turned, vec3(i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z));
    ROW_EACH (face, faces)
        sketch_quad(sketch, at[(*face)[0]], at[(*face)[1]], at[(*face)[2]], at[(*face)[3]]);
}

void sketch_stairs(struct sketch *sketch, struct vec3 min, struct vec3 max, int steps)
{
    double tread = (max.x - min.x) / steps;
    double rise = (max.y - min.y) / steps;
    for (int i = 0; i < steps; i++)
        sketch_block(sketch, vec3(min.x + i * tread, min.y, min.z),
                     vec3(min.x + (i + 1) * tread, min.y + (i + 1) * rise, max.z), 0);
}

static struct vec3 on_hills(int x, int z, double height)
{
    return vec3(x, height * (sin(x / 7.0) * cos(z / 9.0) + sin(x / 2.5 + z / 3.0) / 8), z);
}

void sketch_hills(struct sketch *sketch, int side, double height)
{
    for (int x = 0; x < side; x += 2)
        for (int z = 0; z < side; z += 2)
            sketch_quad(sketch, on_hills(x, z, height), on_hills(x, z + 2, height),
                        on_hills(x + 2, z + 2, height), on_hills(x + 2, z, height));
}

static double draw(struct random *random, double low, double high)
{
    return low + (high - low) * (random_signed(random) + 1) / 2;
}

static void add_bridge(struct sketch *sketch, double x, double z)
{
    sketch_stairs(sketch, vec3(x - 8, 0, z), vec3(x - 3, 3, z + 2.5), 15);
    sketch_block(sketch, vec3(x - 3, 2.8, z), vec3(x + 3, 3, z + 2.5), 0);
    sketch_floor(sketch, vec3(x + 3, 3, z), vec3(x + 9, 0, z + 2.5));
}

void sketch_clutter(struct sketch *sketch, struct random *random, double side, int count)
{
    for (int i = 0; i < count; i++) {
        double x = draw(random, 0, side);
        double z = draw(random, 0, side);
        double size = draw(random, 2, 6);
        double yaw = random_chance(random, 50) ? 0 : draw(random, 0, 180);
        switch (random_below(random, 6)) {
        case 0: add_bridge(sketch, x, z); break;
        case 1: sketch_block(sketch, vec3(x, 0, z), vec3(x + size, size / 15, z + size), yaw); break;
        case 2: sketch_block(sketch, vec3(x, -3, z), vec3(x + size, 4, z + 8 - size), yaw); break;
        case 3: sketch_block(sketch, vec3(x, -3, z), vec3(x + 0.3, 4, z + 0.3), yaw); break;
        default: sketch_block(sketch, vec3(x - size, -3, z), vec3(x + size, 4, z + 0.1), yaw); break;
        }
    }
}

struct mesh sketch_mesh(struct sketch *sketch)
{
    uint32_t count = sketch->vertices.count / 3;
    struct mesh mesh = {sketch->vertices.items, memory_allocate(count * sizeof(uint32_t)), count, count / 3};
    for (uint32_t i = 0; i < count; i++) mesh.triangles[i] = i;
    memset(&sketch->vertices, 0, sizeof sketch->vertices);
    return mesh;
}

struct level *sketch_bake(struct sketch *sketch)
{
    struct mesh mesh = sketch_mesh(sketch);
    struct bake_options options = bake_defaults(sketch->frame);
    struct error error = {0};
    struct level *level =
        level_bake(&mesh, sketch->frame, &options, &(struct bake_budget){.memory = UINT64_MAX}, &error);
    REQUIRE(level, "refused: %s", error.detail);
    return level;
}
