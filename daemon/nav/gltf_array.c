#include "nav/gltf_array.h"

#include "base/little_endian.h"
#include "base/memory.h"
#include "nav/gltf_outline.h"

#include <string.h>

/* The component types, as glTF numbers them. */
enum { INT8 = 5120, UINT8, INT16, UINT16, UINT32 = 5125, FLOAT };

/* 0 if there is no such type. */
static size_t size_of(int type)
{
    if (type == INT8 || type == UINT8) return 1;
    if (type == INT16 || type == UINT16) return 2;
    return type == UINT32 || type == FLOAT ? 4 : 0;
}

static bool is_unsigned(int type)
{
    return type == UINT8 || type == UINT16 || type == UINT32;
}

static double number_at(const unsigned char *bytes, int type)
{
    if (type == INT8) return (int8_t)bytes[0];
    if (type == UINT8) return bytes[0];
    if (type == INT16) return (int16_t)(bytes[0] | bytes[1] << 8);
    if (type == UINT16) return bytes[0] | bytes[1] << 8;
    if (type == UINT32) return little_endian_word(bytes);
    return little_endian_float(bytes);
}

static double normalized(double number, int type)
{
    if (type == INT8) return MAX(number / INT8_MAX, -1);
    if (type == INT16) return MAX(number / INT16_MAX, -1);
    if (type == UINT8) return number / UINT8_MAX;
    return type == UINT16 ? number / UINT16_MAX : number;
}

static bool fail_no_data(const struct glb *glb, const char *message)
{
    if (glb->compression) return fail_compressed(glb->builder, glb->compression);
    return fail_mesh(glb->builder, "%s", message);
}

/* The outline lets no number past 31 bits, so none of these sums overflows. */
static bool locate(const struct glb *glb, struct gltf_run run, uint64_t count, int width,
                   struct gltf_numbers *numbers)
{
    struct mesh_builder *builder = glb->builder;
    if ((size_t)run.view >= glb->counts.views)
        return fail_mesh(builder, "there is no buffer view %d", run.view);
    struct gltf_view view = gltf_get_view(glb->gltf, (size_t)run.view);
    bool is_own = view.buffer == 0 && glb->has_own_buffer;
    const unsigned char *buffer = is_own ? glb->binary : view.decoded;
    if (!buffer) return fail_no_data(glb, "its data is not in this file; export one whole .glb");
    if ((uint64_t)view.offset + view.length > (is_own ? glb->binary_length : view.decoded_length))
        return fail_mesh(builder, "buffer view %d runs past the end of its buffer", run.view);

    size_t size = size_of(run.type) * (size_t)width;
    if (size == 0) return fail_mesh(builder, "%d is not a component type", run.type);
    size_t stride = view.stride ? view.stride : size;
    if (stride < size)
        return fail_mesh(builder, "buffer view %d has a stride shorter than an element", run.view);
    if (run.offset + (count ? (count - 1) * stride + size : 0) > view.length)
        return fail_mesh(builder, "it runs past the end of buffer view %d", run.view);

    *numbers = (struct gltf_numbers){buffer + view.offset + run.offset, stride, run.type};
    return true;
}

static size_t sparse_index(const struct gltf_array *array, size_t place)
{
    const struct gltf_numbers *indices = &array->sparse_indices;
    return (size_t)number_at(indices->bytes + place * indices->stride, indices->type);
}

static bool open_sparse(const struct glb *glb, struct gltf_array *array)
{
    const struct gltf_accessor *accessor = &array->accessor;
    size_t count = accessor->sparse_count;
    if (!is_unsigned(accessor->sparse_indices.type))
        return fail_mesh(glb->builder, "its sparse indices are not unsigned integers");
    if (!locate(glb, accessor->sparse_indices, count, 1, &array->sparse_indices) ||
        !locate(glb, accessor->sparse_values, count, accessor->width, &array->sparse_values))
        return false;
    return sparse_index(array, count - 1) < accessor->count ||
           fail_mesh(glb->builder, "a sparse index is out of range");
}

static bool open_accessor(const struct glb *glb, size_t index, int width, struct gltf_array *array)
{
    *array = (struct gltf_array){.accessor = gltf_get_accessor(glb->gltf, index)};
    const struct gltf_accessor *accessor = &array->accessor;
    if (accessor->width != width)
        return fail_mesh(glb->builder, "it has %d numbers to an element, where %d are needed",
                         accessor->width, width);
    if (accessor->sparse_count > 0 && !open_sparse(glb, array)) return false;
    if (accessor->values.view >= 0)
        return locate(glb, accessor->values, accessor->count, width, &array->values);
    return accessor->sparse_count > 0 || fail_no_data(glb, "it has no data");
}

bool gltf_array_open(const struct glb *glb, int accessor, int width, struct gltf_array *array)
{
    if ((size_t)accessor >= glb->counts.accessors)
        return fail_mesh(glb->builder, "there is no accessor %d", accessor);
    return open_accessor(glb, (size_t)accessor, width, array) ||
           mesh_builder_fail_in(glb->builder, "accessor", (size_t)accessor);
}

bool gltf_array_is_unsigned(const struct gltf_array *array)
{
    return is_unsigned(array->accessor.values.type) && !array->accessor.is_normalized;
}

/* Where the element is: among the sparse ones, which are in order, or else the rest. NULL if it is zero. */
static const unsigned char *find_element(const struct gltf_array *array, size_t index)
{
    size_t low = 0;
    size_t high = array->accessor.sparse_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        size_t found = sparse_index(array, middle);
        if (found == index) return array->sparse_values.bytes + middle * array->sparse_values.stride;
        if (found < index)
            low = middle + 1;
        else
            high = middle;
    }
    return array->values.bytes ? array->values.bytes + index * array->values.stride : NULL;
}

void gltf_array_get(const struct gltf_array *array, size_t index, double *numbers)
{
    const unsigned char *bytes = find_element(array, index);
    int type = array->accessor.values.type;
    for (size_t i = 0; i < (size_t)array->accessor.width; i++) {
        numbers[i] = bytes ? number_at(bytes + i * size_of(type), type) : 0;
        if (array->accessor.is_normalized) numbers[i] = normalized(numbers[i], type);
    }
}
