/* The elements of a glTF accessor, read in place from its buffer. */
#pragma once

#include "nav/gltf_parser.h"
#include "nav/mesh_builder.h"

struct glb {
    struct mesh_builder *builder;
    struct gltf *gltf;
    struct gltf_counts counts;
    bool has_own_buffer; /* these two are the outline's */
    const char *compression;
    const unsigned char *binary;
    size_t binary_length;
};

struct gltf_numbers {
    const unsigned char *bytes; /* NULL for all zeroes */
    size_t stride;
    int type;
};

struct gltf_array {
    struct gltf_accessor accessor;
    struct gltf_numbers values, sparse_indices, sparse_values;
};

/* Checks that the accessor exists, has `width` numbers to an element, and lies within the file. */
bool gltf_array_open(const struct glb *glb, int accessor, int width, struct gltf_array *array);

/* Whether its numbers are of a type that can be an index. */
bool gltf_array_is_unsigned(const struct gltf_array *array);

/* `index` is below the accessor's count. */
void gltf_array_get(const struct gltf_array *array, size_t index, double *numbers);
