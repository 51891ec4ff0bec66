/* tinygltf, for C. It is given only what gltf_outline() keeps, so it has no file or image to open. An index
 * of -1 means none; the others are as the file has them, and may be out of range. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct gltf;

struct gltf_counts {
    size_t scenes, nodes, meshes, accessors, views;
    int default_scene;
};

struct gltf_indices {
    const int *items;
    size_t count;
};

/* What makes up a transform, in this order in the arrays below. */
enum gltf_part { GLTF_TRANSLATION, GLTF_ROTATION, GLTF_SCALE, GLTF_PART_COUNT };

struct gltf_node {
    int mesh;
    struct gltf_indices children;
    const double *matrix, *parts[GLTF_PART_COUNT]; /* each may be NULL */
    int instances[GLTF_PART_COUNT];                /* the accessors of EXT_mesh_gpu_instancing */
};

struct gltf_primitive {
    int mode, positions, indices;
};

struct gltf_view {
    int buffer;
    size_t offset, length, stride;
    const unsigned char *decoded; /* the buffer, if it is a data URI; or NULL */
    size_t decoded_length;
};

/* Where numbers of one type begin. */
struct gltf_run {
    int view, type;
    size_t offset;
};

struct gltf_accessor {
    struct gltf_run values;
    size_t count;
    int width; /* numbers to an element */
    bool is_normalized;
    size_t sparse_count;
    struct gltf_run sparse_indices, sparse_values;
};

/* Returns NULL and says why in `fault`, which is left empty if memory ran out. */
struct gltf *gltf_parse(const char *json, size_t length, char *fault, size_t fault_size);
void gltf_destroy(struct gltf *gltf); /* takes NULL too */

/* The indices that these take must be in range. */
struct gltf_counts gltf_count(const struct gltf *gltf);
struct gltf_indices gltf_get_roots(const struct gltf *gltf, size_t scene);
struct gltf_node gltf_get_node(const struct gltf *gltf, size_t node);
size_t gltf_count_primitives(const struct gltf *gltf, size_t mesh);
struct gltf_primitive gltf_get_primitive(const struct gltf *gltf, size_t mesh, size_t primitive);
struct gltf_accessor gltf_get_accessor(const struct gltf *gltf, size_t accessor);
struct gltf_view gltf_get_view(const struct gltf *gltf, size_t view);

#ifdef __cplusplus
}
#endif
