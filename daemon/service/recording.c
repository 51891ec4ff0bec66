#include "service/recording.h"

#include "service/commit.h"

void recording_discard(struct host *host)
{
    recordings_delete(host->ledger.number, commit_draft(host));
    recording_free(&host->recording);
}

void recording_start(struct host *host, const struct buffer *opening, uint64_t max_bytes)
{
    const struct world *world = host->world;
    recording_discard(host);
    host->recording = (struct recording){
        .stored = {(int64_t)service_draw_epoch() + 1, max_bytes, .since_ms = world->now_ms,
                   .until_ms = world->now_ms},
        .seq = world->log.newest,
    };
    recordings_append(&host->recording.stored, host->ledger.number, opening, commit_draft(host));
}

static bool is_running(const struct recording *recording)
{
    return recording->stored.id && !recording->stored.is_full;
}

static bool has_room(const struct recording *recording)
{
    return is_running(recording) &&
           recording->stored.bytes + recording->unsaved.length <= recording->stored.max_bytes;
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

void recording_save(struct host *host)
{
    struct recording *recording = &host->recording;
    recording_note_events(host);
    if (recording->unsaved.length == 0) return;
    recording->stored.is_full = !has_room(recording);
    if (recording->stored.is_full)
        recording->unsaved.length = 0;
    else
        recording->stored.until_ms = host->world->now_ms;
    recordings_append(&recording->stored, host->ledger.number, &recording->unsaved, commit_draft(host));
    buffer_free(&recording->unsaved);
}

struct stored_recording recording_as_it_stands(const struct host *host)
{
    struct stored_recording stored = host->recording.stored;
    if (!stored.is_full) stored.until_ms = host->world->now_ms;
    return stored;
}

void recording_free(struct recording *recording)
{
    buffer_free(&recording->unsaved);
    *recording = (struct recording){0};
}
