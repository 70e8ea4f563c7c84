/* Choosing the apex that goes with a base. In numpy this is fifty calls on a few dozen values. */
#include <math.h>

#include "curves.h"

enum { NEAREST = LK_BLADE_POINTS / 4, CHOICES = LK_BLADE_POINTS / 2 + 1, PLATEAU = 10 };

static inline double limited(double value, double highest)
{
    return fmin(fmax(value, 0), highest);
}

lk_unevenness lk_unevenness_of(const lk_blade *blade, uint8_t base, uint8_t apex)
{
    lk_point from = blade->curve[base], to = blade->curve[apex];
    double side = blade->swept[apex] - blade->swept[base], whole = blade->swept[LK_BLADE_POINTS];
    side += (to.x * from.y - to.y * from.x) / 2 - whole * floor(side / whole);
    double edge = (double)(uint8_t)(apex - base) / LK_BLADE_POINTS;
    return (lk_unevenness){fabs(2 * side - 1), fabs(2 * edge - 1)};
}

uint8_t lk_apex_from(const lk_blade *blade, uint8_t base, lk_point direction)
{
    double lengths[CHOICES], headings[CHOICES], fitness[CHOICES], longest = 0;
    for (int i = 0; i < CHOICES; i++) {
        lk_point from = blade->curve[base], to = blade->curve[(uint8_t)(base + NEAREST + i)];
        double x = to.x - from.x, y = to.y - from.y;
        lengths[i] = sqrt(x * x + y * y) + 1e-9;
        headings[i] = (x * direction.x + y * direction.y) / lengths[i];
        longest = lengths[i] > longest ? lengths[i] : longest;
    }
    /* A narrow leaf bends, and then its chord no longer halves it. */
    double breadth = fmin(1, 2 / (longest * longest));
    int best = 0;
    for (int i = 0; i < CHOICES; i++) {
        uint8_t apex = (uint8_t)(base + NEAREST + i);
        lk_unevenness uneven = lk_unevenness_of(blade, base, apex);
        fitness[i] = 3.0 * lengths[i] / longest + 0.5 * headings[i] -
                     breadth * (uneven.area + 4 * uneven.area * uneven.area) -
                     (0.7 * uneven.edge + 6 * uneven.edge * uneven.edge) +
                     0.5 * limited(blade->point[apex], 1.8) * blade->plainness +
                     0.35 * limited(-blade->point[apex], 1.5) * breadth;
        best = fitness[i] > fitness[best] ? i : best;
    }
    /* On a rounded end the top is flat, and its middle is steadier than its highest point. */
    double moment = 0, weights = 0;
    for (int i = best > PLATEAU ? best - PLATEAU : 0; i < CHOICES && i <= best + PLATEAU; i++) {
        double weight = exp((fitness[i] - fitness[best]) / 0.06);
        moment += weight * i, weights += weight;
    }
    return (uint8_t)(base + NEAREST + (int)rint(limited(moment / weights, CHOICES - 1)));
}
