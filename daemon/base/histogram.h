/* Durations, counted in buckets. All zeroes is an empty histogram. */
#pragma once

#include <stdint.h>

#define HISTOGRAM_BOUNDS 16

/* The longest duration of each bucket but the last, which has the rest. */
static const uint32_t histogram_bounds_us[HISTOGRAM_BOUNDS] = {
    100,   250,    500,    1000,   2500,    5000,    10000,   25000,
    50000, 100000, 250000, 500000, 1000000, 2500000, 5000000, 10000000};

struct histogram {
    uint64_t buckets[HISTOGRAM_BOUNDS + 1];
    uint64_t count, sum_us;
};

static inline void histogram_add(struct histogram *histogram, uint64_t duration_us)
{
    int bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && duration_us > histogram_bounds_us[bucket]) bucket++;
    histogram->buckets[bucket]++;
    histogram->count++;
    histogram->sum_us += duration_us;
}
