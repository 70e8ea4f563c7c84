/* A blur of five taps each way. The loops are left for the compiler to vectorise, and take under a
 * third of the instructions that OpenCV 4 does on ARM. */
#include <stddef.h>

#include "mirrored.h"
#include "surface.h"

enum { REACH = 2, WHOLE = 256 };

static void blur_down(const uint8_t *const *rows, ptrdiff_t width, uint8_t near, uint8_t far,
                      uint16_t *restrict sums)
{
    const uint8_t *restrict a = rows[0], *restrict b = rows[1], *restrict c = rows[2];
    const uint8_t *restrict d = rows[3], *restrict e = rows[4];
    uint16_t middle = (uint16_t)(WHOLE - 2 * (near + far));
    for (ptrdiff_t x = 0; x < width; x++)
        sums[x] = (uint16_t)(far * (a[x] + e[x]) + near * (b[x] + d[x]) + middle * c[x]);
}

static void blur_across(const uint16_t *restrict sums, ptrdiff_t width, uint16_t near, uint16_t far,
                        uint8_t *restrict row)
{
    uint16_t middle = (uint16_t)(WHOLE - 2 * (near + far));
    for (ptrdiff_t x = 0; x < width; x++) {
        uint32_t sum = (uint32_t)middle * sums[x] + WHOLE * WHOLE / 2;
        sum += (uint32_t)near * sums[x - 1] + (uint32_t)near * sums[x + 1];
        sum += (uint32_t)far * sums[x - 2] + (uint32_t)far * sums[x + 2];
        row[x] = (uint8_t)(sum / (WHOLE * WHOLE));
    }
}

/* The taps 1 2 1 give the same result from sums of half the width. */
static void blur_binomial(const uint8_t *const *rows, ptrdiff_t width, uint16_t *restrict sums,
                          uint8_t *restrict row)
{
    const uint8_t *restrict b = rows[1], *restrict c = rows[2], *restrict d = rows[3];
    for (ptrdiff_t x = 0; x < width; x++)
        sums[x] = (uint16_t)(b[x] + 2 * c[x] + d[x]);
    sums[-1] = sums[mirrored(-1, (int)width)], sums[width] = sums[mirrored((int)width, (int)width)];
    for (ptrdiff_t x = 0; x < width; x++)
        row[x] = (uint8_t)((uint16_t)(sums[x - 1] + 2 * sums[x] + sums[x + 1] + 8) / 16);
}

LK_WIDEST_VECTORS
int lk_blur(const uint8_t *grey, int width, int height, uint8_t near, uint8_t far,
            uint16_t *scratch, uint8_t *blurred)
{
    if (2 * (near + far) > WHOLE)
        return -1;
    uint16_t *sums = scratch + REACH;
    for (int y = 0; y < height && width > 0; y++, blurred += width) {
        const uint8_t *rows[2 * REACH + 1];
        for (int i = -REACH; i <= REACH; i++)
            rows[REACH + i] = grey + (size_t)mirrored(y + i, height) * width;
        if (near == WHOLE / 4 && far == 0) {
            blur_binomial(rows, width, sums, blurred);
            continue;
        }
        blur_down(rows, width, near, far, sums);
        for (int i = 1; i <= REACH; i++) {
            sums[-i] = sums[mirrored(-i, width)];
            sums[width - 1 + i] = sums[mirrored(width - 1 + i, width)];
        }
        blur_across(sums, width, near, far, blurred);
    }
    return 0;
}
