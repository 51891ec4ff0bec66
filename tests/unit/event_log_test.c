/* The event log's trimming, epochs and cursors, and event filters. */
#include "tests/unit/suites.h"

#include "sim/event_log.h"

/* Each event's time is its seq, so that reading one shows whether it is the right one. */
static void append_up_to(struct event_log *log, uint64_t newest)
{
    while (log->newest < newest)
        event_log_append(log, &(struct event){.type = EVENT_STORM,
                                              .time_ms = (int64_t)log->newest + 1,
                                              .actor = "a",
                                              .space = "main",
                                              .authority = ""});
}

static void expect_kept(const struct event_log *log, uint64_t oldest, uint64_t newest)
{
    ck_assert_uint_eq(log->oldest, oldest);
    ck_assert_uint_eq(log->newest, newest);
    for (uint64_t seq = oldest; seq <= newest;) {
        struct wire_reader records;
        for (uint32_t left = event_log_records(log, seq, &records); left > 0; left--, seq++) {
            struct event in_bulk;
            struct event alone;
            event_read(&records, &in_bulk);
            event_log_read(log, seq, &alone);
            REQUIRE(alone.seq == seq && alone.time_ms == (int64_t)seq && in_bulk.time_ms == alone.time_ms,
                    "the wrong event");
        }
        ck_assert(!records.failed && records.left == 0);
    }
}

START_TEST(trimming_keeps_the_rest)
{
    static const uint64_t stages[][2] = {{1, 0},      {1, 256},    {257, 256},   {257, 1000},
                                         {512, 1000}, {513, 1000}, {1001, 1000}, {1001, 1300}};
    struct event_log log = {0};
    event_log_init(&log, 7, 1);
    ROW_EACH (stage, stages) {
        append_up_to(&log, (*stage)[1]);
        event_log_trim(&log, (*stage)[0]);
        event_log_trim(&log, 1);
        expect_kept(&log, (*stage)[0], (*stage)[1]);
    }
    event_log_free(&log);
}

START_TEST(trimming_by_size_keeps_the_newest)
{
    struct event_log log = {0};
    event_log_init(&log, 7, 5000);
    append_up_to(&log, 9000);
    size_t half = log.bytes / 2;
    ck_assert_uint_eq(event_log_oldest_within(&log, log.bytes), 5000);
    ck_assert_uint_le(event_log_oldest_within(&log, 0), 9000);
    event_log_trim(&log, event_log_oldest_within(&log, half));
    ck_assert_uint_le(log.bytes, half);
    ck_assert_uint_gt(log.bytes, half / 2);
    event_log_free(&log);
}

static bool accepts(const struct event_log *log, uint64_t epoch, uint64_t seq)
{
    return event_log_accepts(log, (struct cursor){epoch, seq});
}

START_TEST(a_cursor_belongs_to_one_history)
{
    struct event_log log = {0};
    event_log_init(&log, 7, 1);
    ck_assert(accepts(&log, 7, 0) && !accepts(&log, 8, 0) && !accepts(&log, 7, 1));
    append_up_to(&log, 10);
    event_log_enter_epoch(&log, 8); /* passes without an event */
    event_log_enter_epoch(&log, 9);
    ck_assert_uint_eq(event_log_cursor(&log, 10).epoch, 7);
    append_up_to(&log, 20);
    ck_assert(accepts(&log, 7, 10) && accepts(&log, 9, 11) && accepts(&log, 9, 20));
    ck_assert(!accepts(&log, 7, 11) && !accepts(&log, 8, 11) && !accepts(&log, 9, 10));
    ck_assert(!accepts(&log, 9, 21) && !accepts(&log, 9, UINT64_MAX));

    event_log_trim(&log, 11);
    ck_assert(accepts(&log, 7, 10) && !accepts(&log, 7, 9));
    event_log_trim(&log, 12);
    ck_assert(accepts(&log, 9, 11) && !accepts(&log, 7, 10));
    event_log_free(&log);
}

START_TEST(a_filter_needs_every_part_to_match)
{
    struct event handover = {
        .type = EVENT_AUTHORITY, .actor = "b", .space = "main", .authority = "new", .previous = "old"};
    struct event_filter filter = {0};
    ck_assert(event_filter_is_empty(&filter) && event_filter_passes(&filter, &handover));
    filter.actors = (struct texts){(const char *[]){"a", "b"}, 2};
    filter.authorities = (struct texts){(const char *[]){"old"}, 1};
    ck_assert(!event_filter_is_empty(&filter) && event_filter_passes(&filter, &handover));
    filter.types = 1U << EVENT_ACTION;
    ck_assert(!event_filter_passes(&filter, &handover));
    filter.types |= 1U << EVENT_AUTHORITY;
    ck_assert(event_filter_passes(&filter, &handover));
    filter.spaces = (struct texts){(const char *[]){"cave"}, 1};
    ck_assert(!event_filter_passes(&filter, &handover));
}

Suite *event_log_suite(void)
{
    return SUITE_OF("event_log", trimming_keeps_the_rest, trimming_by_size_keeps_the_newest,
                    a_cursor_belongs_to_one_history, a_filter_needs_every_part_to_match);
}
