/* The loops between a picture and its description that OpenCV has no call for.
 *
 * The caller owns all memory, and no function allocates or keeps state, so any number of
 * threads may call at once. Images are row-major without padding. Points are (x, y) pairs with
 * y downwards and pixel centres at whole numbers. A negative result is a refusal.
 */
#ifndef LEAFKEY_VISION_H
#define LEAFKEY_VISION_H

#include <stdint.h>

/* cffi begin */

/* How much of each pixel is leaf, from 0 to 255, computed only along the leaf's edge.
 *
 * The picture (BGR) is `columns` x `rows` cells of `cell` x `cell` pixels. `trimap` has a byte a
 * cell: 0 is ground, 255 is leaf, and anything else is in doubt. `leaf` and `ground` have four
 * floats a cell: a weighted sum of nearby blue, green and red, and the sum of the weights. A pixel
 * in doubt is placed on the line from the one colour to the other.
 */
void lk_matte(const uint8_t *picture, const uint8_t *trimap, const float *leaf,
              const float *ground, int columns, int rows, int cell, uint8_t *matte);

/* Follows the level line at 127.5 that passes left of pixel (x, y), with the leaf on its right.
 *
 * That pixel must be above the level and its left neighbour not. Diagonal neighbours are joined.
 * Returns the number of points written, or -1 for a wrong start or more than `capacity` points.
 */
int lk_trace(const uint8_t *matte, int width, int height, int x, int y, float *points,
             int capacity);

/* Walks both ways round a closed outline from `tip`, closing it like a zip.
 *
 * Each step advances whichever side keeps the two closer. It records how far each side has come
 * (`behind`, `ahead`) and the gap between them, until the gap exceeds `widest`. The three arrays
 * hold `count` values. Returns the number of steps.
 */
int lk_zip(const float *points, int count, int tip, float widest, int32_t *behind, int32_t *ahead,
           float *gaps);

/* Links the extrema of curvature into chains from the finest scale to the coarsest.
 *
 * `curvature` has `scales` rows of `count` values round a closed outline. An extremum counts if
 * it reaches `floors[scale]`, and continues a chain of its sign within `reaches[scale]` points.
 * Chains may start in the first `seed_scales` rows. Each is five floats in `chains`: its index
 * when found, its index when last seen, its last scale (with a fraction for how nearly it
 * survived another), its summed curvature, and its first scale. Returns how many, at most
 * `capacity`.
 */
int lk_link_extrema(const float *curvature, int scales, int count, const float *floors,
                    const int32_t *reaches, int seed_scales, float *chains, int capacity);

/* Counts rotation-invariant local binary patterns on a ring of eight neighbours.
 *
 * The ring's neighbours lie `straight` pixels away along the axes and `diagonal` pixels along
 * both axes at the corners. A neighbour sets a bit of the bright pattern if it exceeds the centre
 * by more than `margin`, and of the dark pattern if it falls as far below. `zones` gives each
 * pixel's zone from 1 to `zone_count`, or 0 to skip it. Adds to counts[zone - 1][dark][pattern],
 * which has 256 patterns.
 */
void lk_count_patterns(const uint8_t *grey, const uint8_t *zones, int width, int height,
                       int straight, int diagonal, int margin, int zone_count, int32_t *counts);

/* Sums the strength and direction of the lines in a picture, zone by zone.
 *
 * A line is where the second derivative is much greater one way than the other. Its weight is
 * that difference squared, up to `strongest` squared. With t the angle of its cross-section from
 * the x axis, adds the weight times (1, cos 2t, sin 2t, cos 4t, sin 4t) to
 * sums[zone - 1][darker than its sides][5]. `zones` is as above.
 */
void lk_sum_lines(const uint8_t *grey, const uint8_t *zones, int width, int height,
                  float strongest, int zone_count, float *sums);

/* cffi end */

#endif
