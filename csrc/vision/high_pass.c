/* The blade's log brightness less its local mean. The loops are left for the compiler to
 * vectorise, and only those that write the result pass over the ground. */
#include <stddef.h>
#include <string.h>

#include "surface.h"

enum { REACH = LK_LIGHTING_REACH, SPAN = 2 * REACH + 1 };

/* Writes the logarithms of one row of cells, and each cell's mean. Both are 0 off the blade. */
static void take_logs(const uint8_t *restrict grey, const uint8_t *restrict cells,
                      ptrdiff_t columns, const float *restrict logs, float *restrict light,
                      float *restrict means)
{
    ptrdiff_t below = 2 * columns;
    memset(light, 0, 2 * below * sizeof *light);
    memset(means, 0, columns * sizeof *means);
    for (ptrdiff_t x = 0; x < columns; x++, grey += 2, light += 2)
        if (cells[x]) {
            light[0] = logs[grey[0]], light[1] = logs[grey[1]];
            light[below] = logs[grey[below]], light[below + 1] = logs[grey[below + 1]];
            means[x] = (light[0] + light[1] + light[below] + light[below + 1]) / 4;
        }
}

/* Adds a row of cells to the window's columns, or with a `sign` of -1 takes it away. */
static void slide(float *restrict sums, float *restrict counts, const float *restrict means,
                  const uint8_t *restrict cells, int columns, float sign)
{
    for (int x = 0; x < columns; x++) {
        sums[x] += sign * means[x];
        counts[x] += sign * (float)(cells[x] != 0);
    }
}

static void average_row(const float *restrict sums, const float *restrict counts, int columns,
                        float *restrict local)
{
    for (ptrdiff_t x = 0; x < columns; x++) {
        float sum = 0, count = 1e-4f * SPAN * SPAN;
        for (ptrdiff_t i = -REACH; i <= REACH; i++)
            sum += sums[x + i], count += counts[x + i];
        local[x] = sum / count;
    }
}

/* Enlarges the local means bilinearly, from a cell's own row and the nearer of the next two. */
static void subtract_row(float *restrict light, const uint8_t *restrict cells, const float *own,
                         const float *next, ptrdiff_t columns, float *restrict blend)
{
    for (ptrdiff_t x = 0; x < columns; x++)
        blend[x] = 3 * own[x] + next[x];
    blend[-1] = blend[0], blend[columns] = blend[columns - 1];
    for (ptrdiff_t x = 0; x < columns; x++) {
        float share = (float)(cells[x] != 0) / 16;
        light[2 * x] -= share * (3 * blend[x] + blend[x - 1]);
        light[2 * x + 1] -= share * (3 * blend[x] + blend[x + 1]);
    }
}

LK_WIDEST_VECTORS
void lk_high_pass(const uint8_t *grey, const uint8_t *cells, int columns, int rows,
                  const float *logs, float *scratch, float *high_pass)
{
    if (columns < 1)
        return;
    ptrdiff_t stride = columns, padded = stride + 2 * REACH;
    float *sums = scratch + REACH, *counts = sums + padded;
    float *means = scratch + 2 * padded, *local = means + rows * stride;
    for (int y = 0; y < rows; y++)
        take_logs(grey + 4 * y * stride, cells + y * stride, columns, logs,
                  high_pass + 4 * y * stride, means + y * stride);

    memset(scratch, 0, 2 * padded * sizeof *scratch);
    for (int y = -REACH; y < rows; y++) {
        ptrdiff_t entering = (y + REACH) * stride, leaving = (y - REACH - 1) * stride;
        if (y + REACH < rows)
            slide(sums, counts, means + entering, cells + entering, columns, 1);
        if (y > REACH)
            slide(sums, counts, means + leaving, cells + leaving, columns, -1);
        if (y >= 0)
            average_row(sums, counts, columns, local + y * stride);
    }

    for (int y = 0; y < 2 * rows; y++) {
        int own = y / 2, next = y % 2 ? own + (own + 1 < rows) : own - (own > 0);
        subtract_row(high_pass + 2 * y * stride, cells + own * stride, local + own * stride,
                     local + next * stride, columns, sums);
    }
}
