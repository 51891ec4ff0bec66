/* A cursor, held against a log that has two epochs and has lost its first events. */
#include "api/json/cursor.h"
#include "api/json/event_options.h"
#include "tests/fuzz/promise.h"
#include "tests/fuzz/target.h"

/* The second epoch is the one that a number too large for 64 bits could be rounded to. */
enum { OLDEST = 3, FIRST_OF_SECOND_EPOCH = 6, NEWEST = 9 };
static const uint64_t epochs[] = {123456789, UINT64_MAX};

static struct cursor place(uint64_t seq)
{
    return (struct cursor){epochs[seq >= FIRST_OF_SECOND_EPOCH], seq};
}

static const struct event_log *the_log(void)
{
    static struct event_log log;
    if (log.newest) return &log;
    event_log_init(&log, epochs[0], 1);
    while (log.newest < NEWEST) {
        event_log_enter_epoch(&log, place(log.newest + 1).epoch);
        event_log_append(&log,
                         &(struct event){.type = EVENT_STORM, .actor = "a", .space = "s", .authority = ""});
    }
    event_log_trim(&log, OLDEST);
    return &log;
}

/* Any sixteen bytes are a cursor. */
static void promise_round_trip(const char *bytes, size_t length)
{
    struct cursor cursor = {0};
    struct cursor again = {0};
    memcpy(&cursor, bytes, length < sizeof cursor ? length : sizeof cursor);
    struct cursor_text text = cursor_to_text(cursor);
    PROMISE(cursor_from_text(text.text, &again) && again.epoch == cursor.epoch && again.seq == cursor.seq,
            "the cursor %s was misread", text.text);
}

static bool is_followed(const char *text, uint64_t *seq)
{
    struct error error = {0};
    struct event_query query = {0};
    return (event_option_after(text, &query, &error) &&
            event_query_locate(the_log(), &query, NEWEST, seq, &error)) ||
           promise_refusal(&error);
}

/* A cursor is followed if and only if it is, to the letter, one that was given out and has not expired. */
static bool accepts(const char *bytes, size_t length)
{
    promise_round_trip(bytes, length);
    struct arena arena = {0};
    const char *text = arena_copy(&arena, bytes, length);
    uint64_t expected = strcmp(text, "0") == 0 ? OLDEST - 1 : 0;
    for (uint64_t seq = OLDEST - 1; seq <= NEWEST; seq++)
        if (strcmp(text, cursor_to_text(place(seq)).text) == 0) expected = seq;

    uint64_t seq = 0;
    bool followed = is_followed(text, &seq);
    PROMISE(followed == (expected != 0) && (!followed || seq == expected), "the cursor %s was misjudged",
            text);
    arena_free(&arena);
    return followed;
}

const struct target cursor_target = {"cursor", accepts, NULL};
