#include "nav/level.h"

#include "nav/layout.h"
#include "nav/level_format.h"

/* What the tree of rays and the layout take at the least, to refuse a level before they are built. */
enum { LEAST_POLYGON_BYTES = 150 };

struct making {
    struct bake *bake;        /* to make it from, */
    struct wire_reader bytes; /* or else these */
    struct mesh *mesh;        /* the bake's */
    uint64_t memory;
    struct error *error;
    struct level *level;
    bool is_made;
};

/* FNV-1a, 64-bit. */
static uint64_t digest_of(const struct buffer *bytes)
{
    uint64_t digest = 0xcbf29ce484222325;
    for (size_t i = 0; i < bytes->length; i++)
        digest = (digest ^ (unsigned char)bytes->bytes[i]) * 0x100000001b3;
    return digest;
}

static bool open_stored(struct level *level, uint64_t memory, struct error *error)
{
    level->stored.bytes = memory_resize(level->stored.bytes, level->stored.length);
    level->stored.capacity = level->stored.length;
    level->navmesh = memory_allocate(sizeof *level->navmesh);
    struct level_contents contents = {.stored = &level->stored, .navmesh = level->navmesh};
    if (!level_format_read(&contents, memory, error)) return false;
    level->frame = contents.frame;
    level->options = contents.options;
    level->bounds = contents.bounds;
    level->mesh = contents.mesh;
    level->polygon_count = level->navmesh->polygons.count;
    uint64_t least = level->stored.length + navmesh_bytes(level->navmesh) +
                     (uint64_t)level->mesh.triangle_count * RAY_TREE_TRIANGLE_BYTES +
                     (uint64_t)level->polygon_count * LEAST_POLYGON_BYTES;
    if (!level_check_memory(least, memory, error)) return false;

    level->digest = digest_of(&level->stored);
    navmesh_index(level->navmesh);
    layout_create(&level->plain, level->navmesh, NULL, 0);
    ray_tree_create(&level->rays, &level->mesh);
    level->bytes = sizeof *level + level->stored.length + navmesh_bytes(level->navmesh) +
                   level->plain->bytes + ray_tree_bytes(level->rays);
    return level_check_memory(level->bytes, memory, error);
}

/* A level that was just baked is read from its bytes like any other, so it answers the same after a restart.
 */
static void make(void *context)
{
    struct making *making = context;
    struct level *level = making->level = memory_allocate(sizeof *level);
    atomic_init(&level->references, 1);
    if (making->bake) {
        if (!bake_run(making->bake)) return;
        level_format_write(making->bake, &level->stored);
        bake_free(making->bake);
        mesh_free(making->mesh);
    } else {
        if (!level_check_memory(making->bytes.left, making->memory, making->error)) return;
        buffer_add(&level->stored, making->bytes.next, making->bytes.left);
    }
    making->is_made = open_stored(level, making->memory, making->error);
}

static struct level *try_making(struct making *making)
{
    if (!memory_attempt(make, making)) (void)fail_out_of_memory(making->error);
    if (making->is_made) return making->level;
    level_release(making->level);
    return NULL;
}

struct level *level_bake(struct mesh *mesh, struct frame frame, const struct bake_options *options,
                         const struct bake_budget *budget, struct error *error)
{
    struct bake bake = {.mesh = mesh, .frame = frame, .options = *options, .budget = *budget, .error = error};
    struct level *level =
        try_making(&(struct making){.bake = &bake, .mesh = mesh, .memory = budget->memory, .error = error});
    bake_free(&bake);
    mesh_free(mesh);
    return level;
}

struct level *level_read(struct wire_reader bytes, uint64_t memory, struct error *error)
{
    return try_making(&(struct making){.bytes = bytes, .memory = memory, .error = error});
}

struct wire_reader level_bytes(const struct level *level)
{
    return wire_reader(level->stored.bytes, level->stored.length);
}

struct level *level_hold(struct level *level)
{
    atomic_fetch_add(&level->references, 1);
    return level;
}

void level_release(struct level *level)
{
    if (!level || atomic_fetch_sub(&level->references, 1) > 1) return;
    layout_destroy(level->plain);
    if (level->navmesh) navmesh_free(level->navmesh);
    free(level->navmesh);
    if (level->rays) ray_tree_destroy(level->rays);
    buffer_free(&level->stored);
    free(level);
}

struct vec3 level_point(const struct level *level, const struct polygon *polygon, struct spot spot)
{
    const struct navmesh *navmesh = level->navmesh;
    const struct relief *relief = &navmesh->reliefs.items[polygon->relief];
    enum axis up = level->frame.up;
    struct vec3 point = grid_point(&navmesh->grid, spot, navmesh_height(navmesh, polygon, spot));
    if (relief_is_level(relief)) {
        point.along[up] = relief->exact;
        return point;
    }
    /* The relief says about where the floor is, and the triangles say just where. Over a crack that is
     * narrower than a cell they say nothing. */
    double reach = MIN(MAX(level->options.agent_climb, level->options.cell), level->options.agent_height / 2);
    struct vec3 top = point;
    struct vec3 bottom = point;
    top.along[up] += reach;
    bottom.along[up] -= reach;
    double share = 0;
    if (ray_tree_cast(level->rays, top, bottom, &share)) point.along[up] = top.along[up] - share * 2 * reach;
    return point;
}

unsigned level_polygon(const struct level *level, uint32_t index, struct vec3 corners[MAX_POLYGON_CORNERS])
{
    const struct polygon *polygon = &level->navmesh->polygons.items[index];
    for (unsigned i = 0; i < polygon->count; i++)
        corners[i] = level_point(level, polygon, polygon_corner(polygon, i));
    return polygon->count;
}
