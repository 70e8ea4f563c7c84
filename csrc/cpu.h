/* Which vector instructions this processor runs. Every kernel is chosen from this at run time. */
#ifndef LEAFKEY_CPU_H
#define LEAFKEY_CPU_H

#include <stdbool.h>

typedef enum { LK_SCALAR, LK_NEON, LK_AVX2 } lk_isa;

/* Whether this build has kernels for `isa` and this processor can run them. */
bool lk_isa_available(lk_isa isa);

/* The fastest instruction set that is available. */
lk_isa lk_best_isa(void);

/* A kernel's file wraps itself in one of these, so that every file compiles on every machine. */
#if defined(__aarch64__)
#define LK_HAS_NEON 1
#elif defined(__x86_64__)
#define LK_HAS_AVX2 1
/* Marks each function that uses AVX2. A compiler flag would let it leak into the scalar code. */
#define LK_TARGET_AVX2 __attribute__((target("avx2,fma")))
#endif

/* Marks a function whose loops are left for the compiler to vectorise. x86-64 then gets an AVX2
 * twin too, which the loader chooses. It has no FMA, so that both give the same result. */
#if defined(LK_HAS_AVX2) && defined(__gnu_linux__)
#define LK_WIDEST_VECTORS __attribute__((target_clones("avx2", "default"), flatten))
#else
#define LK_WIDEST_VECTORS
#endif

#endif
