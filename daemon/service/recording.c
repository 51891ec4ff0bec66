#include "service/recording.h"

#include "base/log.h"
#include "base/thread_pool.h"
#include "service/token.h"

void recording_discard(struct recording *recording, struct batch *batch)
{
    recordings_delete(recording->ledger->number, batch);
    recording_free(recording);
}

static void open_segment(struct recording *recording, const struct buffer *opening, const struct world *world,
                         struct batch *batch)
{
    recording->seq = world->log.newest;
    recording->stored.until_ms = world->now_ms;
    recordings_open_segment(&recording->stored, recording->ledger->number, opening, batch);
}

static struct stored_recording *next_recording(struct recording *recording)
{
    if (!recording->next.id) recording->next.id = (int64_t)token_draw_number() + 1;
    return &recording->next;
}

void recording_start(struct recording *recording, const struct recording_plan *plan,
                     const struct world *world, struct batch *batch)
{
    struct stored_recording next = *next_recording(recording);
    recording_discard(recording, batch);
    if (next.parts_ahead > 0) recording->ahead_id = next.id;
    recording->stored = (struct stored_recording){next.id, plan->max_bytes, .is_rolling = plan->is_rolling,
                                                  .keep_ms = plan->keep_ms, .parts_ahead = next.parts_ahead};
    open_segment(recording, &plan->opening.text, world, batch);
}

/* The older segment does not count, since it can be dropped. */
static bool has_room(const struct recording *recording)
{
    return recording->stored.id && !recording->stored.is_full && !recording->lacks_level &&
           recording->stored.newest.bytes + recording->unsaved.length <= recording->stored.max_bytes;
}

/* If a download may be reading its parts, they stay until the next segment is dropped. */
static void drop_older_segment(struct recording *recording, struct batch *batch)
{
    struct stored_recording *stored = &recording->stored;
    if (stored->bytes == stored->newest.bytes) return; /* there is none */
    recordings_trim(stored, recording->has_reader ? stored->first_part : stored->newest.first_part, batch);
    recording->has_reader = false;
    stored->first_part = stored->newest.first_part;
    stored->since_ms = stored->newest.since_ms;
    stored->bytes = stored->newest.bytes;
}

void recording_note_events(struct recording *recording, const struct world *world)
{
    while (has_room(recording) && recording->seq < world->log.newest) {
        struct event event;
        event_log_read(&world->log, ++recording->seq, &event);
        recording->writer->write_event(&recording->unsaved, &event);
        thread_pool_yield();
    }
}

void recording_note_update(struct recording *recording, const struct recorded_update *recorded)
{
    if (!has_room(recording)) return;
    /* Writing out a large level takes a while, and is not worth it just to find that it does not fit. */
    const struct level *level = recorded->update->level.level;
    recording->lacks_level =
        level && recording->stored.newest.bytes + level_bytes(level).left > recording->stored.max_bytes;
    if (!recording->lacks_level) recording->writer->write_update(&recording->unsaved, recorded);
}

bool recording_has_parts(const struct recording *recording, const struct buffer *opening)
{
    return opening
               ? recordings_can_send_ahead(&recording->next, opening)
               : has_room(recording) && recordings_can_send_ahead(&recording->stored, &recording->unsaved);
}

static void send_ahead(struct recording *recording, struct stored_recording *stored,
                       const struct buffer *text, struct batch *batch)
{
    recording->ahead_id = stored->id;
    recordings_send_ahead(stored, text, batch);
}

void recording_save_part(struct recording *recording, const struct buffer *opening, struct batch *batch)
{
    if (opening)
        send_ahead(recording, next_recording(recording), opening, batch);
    else
        send_ahead(recording, &recording->stored, &recording->unsaved, batch);
}

static void log_fullness(const struct recording *recording)
{
    const struct stored_recording *stored = &recording->stored;
    if (stored->is_rolling)
        log_warning(
            "the rolling recording of the world %s:%s starts afresh, as one change would not fit in its %s",
            recording->ledger->owner, recording->ledger->name, text_of_size(stored->max_bytes).text);
    else
        log_warning(
            "the recording of the world %s:%s is full (%s), and has nothing after %.3f s of world time; "
            "one started with {\"rolling\": true} would keep the latest",
            recording->ledger->owner, recording->ledger->name, text_of_size(stored->max_bytes).text,
            ms_to_seconds(stored->until_ms));
}

void recording_save(struct recording *recording, const struct world *world, struct batch *batch)
{
    struct stored_recording *stored = &recording->stored;
    recording_note_events(recording, world);
    if (recording->unsaved.length == 0 && !recording->lacks_level) return;
    stored->is_full = !has_room(recording);
    recording->lacks_level = false;
    if (stored->is_full) {
        recording->unsaved.length = 0;
        log_fullness(recording);
    } else {
        stored->until_ms = world->now_ms;
    }
    if (stored->bytes + recording->unsaved.length > stored->max_bytes) drop_older_segment(recording, batch);
    recordings_append(stored, recording->ledger->number, &recording->unsaved, batch);
    buffer_free(&recording->unsaved);
}

bool recording_needs_segment(const struct recording *recording, const struct world *world)
{
    const struct stored_recording *stored = &recording->stored;
    return stored->is_rolling &&
           (stored->is_full || stored->newest.bytes >= stored->max_bytes / 2 ||
            (stored->keep_ms && world->now_ms - stored->newest.since_ms >= stored->keep_ms));
}

static void stop_rolling(struct recording *recording, struct batch *batch)
{
    struct stored_recording *stored = &recording->stored;
    log_warning(
        "the recording of the world %s:%s no longer rolls, as the world alone takes over a quarter of its %s",
        recording->ledger->owner, recording->ledger->name, text_of_size(stored->max_bytes).text);
    stored->is_rolling = false;
    stored->keep_ms = 0;
    recordings_append(stored, recording->ledger->number, &(struct buffer){0}, batch);
}

static void begin_segment(struct recording *recording, const struct buffer *opening,
                          const struct world *world, struct batch *batch)
{
    struct stored_recording *stored = &recording->stored;
    bool keeps_newest = !stored->is_full && stored->newest.bytes + opening->length <= stored->max_bytes;
    /* A full segment lacks its last changes, and a replay can't cross that gap, so it is dropped too. */
    if (!keeps_newest) stored->newest = (struct segment){.first_part = stored->last_part + 1};
    drop_older_segment(recording, batch);
    stored->is_full = false;
    open_segment(recording, opening, world, batch);
}

bool recording_roll(struct recording *recording, const struct world *world, struct batch *batch)
{
    struct recording_opening *opening = &recording->next_opening;
    if (!opening->is_written) opening->is_written = recording->writer->write_opening(opening, world);
    if (opening->text.length > recording_opening_limit(recording->stored.max_bytes, true)) {
        stop_rolling(recording, batch);
    } else if (!opening->is_written) {
        return false;
    } else if (recordings_can_send_ahead(&recording->stored, &opening->text)) {
        send_ahead(recording, &recording->stored, &opening->text, batch);
        return false;
    } else {
        begin_segment(recording, &opening->text, world, batch);
    }
    recording->writer->free_opening(opening);
    return true;
}

struct stored_recording recording_as_it_stands(const struct recording *recording, const struct world *world)
{
    struct stored_recording stored = recording->stored;
    if (!stored.is_full) stored.until_ms = MAX(stored.until_ms, world->now_ms);
    return stored;
}

void recording_free(struct recording *recording)
{
    buffer_free(&recording->unsaved);
    recording->writer->free_opening(&recording->next_opening);
    *recording = (struct recording){.writer = recording->writer, .ledger = recording->ledger};
}
