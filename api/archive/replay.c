#include "api/archive/replay.h"

#include "api/json/parse.h"
#include "service/job.h"
#include "sim/timeline.h"

#include <inttypes.h>

#define SCANS_BETWEEN_REPORTS 4096
#define LONGEST_LINE (64 * MIB)

/* Scenarios come from other implementations too, whose last digits may differ. */
#define SCENARIO_TOLERANCE 1e-9

static void run_until(struct replay *replay, int64_t time_ms)
{
    timeline_advance_to(replay->world, time_ms);
    while (!timeline_work(replay->world, SCANS_BETWEEN_REPORTS))
        if (replay->show_progress) replay->show_progress(replay);
}

/* Compares the events that have been made up to a time with all that the file has had so far. */
static void compare_until(struct replay *replay, int64_t until_ms)
{
    struct event_log *log = &replay->world->log;
    for (; replay->compared_seq < log->newest; replay->compared_seq++) {
        struct event event;
        event_log_read(log, replay->compared_seq + 1, &event);
        if (event.time_ms > until_ms) break;
        if (replay->stage != REPLAY_SCENARIO && event.time_ms > replay->expected_ms) {
            comparison_run(&replay->comparison);
            replay->expected_ms = event.time_ms;
        }
        comparison_add_made(&replay->comparison, &event);
    }
    comparison_run(&replay->comparison);
    event_log_trim(log, replay->compared_seq + 1);
    world_mark_saved(replay->world);
}

static bool has_lapsed(const struct author *author, const char *holder)
{
    const struct texts *lapsed = author->context;
    for (uint32_t i = 0; i < lapsed->count; i++)
        if (strcmp(lapsed->items[i], holder) == 0) return true;
    return false;
}

static struct patch with_overrides(struct replay *replay, const struct patch *settings)
{
    struct field_mask given = mask_union(settings->given, replay->overrides.given);
    union value *values = arena_allocate(&replay->reader.arena, setting_fields.count, sizeof *values);
    union value *value = values;
    MASK_EACH (index, given)
        *value++ = *patch_find(patch_find(&replay->overrides, index) ? &replay->overrides : settings, index);
    return (struct patch){given, values};
}

static bool apply(struct replay *replay, struct error *error)
{
    struct update *update = &replay->parsed.submission.update;
    update->settings = with_overrides(replay, &update->settings);
    if (!update_check(replay->world, update, &replay->parsed.author, &replay->limits, error))
        return fail_in(error, "update");
    struct skipped skipped = {0};
    update_apply(replay->world, update, &replay->parsed.author, &skipped);
    skipped_free(&skipped);
    run_until(replay, 0);
    return true;
}

static bool open_world(struct replay *replay, struct error *error)
{
    world_destroy(replay->world);
    replay->world = NULL;
    replay->compared_seq = 0;
    if (replay->stage == REPLAY_SCENARIO) {
        world_create(&replay->world, 0);
        replay->world->settings.clock = CLOCK_KIND_MANUAL;
    } else {
        if (!importer_finish(&replay->importer, error)) return false;
        replay->world = replay->importer.world;
        replay->importer.world = NULL;
    }
    return apply(replay, error);
}

/* A recording has all events up to an update before that update. */
static bool catch_up(struct replay *replay, int64_t time_ms, struct error *error)
{
    if (time_ms < replay->world->now_ms)
        return fail(error, ERROR_INVALID_VALUE,
                    "its time, %.15g s, is before the world's, %.15g s; the lines are out of order",
                    ms_to_seconds(time_ms), ms_to_seconds(replay->world->now_ms));
    run_until(replay, time_ms);
    compare_until(replay, time_ms);
    return true;
}

static bool play_line(struct line_reader *reader, struct error *error)
{
    struct replay *replay = CONTAINER_OF(reader, struct replay, reader);
    const struct replay_line *parsed = &replay->parsed;
    if (replay->show_progress) replay->show_progress(replay);
    if (parsed->kind == LINE_WORLD) return open_world(replay, error);
    if (parsed->kind == LINE_END) return catch_up(replay, parsed->time_ms, error);
    if (parsed->kind == LINE_EVENT) {
        if (parsed->time_ms > replay->expected_ms) {
            run_until(replay, parsed->time_ms - 1);
            compare_until(replay, parsed->time_ms - 1);
            replay->expected_ms = parsed->time_ms;
        }
        comparison_add_expected(&replay->comparison, parsed->events, parsed->event_count);
    }
    if (parsed->kind != LINE_UPDATE) return true;

    replay->updates++;
    if ((replay->stage == REPLAY_RECORDING && !catch_up(replay, parsed->time_ms, error)) ||
        !apply(replay, error))
        return false;
    if (replay->stage == REPLAY_RECORDING) return true;
    snprintf(replay->heading, sizeof replay->heading, "line %" PRIu64 ": %s", reader->number, replay->name);
    replay->comparison.heading = replay->heading;
    comparison_add_expected(&replay->comparison, parsed->events, parsed->event_count);
    compare_until(replay, NEVER);
    return true;
}

static bool decode_line(struct line_reader *reader, struct decoder *decoder, json_t *line)
{
    struct replay *replay = CONTAINER_OF(reader, struct replay, reader);
    struct replay_line *parsed = &replay->parsed;
    *parsed = (struct replay_line){.author = {ADMIN_CLIENT, true, has_lapsed, &parsed->lapsed}};
    if (replay->stage == REPLAY_UNOPENED) {
        replay->stage = decode_peek(line, "format") ? REPLAY_EXPORT : REPLAY_SCENARIO;
        replay->comparison.tolerance = replay->stage == REPLAY_SCENARIO ? SCENARIO_TOLERANCE : 0;
    }
    switch (replay->stage) {
    case REPLAY_EXPORT:
        if (!replay->importer.has_ended) return importer_take(&replay->importer, decoder, line);
        replay->stage = REPLAY_RECORDING;
        return replay_line_from_start(parsed, decoder, line);
    case REPLAY_RECORDING:
        if (!replay_line_from_recording(parsed, decoder, line)) return false;
        if (parsed->kind == LINE_END) replay->stage = REPLAY_ENDED;
        replay->was_full = parsed->is_full;
        return true;
    case REPLAY_SCENARIO:
        if (!replay_line_from_scenario(parsed, decoder, line, !replay->world)) return false;
        if (parsed->kind == LINE_WORLD) snprintf(replay->name, sizeof replay->name, "%s", parsed->name);
        text_make_printable(replay->name);
        return true;
    default: return fail(decoder->error, ERROR_INVALID_VALUE, "the recording has ended, yet more follows");
    }
}

void replay_prepare(void)
{
    parse_init();
}

void replay_init(struct replay *replay, struct patch overrides, FILE *out)
{
    *replay = (struct replay){.reader = {LONGEST_LINE, decode_line, &replay->limits, .then = play_line},
                              .comparison.out = out,
                              .overrides = overrides};
    memset(&replay->limits, 0xFF, sizeof replay->limits); /* the daemon's may have been raised */
}

bool replay_finish(struct replay *replay, struct error *error)
{
    if (!lines_finish(&replay->reader, error)) return false;
    if (replay->stage == REPLAY_ENDED || replay->stage == REPLAY_SCENARIO) return true;
    if (replay->stage == REPLAY_UNOPENED) return fail(error, ERROR_INVALID_VALUE, "it is empty");
    if (replay->stage == REPLAY_EXPORT && replay->importer.has_ended)
        return fail(error, ERROR_INVALID_VALUE,
                    "it is an export, with no updates to replay; PUT a world's recording, and GET it later");
    return fail(error, ERROR_INVALID_VALUE,
                "line %" PRIu64
                ": the recording has been cut short, as its last line {\"until\":...} is missing",
                replay->reader.number);
}

void replay_free(struct replay *replay)
{
    lines_free(&replay->reader);
    comparison_free(&replay->comparison);
    importer_free(&replay->importer);
    world_destroy(replay->world);
}
