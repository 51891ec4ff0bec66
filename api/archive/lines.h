/* Reading JSON Lines, so that a fault names its line. */
#pragma once

#include "api/json/decode.h"
#include "base/buffer.h"

/* Set the first four members and zero the rest. */
struct line_reader {
    size_t longest;     /* the limit on a line, in bytes */
    item_decoder *take; /* is given each line that is not blank */
    void *taker;        /* the `item` for that */
    const struct limits *limits;

    uint64_t number; /* of the last line, from 1 */
    struct buffer partial;
    struct arena arena;
};

/* Feed the text in pieces of any size, and then finish, which reads a last line that has no line end. */
bool lines_feed(struct line_reader *reader, const char *bytes, size_t length, struct error *error);
bool lines_finish(struct line_reader *reader, struct error *error);

void lines_free(struct line_reader *reader);
