/* Four floats worked on at once. They serve to sift out what can't matter; whatever is left is then judged
 * exactly, in doubles. */
#pragma once

#include <stdint.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { LANES = 4 };
typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t lane_bits __attribute__((vector_size(LANES * sizeof(int32_t))));

/* Several times what a few operations on floats can lose, as a share of the largest number in them. */
#define FLOAT_ERROR 1e-6

static inline lanes all_lanes(double number)
{
    return (lanes){0} + (float)number;
}

/* One bit for each lane that a comparison has found true. */
static inline unsigned true_lanes(lane_bits comparison)
{
#ifdef __SSE__
    return (unsigned)_mm_movemask_ps((lanes)comparison);
#else
    return (unsigned)((comparison[0] & 1) | (comparison[1] & 2) | (comparison[2] & 4) | (comparison[3] & 8));
#endif
}

static inline lanes lesser_lanes(lanes a, lanes b)
{
#ifdef __SSE__
    return _mm_min_ps(a, b);
#else
    return (lanes)(((lane_bits)a & (a < b)) | ((lane_bits)b & ~(a < b)));
#endif
}

static inline lanes greater_lanes(lanes a, lanes b)
{
#ifdef __SSE__
    return _mm_max_ps(a, b);
#else
    return -lesser_lanes(-a, -b);
#endif
}
