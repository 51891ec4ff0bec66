#include "service/recording.h"

#include "base/log.h"
#include "service/commit.h"

#define ROLL_DELAY_MS 30000

void recording_discard(struct host *host)
{
    recordings_delete(host->ledger.number, commit_draft(host));
    recording_free(host);
}

static void open_segment(struct host *host, const struct buffer *opening)
{
    struct recording *recording = &host->recording;
    recording->seq = host->world->log.newest;
    recording->stored.until_ms = host->world->now_ms;
    recordings_open_segment(&recording->stored, host->ledger.number, opening, commit_draft(host));
}

void recording_start(struct host *host, const struct recording_plan *plan)
{
    recording_discard(host);
    host->recording.stored =
        (struct stored_recording){(int64_t)service_draw_epoch() + 1, plan->max_bytes,
                                  .is_rolling = plan->is_rolling, .keep_ms = plan->keep_ms};
    open_segment(host, &plan->opening.text);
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
static void drop_older_segment(struct host *host)
{
    struct recording *recording = &host->recording;
    struct stored_recording *stored = &recording->stored;
    if (older_bytes(stored) == 0) return;
    recordings_trim(stored, recording->has_reader ? stored->first_part : stored->newest.first_part,
                    commit_draft(host));
    recording->has_reader = false;
    stored->first_part = stored->newest.first_part;
    stored->since_ms = stored->newest.since_ms;
    stored->bytes = stored->newest.bytes;
}

void recording_note_events(struct host *host)
{
    struct recording *recording = &host->recording;
    while (has_room(recording) && recording->seq < host->world->log.newest) {
        struct event event;
        event_log_read(&host->world->log, ++recording->seq, &event);
        host->service->scribe->write_event(&recording->unsaved, &event);
    }
}

void recording_note_update(struct host *host, const struct recorded_update *recorded)
{
    if (has_room(&host->recording)) host->service->scribe->write_update(&host->recording.unsaved, recorded);
}

static void log_fullness(const struct host *host)
{
    const struct stored_recording *stored = &host->recording.stored;
    if (stored->is_rolling)
        log_warning(
            "the rolling recording of the world %s starts afresh, as one change would not fit in its %s",
            host->key, text_of_size(stored->max_bytes).text);
    else
        log_warning("the recording of the world %s is full (%s), and has nothing after %.3f s of world time; "
                    "one started with {\"rolling\": true} would keep the latest",
                    host->key, text_of_size(stored->max_bytes).text, ms_to_seconds(stored->until_ms));
}

void recording_save(struct host *host)
{
    struct recording *recording = &host->recording;
    struct stored_recording *stored = &recording->stored;
    recording_note_events(host);
    if (recording->unsaved.length == 0) return;
    stored->is_full = !has_room(recording);
    if (stored->is_full) {
        recording->unsaved.length = 0;
        log_fullness(host);
    } else {
        stored->until_ms = host->world->now_ms;
    }
    if (stored->bytes + recording->unsaved.length > stored->max_bytes) drop_older_segment(host);
    recordings_append(stored, host->ledger.number, &recording->unsaved, commit_draft(host));
    buffer_free(&recording->unsaved);
}

static bool is_segment_due(const struct host *host)
{
    const struct stored_recording *stored = &host->recording.stored;
    if (!stored->is_rolling || host->service->stopping || store_failure(host->service->store)) return false;
    if (awake_ms(&host->service->clock) < host->next_roll_ms) return false;
    return stored->is_full || stored->newest.bytes >= stored->max_bytes / 2 ||
           (stored->keep_ms && host->world->now_ms - stored->newest.since_ms >= stored->keep_ms);
}

static void stop_rolling(struct host *host)
{
    struct stored_recording *stored = &host->recording.stored;
    log_warning(
        "the recording of the world %s no longer rolls, as the world alone takes over a quarter of its %s",
        host->key, text_of_size(stored->max_bytes).text);
    stored->is_rolling = false;
    stored->keep_ms = 0;
    recordings_append(stored, host->ledger.number, &(struct buffer){0}, commit_draft(host));
}

static void begin_segment(struct host *host, const struct buffer *opening)
{
    struct stored_recording *stored = &host->recording.stored;
    bool keeps_newest = !stored->is_full && stored->newest.bytes + opening->length <= stored->max_bytes;
    /* Nothing can follow a gap, so then all that there is counts as the older segment. */
    if (!keeps_newest) stored->newest = (struct segment){.first_part = stored->last_part + 1};
    drop_older_segment(host);
    stored->is_full = false;
    open_segment(host, opening);
}

bool recording_roll(struct host *host)
{
    struct recording_opening *opening = &host->recording.next_opening;
    if (!opening->exporter && !is_segment_due(host)) return false;
    bool is_written = host->service->scribe->write_opening(opening, host->world);
    if (opening->text.length > recording_opening_limit(host->recording.stored.max_bytes, true))
        stop_rolling(host);
    else if (is_written)
        begin_segment(host, &opening->text);
    else
        return true;
    host->service->scribe->free_opening(opening);
    commit_changes(host); /* with the time of the opening, which must not come again after a crash */
    return true;
}

void recording_put_off_rolling(struct host *host)
{
    host->next_roll_ms = service_wall_ms(host->service) + ROLL_DELAY_MS;
}

struct stored_recording recording_as_it_stands(const struct host *host)
{
    struct stored_recording stored = host->recording.stored;
    if (!stored.is_full) stored.until_ms = host->world->now_ms;
    return stored;
}

void recording_free(struct host *host)
{
    buffer_free(&host->recording.unsaved);
    host->service->scribe->free_opening(&host->recording.next_opening);
    host->recording = (struct recording){0};
}
