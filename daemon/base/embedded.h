/* The files that the build puts inside the program (see scripts/embed). */
#pragma once

#include <stddef.h>

struct embedded_file {
    const char *path; /* from the top of the source tree; NULL ends the list */
    const char *text; /* followed by a NUL */
    size_t length;
};

extern const struct embedded_file embedded_files[];
