/* What libFuzzer calls. NPCD_FUZZ_TARGET names the target. */
#include "api/json/parse.h"
#include "tests/fuzz/promise.h"
#include "tests/fuzz/target.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static const struct target *chosen_target(void)
{
    const char *name = getenv("NPCD_FUZZ_TARGET");
    for (const struct target *const *target = targets; name && *target; target++)
        if (strcmp((*target)->name, name) == 0) return *target;
    promise_broken("NPCD_FUZZ_TARGET must name a target");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const struct target *target;
    if (!target) {
        target = chosen_target();
        parse_init();
    }
    target->accepts((const char *)bytes, length);
    return 0;
}
