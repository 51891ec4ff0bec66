/* The stored record of the town's template. */
#include "tests/fuzz/vault.h"

static bool accepts(const char *bytes, size_t length)
{
    return vault_survives("UPDATE templates SET record = ?1", bytes, length);
}

static void samples(sample_taker *take, void *context)
{
    vault_sample("SELECT record FROM templates", take, context);
}

const struct target template_target = {"template", accepts, samples};
