/* tinyobjloader, for C. It is given lines one at a time, and opens no file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* None of these may unwind. What a line holds is reported before the next line is asked for. */
struct obj_callbacks {
    char *(*next_line)(void *context, size_t *length); /* with its newline; NULL ends the parsing */
    void (*vertex)(void *context, float x, float y, float z);
    void (*face)(void *context, const int *vertices, size_t count); /* numbered as in the file */
};

/* Returns false if memory ran out. */
bool obj_parse(const struct obj_callbacks *callbacks, void *context);

#ifdef __cplusplus
}
#endif
