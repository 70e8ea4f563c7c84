/* Closes an outline like a zip from one of its tips, and measures the stub that this shuts off. */
#include <math.h>

#include "curves.h"
#include "select.h"

/* A side may take this many points at once, so that a bud or a speck does not jam the zip. */
enum { LONGEST_STRIDE = 12, FEWEST_STITCHES = 6 };

typedef struct {
    const lk_point *curve;
    int count, tip;
} outline;

static inline lk_point point_at(outline o, int offset)
{
    int index = o.tip + offset;
    return o.curve[index < 0 ? index + o.count : index >= o.count ? index - o.count : index];
}

/* Single precision is ample, and lets the equal gaps of a pixel-straight edge tie. */
static inline float gap_squared(lk_point a, lk_point b)
{
    float across = (float)a.x - (float)b.x, down = (float)a.y - (float)b.y;
    return across * across + down * down;
}

/* Advances whichever side keeps the two closer. */
static lk_stitch stitch_after(outline o, lk_stitch last)
{
    lk_point behind = point_at(o, -last.behind), ahead = point_at(o, last.ahead);
    float best = INFINITY;
    int move = -1;
    for (int stride = 1; stride <= LONGEST_STRIDE; stride++) {
        float by_behind = gap_squared(point_at(o, -last.behind - stride), ahead);
        float by_ahead = gap_squared(behind, point_at(o, last.ahead + stride));
        if (by_behind < best)
            best = by_behind, move = -stride;
        if (by_ahead < best)
            best = by_ahead, move = stride;
    }
    return (lk_stitch){.behind = last.behind + (move < 0 ? -move : 0),
                       .ahead = last.ahead + (move > 0 ? move : 0),
                       .gap = sqrtf(best)};
}

/* Returns the number of stitches, or 0 if the two sides meet before they part by `widest`. */
static int zip(outline o, double spacing, double widest, lk_stitch *stitches)
{
    lk_stitch stitch = {.behind = 1, .ahead = 1};
    for (int steps = 0; stitch.behind + stitch.ahead + LONGEST_STRIDE < o.count;) {
        stitch = stitch_after(o, stitch);
        lk_point behind = point_at(o, -stitch.behind), ahead = point_at(o, stitch.ahead);
        stitch.middle = (lk_point){(behind.x + ahead.x) / 2, (behind.y + ahead.y) / 2};
        stitch.along = spacing * (stitch.behind < stitch.ahead ? stitch.behind : stitch.ahead);
        stitches[steps++] = stitch;
        if (!(stitch.gap <= widest))
            return steps;
    }
    return 0;
}

/* The lower quartile of the gaps, leaving out the rounded end. */
static float width_of(const lk_stitch *stitches, int steps, float *gaps)
{
    int count = 0;
    for (int i = 0; i < steps; i++)
        if (stitches[i].along > 0.12 * stitches[steps - 1].along || i == steps - 1)
            gaps[count++] = stitches[i].gap;
    return select_rank(gaps, count, count / 4);
}

static double gap_at(const lk_stitch *stitches, int steps, double along)
{
    int next = 0;
    while (next < steps && stitches[next].along <= along)
        next++;
    if (next == 0 || next == steps)
        return stitches[next == 0 ? 0 : steps - 1].gap;
    lk_stitch from = stitches[next - 1], to = stitches[next];
    return from.gap + (to.gap - from.gap) * (along - from.along) / (to.along - from.along);
}

int lk_measure_stub(const lk_point *curve, int count, int tip, double spacing, double widest,
                    lk_stitch *stitches, float *scratch, lk_stub *stub)
{
    if (tip < 0 || tip >= count)
        return -1;
    int steps = zip((outline){curve, count, tip}, spacing, widest, stitches);
    if (steps < FEWEST_STITCHES)
        return 0;

    stub->width = width_of(stitches, steps, scratch);
    stub->cut = steps - 1;
    while (stub->cut > 0 && stitches[stub->cut].gap > 1.5 * stub->width + 1.5)
        stub->cut--;
    lk_stitch cut = stitches[stub->cut];
    stub->half = stub->cut;
    stub->neck = cut.gap;
    while (stub->half > 0 && stitches[stub->half - 1].along >= cut.along / 2)
        stub->neck = fmin(stub->neck, stitches[--stub->half].gap);

    stub->chord = hypot(cut.middle.x - curve[tip].x, cut.middle.y - curve[tip].y);
    stub->length = fmin(cut.along, 1.3 * stub->chord);
    stub->near_tip = gap_at(stitches, steps, 0.25 * stub->length);
    stub->near_blade = gap_at(stitches, steps, 0.8 * stub->length);
    stub->midway = gap_at(stitches, steps, 0.45 * cut.along);
    return steps;
}
