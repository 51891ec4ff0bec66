/* Reading meshes from files that a test has made. */
#pragma once

#include "base/buffer.h"
#include "nav/mesh.h"

/* Reads with y up and a scale of 1, and ample memory. The text is each triangle's corners, as in
 * "0,0,0 1,0,0 0,0,1; ", or else "refused: ", "limit: " or "malformed: " and the error. */
void meshes_describe(const char *bytes, size_t length, enum mesh_format format, struct buffer *text);

/* The description must be `expected`, or begin and go on as it does if that has "..." in it. */
void meshes_expect(const char *bytes, size_t length, enum mesh_format format, const char *expected);

/* The error of a reading that must fail. */
struct error meshes_refusal(const struct buffer *file, enum mesh_format format, uint64_t memory);
