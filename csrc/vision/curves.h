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

/* Adds the sharpest turns to the `known` tips, up to `capacity`, each over `span` from the others.
 *
 * `bends` is the turning at a span of 1. A turn is the mean heading of the next `span` edges less
 * that of the last, which can pass half a circle, so a hairpin is never mistaken for a slit. It
 * must reach `least`. `winding` and `peaks` are scratch for `count` values. Returns the number of
 * tips, or -1 unless `span` is from 1 to `count`.
 */
int lk_add_tips(const float *bends, int count, int span, double least, int32_t *tips, int known,
                int capacity, double *winding, int32_t *peaks);

/* A cross-section: a pair of points that face each other. */
typedef struct {
    int32_t behind, ahead; /* how many points each is from the tip */
    float gap;
    double along; /* the lesser of their distances from the tip, by the outline */
    lk_point middle;
} lk_section;

typedef struct {
    int32_t cut, half;    /* the last section before it flares into the blade; one halfway there */
    double width, neck;   /* its usual gap; the least from `half` to `cut` */
    double chord, length; /* from tip to cut: straight; by the outline, up to 1.3 chords */
    double near_tip, midway, near_blade; /* gaps */
} lk_projection;

/* Walks both ways from `tip`, round points `spacing` apart, until the sides part by over `widest`.
 *
 * `sections` and `scratch` hold `count` values. Returns the number of sections, 0 if the sides
 * part at once or never, or -1 for a tip that is not on the curve.
 */
int lk_measure_projection(const lk_point *curve, int count, int tip, double spacing, double widest,
                          lk_section *sections, float *scratch, lk_projection *projection);

/* As many as a byte can number, so that an index wraps round the blade by itself. */
enum { LK_BLADE_POINTS = 256 };

/* A blade of unit area about its centroid. Each array has a value for each of its points. */
typedef struct {
    const lk_point *curve;
    const double *swept; /* the area that a ray from the centroid has swept; then the whole area */
    const double *point; /* how sharply the edge turns, in radians: positive at a tip */
    double plainness;    /* from 0 to 1: how much it says that a place is a tip */
} lk_blade;

/* How unequally a line divides a blade, from 0 to 1. */
typedef struct {
    double area, edge;
} lk_unevenness;

lk_unevenness lk_unevenness_of(const lk_blade *blade, uint8_t base, uint8_t apex);

/* The best apex for a base: far off, pointed, and with as much leaf on either side. `direction` is
 * the unit vector along which a petiole enters the base, or else 0. */
uint8_t lk_apex_from(const lk_blade *blade, uint8_t base, lk_point direction);

/* For each row, the values that sorting would put at `ranks`. `buckets` and `scratch` each hold
 * `count` values.
 * A row with a NaN or an infinity gives NaN. Returns 0, or -1 for a rank outside the row. */
int lk_order_statistics(lk_isa isa, const float *rows, int row_count, int count,
                        const int32_t *ranks, int rank_count, int32_t *buckets, float *scratch,
                        float *chosen);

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
 * `capacity`. `owners` is scratch for `count` values.
 */
int lk_link_extrema(const float *curvature, int scales, int count, const float *floors,
                    const int32_t *reaches, int seed_scales, int32_t *owners, float *chains,
                    int capacity);

/* cffi end */

#endif
