/* The life of keys, which is too long for a test of the daemon to wait out. */
#include "tests/unit/support/runner.h"

#include "service/receipts.h"

#include <stdio.h>

static const struct ledger ledger = {.number = 1};

/* The key of the nth receipt is n. */
static void add(struct receipts *receipts, unsigned first, unsigned last, int64_t wall_ms)
{
    struct batch batch = {0};
    for (unsigned number = first; number <= last; number++) {
        char key[16];
        snprintf(key, sizeof key, "%u", number);
        struct stored_receipt receipt = {"alice", key, .fingerprint = number,
                                         .answer = wire_reader("answer", 6)};
        receipts_add(receipts, receipt, wall_ms, &ledger, &batch);
    }
    buffer_free(&batch.commands);
}

static bool has(const struct receipts *receipts, unsigned number)
{
    char key[16];
    snprintf(key, sizeof key, "%u", number);
    uint64_t fingerprint;
    struct wire_reader answer;
    if (!receipts_find(receipts, "alice", key, &fingerprint, &answer)) return false;
    ck_assert(fingerprint == number && answer.left == 6 && memcmp(answer.next, "answer", 6) == 0);
    return true;
}

/* Requires that memory and the database both lose the receipts up to `last`, and no more. */
static void trim(struct receipts *receipts, int64_t wall_ms, unsigned last)
{
    struct batch batch = {0};
    struct batch expected = {0};
    receipts_trim(receipts, wall_ms, &ledger, &batch);
    if (last) ledger_trim_receipts(&ledger, "alice", last, &expected);
    ck_assert_uint_eq(batch.commands.length, expected.commands.length);
    if (last) ck_assert_mem_eq(batch.commands.bytes, expected.commands.bytes, expected.commands.length);
    ck_assert(!has(receipts, last));
    ck_assert(has(receipts, last + 1) == (receipts_next_expiry_ms(receipts) != NEVER));
    buffer_free(&batch.commands);
    buffer_free(&expected.commands);
}

START_TEST(keys_last_their_time_and_give_their_memory_back)
{
    struct receipts receipts = {0};
    add(&receipts, 1, 20000, 0);
    add(&receipts, 20001, 20010, 1000);
    trim(&receipts, RECEIPT_LIFE_MS - 1, 0);

    trim(&receipts, RECEIPT_LIFE_MS, 8192);
    trim(&receipts, RECEIPT_LIFE_MS, 16384);
    trim(&receipts, RECEIPT_LIFE_MS, 20000);
    ck_assert_int_eq(receipts_next_expiry_ms(&receipts), RECEIPT_LIFE_MS + 1000);
    ck_assert_uint_le(receipts.bytes, 2000);

    trim(&receipts, RECEIPT_LIFE_MS + 1000, 20010);
    ck_assert_uint_eq(receipts.bytes, 0);
    receipts_free(&receipts);
}

int main(void)
{
    return runner_run((Suite *[]){
        SUITE_OF("receipts", keys_last_their_time_and_give_their_memory_back),
        NULL,
    });
}
