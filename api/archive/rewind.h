/* Rebuilding a world as it was at an earlier time, a little at a time, from a segment of its own recording.
 * Unlike a replay it compares no events, and can stop in the middle of a step. */
#pragma once

#include "api/archive/replay.h"

struct rewind {
    struct replay replay; /* has the world */
    struct buffer text;   /* add the recording to this as it is needed */
    size_t played;        /* how much of that has been */
};

enum rewind_status { REWIND_WORKING, REWIND_NEEDS_TEXT, REWIND_ARRIVED, REWIND_FAILED };

void rewind_init(struct rewind *rewind);

/* Whether it is beyond that time, or in a step that leads beyond it. There is no way back. */
bool rewind_has_passed(const struct rewind *rewind, int64_t at_ms);

/* Does a little toward the world after all that happened up to `at_ms`, which it must not have passed.
 * `has_all_text` says that the recording has no more to add up to that time. */
enum rewind_status rewind_work(struct rewind *rewind, int64_t at_ms, bool has_all_text, struct error *error);

void rewind_free(struct rewind *rewind);
