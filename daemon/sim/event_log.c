#include "sim/event_log.h"

#include "base/memory.h"

enum { PAGE_EVENTS = 256 };

struct event_page {
    struct buffer records;
    uint32_t starts[PAGE_EVENTS];
};

void event_log_init(struct event_log *log, uint64_t epoch, uint64_t first)
{
    log->oldest = log->first_paged = first;
    log->newest = first - 1;
    LIST_PUSH(log->epochs, (struct cursor){epoch, 0});
}

static void page_free(struct event_page *page)
{
    buffer_free(&page->records);
    free(page);
}

void event_log_free(struct event_log *log)
{
    LIST_EACH (page, log->pages) page_free(*page);
    LIST_FREE(log->pages);
    LIST_FREE(log->epochs);
    *log = (struct event_log){0};
}

void event_log_enter_epoch(struct event_log *log, uint64_t epoch)
{
    if (log->epochs.items[log->epochs.count - 1].epoch != epoch)
        LIST_PUSH(log->epochs, (struct cursor){epoch, log->newest + 1});
}

static struct event_page *page_of(const struct event_log *log, uint64_t seq, uint32_t *index)
{
    *index = (uint32_t)((seq - log->first_paged) % PAGE_EVENTS);
    return log->pages.items[(seq - log->first_paged) / PAGE_EVENTS];
}

/* The new page takes over the room of the last one, which is left with an exact copy. */
static void add_page(struct event_log *log)
{
    LIST_PUSH(log->pages, memory_allocate(sizeof(struct event_page)));
    if (log->pages.count == 1) return;
    struct buffer *full = &log->pages.items[log->pages.count - 2]->records;
    struct buffer copy = {0};
    buffer_add(&copy, full->bytes, full->length);
    log->pages.items[log->pages.count - 1]->records = (struct buffer){full->bytes, 0, full->capacity};
    *full = copy;
}

void event_log_append(struct event_log *log, const struct event *event)
{
    if (log->newest + 1 == log->first_paged + (uint64_t)log->pages.count * PAGE_EVENTS) add_page(log);
    uint32_t index;
    struct event_page *page = page_of(log, log->newest + 1, &index);
    page->starts[index] = (uint32_t)page->records.length;
    event_write(&page->records, event);
    log->bytes += page->records.length - page->starts[index];
    log->newest++;
}

uint32_t event_log_records(const struct event_log *log, uint64_t first, struct wire_reader *records)
{
    uint32_t index;
    const struct event_page *page = page_of(log, first, &index);
    uint32_t start = page->starts[index];
    *records = wire_reader(page->records.bytes + start, page->records.length - start);
    uint64_t left = log->newest + 1 - first;
    return left < PAGE_EVENTS - index ? (uint32_t)left : PAGE_EVENTS - index;
}

void event_log_read(const struct event_log *log, uint64_t seq, struct event *event)
{
    struct wire_reader records;
    event_log_records(log, seq, &records);
    event_read(&records, event);
    event->seq = seq;
}

void event_log_trim(struct event_log *log, uint64_t oldest)
{
    if (oldest <= log->oldest) return;
    log->oldest = oldest;

    uint32_t spent = (uint32_t)((oldest - log->first_paged) / PAGE_EVENTS);
    for (uint32_t i = 0; i < spent; i++) {
        log->bytes -= log->pages.items[i]->records.length;
        page_free(log->pages.items[i]);
    }
    log->pages.count -= spent;
    memmove(log->pages.items, log->pages.items + spent, log->pages.count * sizeof *log->pages.items);
    log->first_paged += (uint64_t)spent * PAGE_EVENTS;

    while (log->epochs.count > 1 && log->epochs.items[1].seq < oldest)
        LIST_REMOVE(log->epochs, log->epochs.items);
}

uint64_t event_log_oldest_within(const struct event_log *log, size_t bytes)
{
    size_t kept = log->bytes;
    uint64_t oldest = log->first_paged;
    for (uint32_t i = 0; kept > bytes && i + 1 < log->pages.count; i++) {
        kept -= log->pages.items[i]->records.length;
        oldest += PAGE_EVENTS;
    }
    return oldest;
}

struct cursor event_log_cursor(const struct event_log *log, uint64_t seq)
{
    uint32_t index = log->epochs.count - 1;
    while (index > 0 && log->epochs.items[index].seq > seq) index--;
    return (struct cursor){log->epochs.items[index].epoch, seq};
}

bool event_log_accepts(const struct event_log *log, struct cursor cursor)
{
    return event_log_reaches(log, cursor.seq) && event_log_cursor(log, cursor.seq).epoch == cursor.epoch;
}
