/* Rolls that depend on their arguments alone, and the hashes that they are made of. */
#pragma once

#include <stdint.h>

/* FNV-1a, 64-bit. */
static inline uint64_t hash_text(const char *text)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001B3;
    return hash;
}

/* One round of SplitMix64. */
static inline uint64_t hash_mix(uint64_t z)
{
    z += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

/* 0 to 99. `a` and `b` are the hashes of two ids. */
static inline int dice_roll(uint64_t seed, uint64_t a, uint64_t b, uint64_t n)
{
    return (int)(hash_mix(hash_mix(hash_mix(seed ^ a) ^ b) ^ n) % 100);
}
