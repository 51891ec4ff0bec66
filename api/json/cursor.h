/* A cursor as clients see it: its epoch in base 36, a dash, and its seq. */
#pragma once

#include "sim/event_log.h"

struct cursor_text {
    char text[36];
};

struct cursor_text cursor_to_text(struct cursor cursor);

/* Fails unless the text has the form of a cursor. One that npcd can't have written gets a seq that no
 * log accepts. */
bool cursor_from_text(const char *text, struct cursor *cursor);

/* Writes the member "cursor", for a place in the log. */
void cursor_encode(struct buffer *out, const struct event_log *log, uint64_t seq);
