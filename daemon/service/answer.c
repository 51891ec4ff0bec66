#include "service/answer.h"

static void put_texts(struct buffer *record, struct texts texts)
{
    wire_put_whole(record, texts.count);
    for (uint32_t i = 0; i < texts.count; i++) wire_put_text(record, texts.items[i]);
}

static struct texts get_ids(struct wire_reader *record, bool may_be_empty, struct arena *arena)
{
    struct texts texts = {.count = wire_get_count(record)};
    texts.items = arena_allocate(arena, texts.count, sizeof *texts.items);
    for (uint32_t i = 0; i < texts.count; i++) {
        const char *id = texts.items[i] = wire_get_text(record);
        if ((*id || !may_be_empty) && text_id_fault(id)) wire_fail(record);
    }
    return texts;
}

/* A filter is searched by halves, so it must be in order. */
static struct texts get_filter(struct wire_reader *record, bool may_be_empty, struct arena *arena)
{
    struct texts filter = get_ids(record, may_be_empty, arena);
    for (uint32_t i = 1; i < filter.count; i++)
        if (strcmp(filter.items[i - 1], filter.items[i]) > 0) wire_fail(record);
    return filter;
}

void answer_write(struct buffer *record, const struct answer *answer)
{
    wire_put_whole(record, (uint64_t)answer->time_ms);
    wire_put_whole(record, answer->from);
    wire_put_whole(record, answer->to);
    wire_put_whole(record, answer->limit);
    wire_put_whole(record, answer->cursor_expired);
    wire_put_whole(record, answer->filter.types);
    put_texts(record, answer->filter.actors);
    put_texts(record, answer->filter.spaces);
    put_texts(record, answer->filter.authorities);
    put_texts(record, answer->unknown);
    put_texts(record, answer->denied);
}

bool answer_read(struct wire_reader record, struct answer *answer, struct arena *arena)
{
    record.next = arena_copy(arena, record.next, record.left);
    answer->time_ms = wire_get_time(&record);
    answer->from = wire_get_whole(&record);
    answer->to = wire_get_whole(&record);
    answer->limit = wire_get_below(&record, UINT32_MAX);
    answer->cursor_expired = wire_get_whole(&record);
    answer->filter.types = wire_get_below(&record, 1U << EVENT_TYPE_COUNT);
    answer->filter.actors = get_filter(&record, false, arena);
    answer->filter.spaces = get_filter(&record, false, arena);
    answer->filter.authorities = get_filter(&record, true, arena);
    answer->unknown = get_ids(&record, false, arena);
    answer->denied = get_ids(&record, false, arena);
    return !record.failed && record.left == 0 && answer->from <= answer->to;
}
