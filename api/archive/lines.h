/* Reading JSON Lines, so that a fault names its line. */
#pragma once

#include "api/json/decode.h"
#include "base/buffer.h"

/* All zeroes but for the first four members is ready for use. */
struct line_reader {
    size_t longest;
    /* Takes each line that is not blank. What it decodes lasts until it is next called. */
    bool (*take)(struct line_reader *reader, struct decoder *decoder, json_t *line);
    const struct limits *limits;
    /* Called after each, outside the parser. May be NULL. */
    bool (*then)(struct line_reader *reader, struct error *error);

    uint64_t number; /* of the last line, from 1 */
    struct buffer partial;
    struct arena arena;
};

/* The bytes may start and end anywhere. Call the second after the last of them. */
bool lines_feed(struct line_reader *reader, const char *bytes, size_t length, struct error *error);
bool lines_finish(struct line_reader *reader, struct error *error);

void lines_free(struct line_reader *reader);
