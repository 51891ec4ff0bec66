/* The bounds that an operator can set. Each has a flag, and a refusal names it. */
#pragma once

#include <stdint.h>

struct limits {
    uint64_t worlds, subscriptions, memory, buffered;       /* for each client */
    uint64_t actors, templates, spaces, enemies, recording; /* in a world */
    uint64_t levels;                                        /* likewise */
    uint64_t level_bytes;                                   /* of a level's file */
    uint64_t boxes, doors, links;                           /* in a space */
    uint64_t dispositions;                                  /* of an actor or a template */
    uint64_t reports, step_scans, key_bytes;                /* in an update */
    uint64_t filter_values;
    uint64_t connections, idle_timeout, request_timeout; /* the last two in seconds */
};

#define DEFAULT_LIMITS                                                                                       \
    ((struct limits){.worlds = 10000,                                                                        \
                     .subscriptions = 10000,                                                                 \
                     .memory = UINT64_C(4) << 30,                                                            \
                     .buffered = UINT64_C(256) << 20,                                                        \
                     .actors = 2000000,                                                                      \
                     .templates = 65536,                                                                     \
                     .spaces = 65536,                                                                        \
                     .enemies = 4096,                                                                        \
                     .recording = UINT64_C(64) << 20,                                                        \
                     .levels = 4096,                                                                         \
                     .level_bytes = UINT64_C(512) << 20,                                                     \
                     .doors = 16384,                                                                         \
                     .links = 4096,                                                                          \
                     .boxes = 65536,                                                                         \
                     .dispositions = 1024,                                                                   \
                     .reports = 10000,                                                                       \
                     .step_scans = 2000000,                                                                  \
                     .key_bytes = 128,                                                                       \
                     .filter_values = 256,                                                                   \
                     .connections = 30000,                                                                   \
                     .idle_timeout = 60,                                                                     \
                     .request_timeout = 30})
