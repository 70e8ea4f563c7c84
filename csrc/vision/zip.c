#include <math.h>

#include "vision.h"

/* A side may take this many points at once, so that a bud or a speck does not jam the zip. */
enum { LONGEST_STRIDE = 12 };

static inline float gap_squared(const float *points, int count, int tip, int behind, int ahead) {
    const int first = tip - behind + (tip < behind ? count : 0);
    const int second = tip + ahead - (tip + ahead >= count ? count : 0);
    const float dx = points[2 * first] - points[2 * second];
    const float dy = points[2 * first + 1] - points[2 * second + 1];
    return dx * dx + dy * dy;
}

int lk_zip(const float *points, int count, int tip, float widest, int32_t *behind, int32_t *ahead,
           float *gaps) {
    if (tip < 0 || tip >= count) return -1;
    int back = 1, forth = 1, steps = 0;
    while (back + forth + LONGEST_STRIDE < count) {
        float best = INFINITY;
        int best_back = back + 1, best_forth = forth;
        for (int stride = 1; stride <= LONGEST_STRIDE; stride++) {
            const float by_back = gap_squared(points, count, tip, back + stride, forth);
            const float by_forth = gap_squared(points, count, tip, back, forth + stride);
            if (by_back < best) best = by_back, best_back = back + stride, best_forth = forth;
            if (by_forth < best) best = by_forth, best_back = back, best_forth = forth + stride;
        }
        back = best_back, forth = best_forth;
        behind[steps] = back, ahead[steps] = forth, gaps[steps] = sqrtf(best);
        if (!(gaps[steps++] <= widest)) break;
    }
    return steps;
}
