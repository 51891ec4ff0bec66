#include "api/archive/replay_line.h"

#include "api/archive/format.h"
#include "api/archive/importer.h"

#include <jansson.h>

bool replay_line_from_start(struct replay_line *parsed, struct decoder *decoder, json_t *line)
{
    json_t *recording = decode_peek(line, "recording");
    parsed->kind = LINE_WORLD;
    if (!recording)
        return fail(decoder->error, ERROR_INVALID_VALUE,
                    "after the export's end must come {\"recording\":{\"version\":%d}}", RECORDING_VERSION);
    return decode_version(decoder, &(struct member){"version", decode_peek(recording, "version")},
                          "a recording", RECORDING_VERSION) ||
           fail_in(decoder->error, "recording");
}

enum key { EVENT, UNTIL, UPDATE, FIELDS, CLIENT, OWNER, LAPSED, RELEASE, REPLACE, FULL, TIME };
static const char *const keys[] = {"event",  "until",   "update",  "fields", "client", "owner",
                                   "lapsed", "release", "replace", "full",   "time",   NULL};

static bool decode_flag(struct decoder *decoder, json_t *json, enum key key, bool *flag)
{
    union value value;
    if (!decode_value(decoder, json, &(struct field){keys[key], .type = FIELD_FLAG}, &value)) return false;
    *flag = value.flag;
    return true;
}

static bool decode_replace(struct decoder *decoder, json_t *json, struct update *update)
{
    for (uint32_t i = 0; i < update->actor_count; i++) {
        struct actor_entry *entry = (struct actor_entry *)&update->actors[i];
        if (!decode_flag(decoder, json, REPLACE, &entry->replaces)) return false;
        if (entry->replaces && !decode_require_whole(decoder, entry, "an actor that is replaced"))
            return false;
    }
    return true;
}

static bool decode_event(struct replay_line *parsed, struct decoder *decoder, json_t *json)
{
    struct flat_event *event = arena_allocate(decoder->arena, 1, sizeof *event);
    struct member time = {"time", json_object_get(json, "time")};
    parsed->events = event;
    parsed->event_count = 1;
    return flat_event_decode(decoder, json, event) && decode_require(decoder, &time, "an event", "time") &&
           decode_time(decoder, &time, &parsed->time_ms);
}

static bool decode_key(struct replay_line *parsed, struct decoder *decoder, enum key key, json_t *json)
{
    struct update *update = &parsed->submission.update;
    switch (key) {
    case EVENT: return decode_event(parsed, decoder, json);
    case UPDATE: return decode_update_value(decoder, json, &parsed->submission);
    case FIELDS: return decode_world_value(decoder, json, &parsed->submission);
    case CLIENT: return decode_id(decoder, json, keys[key], &parsed->author.client);
    case OWNER: return decode_flag(decoder, json, key, &parsed->author.is_owner);
    case LAPSED: return decode_ids(decoder, json, keys[key], &parsed->lapsed);
    case RELEASE: return decode_id(decoder, json, keys[key], &update->releases);
    case REPLACE: return decode_replace(decoder, json, update);
    case FULL: return decode_flag(decoder, json, key, &parsed->is_full);
    default: return true;
    }
}

bool replay_line_from_recording(struct replay_line *parsed, struct decoder *decoder, json_t *line)
{
    struct member members[COUNT_OF(keys)];
    if (!decode_members(decoder, line, &(struct shape){"a line", keys, NULL}, members)) return false;
    if (!!members[EVENT].value + !!members[UNTIL].value + !!members[UPDATE].value != 1)
        return fail(decoder->error, ERROR_INVALID_VALUE,
                    "a line of a recording has either an update, an event, or until");
    parsed->kind = members[EVENT].value ? LINE_EVENT : members[UNTIL].value ? LINE_END : LINE_UPDATE;
    for (enum key key = 0; key < TIME; key++)
        if (members[key].value && !decode_key(parsed, decoder, key, members[key].value))
            return fail_in(decoder->error, members[key].key);
    return (parsed->kind != LINE_UPDATE ||
            decode_require(decoder, &members[TIME], "a recorded update", "time")) &&
           decode_time(decoder, &members[parsed->kind == LINE_END ? UNTIL : TIME], &parsed->time_ms);
}

bool replay_line_from_scenario(struct replay_line *parsed, struct decoder *decoder, json_t *line,
                               bool is_first)
{
    enum { NAME, WORLD, ITS_UPDATE, EVENTS };
    static const char *const names[] = {"name", "world", "update", "events", NULL};
    struct member members[COUNT_OF(names)];
    struct error *error = decoder->error;
    if (is_first && !decode_peek(line, "world"))
        return fail(error, ERROR_INVALID_VALUE,
                    "this is neither a recording, which starts with {\"format\":\"" EXPORT_FORMAT "\", "
                    "nor a scenario, which starts with a line that has \"name\" and \"world\"");
    if (!decode_members(decoder, line, &(struct shape){"a line", names, NULL}, members)) return false;
    if (members[WORLD].value) {
        parsed->kind = LINE_WORLD;
        parsed->name = "";
        if (members[ITS_UPDATE].value || members[EVENTS].value)
            return fail(error, ERROR_INVALID_VALUE, "a line has either a world, or an update and its events");
        return (!members[NAME].value || decode_text(decoder, members[NAME].value, "name", &parsed->name) ||
                fail_in(error, members[NAME].key)) &&
               (decode_world_value(decoder, members[WORLD].value, &parsed->submission) ||
                fail_in(error, members[WORLD].key));
    }
    parsed->kind = LINE_UPDATE;
    if (!decode_require(decoder, &members[ITS_UPDATE], "a line without a world", "update") ||
        !decode_require(decoder, &members[EVENTS], "a line with an update", "events"))
        return false;
    if (!decode_update_value(decoder, members[ITS_UPDATE].value, &parsed->submission))
        return fail_in(error, members[ITS_UPDATE].key);
    parsed->events = decode_items(decoder, members[EVENTS].value, "events", sizeof *parsed->events,
                                  flat_event_decode, &parsed->event_count);
    return parsed->events || fail_in(error, members[EVENTS].key);
}
