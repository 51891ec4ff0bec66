/* Recording a world: each update as it is applied, and each event. The lines go into the same commit as the
 * changes that they tell of, so after a crash the recording and the world still agree. Once a commit's lines
 * would pass the size limit, the recording ends before them. */
#pragma once

#include "sim/update.h"
#include "store/recordings.h"

struct host;

/* With all that its outcome depends on, beside the world. */
struct recorded_update {
    int64_t time_ms;
    const char *client;
    bool is_owner;
    struct texts lapsed; /* the holders that were found to have been silent for too long */
    const struct update *update;
};

/* Each appends a line. */
struct scribe {
    void (*write_update)(struct buffer *out, const struct recorded_update *recorded);
    void (*write_event)(struct buffer *out, const struct event *event);
};

/* All zeroes is none. */
struct recording {
    struct stored_recording stored;
    uint64_t seq; /* of the last event written */
    struct buffer unsaved;
};

/* Each replaces any recording that there was. The opening has the world as it stands, and fits the limit. */
void recording_start(struct host *host, const struct buffer *opening, uint64_t max_bytes);
void recording_discard(struct host *host);

/* These do nothing unless the world is being recorded. The first is for just before an update is applied. */
void recording_note_events(struct host *host);
void recording_note_update(struct host *host, const struct recorded_update *recorded);
void recording_save(struct host *host);

/* With `until_ms` brought up to date. */
struct stored_recording recording_as_it_stands(const struct host *host);

void recording_free(struct recording *recording);
