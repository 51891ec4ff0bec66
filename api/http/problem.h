/* Errors as HTTP sees them (RFC 9457). */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#define PROBLEM_TYPE "application/problem+json"

struct problem {
    unsigned status;
    const char *code, *title;
};
extern const struct problem problems[ERROR_CODE_COUNT];

/* As a whole object, and as members of one that is open. */
void problem_encode(struct buffer *out, const struct error *error);
void problem_encode_members(struct buffer *out, const struct error *error);
