/* The stored record of the town's behaviour. */
#include "tests/fuzz/vault.h"

static bool accepts(const char *bytes, size_t length)
{
    return vault_survives("UPDATE behaviours SET record = ?1", bytes, length);
}

static void samples(sample_taker *take, void *context)
{
    vault_sample("SELECT record FROM behaviours", take, context);
}

const struct target behaviour_target = {"behaviour", accepts, samples};
