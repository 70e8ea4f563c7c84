/* kernel_scalar.c for four sequences at once. */
#include "kernel.h"

#ifdef LK_HAS_NEON
#include <arm_neon.h>

enum { LANES = 4 };

static inline float32x4_t substituted(float32x4_t diagonal, const float *row, float32x4x4_t column)
{
    float32x4_t curvature = column.val[LK_CURVATURE] - row[LK_CURVATURE];
    float32x4_t scale = column.val[LK_SCALE] - row[LK_SCALE];
    float32x4_t position = column.val[LK_POSITION] - row[LK_POSITION];
    float32x4_t square =
        vfmaq_f32(vfmaq_f32(curvature * curvature, scale, scale), position, position);
    float32x4_t gaps = column.val[LK_GAP] + row[LK_GAP] + diagonal;
    /* A true square root would hold up a Cortex-A72 for longer than all the rest. This is
     * x / sqrt(x), from an 8-bit estimate and a Newton step. bank.h sees to it that x is never 0.
     */
    float32x4_t reciprocal = vrsqrteq_f32(square);
    float32x4_t root = square * reciprocal;
    return vfmsq_f32(gaps, root, vrsqrtsq_f32(root, reciprocal));
}

void lk_savings_neon(const lk_strip *strips, size_t strip_count, const lk_group *group,
                     float *savings)
{
    float32x4_t finished[LK_MAX_SYMBOLS + 1];
    size_t known = 0;
    finished[0] = vdupq_n_f32(0);

    for (const lk_strip *strip = strips; strip < strips + strip_count; strip++) {
        size_t first = group->first_column[strip->first_zone];
        size_t end = group->end_column[strip->last_zone];
        if (first >= end)
            continue;
        for (float32x4_t level = finished[known]; known < end;)
            finished[++known] = level;

        float32x4_t left[LK_STRIP_ROWS + 1];
        LK_UNROLL
        for (int row = 0; row <= LK_STRIP_ROWS; row++)
            left[row] = finished[first];

        for (size_t j = first; j < end; j++) {
            float32x4x4_t column = vld1q_f32_x4(group->columns + j * LK_FIELDS * LANES);
            float32x4_t above = finished[j + 1];
            LK_UNROLL
            for (int row = 0; row < LK_STRIP_ROWS; row++) {
                float32x4_t best =
                    vmaxq_f32(substituted(left[row], strip->rows[row], column), left[row + 1]);
                left[row] = above;
                above = vmaxq_f32(best, above);
            }
            finished[j + 1] = left[LK_STRIP_ROWS] = above;
        }

        for (size_t j = end; j < known; j++)
            finished[j + 1] = vmaxq_f32(finished[j + 1], left[LK_STRIP_ROWS]);
    }
    vst1q_f32(savings, finished[known]);
}
#endif
