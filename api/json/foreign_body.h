/* Knowing, by how it starts, a body that is not JSON in UTF-8 at all. */
#pragma once

#include <stddef.h>

/* The format's name, or NULL if the bytes do not start as any compressed format does. */
const char *foreign_body_compression(const char *bytes, size_t length);

/* What a body that does not parse is instead, and what to do about it. NULL if it may be JSON with a slip. */
const char *foreign_body_advice(const char *bytes, size_t length);
