/* The loops between a picture and its description that OpenCV has no call for: here those that
 * cut out the leaf, in curves.h those on its outline, and in surface.h those on its blade.
 *
 * The caller owns all memory, and no function allocates or keeps state, so any number of
 * threads may call at once. Images are row-major without padding. Points are (x, y) pairs with
 * y downwards and pixel centres at whole numbers. A negative result is a refusal.
 *
 * A function that takes an `isa` has a vector path, and runs its scalar twin if given LK_SCALAR
 * or an instruction set that is not available. The two agree up to rounding.
 */
#ifndef LEAFKEY_VISION_H
#define LEAFKEY_VISION_H

#include <stddef.h>
#include <stdint.h>

#include "cpu.h"

/* cffi begin */

enum { LK_CELL = 4, LK_GRID = 28, LK_POWERS = 5 };

/* The rounded mean of each 2 x 2 pixels of a BGR picture, into `width` / 2 x `height` / 2. */
void lk_halve(lk_isa isa, const uint8_t *picture, int width, int height, uint8_t *half);

/* Writes `count` rows, interpolated at `start`, `start` + `step` and so on down a plane whose first
 * and last rows repeat outwards. A plane with no rows gives none. */
void lk_stretch_rows(const float *plane, int width, int height, float start, float step, int count,
                     float *rows);

/* Three new colours for each BGR pixel: the sum of a row of `table` for each of its own. `table` is
 * by colour and by level from 0 to 255, and pads each row to four values. So `colours` needs room
 * for one more value at its end. */
void lk_mix_colours(const uint8_t *picture, size_t count, const float *table, float *colours);

/* 255 where a plane exceeds `level`, and 0 elsewhere. */
void lk_above(const float *plane, size_t count, float level, uint8_t *mask);

/* A plain ground under uneven light. Its colours are lightness, yellowness and greenness. */
typedef struct {
    /* Polynomials by channel, power of y and power of x. Both run from -1 to 1. */
    float surface[3][LK_POWERS][LK_POWERS];
    /* How far the ground's own pixels stray from the surface. */
    float roughness;
    /* How much darkness counts towards being a leaf, beside a change of colour. */
    float shade_weight;
    bool leaf_is_lighter;
} lk_ground;

/* Fits `surface` and `roughness` to LK_GRID x LK_GRID colours.
 *
 * It starts from the samples whose `seeds` are not 0, most of which must be ground, and grows over
 * whatever continues them. Returns 0, or -1 if there are no seeds.
 */
int lk_fit_ground(const float *samples, const uint8_t *seeds, lk_ground *ground);

/* How unlike the ground each of the colours is: 0 on it, about 1 on a green leaf. */
void lk_contrast(lk_isa isa, const lk_ground *ground, const float *colours, int width, int height,
                 float *contrast);

/* Moves `inside`, from 0 to 1, towards the region with the most `pull` for the least outline.
 *
 * `cost` is above 0, and is that of a pixel's length of outline. `scratch` has room for
 * (3 * height + 2) * width values.
 */
void lk_settle(const float *pull, const float *cost, int width, int height, int steps,
               float *scratch, float *inside);

/* A picture divided into cells of LK_CELL pixels a side. Each array has one value a cell. */
typedef struct {
    int columns, rows;
    const uint8_t *colours;       /* BGR */
    const uint8_t *trimap;        /* 0 is ground, 255 is leaf, and anything else is in doubt */
    const uint8_t *leaf, *ground; /* how far to trust the cell's colour as that of each */
    float prior[4];               /* a weighted BGR and its weight, always added to the leaf's */
} lk_cells;

/* How much of each pixel of a BGR picture is leaf, from 0 to 255.
 *
 * A pixel in doubt is placed on the line between the mean colours of ground and leaf in the 5 x 5
 * cells round it. With no ground among them it is leaf.
 */
void lk_cover(const uint8_t *picture, const lk_cells *cells, uint8_t *cover);

/* Follows the level line at 127.5 that passes left of pixel (x, y), with the leaf on its right.
 *
 * That pixel must be above the level and its left neighbour not. Diagonal neighbours are joined.
 * Returns the number of points written, or -1 for a wrong start or more than `capacity` points.
 */
int lk_trace(const uint8_t *matte, int width, int height, int x, int y, float *points,
             int capacity);

/* cffi end */

#endif
