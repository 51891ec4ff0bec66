/* Recording a world: each update as it is applied, and each event. The lines go into the same commit as the
 * changes that they tell of, so after a crash the recording and the world still agree. Once a commit's lines
 * would pass the size limit, a fixed recording ends before them.
 *
 * A rolling one goes on in segments, each of which opens with the whole world. It keeps the newest two. */
#pragma once

#include "sim/update.h"
#include "store/ledger.h"
#include "store/recordings.h"

struct exporter;

/* An update, with all else that a replay needs to get the same outcome. */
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
    struct exporter *exporter; /* the writer's own state */
    bool is_written;
};

/* Turns a recording into text. The API supplies it, since this layer knows no JSON. */
struct recording_writer {
    /* Writes a little more, and returns whether that was all. Until then the world must stand still. */
    bool (*write_opening)(struct recording_opening *opening, const struct world *world);
    void (*free_opening)(struct recording_opening *opening);

    /* Each appends a line; the first also those of a level that the update puts. */
    void (*write_update)(struct buffer *out, const struct recorded_update *recorded);
    void (*write_event)(struct buffer *out, const struct event *event);
};

struct recording_plan {
    uint64_t max_bytes;
    bool is_rolling;
    int64_t keep_ms; /* or 0 */
    struct recording_opening opening;
};

/* With all but the first two members zeroed, the world is not being recorded. */
struct recording {
    const struct recording_writer *writer;
    const struct ledger *ledger; /* the world's */
    struct stored_recording stored;
    uint64_t seq; /* of the last event written */
    struct buffer unsaved;
    bool lacks_level; /* `unsaved` would have had one that is too large for the recording */
    struct recording_opening next_opening;
    struct stored_recording next; /* a new one whose opening is being saved */
    int64_t ahead_id;             /* of the last that had parts sent ahead, which a failure may leave stray */
    bool has_reader;              /* a download has begun since a segment was last dropped */
};

/* A rolling recording needs room for two openings, and for more besides. */
static inline uint64_t recording_opening_limit(uint64_t max_bytes, bool is_rolling)
{
    return is_rolling ? max_bytes / 4 : max_bytes;
}

/* Each replaces any recording that there was. The opening has the world as it stands, and fits its limit. */
void recording_start(struct recording *recording, const struct recording_plan *plan,
                     const struct world *world, struct batch *batch);
void recording_discard(struct recording *recording, struct batch *batch);

/* These do nothing unless the world is being recorded. The first is for just before an update is applied. */
void recording_note_events(struct recording *recording, const struct world *world);
void recording_note_update(struct recording *recording, const struct recorded_update *recorded);
void recording_save(struct recording *recording, const struct world *world, struct batch *batch);

/* Whether a long text is left, to be saved in parts ahead of the commit that makes it count; and saves one.
 * That is the `opening` that recording_start() is about to be given, or if that is NULL what has been noted.
 */
bool recording_has_parts(const struct recording *recording, const struct buffer *opening);
void recording_save_part(struct recording *recording, const struct buffer *opening, struct batch *batch);

bool recording_needs_segment(const struct recording *recording, const struct world *world);

/* Does a little toward a new segment. The world must stand still until this returns true. Until then the
 * batch may get parts, and then it must be committed with the world's time, so that a crash can't take the
 * world back before the opening. */
bool recording_roll(struct recording *recording, const struct world *world, struct batch *batch);

/* With `until_ms` brought up to date. */
struct stored_recording recording_as_it_stands(const struct recording *recording, const struct world *world);

void recording_free(struct recording *recording);
