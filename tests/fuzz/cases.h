/* A target's seeds and past findings, which are kept as text. Each line of the file is blank, a comment that
 * starts with #, or "accept " or "refuse " and then an input. In an input, \n is a new line and \xHH is any
 * byte; every other backslash stands for itself. */
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

struct fuzz_case {
    const char *path;
    unsigned line;
    bool is_sound;
    struct buffer input;
};

/* Aborts if the file can't be read, or has no case. */
void cases_each(const char *path, void (*take)(void *context, const struct fuzz_case *item), void *context);
