#include "api/archive/rewind.h"

#include "sim/timeline.h"

#define SCANS_AT_A_TIME 256

/* npcd wrote the lines, so their first bytes tell what they are. That spares parsing the events. */
#define EVENT_LINE "{\"event\":"
#define UPDATE_LINE "{\"time\":"

void rewind_init(struct rewind *rewind)
{
    *rewind = (struct rewind){0};
    replay_init(&rewind->replay, (struct patch){0}, NULL);
    rewind->replay.leaves_out_steps = true;
}

bool rewind_has_passed(const struct rewind *rewind, int64_t at_ms)
{
    const struct world *world = rewind->replay.world;
    return world && MAX(world->now_ms, world->agenda.until_ms) > at_ms;
}

/* Returns whether the world has got there. */
static bool run_toward(struct replay *replay, int64_t time_ms)
{
    timeline_advance_to(replay->world, time_ms);
    if (!timeline_work(replay->world, SCANS_AT_A_TIME)) return false;
    replay_forget_events(replay);
    return true;
}

static enum rewind_status finish_at(struct replay *replay, int64_t at_ms)
{
    return run_toward(replay, at_ms) ? REWIND_ARRIVED : REWIND_WORKING;
}

static enum rewind_status ask_for_text(struct rewind *rewind)
{
    struct buffer *text = &rewind->text;
    text->length -= rewind->played;
    if (rewind->played > 0) memmove(text->bytes, text->bytes + rewind->played, text->length);
    rewind->played = 0;
    return REWIND_NEEDS_TEXT;
}

enum rewind_status rewind_work(struct rewind *rewind, int64_t at_ms, bool has_all_text, struct error *error)
{
    struct replay *replay = &rewind->replay;
    size_t left = rewind->text.length - rewind->played;
    const char *line = left > 0 ? rewind->text.bytes + rewind->played : "";
    const char *end = memchr(line, '\n', left);
    if (!end && !has_all_text) return ask_for_text(rewind);
    if (!end && replay->world) return finish_at(replay, at_ms);
    if (!end) {
        error_set(error, ERROR_INVALID_VALUE, "its opening has been cut short");
        return REWIND_FAILED;
    }

    if (replay->world && text_starts_with(line, UPDATE_LINE)) {
        int64_t time_ms = seconds_to_ms(strtod(line + strlen(UPDATE_LINE), NULL));
        if (time_ms > at_ms) return finish_at(replay, at_ms);
        if (!run_toward(replay, time_ms)) return REWIND_WORKING;
    }
    size_t length = (size_t)(end - line) + 1;
    rewind->played += length;
    if (text_starts_with(line, EVENT_LINE)) return REWIND_WORKING;
    return lines_feed(&replay->reader, line, length, error) ? REWIND_WORKING : REWIND_FAILED;
}

void rewind_free(struct rewind *rewind)
{
    replay_free(&rewind->replay);
    buffer_free(&rewind->text);
}
