/* The matte. Colours are averaged, and pixels read, only in the band of doubt along the edge. */
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "mirrored.h"
#include "vision.h"

enum { REACH = 2, SPAN = 2 * REACH + 1, WEIGHT = 3 };

/* Keeps noise from being stretched into an edge where leaf and ground look alike. */
static const float LEAST_CONTRAST_SQUARED = 300;

/* Four numbers that the compiler keeps in one vector register. */
typedef int32_t quad __attribute__((vector_size(16)));

/* Weighted sums of blue, green and red, then the sum of the weights. */
typedef struct {
    quad leaf, ground;
} palette;

/* A pixel's cover is the dot product of its colour with `direction`, plus `offset`. */
typedef struct {
    float direction[3], offset;
} ramp;

/* The weighted sums of one column of the window. */
static inline palette column_of(const lk_cells *cells, const size_t *rows, int column)
{
    palette sums = {{0}, {0}};
    column = mirrored(column, cells->columns);
    for (int i = 0; i < SPAN; i++) {
        size_t at = rows[i] + column;
        const uint8_t *colour = cells->colours + 3 * at;
        quad values = {colour[0], colour[1], colour[2], 1};
        sums.leaf += values * cells->leaf[at];
        sums.ground += values * cells->ground[at];
    }
    return sums;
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
    ramp r = {{gain * step[0], gain * step[1], gain * step[2]}, 0.5f - gain * start};
    /* Only a broken prior gives a ramp so steep that a pixel's cover would not fit an int. */
    float steepness = fabsf(r.direction[0]) + fabsf(r.direction[1]) + fabsf(r.direction[2]);
    return 255 * steepness + fabsf(r.offset) < 1e9f ? r : (ramp){.offset = 0};
}

static inline void mix_cell(const uint8_t *picture, ramp r, size_t width, uint8_t *cover)
{
    /* Gathered first, so that the compiler can mix the whole cell in vectors. */
    uint8_t pixels[3 * LK_CELL * LK_CELL], levels[LK_CELL * LK_CELL];
    for (int y = 0; y < LK_CELL; y++)
        memcpy(pixels + 3 * LK_CELL * y, picture + 3 * y * width, 3 * LK_CELL);
#pragma GCC unroll 1
    for (int i = 0; i < LK_CELL * LK_CELL; i++) {
        float share = r.direction[0] * pixels[3 * i] + r.direction[1] * pixels[3 * i + 1] +
                      r.direction[2] * pixels[3 * i + 2] + r.offset;
        int level = (int)share;
        level = level > 0 ? level : 0;
        levels[i] = (uint8_t)(level < 255 ? level : 255);
    }
    for (int y = 0; y < LK_CELL; y++)
        memcpy(cover + y * width, levels + LK_CELL * y, LK_CELL);
}

static void mix_run(const uint8_t *picture, const lk_cells *cells, int row, int from, int end,
                    uint8_t *cover)
{
    size_t rows[SPAN], width = (size_t)cells->columns * LK_CELL;
    for (int i = 0; i < SPAN; i++)
        rows[i] = (size_t)mirrored(row + i - REACH, cells->rows) * cells->columns;
    palette sums = {{0}, {0}}, window[SPAN] = {{{0}, {0}}};
    for (int column = from - 2 * REACH, oldest = 0; column < end; column++) {
        palette entering = column_of(cells, rows, column + REACH);
        sums.leaf += entering.leaf - window[oldest].leaf;
        sums.ground += entering.ground - window[oldest].ground;
        window[oldest] = entering, oldest = oldest + 1 < SPAN ? oldest + 1 : 0;
        if (column >= from) {
            size_t corner = (row * width + column) * LK_CELL;
            mix_cell(picture + 3 * corner, ramp_of(&sums, cells->prior), width, cover + corner);
        }
    }
}

LK_WIDEST_VECTORS
void lk_cover(const uint8_t *picture, const lk_cells *cells, uint8_t *cover)
{
    size_t side = LK_CELL, width = cells->columns * side;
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
