#include "api/archive/replay.h"

#include "api/archive/format.h"
#include "api/json/decode_update.h"
#include "service/job.h"
#include "sim/timeline.h"

#include <inttypes.h>
#include <jansson.h>

#define SCANS_BETWEEN_REPORTS 4096
#define LONGEST_LINE (64 * MIB)

/* Scenarios come from other implementations too, whose last digits may differ. */
#define SCENARIO_TOLERANCE 1e-9

static const struct author admin = {ADMIN_CLIENT, .is_owner = true};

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

void replay_forget_events(struct replay *replay)
{
    replay->compared_seq = replay->world->log.newest;
    compare_until(replay, NEVER);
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

static bool apply(struct replay *replay, struct update *update, const struct author *author,
                  struct error *error)
{
    update->settings = with_overrides(replay, &update->settings);
    if (replay->leaves_out_steps) update->has_step = false;
    if (!update_check(replay->world, update, author, &replay->limits, error)) return fail_in(error, "update");
    struct skipped skipped = {0};
    update_apply(replay->world, update, author, &skipped);
    skipped_free(&skipped);
    run_until(replay, 0);
    return true;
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

/* The line after a recording's export. */
static bool start_recording(struct replay *replay, struct decoder *decoder, json_t *line)
{
    json_t *recording = decode_peek(line, "recording");
    if (!recording)
        return fail(decoder->error, ERROR_INVALID_VALUE,
                    "after the export's end must come {\"recording\":{\"version\":%d}}", RECORDING_VERSION);
    if (!decode_version(decoder, recording, "a recording", RECORDING_VERSION))
        return fail_in(decoder->error, "recording");
    if (!importer_finish(&replay->importer, UINT64_MAX, decoder->error)) return false;
    replay->stage = REPLAY_RECORDING;
    replay->world = replay->importer.world;
    replay->importer.world = NULL;
    if (json_number_value(decode_peek(recording, "version")) < 2 &&
        setting_follows_rules(&replay->world->settings, SETTING_MAX_ATTACKERS)) {
        world_set(replay->world, SETTING_MAX_ATTACKERS, (union value){.number = 0});
        world_derive(replay->world);
    }
    return apply(replay, &(struct update){0}, &admin, decoder->error);
}

static bool play_recorded_event(struct replay *replay, struct decoder *decoder, json_t *event)
{
    struct member member = {"time", json_object_get(event, "time")};
    union value time;
    if (!decode_required_value(decoder, &member, "an event", &(struct field){"time", .type = FIELD_TIME},
                               &time))
        return false;
    if (time.ms > replay->expected_ms) {
        run_until(replay, time.ms - 1);
        compare_until(replay, time.ms - 1);
        replay->expected_ms = time.ms;
    }
    return comparison_add_expected(&replay->comparison, event, decoder->error);
}

/* The keys of a recording's lines: those with a decoder of their own, then the plain ones. */
enum { EVENT, UPDATE, FIELDS, LAPSED, LEVEL, TIME, UNTIL };
static const char *const line_names[] = {"event", "update", "fields", "lapsed", "level", NULL};

struct line {
    int64_t time, until; /* in milliseconds */
    const char *client, *release, *put_level, *remove_level;
    bool owner, replace, full;
};

static const struct field line_fields[] = {{MEMBER(struct line, time), .type = FIELD_TIME},
                                           {MEMBER(struct line, until), .type = FIELD_TIME},
                                           {MEMBER(struct line, client), .type = FIELD_NAME},
                                           {MEMBER(struct line, release), .type = FIELD_NAME},
                                           {MEMBER(struct line, owner), .type = FIELD_FLAG},
                                           {MEMBER(struct line, replace), .type = FIELD_FLAG},
                                           {MEMBER(struct line, full), .type = FIELD_FLAG},
                                           {MEMBER(struct line, put_level), .type = FIELD_NAME},
                                           {MEMBER(struct line, remove_level), .type = FIELD_NAME}};

static bool gather_level(struct replay *replay, struct decoder *decoder, json_t *json)
{
    struct level_line line;
    if (!level_lines_decode(decoder, json, &line)) return false;
    if (*replay->level.id && strcmp(replay->level.id, line.id) != 0)
        return fail(decoder->error, ERROR_INVALID_VALUE,
                    "no update has put the level \"%s\", which came before", replay->level.id);
    return level_lines_add(&replay->level, &line, decoder->error);
}

static bool find_level_entry(struct replay *replay, const struct line *line, struct level_entry *entry,
                             struct error *error)
{
    entry->id = line->put_level ? line->put_level : line->remove_level;
    if (!line->put_level) return true;
    if (strcmp(replay->level.id, line->put_level) != 0)
        return fail_on(error, "put_level", ERROR_INVALID_VALUE,
                       "the lines of the level \"%s\" must come first", line->put_level);
    if (!level_lines_finish(&replay->level, UINT64_MAX, error)) return false;
    entry->level = replay->level.level;
    return true;
}

static bool play_recorded_update(struct replay *replay, struct decoder *decoder, const struct member *members,
                                 const struct line *line)
{
    struct error *error = decoder->error;
    struct submission submission = {.update.releases = line->release};
    struct texts lapsed = {0};
    if (!decode_update(decoder, members[UPDATE].value, &submission))
        return fail_in(error, members[UPDATE].key);
    if (members[FIELDS].value && !decode_world(decoder, members[FIELDS].value, &submission))
        return fail_in(error, members[FIELDS].key);
    if (members[LAPSED].value && !decode_ids(decoder, members[LAPSED].value, "lapsed", &lapsed))
        return fail_in(error, members[LAPSED].key);
    for (uint32_t i = 0; line->replace && i < submission.update.actor_count; i++) {
        struct actor_entry *entry = (struct actor_entry *)&submission.update.actors[i];
        entry->replaces = true;
        if (!decode_require_whole(decoder, entry, "an actor that is replaced"))
            return fail_in(error, "replace");
    }
    replay->updates++;
    bool is_played = decode_require(decoder, &members[TIME], "a recorded update", "time") &&
                     find_level_entry(replay, line, &submission.update.level, error) &&
                     catch_up(replay, line->time, error) &&
                     apply(replay, &submission.update,
                           &(struct author){line->client, line->owner, has_lapsed, &lapsed}, error);
    if (line->put_level) level_lines_free(&replay->level);
    return is_played;
}

static bool play_recording_line(struct replay *replay, struct decoder *decoder, json_t *json)
{
    static const struct field_table table = {line_fields, COUNT_OF(line_fields)};
    struct member members[TIME + COUNT_OF(line_fields)];
    struct line line = {.client = ADMIN_CLIENT, .owner = true};
    if (!decode_members(decoder, json, &(struct shape){"a line", line_names, &table}, members) ||
        !decode_into(decoder, &members[TIME], &table, &line))
        return false;
    if (!!members[EVENT].value + !!members[UNTIL].value + !!members[UPDATE].value + !!members[LEVEL].value !=
        1)
        return fail(decoder->error, ERROR_INVALID_VALUE,
                    "a line of a recording has either an update, an event, a level, or until");
    if (members[LEVEL].value)
        return gather_level(replay, decoder, members[LEVEL].value) ||
               fail_in(decoder->error, members[LEVEL].key);
    if (members[UPDATE].value) return play_recorded_update(replay, decoder, members, &line);
    if (members[EVENT].value)
        return play_recorded_event(replay, decoder, members[EVENT].value) ||
               fail_in(decoder->error, members[EVENT].key);
    replay->stage = REPLAY_ENDED;
    replay->was_full = line.full;
    return catch_up(replay, line.until, decoder->error);
}

static bool start_scenario(struct replay *replay, struct decoder *decoder, const struct member *name,
                           const struct member *world)
{
    const char *text = "";
    struct submission submission = {0};
    if (name->value && !decode_text(decoder, name->value, "name", &text))
        return fail_in(decoder->error, name->key);
    if (!decode_world(decoder, world->value, &submission)) return fail_in(decoder->error, world->key);
    snprintf(replay->name, sizeof replay->name, "%s", text);
    text_make_printable(replay->name);

    world_destroy(replay->world);
    replay->world = NULL;
    world_create(&replay->world, 0);
    replay->world->settings.clock = CLOCK_KIND_MANUAL;
    replay->compared_seq = 0;
    return apply(replay, &submission.update, &admin, decoder->error);
}

static bool play_scenario_update(struct replay *replay, struct decoder *decoder, const struct member *update,
                                 const struct member *events)
{
    struct submission submission = {0};
    uint32_t count;
    if (!decode_require(decoder, update, "a line without a world", "update") ||
        !decode_require(decoder, events, "a line with an update", "events"))
        return false;
    if (!decode_update(decoder, update->value, &submission)) return fail_in(decoder->error, update->key);
    if (!decode_list(decoder, events->value, "events", &count)) return fail_in(decoder->error, events->key);
    for (uint32_t i = 0; i < count; i++)
        if (!comparison_add_expected(&replay->comparison, json_array_get(events->value, i), decoder->error))
            return fail_at(decoder->error, i) || fail_in(decoder->error, events->key);

    replay->updates++;
    if (!apply(replay, &submission.update, &admin, decoder->error)) return false;
    snprintf(replay->heading, sizeof replay->heading, "line %" PRIu64 ": %s", replay->reader.number,
             replay->name);
    replay->comparison.heading = replay->heading;
    compare_until(replay, NEVER);
    return true;
}

static bool play_scenario_line(struct replay *replay, struct decoder *decoder, json_t *line)
{
    enum { NAME, WORLD, ITS_UPDATE, EVENTS };
    static const char *const names[] = {"name", "world", "update", "events", NULL};
    struct member members[COUNT_OF(names)];
    if (!replay->world && !decode_peek(line, "world"))
        return fail(decoder->error, ERROR_INVALID_VALUE,
                    "this is neither a recording, which starts with {\"format\":\"" EXPORT_FORMAT "\", "
                    "nor a scenario, which starts with a line that has \"name\" and \"world\"");
    if (!decode_members(decoder, line, &(struct shape){"a line", names, NULL}, members)) return false;
    if (!members[WORLD].value)
        return play_scenario_update(replay, decoder, &members[ITS_UPDATE], &members[EVENTS]);
    if (members[ITS_UPDATE].value || members[EVENTS].value)
        return fail(decoder->error, ERROR_INVALID_VALUE,
                    "a line has either a world, or an update and its events");
    return start_scenario(replay, decoder, &members[NAME], &members[WORLD]);
}

static bool play_line(struct decoder *decoder, json_t *line, void *item)
{
    struct replay *replay = item;
    if (replay->show_progress) replay->show_progress(replay);
    if (replay->stage == REPLAY_UNOPENED) {
        replay->stage = decode_peek(line, "format") ? REPLAY_EXPORT : REPLAY_SCENARIO;
        replay->comparison.tolerance = replay->stage == REPLAY_SCENARIO ? SCENARIO_TOLERANCE : 0;
    }
    switch (replay->stage) {
    case REPLAY_EXPORT:
        return replay->importer.has_ended ? start_recording(replay, decoder, line)
                                          : importer_take(decoder, line, &replay->importer);
    case REPLAY_RECORDING: return play_recording_line(replay, decoder, line);
    case REPLAY_SCENARIO: return play_scenario_line(replay, decoder, line);
    default: return fail(decoder->error, ERROR_INVALID_VALUE, "the recording has ended, yet more follows");
    }
}

void replay_init(struct replay *replay, struct patch overrides, FILE *out)
{
    *replay = (struct replay){.reader = {LONGEST_LINE, play_line, replay, .limits = &replay->limits},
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
    level_lines_free(&replay->level);
    world_destroy(replay->world);
}
