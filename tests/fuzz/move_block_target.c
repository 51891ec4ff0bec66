/* A stored block of the town's positions or facings, as floats or doubles: the length chooses. */
#include "tests/fuzz/vault.h"

static bool accepts(const char *bytes, size_t length)
{
    return vault_survives("UPDATE worlds SET last_entry = last_entry + 1;"
                          "REPLACE INTO move_blocks SELECT (number << 24) + length(?1) / 24 % 2, last_entry,"
                          " length(?1) % 24 = 0, ?1 FROM worlds",
                          bytes, length);
}

/* 1, 2 and 3 as floats, and as doubles. */
static void samples(sample_taker *take, void *context)
{
    vault_sample(
        "VALUES (x'0000803F0000004000004040'), (x'000000000000F03F00000000000000400000000000000840')", take,
        context);
}

const struct target move_block_target = {"move_block", accepts, samples};
