#include "service/answer.h"

static void put_texts(struct buffer *record, struct texts texts)
{
    wire_put_whole(record, texts.count);
    for (uint32_t i = 0; i < texts.count; i++) wire_put_text(record, texts.items[i]);
}

static struct texts get_texts(struct wire_reader *record, struct arena *arena)
{
    struct texts texts = {.count = wire_get_count(record)};
    texts.items = arena_allocate(arena, texts.count, sizeof *texts.items);
    for (uint32_t i = 0; i < texts.count; i++) texts.items[i] = wire_get_text(record);
    return texts;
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
    answer->time_ms = (int64_t)wire_get_whole(&record);
    answer->from = wire_get_whole(&record);
    answer->to = wire_get_whole(&record);
    answer->limit = wire_get_below(&record, UINT32_MAX);
    answer->cursor_expired = wire_get_whole(&record);
    answer->filter.types = wire_get_below(&record, UINT32_MAX);
    answer->filter.actors = get_texts(&record, arena);
    answer->filter.spaces = get_texts(&record, arena);
    answer->filter.authorities = get_texts(&record, arena);
    answer->unknown = get_texts(&record, arena);
    answer->denied = get_texts(&record, arena);
    return !record.failed && answer->from <= answer->to;
}
