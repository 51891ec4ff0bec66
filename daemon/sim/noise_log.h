/* A world's latest noises, kept only to be shown. Nothing is decided by them, and they are not stored. */
#pragma once

#include "base/list.h"
#include "base/text.h"
#include "base/vec3.h"

#define MAX_LOGGED_NOISES 32

struct logged_noise {
    int64_t time_ms;
    struct vec3 position;
    double range;
    char space[ID_MAX_BYTES + 1], maker[ID_MAX_BYTES + 1]; /* the second may be empty */
};

/* All zeroes is empty. */
struct noise_log {
    LIST(struct logged_noise) kept;
    uint32_t oldest;
};

/* Counting from the oldest. */
static inline struct logged_noise *noise_log_at(const struct noise_log *log, uint32_t index)
{
    return &log->kept.items[(log->oldest + index) % log->kept.count];
}

/* Returns the newest, to be filled in. */
static inline struct logged_noise *noise_log_add(struct noise_log *log)
{
    if (log->kept.count < MAX_LOGGED_NOISES)
        LIST_PUSH(log->kept, (struct logged_noise){0});
    else
        log->oldest = (log->oldest + 1) % MAX_LOGGED_NOISES;
    return noise_log_at(log, log->kept.count - 1);
}
