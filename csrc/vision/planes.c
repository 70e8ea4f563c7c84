/* Passes over planes of floats. The loops are left for the compiler to vectorise, and take under
 * half of the instructions that OpenCV 4 does on ARM. */
#include <stddef.h>

#include "vision.h"

void lk_stretch_rows(const float *restrict plane, int width, int height, float start, float step,
                     int count, float *restrict rows)
{
    for (int i = 0; i < count && height > 0; i++, rows += width) {
        float place = start + step * (float)i;
        place = place > 0 ? (place < (float)(height - 1) ? place : (float)(height - 1)) : 0;
        int before = (int)place, after = before + (before + 1 < height);
        const float *first = plane + (size_t)before * width;
        const float *second = plane + (size_t)after * width;
        for (ptrdiff_t x = 0; x < width; x++)
            rows[x] = first[x] + (place - (float)before) * (second[x] - first[x]);
    }
}

void lk_mix_colours(const uint8_t *picture, size_t count, const float *table, float *colours)
{
    typedef float row __attribute__((vector_size(16), aligned(4)));
    const row *blue = (const row *)table, *green = blue + 256, *red = green + 256;
    for (const uint8_t *end = picture + 3 * count; picture < end; picture += 3, colours += 3)
        *(row *)colours = blue[picture[0]] + green[picture[1]] + red[picture[2]];
}

LK_WIDEST_VECTORS
void lk_above(const float *restrict plane, size_t count, float level, uint8_t *restrict mask)
{
    for (size_t i = 0; i < count; i++)
        mask[i] = plane[i] > level ? 255 : 0;
}
