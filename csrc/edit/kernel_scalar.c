/* The kernel in plain C. Its NEON and AVX2 twins follow it line by line. */
#include <math.h>

#include "kernel.h"

static float larger(float a, float b)
{
    return a > b ? a : b;
}

/* What the path saves if it arrives by substituting the column's symbol for the row's. */
static float substituted(float diagonal, const float *row, const float *column)
{
    float curvature = column[LK_CURVATURE] - row[LK_CURVATURE];
    float scale = column[LK_SCALE] - row[LK_SCALE];
    float position = column[LK_POSITION] - row[LK_POSITION];
    float square = curvature * curvature + scale * scale + position * position;
    return column[LK_GAP] + row[LK_GAP] + diagonal - sqrtf(square);
}

void lk_savings_scalar(const lk_strip *strips, size_t strip_count, const lk_group *group,
                       float *savings)
{
    /* The table's last finished row. Past `known` it stays level, and is not written out. */
    float finished[LK_MAX_SYMBOLS + 1];
    size_t known = 0;
    finished[0] = 0;

    for (const lk_strip *strip = strips; strip < strips + strip_count; strip++) {
        size_t first = group->first_column[strip->first_zone];
        size_t end = group->end_column[strip->last_zone];
        if (first >= end)
            continue;
        for (float level = finished[known]; known < end;)
            finished[++known] = level;

        /* The previous column, from the finished row down through the strip. */
        float left[LK_STRIP_ROWS + 1];
        LK_UNROLL
        for (int row = 0; row <= LK_STRIP_ROWS; row++)
            left[row] = finished[first];

        for (size_t j = first; j < end; j++) {
            const float *column = group->columns + j * LK_FIELDS;
            float above = finished[j + 1];
            LK_UNROLL
            for (int row = 0; row < LK_STRIP_ROWS; row++) {
                float best =
                    larger(substituted(left[row], strip->rows[row], column), left[row + 1]);
                left[row] = above;
                above = larger(best, above);
            }
            finished[j + 1] = left[LK_STRIP_ROWS] = above;
        }

        /* What this strip saved carries on to the right. */
        for (size_t j = end; j < known; j++)
            finished[j + 1] = larger(finished[j + 1], left[LK_STRIP_ROWS]);
    }
    *savings = finished[known];
}
