/* The points of an outline that could be the end of a petiole. */
#include "curves.h"

/* For an index at most one lap outside. */
static inline int wrap(int index, int count)
{
    return index < 0 ? index + count : index >= count ? index - count : index;
}

/* The bends under a tent of half-width `span`. One step on, the tent gains the `span` bends ahead
 * and loses the `span` behind, so its width costs nothing. */
static void wind(const float *bends, int count, int span, double *winding)
{
    double sum = 0, gain = 0;
    for (int i = 1 - span; i <= span; i++) {
        double bend = bends[wrap(i, count)];
        sum += (span - (i < 0 ? -i : i)) * bend;
        gain += i > 0 ? bend : -bend;
    }
    for (int i = 0; i < count; i++) {
        int next = wrap(i + 1, count);
        winding[i] = sum / span;
        sum += gain;
        gain += (double)bends[wrap(next + span, count)] - 2.0 * bends[next] +
                bends[wrap(next - span, count)];
    }
}

static bool is_apart(int point, const int32_t *tips, int known, int span, int count)
{
    for (int i = 0; i < known; i++) {
        int gap = point > tips[i] ? point - tips[i] : tips[i] - point;
        if (gap <= span || gap >= count - span)
            return false;
    }
    return true;
}

int lk_add_tips(const float *bends, int count, int span, double least, int32_t *tips, int known,
                int capacity, double *winding, int32_t *peaks)
{
    if (span < 1 || span > count)
        return -1;
    wind(bends, count, span, winding);
    int left = 0;
    for (int i = 0; i < count; i++)
        if (winding[i] >= least && winding[i] > winding[wrap(i - 1, count)] &&
            winding[i] >= winding[wrap(i + 1, count)])
            peaks[left++] = i;

    while (left > 0 && known < capacity) {
        int highest = 0;
        for (int i = 1; i < left; i++)
            highest = winding[peaks[i]] > winding[peaks[highest]] ? i : highest;
        if (is_apart(peaks[highest], tips, known, span, count))
            tips[known++] = peaks[highest];
        peaks[highest] = peaks[--left];
    }
    return known;
}
