/* The world's clock of 24 hours. Times of day are whole milliseconds of the game's day. */
#pragma once

#include "rules/settings.h"

#define HOUR_MS INT64_C(3600000)
#define DAY_MS (24 * HOUR_MS)

static inline int64_t day_time_of(double hour)
{
    return (int64_t)floor(hour * (double)HOUR_MS + 0.5) % DAY_MS;
}

static inline int64_t day_time(const struct settings *settings, int64_t now_ms)
{
    int64_t length_ms = settings->day_length_ms;
    if (length_ms == 0) return settings->day.time;
    return (settings->day.time + (now_ms - settings->day.set_ms) % length_ms * DAY_MS / length_ms) % DAY_MS;
}

static inline double day_hour(const struct settings *settings, int64_t now_ms)
{
    return (double)day_time(settings, now_ms) / (double)HOUR_MS;
}
