#include "demo/scenery.h"

#include "base/memory.h"

#include <assert.h>

/* In metres, like all the shapes here. */
#define HOUSE_HEIGHT 2.6
#define HOUSE_WALL 0.3
#define DOORWAY 1.8
#define ROOF_PITCH 1.5 /* too steep to stand on */

#define BAKE_MEMORY (64 << 20)

struct rectangle {
    double west, south, east, north;
};

/* A level top joined to a level base. One that narrows to a line makes a roof or a ramp. */
struct solid {
    struct rectangle base, top;
    double bottom, height;
};

enum side { WEST, SOUTH, EAST, NORTH, SIDE_COUNT };

struct house {
    struct rectangle plot;
    enum side doorway;
};

/* clang-format off */

#define BLOCK(height, ...) {{__VA_ARGS__}, {__VA_ARGS__}, 0, height}

static const struct rectangle ground = {-35, -25, 58, 30};

static const struct solid solids[] = {
    /* The wall, on either side of the gate. */
    BLOCK(2.8, 14, -25, 14.6, -14.5),
    BLOCK(2.8, 14, -11.5, 14.6, 30),

    /* The platform that looks over it, and the ramp up to that. */
    BLOCK(1.6, 10, 4, 14, 8),
    {{11, -2, 14, 4}, {11, 4, 14, 4}, 0, 1.6},

    /* The well, and a cart. */
    BLOCK(0.8, -11.5, 8, -9, 10.5),
    BLOCK(1.0, -19, -11, -15, -10.3),

    /* A knoll, and the bandits' tents. */
    {{28, -3, 44, 10}, {33, 2, 39, 5}, 0, 1.6},
    {{45, -11, 48.5, -8.5}, {45, -9.75, 48.5, -9.75}, 0, 1.7},
    {{45, -18, 48.5, -15.5}, {45, -16.75, 48.5, -16.75}, 0, 1.7},
};

static const struct house houses[] = {
    {{-33, 0, -27, 7}, EAST},     /* the baker's */
    {{-26, 12, -17, 19}, SOUTH},  /* the inn */
    {{-1, 13, 6, 19}, SOUTH},     /* the weaver's */
    {{-6, -18, 1, -12}, NORTH},   /* the smithy */
    {{-24, -22, -17, -16}, EAST}, /* Tobin's */
};

const struct box town_gate = {{.x = 14 * METRE, .y = -14.5 * METRE},
                              {.x = 14.6 * METRE, .y = -11.5 * METRE, .z = 2.8 * METRE}};
const struct box town_thicket = {{.x = 22 * METRE, .y = 12 * METRE},
                                 {.x = 29 * METRE, .y = 14 * METRE, .z = 2.2 * METRE}};
/* clang-format on */

/* The ground is one face. A house is five stretches of wall and a roof, and each solid has five faces. */
enum { FACE_COUNT = 1 + 5 * (COUNT_OF(solids) + 6 * COUNT_OF(houses)) };

static void add_face(struct mesh *mesh, const struct vec3 corners[4])
{
    static const uint32_t halves[] = {0, 1, 2, 0, 2, 3};
    assert(mesh->vertex_count < 4 * FACE_COUNT);
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        mesh->triangles[3 * (size_t)mesh->triangle_count + i] = mesh->vertex_count + halves[i];
    mesh->triangle_count += 2;
    for (int i = 0; i < 4; i++, mesh->vertex_count++)
        for (size_t axis = 0; axis < AXIS_COUNT; axis++)
            mesh->vertices[3 * (size_t)mesh->vertex_count + axis] = (float)(corners[i].along[axis] * METRE);
}

static void find_corners(struct rectangle rectangle, double height, struct vec3 corners[4])
{
    corners[0] = vec3(rectangle.west, rectangle.south, height);
    corners[1] = vec3(rectangle.east, rectangle.south, height);
    corners[2] = vec3(rectangle.east, rectangle.north, height);
    corners[3] = vec3(rectangle.west, rectangle.north, height);
}

static void add_solid(struct mesh *mesh, struct solid solid)
{
    struct vec3 base[4];
    struct vec3 top[4];
    find_corners(solid.base, solid.bottom, base);
    find_corners(solid.top, solid.bottom + solid.height, top);
    add_face(mesh, top);
    for (int i = 0; i < 4; i++)
        add_face(mesh, (struct vec3[]){base[i], base[(i + 1) % 4], top[(i + 1) % 4], top[i]});
}

static void add_wall(struct mesh *mesh, struct rectangle wall)
{
    add_solid(mesh, (struct solid){wall, wall, 0, HOUSE_HEIGHT});
}

static void add_wall_with_doorway(struct mesh *mesh, struct rectangle wall, enum side side)
{
    struct rectangle rest = wall;
    if (side == SOUTH || side == NORTH) {
        wall.east = (wall.west + wall.east - DOORWAY) / 2;
        rest.west = wall.east + DOORWAY;
    } else {
        wall.north = (wall.south + wall.north - DOORWAY) / 2;
        rest.south = wall.north + DOORWAY;
    }
    add_wall(mesh, wall);
    add_wall(mesh, rest);
}

static void add_house(struct mesh *mesh, const struct house *house)
{
    struct rectangle plot = house->plot;
    struct rectangle walls[SIDE_COUNT] = {plot, plot, plot, plot};
    walls[WEST].east = plot.west + HOUSE_WALL;
    walls[SOUTH].north = plot.south + HOUSE_WALL;
    walls[EAST].west = plot.east - HOUSE_WALL;
    walls[NORTH].south = plot.north - HOUSE_WALL;
    for (enum side side = WEST; side < SIDE_COUNT; side++) {
        if (side == house->doorway)
            add_wall_with_doorway(mesh, walls[side], side);
        else
            add_wall(mesh, walls[side]);
    }

    struct rectangle ridge = plot;
    ridge.south = ridge.north = (plot.south + plot.north) / 2;
    add_solid(mesh, (struct solid){plot, ridge, HOUSE_HEIGHT, ROOF_PITCH * (ridge.south - plot.south)});
}

static void build(void *context)
{
    struct mesh *mesh = context;
    mesh->vertices = memory_allocate(sizeof(float[FACE_COUNT][4][AXIS_COUNT]));
    mesh->triangles = memory_allocate(sizeof(uint32_t[FACE_COUNT][2][3]));
    struct vec3 corners[4];
    find_corners(ground, 0, corners);
    add_face(mesh, corners);
    for (size_t i = 0; i < COUNT_OF(solids); i++) add_solid(mesh, solids[i]);
    for (size_t i = 0; i < COUNT_OF(houses); i++) add_house(mesh, &houses[i]);
}

struct level *scenery_bake(struct error *error)
{
    struct mesh mesh = {0};
    if (!memory_attempt(build, &mesh)) {
        mesh_free(&mesh);
        (void)fail_out_of_memory(error);
        return NULL;
    }
    struct frame frame = {AXIS_Z, METRE};
    struct bake_options options = bake_defaults(frame);
    return level_bake(&mesh, frame, &options, &(struct bake_budget){.memory = BAKE_MEMORY}, error);
}
