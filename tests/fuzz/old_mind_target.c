/* An actor's mind as the old formats have it: one digit for its slot in the town, then the record. */
#include "tests/fuzz/vault.h"

static bool accepts(const char *bytes, size_t length)
{
    if (length == 0 || bytes[0] < '0' || bytes[0] > '5' || bytes[0] == '4') return false;
    return vault_survives(AS_OLD_ROWS "UPDATE actors SET mind = substr(?1, 2)"
                                      " WHERE key % 256 = CAST(substr(?1, 1, 1) AS INTEGER)",
                          bytes, length);
}

const struct target old_mind_target = {"old_mind", accepts, NULL};
