/* A baked level in an export or a recording: its bytes in base64, in as many lines as it takes. */
#pragma once

#include "api/json/decode.h"
#include "sim/update.h"

/* Writes the member "level" of the line that starts at `*done` bytes, and moves that on. Returns whether that
 * was the last. */
bool level_lines_write(struct buffer *out, const struct level_entry *entry, size_t *done);

/* A level that is being read from its lines. All zeroes is none. */
struct gathered_level {
    char id[ID_MAX_BYTES + 1];
    struct buffer bytes;
    struct level *level; /* after level_lines_finish() */
};

struct level_line {
    const char *id, *data;
};

/* Decodes the member "level" into a `struct level_line`, which is good while the JSON is. */
item_decoder level_lines_decode;

/* The line is the level's first, or has the same id. */
bool level_lines_add(struct gathered_level *gathered, const struct level_line *line, struct error *error);

/* Turns the bytes into a level, within that much memory. It may take a while. */
bool level_lines_finish(struct gathered_level *gathered, uint64_t memory, struct error *error);

void level_lines_free(struct gathered_level *gathered);
