/* The descriptors of an upright outline that take one pass round it. vision.h's rules hold here.
 *
 * An upright outline has LK_POINTS evenly spaced points, clockwise from the base at (0, 0). Its
 * apex is at (0, -1), and has the index `apex`, so the left side comes before that and the right
 * side after. `space` is its curvature scale space: LK_SCALES rows of LK_POINTS, three an octave.
 *
 * Each function returns 0, or -1 unless 0 < apex < LK_POINTS.
 */
#ifndef LEAFKEY_VISION_OUTLINE_H
#define LEAFKEY_VISION_OUTLINE_H

#include "curves.h"

/* cffi begin */

enum { LK_POINTS = 1024, LK_SCALES = 13, LK_SYMBOL_ATTRIBUTES = 28 };
enum { LK_ZONES = 5, LK_OCTAVES = 5, LK_STRIPS = 16, LK_BEARINGS = 14 };

typedef struct {
    const lk_point *curve;
    const float *space;
    int apex;
    double extent; /* its width or its height, whichever is greater */
    double step;   /* from one point to the next, as a share of that */
} lk_outline;

/* Measures the symbols of one side, from the base to the apex, which are symbols too.
 *
 * at        has the outline index of each of the `count` teeth and pits between those two.
 * found     has three values for each, of which the first two are its sharpness and its size.
 * measured  receives `count` + 2 rows, whose columns margin/sequence.py explains.
 *
 * Also returns -1 if an index is not on the outline. */
int lk_measure_side(lk_outline outline, bool on_right, const int32_t *at, const float *found,
                    int count, float *measured);

/* The form of the edge's waves, an octave at a time, with the blade's own curve taken out.
 *
 * A bend is the difference of two scales an octave apart, and a slope is its integral: a saw tooth
 * differs from a scallop in its slopes. The moments are means over the flanks, which leave out the
 * base and the apex, after bends (b) and slopes (s) are scaled to a mean square near 1. */
typedef struct {
    float strength[LK_ZONES][LK_OCTAVES]; /* the mean size of a bend, from the base to the apex */
    float bbb[LK_OCTAVES], bbbb[LK_OCTAVES], sss[LK_OCTAVES], bbs[LK_OCTAVES], ssb[LK_OCTAVES];
    /* With the next octave's (B and S): teeth that carry smaller teeth, and on which flank. */
    float bB[LK_OCTAVES - 1], bbB[LK_OCTAVES - 1], magnitude_S[LK_OCTAVES - 1];
} lk_waves;

/* Also writes each octave's bends on the flanks to `flanks`, in rows of `*flank_count`, which is
 * less than LK_POINTS. Uses about 55 kB of stack. */
int lk_measure_waves(const float *space, int apex, lk_waves *waves, float *flanks,
                     int *flank_count);

/* Where the blade and its edge lie. */
typedef struct {
    /* In strips across the axis, from the lowest: the blade's width as a logarithm and as a share
     * of the greatest, and the root of the share of the edge. Then the lowest y, and the height. */
    float log_width[LK_STRIPS], width[LK_STRIPS], edge[LK_STRIPS], lowest, height;
    /* The root of the blade's share in each 10 degrees from the axis, which shows palmate lobes. */
    float fan[LK_BEARINGS];
    /* The edge's heading from base to apex, as a complex number: 1 is straight on, i outwards.
     * The means of its first four powers, and of its two parts in each zone. */
    float harmonics[4][2], onward[LK_ZONES], outward[LK_ZONES];
} lk_profiles;

int lk_measure_profiles(const lk_point *curve, int apex, lk_profiles *profiles);

/* cffi end */

#endif
