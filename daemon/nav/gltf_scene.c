/* The scene is walked twice. The first walk only counts, so that a small file that repeats a mesh a great
 * many times is refused before anything is made. */
#include "nav/gltf_scene.h"

#include "base/memory.h"
#include "nav/transform.h"

#include <stdlib.h>

/* The modes of a primitive, as glTF numbers them. Those before these are points and lines. */
enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

static const int PART_WIDTHS[GLTF_PART_COUNT] = {3, 4, 3};

struct node_state {
    bool has_parent, is_seen;
};

struct mesh_state {
    bool is_counted;
    uint64_t triangles;
};

struct walk {
    const struct glb *glb;
    struct mesh_builder *builder;
    bool is_counting, succeeded;
    uint64_t triangles, primitives; /* what the first walk found */
    struct node_state *nodes;
    struct mesh_state *meshes;

    /* For each position of the primitive in hand, 1 more than its index among the mesh's vertices. An entry
     * from an earlier primitive is told by being too low. Primitives may share one long list of positions and
     * each use a few, so only those that are used are added. */
    uint32_t *added;
    size_t most_positions;
};

struct shape {
    int mode;
    bool is_indexed;
    struct gltf_array positions, indices;
    size_t triangle_count;
};

static bool open_shape(struct walk *walk, struct gltf_primitive primitive, struct shape *shape)
{
    shape->mode = primitive.mode;
    shape->is_indexed = primitive.indices >= 0;
    shape->triangle_count = 0;
    if (primitive.mode > TRIANGLE_FAN)
        return fail_mesh(walk->builder, "%d is not a primitive's mode", primitive.mode);
    if (primitive.mode < TRIANGLES || primitive.positions < 0) return true;

    if (!gltf_array_open(walk->glb, primitive.positions, 3, &shape->positions)) return false;
    walk->most_positions = MAX(walk->most_positions, shape->positions.accessor.count);
    if (shape->is_indexed) {
        if (!gltf_array_open(walk->glb, primitive.indices, 1, &shape->indices)) return false;
        if (!gltf_array_is_unsigned(&shape->indices))
            return fail_mesh(walk->builder, "its indices are not unsigned integers");
    }
    size_t corners = (shape->is_indexed ? &shape->indices : &shape->positions)->accessor.count;
    shape->triangle_count = shape->mode == TRIANGLES ? corners / 3 : MAX(corners, 2) - 2;
    return true;
}

/* Which of the shape's corners is this corner of this triangle. */
static size_t corner_of(int mode, size_t triangle, unsigned corner)
{
    if (mode == TRIANGLES) return 3 * triangle + corner;
    if (mode == TRIANGLE_FAN) return corner == 2 ? 0 : triangle + 1 + corner;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

static bool add_corner(struct walk *walk, const struct shape *shape, size_t corner,
                       const struct transform *transform, uint32_t first_vertex, uint32_t *vertex)
{
    double number = (double)corner;
    if (shape->is_indexed) gltf_array_get(&shape->indices, corner, &number);
    size_t index = (size_t)number;
    if (index >= shape->positions.accessor.count)
        return fail_mesh(walk->builder, "a triangle names vertex %zu, but there are %zu, numbered from 0",
                         index, shape->positions.accessor.count);

    if (walk->added[index] <= first_vertex) {
        struct vec3 point;
        gltf_array_get(&shape->positions, index, point.along);
        if (!mesh_builder_add_vertex(walk->builder, transform_point(transform, point))) return false;
        walk->added[index] = walk->builder->mesh->vertex_count;
    }
    *vertex = walk->added[index] - 1;
    return true;
}

static bool add_shape(struct walk *walk, const struct shape *shape, const struct transform *transform)
{
    uint32_t first_vertex = walk->builder->mesh->vertex_count;
    bool mirrors = transform_mirrors(transform);
    for (size_t triangle = 0; triangle < shape->triangle_count; triangle++) {
        uint32_t vertices[3];
        for (unsigned i = 0; i < 3; i++)
            if (!add_corner(walk, shape, corner_of(shape->mode, triangle, i), transform, first_vertex,
                            &vertices[i]))
                return false;
        if (!mesh_builder_add_triangle(walk->builder, vertices[0], vertices[mirrors ? 2 : 1],
                                       vertices[mirrors ? 1 : 2]))
            return false;
    }
    return true;
}

static bool add_mesh(struct walk *walk, size_t mesh, const struct transform *transform)
{
    for (size_t i = 0; i < gltf_count_primitives(walk->glb->gltf, mesh); i++) {
        struct shape shape;
        if (!open_shape(walk, gltf_get_primitive(walk->glb->gltf, mesh, i), &shape) ||
            !add_shape(walk, &shape, transform))
            return mesh_builder_fail_in(walk->builder, "mesh", mesh);
    }
    return true;
}

static bool count_mesh(struct walk *walk, size_t mesh, uint64_t copies)
{
    struct mesh_state *state = &walk->meshes[mesh];
    size_t primitives = gltf_count_primitives(walk->glb->gltf, mesh);
    for (size_t i = 0; !state->is_counted && i < primitives; i++) {
        struct shape shape;
        if (!open_shape(walk, gltf_get_primitive(walk->glb->gltf, mesh, i), &shape))
            return mesh_builder_fail_in(walk->builder, "mesh", mesh);
        state->triangles = MIN(state->triangles + shape.triangle_count, UINT32_MAX);
    }
    state->is_counted = true;
    if (state->triangles == 0) return true;

    walk->triangles += copies * state->triangles;
    walk->primitives += copies * primitives;
    if (MAX(walk->triangles, walk->primitives) <= MAX_MESH_TRIANGLES) return true;
    return fail_mesh_limit(walk->builder, "a level may have at most %d %s, counting each copy of a mesh",
                           MAX_MESH_TRIANGLES,
                           walk->triangles > MAX_MESH_TRIANGLES ? "triangles" : "primitives");
}

/* The transforms of a node's copies of its mesh. Without EXT_mesh_gpu_instancing there is one, with no parts.
 */
struct instances {
    bool has[GLTF_PART_COUNT];
    struct gltf_array parts[GLTF_PART_COUNT];
    size_t count;
};

static bool open_instances(struct walk *walk, const struct gltf_node *node, struct instances *instances)
{
    bool has_any = false;
    instances->count = 1;
    for (unsigned part = 0; part < GLTF_PART_COUNT; part++) {
        instances->has[part] = node->instances[part] >= 0;
        if (!instances->has[part]) continue;
        struct gltf_array *array = &instances->parts[part];
        if (!gltf_array_open(walk->glb, node->instances[part], PART_WIDTHS[part], array)) return false;
        if (has_any && array->accessor.count != instances->count)
            return fail_mesh(walk->builder, "its instances' attributes differ in length");
        instances->count = array->accessor.count;
        has_any = true;
    }
    return true;
}

static struct transform instance_transform(const struct instances *instances, size_t index)
{
    double numbers[GLTF_PART_COUNT][4];
    const double *parts[GLTF_PART_COUNT] = {0};
    for (unsigned part = 0; part < GLTF_PART_COUNT; part++) {
        if (!instances->has[part]) continue;
        gltf_array_get(&instances->parts[part], index, numbers[part]);
        parts[part] = numbers[part];
    }
    return transform_of_parts(parts[GLTF_TRANSLATION], parts[GLTF_ROTATION], parts[GLTF_SCALE]);
}

static bool place_mesh(struct walk *walk, const struct gltf_node *node, const struct transform *transform)
{
    size_t mesh = (size_t)node->mesh;
    if (mesh >= walk->glb->counts.meshes) return fail_mesh(walk->builder, "there is no mesh %zu", mesh);
    struct instances instances;
    if (!open_instances(walk, node, &instances)) return false;
    if (walk->is_counting) return count_mesh(walk, mesh, instances.count);

    for (size_t i = 0; walk->meshes[mesh].triangles > 0 && i < instances.count; i++) {
        struct transform placed = transform_within(transform, instance_transform(&instances, i));
        if (!add_mesh(walk, mesh, &placed)) return false;
    }
    return true;
}

static bool visit_node(struct walk *walk, size_t index, const struct transform *outer, unsigned depth)
{
    if (walk->nodes[index].is_seen) return true; /* a scene may list it twice */
    walk->nodes[index].is_seen = true;
    if (depth > MAX_NODE_DEPTH)
        return fail_mesh_limit(walk->builder, "nodes may nest at most %d deep", MAX_NODE_DEPTH);

    struct gltf_node node = gltf_get_node(walk->glb->gltf, index);
    struct transform own = node.matrix
                               ? transform_of_columns(node.matrix)
                               : transform_of_parts(node.parts[GLTF_TRANSLATION], node.parts[GLTF_ROTATION],
                                                    node.parts[GLTF_SCALE]);
    struct transform transform = transform_within(outer, own);
    if (node.mesh >= 0 && !place_mesh(walk, &node, &transform))
        return mesh_builder_fail_in(walk->builder, "node", index);
    for (size_t i = 0; i < node.children.count; i++)
        if (!visit_node(walk, (size_t)node.children.items[i], &transform, depth + 1)) return false;
    return true;
}

/* With one parent each, nodes in a cycle can't be reached from a node that has none. */
static bool find_parents(struct walk *walk)
{
    size_t count = walk->glb->counts.nodes;
    for (size_t parent = 0; parent < count; parent++) {
        struct gltf_indices children = gltf_get_node(walk->glb->gltf, parent).children;
        for (size_t i = 0; i < children.count; i++) {
            size_t child = (size_t)children.items[i];
            if (child >= count)
                return fail_mesh(walk->builder, "node %zu: there is no node %zu", parent, child);
            if (walk->nodes[child].has_parent)
                return fail_mesh(walk->builder, "node %zu has two parents, or is in a cycle", child);
            walk->nodes[child].has_parent = true;
        }
    }
    return true;
}

static bool visit_scene(struct walk *walk, size_t scene)
{
    if (scene >= walk->glb->counts.scenes) return fail_mesh(walk->builder, "there is no scene %zu", scene);
    struct gltf_indices roots = gltf_get_roots(walk->glb->gltf, scene);
    for (size_t i = 0; i < roots.count; i++) {
        size_t root = (size_t)roots.items[i];
        if (root >= walk->glb->counts.nodes)
            return fail_mesh(walk->builder, "scene %zu: there is no node %zu", scene, root);
        if (walk->nodes[root].has_parent)
            return fail_mesh(walk->builder, "node %zu is a scene's root, but has a parent or is in a cycle",
                             root);
        if (!visit_node(walk, root, &TRANSFORM_IDENTITY, 1)) return false;
    }
    return true;
}

static bool visit_all_nodes(struct walk *walk)
{
    for (size_t i = 0; i < walk->glb->counts.nodes; i++)
        if (!walk->nodes[i].has_parent && !visit_node(walk, i, &TRANSFORM_IDENTITY, 1)) return false;
    for (size_t i = 0; i < walk->glb->counts.nodes; i++)
        if (!walk->nodes[i].is_seen)
            return fail_mesh(walk->builder, "node %zu is in a cycle, or under one", i);
    return true;
}

/* The default scene, or else the first; with no scene, every node; with no node, every mesh. */
static bool visit(struct walk *walk)
{
    const struct gltf_counts *counts = &walk->glb->counts;
    for (size_t i = 0; i < counts->nodes; i++) walk->nodes[i].is_seen = false;
    if (counts->scenes > 0) return visit_scene(walk, (size_t)MAX(counts->default_scene, 0));
    if (counts->nodes > 0) return visit_all_nodes(walk);
    for (size_t i = 0; i < counts->meshes; i++)
        if (!(walk->is_counting ? count_mesh(walk, i, 1) : add_mesh(walk, i, &TRANSFORM_IDENTITY)))
            return false;
    return true;
}

static void walk_twice(void *context)
{
    struct walk *walk = context;
    walk->nodes = memory_allocate(walk->glb->counts.nodes * sizeof *walk->nodes);
    walk->meshes = memory_allocate(walk->glb->counts.meshes * sizeof *walk->meshes);
    walk->is_counting = true;
    if (!find_parents(walk) || !visit(walk) ||
        !mesh_builder_reserve(walk->builder, walk->most_positions, walk->triangles) ||
        !mesh_builder_spend(walk->builder, walk->most_positions * sizeof *walk->added))
        return;

    walk->added = memory_allocate(walk->most_positions * sizeof *walk->added);
    walk->is_counting = false;
    walk->succeeded = visit(walk);
}

bool gltf_add_scene(const struct glb *glb)
{
    struct walk walk = {.glb = glb, .builder = glb->builder};
    bool completed = memory_attempt(walk_twice, &walk);
    free(walk.nodes);
    free(walk.meshes);
    free(walk.added);
    return completed ? walk.succeeded : fail_out_of_memory(glb->builder->error);
}
