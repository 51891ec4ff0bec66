/* Recording a world: each update as it is applied, and each event. The lines go into the same commit as the
 * changes that they tell of, so after a crash the recording and the world still agree. Once a commit's lines
 * would pass the size limit, a fixed recording ends before them.
 *
 * A rolling one goes on in segments, each of which opens with the whole world. It keeps the newest two. */
#pragma once

#include "sim/update.h"
#include "store/recordings.h"

struct exporter;
struct runner;

/* With all that its outcome depends on, beside the world. */
struct recorded_update {
    int64_t time_ms;
    const char *client;
    bool is_owner;
    struct texts lapsed; /* the holders that were found to have been silent for too long */
    const struct update *update;
};

/* The first lines of a recording or a segment. All zeroes is ready to be written. */
struct recording_opening {
    struct buffer text;
    struct exporter *exporter; /* the recording_writer's */
};

struct recording_writer {
    /* Writes a little more, and returns whether that was all. Until then the world must stand still. */
    bool (*write_opening)(struct recording_opening *opening, const struct world *world);
    void (*free_opening)(struct recording_opening *opening);

    /* Each appends a line. */
    void (*write_update)(struct buffer *out, const struct recorded_update *recorded);
    void (*write_event)(struct buffer *out, const struct event *event);
};

struct recording_plan {
    uint64_t max_bytes;
    bool is_rolling;
    int64_t keep_ms; /* or 0 */
    struct recording_opening opening;
};

/* All zeroes is none. */
struct recording {
    struct stored_recording stored;
    uint64_t seq; /* of the last event written */
    struct buffer unsaved;
    struct recording_opening next_opening;
    bool has_reader; /* a download has begun since a segment was last dropped */
};

/* A rolling recording needs room for two openings, and for more besides. */
static inline uint64_t recording_opening_limit(uint64_t max_bytes, bool is_rolling)
{
    return is_rolling ? max_bytes / 4 : max_bytes;
}

/* Each replaces any recording that there was. The opening has the world as it stands, and fits its limit. */
void recording_start(struct runner *runner, const struct recording_plan *plan);
void recording_discard(struct runner *runner);

/* These do nothing unless the world is being recorded. The first is for just before an update is applied. */
void recording_note_events(struct runner *runner);
void recording_note_update(struct runner *runner, const struct recorded_update *recorded);
void recording_save(struct runner *runner);

/* Call this between jobs. Where a new segment is due it does a little toward that and returns true, and the
 * world must then stand still until it returns false. */
bool recording_roll(struct runner *runner);

/* For after a failure. If a new segment was what did not fit, every job would otherwise fail behind it. */
void recording_put_off_rolling(struct runner *runner);

/* With `until_ms` brought up to date. */
struct stored_recording recording_as_it_stands(const struct runner *runner);

void recording_free(struct runner *runner);
