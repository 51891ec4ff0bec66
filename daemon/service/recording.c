#include "service/recording.h"

#include "base/log.h"
#include "service/commit.h"

#define ROLL_DELAY_MS 30000

void recording_discard(struct runner *runner)
{
    recordings_delete(runner->ledger.number, commit_draft(runner));
    recording_free(runner);
}

static void open_segment(struct runner *runner, const struct buffer *opening)
{
    struct recording *recording = &runner->recording;
    recording->seq = runner->world->log.newest;
    recording->stored.until_ms = runner->world->now_ms;
    recordings_open_segment(&recording->stored, runner->ledger.number, opening, commit_draft(runner));
}

void recording_start(struct runner *runner, const struct recording_plan *plan)
{
    recording_discard(runner);
    runner->recording.stored =
        (struct stored_recording){(int64_t)service_draw_epoch() + 1, plan->max_bytes,
                                  .is_rolling = plan->is_rolling, .keep_ms = plan->keep_ms};
    open_segment(runner, &plan->opening.text);
}

static bool is_running(const struct recording *recording)
{
    return recording->stored.id && !recording->stored.is_full;
}

static uint64_t older_bytes(const struct stored_recording *stored)
{
    return stored->bytes - stored->newest.bytes;
}

/* An older segment gives way. */
static bool has_room(const struct recording *recording)
{
    return is_running(recording) &&
           recording->stored.newest.bytes + recording->unsaved.length <= recording->stored.max_bytes;
}

/* If a download may be reading its parts, they stay until the next segment is dropped. */
static void drop_older_segment(struct runner *runner)
{
    struct recording *recording = &runner->recording;
    struct stored_recording *stored = &recording->stored;
    if (older_bytes(stored) == 0) return;
    recordings_trim(stored, recording->has_reader ? stored->first_part : stored->newest.first_part,
                    commit_draft(runner));
    recording->has_reader = false;
    stored->first_part = stored->newest.first_part;
    stored->since_ms = stored->newest.since_ms;
    stored->bytes = stored->newest.bytes;
}

void recording_note_events(struct runner *runner)
{
    struct recording *recording = &runner->recording;
    while (has_room(recording) && recording->seq < runner->world->log.newest) {
        struct event event;
        event_log_read(&runner->world->log, ++recording->seq, &event);
        runner->service->recording_writer->write_event(&recording->unsaved, &event);
    }
}

void recording_note_update(struct runner *runner, const struct recorded_update *recorded)
{
    if (has_room(&runner->recording))
        runner->service->recording_writer->write_update(&runner->recording.unsaved, recorded);
}

static void log_fullness(const struct runner *runner)
{
    const struct stored_recording *stored = &runner->recording.stored;
    if (stored->is_rolling)
        log_warning(
            "the rolling recording of the world %s starts afresh, as one change would not fit in its %s",
            runner->key, text_of_size(stored->max_bytes).text);
    else
        log_warning("the recording of the world %s is full (%s), and has nothing after %.3f s of world time; "
                    "one started with {\"rolling\": true} would keep the latest",
                    runner->key, text_of_size(stored->max_bytes).text, ms_to_seconds(stored->until_ms));
}

void recording_save(struct runner *runner)
{
    struct recording *recording = &runner->recording;
    struct stored_recording *stored = &recording->stored;
    recording_note_events(runner);
    if (recording->unsaved.length == 0) return;
    stored->is_full = !has_room(recording);
    if (stored->is_full) {
        recording->unsaved.length = 0;
        log_fullness(runner);
    } else {
        stored->until_ms = runner->world->now_ms;
    }
    if (stored->bytes + recording->unsaved.length > stored->max_bytes) drop_older_segment(runner);
    recordings_append(stored, runner->ledger.number, &recording->unsaved, commit_draft(runner));
    buffer_free(&recording->unsaved);
}

static bool is_segment_due(const struct runner *runner)
{
    const struct stored_recording *stored = &runner->recording.stored;
    if (!stored->is_rolling || runner->service->stopping || store_failure(runner->service->store))
        return false;
    if (awake_ms(&runner->service->clock) < runner->next_roll_ms) return false;
    return stored->is_full || stored->newest.bytes >= stored->max_bytes / 2 ||
           (stored->keep_ms && runner->world->now_ms - stored->newest.since_ms >= stored->keep_ms);
}

static void stop_rolling(struct runner *runner)
{
    struct stored_recording *stored = &runner->recording.stored;
    log_warning(
        "the recording of the world %s no longer rolls, as the world alone takes over a quarter of its %s",
        runner->key, text_of_size(stored->max_bytes).text);
    stored->is_rolling = false;
    stored->keep_ms = 0;
    recordings_append(stored, runner->ledger.number, &(struct buffer){0}, commit_draft(runner));
}

static void begin_segment(struct runner *runner, const struct buffer *opening)
{
    struct stored_recording *stored = &runner->recording.stored;
    bool keeps_newest = !stored->is_full && stored->newest.bytes + opening->length <= stored->max_bytes;
    /* Nothing can follow a gap, so then all that there is counts as the older segment. */
    if (!keeps_newest) stored->newest = (struct segment){.first_part = stored->last_part + 1};
    drop_older_segment(runner);
    stored->is_full = false;
    open_segment(runner, opening);
}

bool recording_roll(struct runner *runner)
{
    struct recording_opening *opening = &runner->recording.next_opening;
    if (!opening->exporter && !is_segment_due(runner)) return false;
    bool is_written = runner->service->recording_writer->write_opening(opening, runner->world);
    if (opening->text.length > recording_opening_limit(runner->recording.stored.max_bytes, true))
        stop_rolling(runner);
    else if (is_written)
        begin_segment(runner, &opening->text);
    else
        return true;
    runner->service->recording_writer->free_opening(opening);
    commit_changes(runner); /* with the time of the opening, which must not come again after a crash */
    return true;
}

void recording_put_off_rolling(struct runner *runner)
{
    runner->next_roll_ms = service_wall_ms(runner->service) + ROLL_DELAY_MS;
}

struct stored_recording recording_as_it_stands(const struct runner *runner)
{
    struct stored_recording stored = runner->recording.stored;
    if (!stored.is_full) stored.until_ms = runner->world->now_ms;
    return stored;
}

void recording_free(struct runner *runner)
{
    buffer_free(&runner->recording.unsaved);
    runner->service->recording_writer->free_opening(&runner->recording.next_opening);
    runner->recording = (struct recording){0};
}
