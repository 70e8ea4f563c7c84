/* What a bank hands to a kernel. Private to the library.
 *
 * The kernels turn the problem round. Deleting one sequence and inserting the other costs the sum
 * of all gaps, and substituting b for a saves
 *
 *     gap(a) + gap(b) - |a - b|
 *
 * of that. So the cheapest path is the one that saves most, and a table of savings needs only
 *
 *     cell = max(above, left, diagonal + saving)
 *
 * Its borders are zero, and a pair that saves nothing changes nothing. That makes padding
 * harmless, and lets a kernel skip the pairs that lie too far apart along the leaf to save.
 */
#ifndef LEAFKEY_EDIT_KERNEL_H
#define LEAFKEY_EDIT_KERNEL_H

#include "edit.h"

enum {
    LK_MAX_LANES = 8,
    LK_STRIP_ROWS = 4, /* query symbols handled in one sweep, so that each load serves four cells */
    LK_ZONES = 64      /* equal slices of the leaf from base to apex */
};

/* Put before a loop over a strip, which must be unrolled to stay in registers. */
#define LK_UNROLL _Pragma("GCC unroll 8")

/* A symbol with the weights multiplied in, so that |a - b| is a plain Euclidean distance. */
enum { LK_CURVATURE, LK_SCALE, LK_POSITION, LK_GAP, LK_FIELDS };

/* A few rows of the table: consecutive symbols of the query. */
typedef struct {
    float rows[LK_STRIP_ROWS][LK_FIELDS];
    uint8_t first_zone, last_zone; /* that any of them reaches */
} lk_strip;

/* The columns of the table: sequences of like length, one in each vector lane. */
typedef struct {
    uint8_t first_column[LK_ZONES]; /* no column before this one reaches up to the zone */
    uint8_t end_column[LK_ZONES];   /* no column from this one on reaches down to the zone */
    uint32_t filled;                /* lanes that hold a sequence */
    size_t index[LK_MAX_LANES];     /* of each lane's sequence, in the caller's order */
    float gaps[LK_MAX_LANES];       /* the cost of deleting all of it */
    float *columns;                 /* [longest][LK_FIELDS][lanes] */
} lk_group;

/* Writes, for each lane, the most that substitutions can save. */
typedef void lk_kernel(const lk_strip *strips, size_t strip_count, const lk_group *group,
                       float *savings);

lk_kernel lk_savings_scalar; /* 1 lane */
lk_kernel lk_savings_neon;   /* 4 lanes */
lk_kernel lk_savings_avx2;   /* 8 lanes */

#endif
