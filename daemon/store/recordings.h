/* A world's recording in the database. */
#pragma once

#include "base/error.h"
#include "store/batch.h"

struct sqlite3;

struct stored_recording {
    int64_t id; /* 0 where there is none */
    uint64_t max_bytes, bytes;
    int64_t last_part, since_ms, until_ms;
    bool is_full;
};

/* Adds text, which may be none, and saves the recording as it then stands. */
void recordings_append(struct stored_recording *recording, int64_t world, const struct buffer *text,
                       struct batch *batch);
void recordings_delete(int64_t world, struct batch *batch);

/* Leaves `recording` alone if the world has none. */
bool recordings_load(struct sqlite3 *connection, int64_t world, struct stored_recording *recording,
                     struct error *error);

/* Appends some parts that come after `*part`, and moves that on. Fails if they are gone. */
bool recordings_read(struct sqlite3 *connection, const struct stored_recording *recording, int64_t *part,
                     struct buffer *out, struct error *error);
