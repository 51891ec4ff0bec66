/* The bounds that an operator can set. Each has a flag, and a refusal names it. */
#pragma once

#include <stdint.h>

struct limits {
    uint64_t worlds, subscriptions;          /* for each client */
    uint64_t actors, spaces, enemies;        /* in a world */
    uint64_t boxes;                          /* in a space */
    uint64_t dispositions;                   /* of an actor */
    uint64_t reports, step_scans, key_bytes; /* in an update */
    uint64_t filter_values;
};

#define DEFAULT_LIMITS                                                                                       \
    ((struct limits){.worlds = 10000,                                                                        \
                     .subscriptions = 10000,                                                                 \
                     .actors = 2000000,                                                                      \
                     .spaces = 65536,                                                                        \
                     .enemies = 4096,                                                                        \
                     .boxes = 65536,                                                                         \
                     .dispositions = 1024,                                                                   \
                     .reports = 10000,                                                                       \
                     .step_scans = 2000000,                                                                  \
                     .key_bytes = 128,                                                                       \
                     .filter_values = 256})
