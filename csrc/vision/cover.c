/* The matte. Colours are averaged, and pixels read, only in the band of doubt along the edge. */
#include <stddef.h>
#include <string.h>

#include "vision.h"

enum { REACH = 2, SPAN = 2 * REACH + 1, WEIGHT = 3 };

/* Keeps noise from being stretched into an edge where leaf and ground look alike. */
static const float LEAST_CONTRAST_SQUARED = 300;

/* Weighted sums of blue, green and red, then the sum of the weights. */
typedef struct {
    int32_t leaf[4], ground[4];
} palette;

/* A pixel's cover is the dot product of its colour with `direction`, plus `offset`. */
typedef struct {
    float direction[3], offset;
} ramp;

static inline int mirrored(int index, int count)
{
    while (count > 1 && (index < 0 || index >= count))
        index = index < 0 ? -index : 2 * count - 2 - index;
    return count > 1 ? index : 0;
}

/* Adds a column of the window, or with a `sign` of -1 takes it away. */
static inline void slide(palette *sums, const lk_cells *cells, const size_t *rows, int column,
                         int sign)
{
    column = mirrored(column, cells->columns);
    for (int i = 0; i < SPAN; i++) {
        size_t at = rows[i] + column;
        int leaf = sign * cells->leaf[at], ground = sign * cells->ground[at];
        for (int channel = 0; channel < 4; channel++) {
            int value = channel == WEIGHT ? 1 : cells->colours[3 * at + channel];
            sums->leaf[channel] += leaf * value;
            sums->ground[channel] += ground * value;
        }
    }
}

static ramp ramp_of(const palette *sums, const float *prior)
{
    if (sums->ground[WEIGHT] == 0)
        return (ramp){.offset = 255};
    const float share = 1.0f / (SPAN * SPAN);
    float per_leaf = 1 / (share * (float)sums->leaf[WEIGHT] + prior[WEIGHT] + 1e-6f);
    float per_ground = 1 / (float)sums->ground[WEIGHT];
    float step[3], start = 0, contrast = 0;
    for (int channel = 0; channel < 3; channel++) {
        float ground = (float)sums->ground[channel] * per_ground;
        step[channel] = (share * (float)sums->leaf[channel] + prior[channel]) * per_leaf - ground;
        start += step[channel] * ground;
        contrast += step[channel] * step[channel];
    }
    float gain = 255 / (contrast > LEAST_CONTRAST_SQUARED ? contrast : LEAST_CONTRAST_SQUARED);
    return (ramp){{gain * step[0], gain * step[1], gain * step[2]}, 0.5f - gain * start};
}

static inline void mix_cell(const uint8_t *picture, ramp r, int side, size_t width, uint8_t *cover)
{
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            const uint8_t *pixel = picture + 3 * (y * width + x);
            float share = r.direction[0] * pixel[0] + r.direction[1] * pixel[1] +
                          r.direction[2] * pixel[2] + r.offset;
            /* Clamped as an integer, which needs no branch. Edges would mispredict one. */
            int level = share > -1e9f && share < 1e9f ? (int)share : 0;
            level = level > 0 ? level : 0;
            cover[y * width + x] = (uint8_t)(level < 255 ? level : 255);
        }
}

static void mix_run(const uint8_t *picture, const lk_cells *cells, int row, int from, int end,
                    uint8_t *cover)
{
    size_t rows[SPAN], width = (size_t)cells->columns * cells->side;
    for (int i = 0; i < SPAN; i++)
        rows[i] = (size_t)mirrored(row + i - REACH, cells->rows) * cells->columns;
    palette sums = {{0}, {0}};
    for (int column = from - REACH; column < from + REACH; column++)
        slide(&sums, cells, rows, column, 1);
    for (int column = from; column < end; column++) {
        size_t corner = (row * width + column) * cells->side;
        slide(&sums, cells, rows, column + REACH, 1);
        mix_cell(picture + 3 * corner, ramp_of(&sums, cells->prior), cells->side, width,
                 cover + corner);
        slide(&sums, cells, rows, column - REACH, -1);
    }
}

void lk_cover(const uint8_t *picture, const lk_cells *cells, uint8_t *cover)
{
    size_t side = cells->side, width = cells->columns * side;
    for (int row = 0; row < cells->rows; row++) {
        const uint8_t *states = cells->trimap + (size_t)row * cells->columns;
        for (int from = 0, end = 0; from < cells->columns; from = end) {
            while (end < cells->columns && states[end] == states[from])
                end++;
            if (states[from] != 0 && states[from] != 255)
                mix_run(picture, cells, row, from, end, cover);
            else
                for (size_t y = row * side; y < (row + 1) * side; y++)
                    memset(cover + y * width + from * side, states[from], (end - from) * side);
        }
    }
}
