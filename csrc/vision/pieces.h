/* Connected components by runs. The rules of vision.h hold here too.
 *
 * A leaf's mask is a few long runs in each row, so these take a step for each run where a labelled
 * picture takes one for each pixel.
 */
#ifndef LEAFKEY_VISION_PIECES_H
#define LEAFKEY_VISION_PIECES_H

#include "vision.h"

/* cffi begin */

/* Pixels of one row that are all over 127, or all not. It starts where the one before it ends. */
typedef struct {
    int32_t end; /* counted in pixels from the start of the mask */
    int32_t piece;
} lk_run;

typedef struct {
    int32_t is_solid; /* 1 if its pixels are over 127, and 0 if it is ground */
    int32_t area;
    int32_t left, top, right, bottom; /* `right` and `bottom` are just beyond it */
    int32_t left_row;                 /* the first row in which it reaches `left` */
    int32_t top_end;                  /* the column just beyond its first run in row `top` */
} lk_piece;

/* Parts a mask into runs, and numbers their pieces from 0 in the order of their first pixels.
 *
 * Solid pixels join at corners too, and ground only by its sides, as in lk_trace. `runs` has room
 * for one a pixel. Returns the number of runs, and writes that of pieces.
 */
int lk_find_pieces(const uint8_t *mask, int width, int height, lk_run *runs, int *piece_count);

/* The next three take the runs of lk_find_pieces, and arrays with an entry for each piece. */

void lk_measure_pieces(const uint8_t *mask, int width, const lk_run *runs, int count,
                       lk_piece *pieces);

/* Of the pieces that are `wanted`, marks those that hold a pixel of `seeds` other than 0. */
void lk_touch_pieces(const lk_run *runs, int count, const uint8_t *seeds, const uint8_t *wanted,
                     uint8_t *touched);

/* Paints the pieces that are `chosen` with 255, and the others with 0. */
void lk_paint_pieces(const lk_run *runs, int count, const uint8_t *chosen, uint8_t *mask);

/* cffi end */

#endif
