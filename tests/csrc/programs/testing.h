/* What every test program needs: a check, seeded random numbers, and memory of an exact size. */
#ifndef LEAFKEY_TESTING_H
#define LEAFKEY_TESTING_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), exit(1)))

/* The same on every machine, unlike rand(). */
static uint64_t random_state;

static inline uint32_t random_bits(void)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(random_state >> 32);
}

static inline uint32_t random_below(uint32_t limit)
{
    return random_bits() % limit;
}

/* From 0 to 1. */
static inline float random_share(void)
{
    return (float)(random_bits() >> 8) / 0xffffff;
}

/* With no slack, so that AddressSanitizer sees a step of one byte outside. */
static inline void *allocate(size_t count, size_t size)
{
    void *memory = malloc(count * size);
    CHECK(memory != NULL || count == 0);
    return memory;
}

#endif
