/* The keys that a world's clients have sent lately, each with the answer that it got. All zeroes is none.
 * No key is dropped before its time: quota.h bounds them by refusing new ones. */
#pragma once

#include "base/map.h"
#include "store/ledger.h"

#define RECEIPT_LIFE_MS 120000

struct receipts {
    struct map books; /* one for each client */
    size_t bytes;     /* with their indexes and what the allocator adds */
};

/* Returns whether there is one. The answer is good until the next trim. */
bool receipts_find(const struct receipts *receipts, const char *client, const char *key,
                   uint64_t *fingerprint, struct wire_reader *answer);

/* Keeps a copy of a receipt that the database has. */
void receipts_restore(struct receipts *receipts, const struct stored_receipt *receipt, int64_t wall_ms);

/* Numbers a new receipt, keeps a copy and adds it to the batch. */
void receipts_add(struct receipts *receipts, struct stored_receipt receipt, int64_t wall_ms,
                  const struct ledger *ledger, struct batch *batch);

/* Drops those that are too old; if they are very many, only the oldest of them. */
void receipts_trim(struct receipts *receipts, int64_t wall_ms, const struct ledger *ledger,
                   struct batch *batch);

/* When the next one will be too old, or NEVER. */
int64_t receipts_next_expiry_ms(const struct receipts *receipts);

void receipts_free(struct receipts *receipts);
