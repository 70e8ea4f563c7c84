/* The layers of the leaf finder, in 16-bit fixed point. The rules of vision.h hold here too.
 *
 * All arithmetic is on whole numbers, so every instruction set gives the same result to the bit.
 */
#ifndef LEAFKEY_VISION_NETWORK_H
#define LEAFKEY_VISION_NETWORK_H

#include "vision.h"

/* cffi begin */

enum { LK_BORDER = 2, LK_CHANNEL_GROUP = 4 };

/* A picture of features. A pixel's `channels` lie together, and are whole groups of four.
 *
 * `values` also holds LK_BORDER pixels on every side, which filters read and nothing writes. They
 * are the zeros that pad a convolution.
 */
typedef struct {
    int16_t *values;
    int width, height, channels;
} lk_features;

/* One convolution. Each output is (its bias + its weighted sum) >> its shift, saturated. */
typedef struct {
    /* By row and column of the filter, pair of inputs, output, and input of the pair. A sum wraps
     * at 32 bits, which leaves room for 432 weights up to 127 and a bias up to 2^28. */
    const int16_t *weights;
    const int32_t *biases;
    const int32_t *shifts; /* from 0 to 31 */
    int side, stride, dilation;
    int16_t lowest; /* the least output: 0 makes a rectifier */
} lk_filters;

/* Convolves `in` into `out`. Returns 0, or -1 if a shift is out of range, the filters would read
 * past the border, or the channels are not whole groups. */
int lk_convolve(lk_isa isa, lk_features in, const lk_filters *filters, lk_features out);

/* Adds `coarse` to `fine`, each of its pixels to a square of `factor` a side, with saturation.
 * Returns 0, or -1 unless their channels are alike and the squares cover `fine`. */
int lk_add_enlarged(lk_features coarse, int factor, lk_features fine);

/* The one group of features of each pixel of a BGR picture: the sum of a row of `table` for each
 * of its colours. `table` is by colour, level from 0 to 255, and feature. Returns 0, or -1 unless
 * `out` has one group. */
int lk_look_up_colours(const uint8_t *picture, const int16_t *table, lk_features out);

/* cffi end */

#endif
