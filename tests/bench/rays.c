/* Times sight rays on one thread, and prints a line of JSON for each round. Built with WITH_EMBREE, it casts
 * the same rays with Embree too.
 *
 *     rays ROUNDS RAYS (TRIANGLES | FILE.obj)
 *
 * Given a number, it makes a town of about so many triangles. A file has y up, and is in metres. */
#include "base/buffer.h"
#include "base/list.h"
#include "nav/ray_tree.h"
#include "tests/unit/support/random.h"

#include <err.h>
#include <stdio.h>
#include <time.h>

#ifdef WITH_EMBREE
#include "tests/bench/embree.h"
#endif

#define PLOT 20.0 /* metres each way, for a house and its share of the streets */
#define EYE_HEIGHT 1.7
#define SIGHT 40.0
enum { PLOT_TRIANGLES = 400, GROUND_CELLS = 8 };

struct town {
    LIST(float) vertices;
    LIST(uint32_t) triangles;
    struct random random;
};

struct segment {
    struct vec3 from, to;
};

typedef bool blocks_function(const void *scene, struct vec3 from, struct vec3 to);

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double hill(double x, double z)
{
    return 4 * sin(x / 90) * cos(z / 70) + 0.2 * sin(x / 7 + z / 5);
}

static void add_vertex(struct town *town, double x, double y, double z)
{
    LIST_PUSH(town->vertices, (float)x);
    LIST_PUSH(town->vertices, (float)y);
    LIST_PUSH(town->vertices, (float)z);
}

static void add_quad(struct town *town, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t corners[] = {a, b, c, a, c, d};
    for (size_t i = 0; i < COUNT_OF(corners); i++) LIST_PUSH(town->triangles, corners[i]);
}

static void add_ground(struct town *town, double left, double top)
{
    uint32_t first = town->vertices.count / 3;
    for (unsigned row = 0; row <= GROUND_CELLS; row++) {
        for (unsigned column = 0; column <= GROUND_CELLS; column++) {
            double x = left + PLOT * column / GROUND_CELLS;
            double z = top + PLOT * row / GROUND_CELLS;
            add_vertex(town, x, hill(x, z), z);
            uint32_t at = first + row * (GROUND_CELLS + 1) + column;
            if (row > 0 && column > 0)
                add_quad(town, at, at - 1, at - GROUND_CELLS - 2, at - GROUND_CELLS - 1);
        }
    }
}

/* Rings of corners one above another, each with its radius and height, turned at random. */
static void add_tower(struct town *town, double x, double z, unsigned sides, const double (*rings)[2],
                      size_t ring_count)
{
    double turn = M_PI * random_signed(&town->random);
    uint32_t first = town->vertices.count / 3;
    for (uint32_t ring = 0; ring < ring_count; ring++) {
        for (unsigned side = 0; side < sides; side++) {
            double angle = turn + 2 * M_PI * side / sides;
            add_vertex(town, x + rings[ring][0] * cos(angle), hill(x, z) + rings[ring][1],
                       z + rings[ring][0] * sin(angle));
            uint32_t a = first + ring * sides + side;
            uint32_t b = first + ring * sides + (side + 1) % sides;
            if (ring > 0) add_quad(town, a, b, b - sides, a - sides);
        }
    }
}

static void add_plot(struct town *town, double left, double top)
{
    static const double house[][2] = {{6, -1}, {6, 3}, {6.4, 3}, {6.4, 6}, {7, 6}, {0.1, 9}};
    static const double tree[][2] = {{0.3, -1}, {0.2, 2.5}, {1.5, 3}, {2, 4}, {1.5, 5}, {0.1, 6}};
    static const double barrel[][2] = {{0.3, 0}, {0.4, 0.5}, {0.3, 1}, {0.01, 1}};
    add_ground(town, left, top);
    add_tower(town, left + PLOT / 2, top + PLOT / 2, 4, house, COUNT_OF(house));
    for (unsigned i = 0; i < 4; i++) {
        double x = left + PLOT * fabs(random_signed(&town->random));
        double z = top + 3 * random_signed(&town->random);
        if (i % 2)
            add_tower(town, x, z, 7, tree, COUNT_OF(tree));
        else
            add_tower(town, x, z, 8, barrel, COUNT_OF(barrel));
    }
}

static struct mesh make_town(double triangles)
{
    struct town town = {.random = {1}};
    unsigned side = (unsigned)ceil(sqrt(triangles / PLOT_TRIANGLES));
    for (unsigned row = 0; row < side; row++)
        for (unsigned column = 0; column < side; column++) add_plot(&town, column * PLOT, row * PLOT);
    return (struct mesh){town.vertices.items, town.triangles.items, town.vertices.count / 3,
                         town.triangles.count / 3};
}

static struct mesh read_obj(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) err(EXIT_FAILURE, "%s", path);
    struct buffer bytes = {0};
    for (size_t got = 1; got > 0; bytes.length += got) got = fread(buffer_reserve(&bytes, MIB), 1, MIB, file);
    fclose(file);

    struct mesh mesh;
    struct error error;
    if (!mesh_read(bytes.bytes, bytes.length, &(struct mesh_source){MESH_OBJ, AXIS_Y, 1},
                   (struct frame){AXIS_Y, 1}, UINT64_MAX, &mesh, &error))
        errx(EXIT_FAILURE, "%s: %s", path, error.detail);
    buffer_free(&bytes);
    return mesh;
}

/* Puts a point at the height of an eye above the lowest surface there, if there is one. */
static bool stand(const struct ray_tree *tree, const struct vec3 bounds[2], struct vec3 *point)
{
    struct vec3 below = vec3(point->x, bounds[0].y - 1, point->z);
    struct vec3 above = vec3(point->x, bounds[1].y + 1, point->z);
    double share;
    if (!ray_tree_cast(tree, below, above, &share)) return false;
    point->y = below.y + share * (above.y - below.y) + EYE_HEIGHT;
    return true;
}

/* From anywhere to anywhere within `reach`, in no order, so that one ray warms no cache for the next. */
static struct segment *make_rays(const struct mesh *mesh, const struct ray_tree *tree, size_t count,
                                 double reach)
{
    struct vec3 bounds[2] = {vec3(INFINITY, INFINITY, INFINITY), vec3(-INFINITY, -INFINITY, -INFINITY)};
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
        bounds[0].along[i % 3] = MIN(bounds[0].along[i % 3], mesh->vertices[i]);
        bounds[1].along[i % 3] = MAX(bounds[1].along[i % 3], mesh->vertices[i]);
    }
    struct vec3 size = vec3_minus(bounds[1], bounds[0]);
    reach = MIN(reach, MAX(size.x, size.z));

    struct random random = {2};
    struct segment *rays = memory_allocate(count * sizeof *rays);
    for (size_t made = 0, tries = 0; made < count; tries++) {
        if (tries > 1000 * count) errx(EXIT_FAILURE, "there is too little to stand on");
        struct segment *ray = &rays[made];
        ray->from.x = bounds[0].x + size.x * fabs(random_signed(&random));
        ray->from.z = bounds[0].z + size.z * fabs(random_signed(&random));
        double length = reach * fabs(random_signed(&random));
        double angle = M_PI * random_signed(&random);
        ray->to = vec3(ray->from.x + length * cos(angle), 0, ray->from.z + length * sin(angle));
        made += stand(tree, bounds, &ray->from) && stand(tree, bounds, &ray->to);
    }
    return rays;
}

static bool tree_blocks(const void *tree, struct vec3 from, struct vec3 to)
{
    return ray_tree_blocks(tree, from, to);
}

static void time_rays(const char *name, blocks_function *blocks, const void *scene,
                      const struct segment *rays, size_t count)
{
    size_t blocked = 0;
    double start = cpu_seconds();
    for (size_t i = 0; i < count; i++) blocked += blocks(scene, rays[i].from, rays[i].to);
    printf(", \"%s\": {\"rate\": %.0f, \"blocked\": %zu}", name, (double)count / (cpu_seconds() - start),
           blocked);
}

static void run_round(const struct mesh *mesh, const struct segment *sight, const struct segment *far,
                      size_t count)
{
    double start = cpu_seconds();
    struct ray_tree *tree;
    ray_tree_create(&tree, mesh);
    printf("{\"triangles\": %u, \"bytes\": %zu, \"npcd build\": %g", mesh->triangle_count,
           ray_tree_bytes(tree), cpu_seconds() - start);

    time_rays("npcd sight", tree_blocks, tree, sight, count);
    time_rays("npcd far", tree_blocks, tree, far, count);
#ifdef WITH_EMBREE
    start = cpu_seconds();
    RTCScene scene = embree_create(mesh);
    printf(", \"embree build\": %g, \"version\": \"%s\"", cpu_seconds() - start, RTC_VERSION_STRING);
    time_rays("embree sight", embree_blocks, &scene, sight, count);
    time_rays("embree far", embree_blocks, &scene, far, count);
    rtcReleaseScene(scene);
#endif
    puts("}");
    ray_tree_destroy(tree);
}

int main(int argc, char **argv)
{
    if (argc != 4) errx(EXIT_FAILURE, "usage: rays ROUNDS RAYS (TRIANGLES | FILE.obj)");
    char *end;
    double triangles = strtod(argv[3], &end);
    struct mesh mesh = *end ? read_obj(argv[3]) : make_town(MAX(triangles, 1));
    size_t count = strtoul(argv[2], NULL, 10);

    struct ray_tree *tree;
    ray_tree_create(&tree, &mesh);
    struct segment *sight = make_rays(&mesh, tree, count, SIGHT);
    struct segment *far = make_rays(&mesh, tree, count, INFINITY);
    ray_tree_destroy(tree);

    for (long rounds = strtol(argv[1], NULL, 10); rounds > 0; rounds--) run_round(&mesh, sight, far, count);
    free(sight);
    free(far);
    mesh_free(&mesh);
    return 0;
}
