#include "service/receipts.h"

/* The most that one trim drops. Keys that were loaded together expire together, and may be millions. */
#define MAX_DROPS 8192

/* A client's receipts are numbered without gaps, so each one's number follows from its place in the book. */
struct receipt {
    const char *key;
    struct queue_link link;
    int64_t expiry_ms;
    uint64_t fingerprint;
    uint32_t answer_length;
    char bytes[]; /* the key, then the answer */
};

/* One client's receipts. */
struct book {
    const char *client;
    struct map by_key;
    struct queue by_age;
    int64_t last_number;
};

static size_t size_of(const char *key, size_t answer_length)
{
    return offsetof(struct receipt, bytes) + strlen(key) + 1 + answer_length;
}

/* The allocator adds a word to each block, and rounds it up to 16 bytes. */
static size_t footprint_of(const struct receipt *receipt)
{
    return (size_of(receipt->key, receipt->answer_length) + sizeof(size_t) + 15) / 16 * 16;
}

/* `resize` is map_reserve() or map_shrink(). */
static void resize_index(struct receipts *receipts, struct book *book, void (*resize)(struct map *map))
{
    size_t before = book->by_key.capacity;
    resize(&book->by_key);
    receipts->bytes += (book->by_key.capacity - before) * sizeof(struct map_entry);
}

bool receipts_find(const struct receipts *receipts, const char *client, const char *key,
                   uint64_t *fingerprint, struct wire_reader *answer)
{
    const struct book *book = map_find(&receipts->books, client);
    const struct receipt *receipt = book ? map_find(&book->by_key, key) : NULL;
    if (!receipt) return false;
    *fingerprint = receipt->fingerprint;
    *answer = wire_reader(receipt->bytes + strlen(key) + 1, receipt->answer_length);
    return true;
}

void receipts_restore(struct receipts *receipts, const struct stored_receipt *receipt, int64_t wall_ms)
{
    struct book *book = map_obtain(&receipts->books, receipt->client, sizeof *book);
    resize_index(receipts, book, map_reserve);
    size_t key_size = strlen(receipt->key) + 1;
    struct receipt *copy = memory_allocate(size_of(receipt->key, receipt->answer.left));
    copy->key = memcpy(copy->bytes, receipt->key, key_size);
    if (receipt->answer.left > 0) memcpy(copy->bytes + key_size, receipt->answer.next, receipt->answer.left);
    copy->answer_length = (uint32_t)receipt->answer.left;
    copy->fingerprint = receipt->fingerprint;
    copy->expiry_ms = wall_ms + RECEIPT_LIFE_MS;
    map_insert(&book->by_key, copy);
    queue_push(&book->by_age, &copy->link);
    book->last_number = receipt->number;
    receipts->bytes += footprint_of(copy);
}

static void trim_book(struct receipts *receipts, struct book *book, int64_t wall_ms,
                      const struct ledger *ledger, struct batch *batch)
{
    uint32_t dropped = 0;
    for (struct receipt *oldest; dropped < MAX_DROPS && (oldest = QUEUE_FIRST(book->by_age, struct receipt));
         dropped++) {
        if (oldest->expiry_ms > wall_ms) break;
        queue_pop(&book->by_age);
        receipts->bytes -= footprint_of(oldest);
        map_discard(&book->by_key, oldest);
    }
    if (dropped == 0) return;
    resize_index(receipts, book, map_shrink);
    ledger_trim_receipts(ledger, book->client, book->last_number - book->by_key.count, batch);
}

void receipts_add(struct receipts *receipts, struct stored_receipt receipt, int64_t wall_ms,
                  const struct ledger *ledger, struct batch *batch)
{
    struct book *book = map_obtain(&receipts->books, receipt.client, sizeof *book);
    receipt.number = book->last_number + 1;
    receipts_restore(receipts, &receipt, wall_ms);
    ledger_add_receipt(ledger, &receipt, batch);
}

void receipts_trim(struct receipts *receipts, int64_t wall_ms, const struct ledger *ledger,
                   struct batch *batch)
{
    MAP_EACH (struct book, book, receipts->books) trim_book(receipts, book, wall_ms, ledger, batch);
}

int64_t receipts_next_expiry_ms(const struct receipts *receipts)
{
    int64_t next_ms = NEVER;
    MAP_EACH (struct book, book, receipts->books) {
        const struct receipt *oldest = QUEUE_FIRST(book->by_age, struct receipt);
        if (oldest && oldest->expiry_ms < next_ms) next_ms = oldest->expiry_ms;
    }
    return next_ms;
}

void receipts_free(struct receipts *receipts)
{
    MAP_EACH (struct book, book, receipts->books) map_free_all(&book->by_key);
    map_free_all(&receipts->books);
    receipts->bytes = 0;
}
