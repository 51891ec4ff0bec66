/* A level's triangles, in the world's axes and game units, and reading them from a file's bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/vec3.h"

#define MAX_MESH_TRIANGLES 16000000
#define MAX_MESH_VERTICES 48000000
#define MAX_MESH_COORDINATE 1e9 /* in game units, either side of zero */
#define MAX_FACE_CORNERS 65536  /* in an OBJ file */
#define MAX_NODE_DEPTH 256      /* in a GLB file */
#define MAX_GLB_JSON_MIB 64

/* A world's axes and units. */
struct frame {
    enum axis up; /* y or z */
    double units_per_metre;
};

/* All zeroes is an empty mesh. It owns both arrays. */
struct mesh {
    float *vertices;     /* three for each */
    uint32_t *triangles; /* three indices for each */
    uint32_t vertex_count, triangle_count;
};

static inline struct vec3 mesh_corner(const struct mesh *mesh, uint32_t triangle, unsigned corner)
{
    const float *vertex = &mesh->vertices[(size_t)mesh->triangles[(size_t)triangle * 3 + corner] * 3];
    return vec3(vertex[0], vertex[1], vertex[2]);
}

enum mesh_format { MESH_OBJ, MESH_GLB, MESH_JSON };

/* How to read a file's coordinates. */
struct mesh_source {
    enum mesh_format format;
    enum axis up;
    double scale; /* game units to one of the file's */
};

/* On success the mesh is in the world's frame, with finite coordinates, sound indices and at least one
 * triangle. It takes no more than about `memory` bytes to get there. It may run on any thread, and never
 * unwinds. Free the mesh whatever it returns. */
bool mesh_read(const char *bytes, size_t length, const struct mesh_source *source, struct frame frame,
               uint64_t memory, struct mesh *mesh, struct error *error);

void mesh_free(struct mesh *mesh);
