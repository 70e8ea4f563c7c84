/* Closed curves, and signals that run round them. The rules of vision.h hold here too. */
#ifndef LEAFKEY_VISION_CURVES_H
#define LEAFKEY_VISION_CURVES_H

#include "vision.h"

/* cffi begin */

typedef struct {
    double x, y;
} lk_point;

double lk_perimeter(const lk_point *curve, int count);

/* Positive if the curve runs clockwise on the screen. */
double lk_area(const lk_point *curve, int count);

lk_point lk_centroid(const lk_point *curve, int count);

/* Evenly spaced points from the first of `path`: round to it again if `closed`, or else ending on
 * its last. Returns 0, or -1 for an empty path. */
int lk_resample(const lk_point *path, int count, bool closed, lk_point *even, int even_count);

/* The angle between the chords `span` points before and after each point, positive where convex.
 * Writes a row of `count` for each span. Returns 0, or -1 unless all are from 0 to `count`. */
int lk_turnings(lk_isa isa, const lk_point *curve, int count, const int32_t *spans, int span_count,
                float *turns);

/* For each row, the values that sorting would put at `ranks`. `scratch` holds `count` values.
 * A row with a NaN or an infinity gives NaN. Returns 0, or -1 for a rank outside the row. */
int lk_order_statistics(const float *rows, int row_count, int count, const int32_t *ranks,
                        int rank_count, float *scratch, float *chosen);

/* Writes a row of `count` for each of `sigmas`: the signal blurred so far, times that sigma.
 *
 * `scratch` holds 3 * `count` values. Returns 0, or -1 unless the sigmas rise from 0 with each
 * further blur at least 1 point and at most 25, and at most a fifth of `count`.
 */
int lk_scale_space(lk_isa isa, const float *signal, int count, const double *sigmas, int scales,
                   float *scratch, float *space);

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

/* cffi end */

#endif
