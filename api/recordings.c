/* The routes of a world's recording. */
#include "api/routes.h"

#include "api/archive/exporter.h"
#include "api/archive/scribe.h"
#include "api/download.h"
#include "api/encode.h"
#include "api/parse.h"
#include "store/store.h"

struct start {
    struct exporter exporter;
    struct buffer opening;
    const struct world *world;
};

static void write_opening(void *context)
{
    struct start *start = ((struct request *)context)->details;
    if (!start->exporter.snapshot.has_begun || !exporter_write_line(&start->exporter, &start->opening))
        snapshot_take_more(&start->exporter.snapshot, start->world);
    if (start->exporter.has_ended) scribe_write_start(&start->opening);
}

static bool work_on_opening(struct job *job, const struct host *host)
{
    struct request *request = request_of(job);
    struct start *start = request->details;
    start->world = host->world;
    request->status = host->recording.stored.id ? 200 : 201;
    request_attempt(request, write_opening);
    if (start->opening.length > job->recording_bytes)
        error_set(&job->error, ERROR_LIMIT_EXCEEDED,
                  "a recording opens with the whole world, and that alone is over its limit of %s "
                  "(max_bytes, or --max-recording)",
                  text_of_size(job->recording_bytes).text);
    return start->exporter.has_ended;
}

static void release_start(struct request *request)
{
    struct start *start = request->details;
    snapshot_free(&start->exporter.snapshot);
    buffer_free(&start->opening);
}

static bool present_recording(struct job *job, struct host *host, struct error *error)
{
    (void)error;
    encode_recording(&request_of(job)->reply, NULL, host);
    return true;
}

static bool use_body(void *context, json_t *json)
{
    static const char *const names[] = {"max_bytes", NULL};
    static const struct field field = {"max_bytes", .type = FIELD_WHOLE, .min = 1, .max = 1e15};
    struct request *request = context;
    struct decoder decoder = request_decoder(request);
    struct member member;
    union value bytes = {(double)decoder.limits->recording};
    if (!decode_members(&decoder, json, &(struct shape){"a recording", names, NULL}, &member) ||
        (member.value && !decode_required_value(&decoder, &member, "", &field, &bytes)))
        return false;
    request->job.recording_bytes = (uint64_t)bytes.number;
    if (!member.value || request->job.recording_bytes <= decoder.limits->recording) return true;
    error_set(decoder.error, ERROR_LIMIT_EXCEEDED, "max_bytes is over the limit of %s (--max-recording)",
              text_of_size(decoder.limits->recording).text);
    return fail_in(decoder.error, member.key);
}

bool put_recording(struct request *request, struct error *error)
{
    static const struct subscription_hooks hooks = {.release = release_start};
    struct start *start = request_keep(request, sizeof *start);
    request_subscribe(request, &hooks);
    request->job.opening = &start->opening;
    request->job.work = work_on_opening;
    return parse_json(request->body.bytes, request->body.length, use_body, request, error) &&
           request_submit(request, JOB_RECORD, present_recording);
}

static bool must_exist(struct job *job, const struct host *host, struct error *error)
{
    return host->recording.stored.id ||
           fail(error, ERROR_NOT_FOUND, "the world \"%s\" has no recording; PUT starts one", job->world);
}

bool delete_recording(struct request *request, struct error *error)
{
    (void)error;
    request->status = 204;
    request->vet = must_exist;
    return request_submit(request, JOB_RECORD, NULL);
}

struct playback {
    struct download download;
    struct stored_recording recording;
    int64_t part;
    bool has_ended;
};

static bool note_extent(struct job *job, struct host *host, struct error *error)
{
    (void)error;
    ((struct playback *)request_of(job)->details)->recording = recording_as_it_stands(host);
    return true;
}

static bool produce_recording(struct request *request, struct buffer *out)
{
    struct playback *playback = request->details;
    if (playback->part < playback->recording.last_part)
        return store_read_recording(request->server->service->store, &playback->recording, &playback->part,
                                    out, &(struct error){0});
    if (!playback->has_ended) scribe_write_end(out, &playback->recording);
    playback->has_ended = true;
    return true;
}

bool get_recording(struct request *request, struct error *error)
{
    (void)error;
    static const struct subscription_hooks hooks = {.respond = download_respond};
    struct playback *playback = request_keep(request, sizeof *playback);
    playback->download.produce = produce_recording;
    request_subscribe(request, &hooks);
    request->vet = must_exist;
    return request_submit(request, JOB_READ, note_extent);
}
