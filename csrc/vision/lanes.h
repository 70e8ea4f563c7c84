/* The vectors of this build: NEON's on ARM, AVX2's on x86-64. Private to the library.
 *
 * Arithmetic and comparisons are the compiler's own operators, so a vector loop is written once
 * and reads like its scalar twin. The few steps that need an instruction by name are here.
 */
#ifndef LEAFKEY_VISION_LANES_H
#define LEAFKEY_VISION_LANES_H

#include <stdint.h>
#include <string.h>

#include "cpu.h"

#if defined(LK_HAS_NEON)
#include <arm_neon.h>
#define LANES 4
#define VECTOR static inline
#define NEON_OR_AVX2(neon, avx2) (neon)
#elif defined(LK_HAS_AVX2)
#include <immintrin.h>
#define LANES 8
#define VECTOR LK_TARGET_AVX2 static inline
#define NEON_OR_AVX2(neon, avx2) (avx2)
#endif

#ifndef LANES
#define IF_VECTOR(isa, call) ((void)(isa), 0)
#else
/* A vector loop returns how far it got, and its scalar twin does the rest. */
#define IF_VECTOR(isa, call) ((isa) != LK_SCALAR && lk_isa_available(isa) ? (call) : 0)
#define UNROLL _Pragma("GCC unroll 16")

enum { BYTE_LANES = 4 * LANES };

typedef float floats __attribute__((vector_size(BYTE_LANES)));
typedef int32_t ints __attribute__((vector_size(BYTE_LANES))); /* a comparison: -1 if true */
typedef uint8_t bytes __attribute__((vector_size(BYTE_LANES)));

VECTOR floats all(float value)
{
    return value - (floats){0};
}

VECTOR floats load(const float *from)
{
    return NEON_OR_AVX2(vld1q_f32(from), _mm256_loadu_ps(from));
}

VECTOR bytes load_bytes(const uint8_t *from)
{
    return (bytes)NEON_OR_AVX2(vld1q_u8(from), _mm256_loadu_si256((const void *)from));
}

VECTOR void store(float *to, floats values)
{
    NEON_OR_AVX2(vst1q_f32(to, values), _mm256_storeu_ps(to, values));
}

/* A byte to a lane. */
VECTOR ints widen(const uint8_t *from)
{
    uint64_t packed = 0;
    memcpy(&packed, from, LANES);
    return (ints)NEON_OR_AVX2(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(packed)))),
                              _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)packed)));
}

VECTOR floats to_floats(ints values)
{
    return __builtin_convertvector(values, floats);
}

/* 0, 1, 2 and so on. */
VECTOR ints lane_numbers(void)
{
    return NEON_OR_AVX2(((ints){0, 1, 2, 3}), ((ints){0, 1, 2, 3, 4, 5, 6, 7}));
}

/* The first, third, fifth and so on of two vectors. */
VECTOR floats evens(floats first, floats second)
{
    return NEON_OR_AVX2(vuzp1q_f32(first, second),
                        (floats)_mm256_permute4x64_pd(
                            (__m256d)_mm256_shuffle_ps(first, second, 0x88), 0xd8));
}

/* One channel of pixels that have three. */
VECTOR floats load_channel(const float *pixels, int channel)
{
#ifdef LK_HAS_NEON
    return vld3q_f32(pixels).val[channel];
#else
    /* No two of a channel's values share a lane, so they can be blended and then put in order. */
    floats first = load(pixels), second = load(pixels + LANES), third = load(pixels + 2 * LANES);
    ints lanes = lane_numbers(), kinds = {0, 1, 2, 0, 1, 2, 0, 1};
    floats blend = _mm256_blendv_ps(third, first, (floats)(kinds == channel));
    blend = _mm256_blendv_ps(blend, second, (floats)(kinds == (channel + 1) % 3));
    return _mm256_permutevar8x32_ps(blend, (__m256i)(3 * lanes + channel));
#endif
}

VECTOR floats choose(ints condition, floats yes, floats no)
{
    return (floats)((condition & (ints)yes) | (~condition & (ints)no));
}

VECTOR floats only_if(ints condition, floats values)
{
    return (floats)(condition & (ints)values);
}

VECTOR floats lesser(floats a, floats b)
{
    return NEON_OR_AVX2(vminq_f32(a, b), _mm256_min_ps(a, b));
}

VECTOR floats greater(floats a, floats b)
{
    return NEON_OR_AVX2(vmaxq_f32(a, b), _mm256_max_ps(a, b));
}

VECTOR floats magnitude(floats values)
{
    return (floats)((ints)values & INT32_MAX);
}

/* 1 / sqrt(x) for x above 0. NEON's own square root is very slow on a Cortex-A72. */
VECTOR floats inverse_root(floats x)
{
#ifdef LK_HAS_NEON
    floats estimate = vrsqrteq_f32(x);
    estimate *= vrsqrtsq_f32(x * estimate, estimate);
    return estimate * vrsqrtsq_f32(x * estimate, estimate);
#else
    return 1 / _mm256_sqrt_ps(x);
#endif
}

VECTOR double total(floats values)
{
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += values[lane];
    return sum;
}

VECTOR bool any(bytes values)
{
    return NEON_OR_AVX2(vmaxvq_u8(values) != 0,
                        !_mm256_testz_si256((__m256i)values, (__m256i)values));
}
#endif

#endif
