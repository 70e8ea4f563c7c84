/* kernel_scalar.c for eight sequences at once. */
#include "kernel.h"

#ifdef LK_HAS_AVX2
#include <immintrin.h>

enum { LANES = 8 };

LK_TARGET_AVX2 static inline __m256 field(const float *column, int which)
{
    return _mm256_loadu_ps(column + which * LANES);
}

LK_TARGET_AVX2 static inline __m256 substituted(__m256 diagonal, const float *row,
                                                const float *column)
{
    __m256 curvature = field(column, LK_CURVATURE) - row[LK_CURVATURE];
    __m256 scale = field(column, LK_SCALE) - row[LK_SCALE];
    __m256 position = field(column, LK_POSITION) - row[LK_POSITION];
    __m256 square =
        _mm256_fmadd_ps(position, position, _mm256_fmadd_ps(scale, scale, curvature * curvature));
    __m256 gaps = field(column, LK_GAP) + row[LK_GAP] + diagonal;
    /* x / sqrt(x), from the processor's 12-bit estimate. bank.h sees to it that x is never 0. */
    return _mm256_fnmadd_ps(square, _mm256_rsqrt_ps(square), gaps);
}

LK_TARGET_AVX2 void lk_savings_avx2(const lk_strip *strips, size_t strip_count,
                                    const lk_group *group, float *savings)
{
    __m256 finished[LK_MAX_SYMBOLS + 1];
    size_t known = 0;
    finished[0] = _mm256_setzero_ps();

    for (const lk_strip *strip = strips; strip < strips + strip_count; strip++) {
        size_t first = group->first_column[strip->first_zone];
        size_t end = group->end_column[strip->last_zone];
        if (first >= end)
            continue;
        for (__m256 level = finished[known]; known < end;)
            finished[++known] = level;

        __m256 left[LK_STRIP_ROWS + 1];
        LK_UNROLL
        for (int row = 0; row <= LK_STRIP_ROWS; row++)
            left[row] = finished[first];

        for (size_t j = first; j < end; j++) {
            const float *column = group->columns + j * LK_FIELDS * LANES;
            __m256 above = finished[j + 1];
            LK_UNROLL
            for (int row = 0; row < LK_STRIP_ROWS; row++) {
                __m256 best =
                    _mm256_max_ps(substituted(left[row], strip->rows[row], column), left[row + 1]);
                left[row] = above;
                above = _mm256_max_ps(best, above);
            }
            finished[j + 1] = left[LK_STRIP_ROWS] = above;
        }

        for (size_t j = end; j < known; j++)
            finished[j + 1] = _mm256_max_ps(finished[j + 1], left[LK_STRIP_ROWS]);
    }
    _mm256_storeu_ps(savings, finished[known]);
}
#endif
