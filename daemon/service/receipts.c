#include "service/receipts.h"

#include "base/memory.h"

struct receipt {
    const char *key;
    struct queue_link link;
    int64_t expiry_ms;
    struct stored_receipt stored;
    char bytes[]; /* the key, then the answer */
};

struct book {
    const char *client;
    struct map by_key;
    struct queue by_age;
    int64_t last_number;
    char client_bytes[];
};

static struct receipt *oldest_in(const struct book *book)
{
    return book->by_age.first ? CONTAINER_OF(book->by_age.first, struct receipt, link) : NULL;
}

static size_t size_of(const struct stored_receipt *receipt)
{
    return sizeof(struct receipt) + strlen(receipt->key) + 1 + receipt->answer.left;
}

static struct book *book_of(struct receipts *receipts, const char *client)
{
    struct book *book = map_find(&receipts->books, client);
    if (book) return book;
    map_reserve(&receipts->books);
    size_t size = strlen(client) + 1;
    book = memory_allocate(sizeof *book + size);
    book->client = memcpy(book->client_bytes, client, size);
    map_insert(&receipts->books, book);
    return book;
}

const struct stored_receipt *receipts_find(const struct receipts *receipts, const char *client,
                                           const char *key)
{
    const struct book *book = map_find(&receipts->books, client);
    const struct receipt *receipt = book ? map_find(&book->by_key, key) : NULL;
    return receipt ? &receipt->stored : NULL;
}

void receipts_restore(struct receipts *receipts, const struct stored_receipt *receipt, int64_t wall_ms)
{
    struct book *book = book_of(receipts, receipt->client);
    map_reserve(&book->by_key);
    size_t key_size = strlen(receipt->key) + 1;
    struct receipt *copy = memory_allocate(size_of(receipt));
    receipts->bytes += size_of(receipt);
    copy->key = memcpy(copy->bytes, receipt->key, key_size);
    if (receipt->answer.left > 0) memcpy(copy->bytes + key_size, receipt->answer.next, receipt->answer.left);
    copy->expiry_ms = wall_ms + RECEIPT_LIFE_MS;
    copy->stored = (struct stored_receipt){book->client, copy->key, receipt->number, receipt->fingerprint,
                                           wire_reader(copy->bytes + key_size, receipt->answer.left)};
    map_insert(&book->by_key, copy);
    queue_push(&book->by_age, &copy->link);
    book->last_number = receipt->number;
}

static void trim_book(struct receipts *receipts, struct book *book, int64_t wall_ms,
                      const struct ledger *ledger, struct batch *batch)
{
    int64_t last_dropped = 0;
    for (struct receipt *oldest; (oldest = oldest_in(book));) {
        if (oldest->expiry_ms > wall_ms && book->by_key.count <= MAX_RECEIPTS) break;
        last_dropped = oldest->stored.number;
        queue_pop(&book->by_age);
        map_remove(&book->by_key, oldest);
        receipts->bytes -= size_of(&oldest->stored);
        free(oldest);
    }
    if (book->by_key.count == 0) map_free(&book->by_key);
    if (last_dropped) ledger_trim_receipts(ledger, book->client, last_dropped, batch);
}

void receipts_add(struct receipts *receipts, struct stored_receipt receipt, int64_t wall_ms,
                  const struct ledger *ledger, struct batch *batch)
{
    struct book *book = book_of(receipts, receipt.client);
    receipt.number = book->last_number + 1;
    receipts_restore(receipts, &receipt, wall_ms);
    ledger_add_receipt(ledger, &receipt, batch);
    trim_book(receipts, book, wall_ms, ledger, batch);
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
        const struct receipt *oldest = oldest_in(book);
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
