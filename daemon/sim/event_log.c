#include "sim/event_log.h"

#include "base/thread_pool.h"

/* Every page but a log's first has the same room, so that a new one fits the hole that an old one has left in
 * the heap. A page is closed while it still has room for any ordinary event. */
enum { PAGE_EVENTS = 512, PAGE_BYTES = 15 * 1024, PAGE_ROOM = PAGE_BYTES + 640 };

struct event_page {
    uint64_t first, end; /* the seq of its first event, and the one after its last */
    struct buffer records;
    uint16_t starts[PAGE_EVENTS];
};

void event_log_init(struct event_log *log, uint64_t epoch, uint64_t first)
{
    log->oldest = first;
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

static int compare_seq_to_page(const void *key, const void *item)
{
    uint64_t seq = *(const uint64_t *)key;
    const struct event_page *page = *(struct event_page *const *)item;
    return seq < page->first ? -1 : seq >= page->end;
}

void event_log_append(struct event_log *log, const struct event *event)
{
    thread_pool_yield();
    uint64_t seq = log->newest + 1;
    struct event_page *page = log->pages.count ? log->pages.items[log->pages.count - 1] : NULL;
    if (!page || seq - page->first == PAGE_EVENTS || page->records.length >= PAGE_BYTES) {
        LIST_PUSH(log->pages, page = memory_allocate(sizeof *page));
        page->first = seq;
        if (log->pages.count > 1) buffer_reserve(&page->records, PAGE_ROOM);
    }
    size_t start = page->records.length;
    page->starts[seq - page->first] = (uint16_t)start;
    event_write(&page->records, event);
    if (page->records.capacity > start + 256) __builtin_prefetch(page->records.bytes + start + 256, 1);
    log->bytes += page->records.length - start;
    log->total_bytes += page->records.length - start;
    log->newest = seq;
    page->end = seq + 1;
}

uint32_t event_log_records(const struct event_log *log, uint64_t first, struct wire_reader *records)
{
    const struct event_page *page = *(struct event_page **)bsearch(
        &first, log->pages.items, log->pages.count, sizeof *log->pages.items, compare_seq_to_page);
    size_t start = page->starts[first - page->first];
    *records = wire_reader(page->records.bytes + start, page->records.length - start);
    return (uint32_t)(page->end - first);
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

    uint32_t spent = 0;
    for (; spent < log->pages.count && log->pages.items[spent]->end <= oldest; spent++) {
        log->bytes -= log->pages.items[spent]->records.length;
        page_free(log->pages.items[spent]);
    }
    log->pages.count -= spent;
    memmove(log->pages.items, log->pages.items + spent, log->pages.count * sizeof *log->pages.items);

    while (log->epochs.count > 1 && log->epochs.items[1].seq < oldest)
        LIST_REMOVE(log->epochs, log->epochs.items);
}

uint64_t event_log_oldest_within(const struct event_log *log, size_t bytes)
{
    size_t kept = log->bytes;
    uint64_t oldest = log->oldest;
    for (uint32_t i = 0; kept > bytes && i + 1 < log->pages.count; i++) {
        kept -= log->pages.items[i]->records.length;
        oldest = log->pages.items[i]->end;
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
