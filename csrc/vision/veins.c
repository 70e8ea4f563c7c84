/* Line strength and direction, summed over each run of pixels that share a zone.
 *
 * Of Sobel's three second derivatives only these are needed: `straight`, the difference between
 * the two axes, and `slanted`, that between the diagonals. They are cos 2t and sin 2t, scaled.
 */
#include <math.h>
#include <stddef.h>

#include "lanes.h"
#include "surface.h"

enum { SUMS = 2 * LK_MOMENTS };

typedef struct {
    const uint8_t *grey, *zones;
    int width, height;
    float heaviest;
} field;

static inline int end_of_run(const uint8_t *zones, int from, int limit)
{
    /* Eight bytes are all alike, and like the next, if they equal themselves moved by one. */
    int last = from;
    while (last + 8 < limit && memcmp(zones + last, zones + last + 1, 8) == 0)
        last += 8;
    while (last + 1 < limit && zones[last + 1] == zones[last])
        last++;
    return last + 1;
}

static inline bool is_zone(int zone)
{
    return zone > 0 && zone <= LK_MOST_ZONES;
}

static void add_scalar(const field *f, const uint8_t *at, double *sums)
{
    const uint8_t *above = at - f->width, *below = at + f->width;
    int rising = above[1] + below[-1], falling = above[-1] + below[1];
    float straight = (float)(2 * (at[-1] + at[1] - above[0] - below[0]));
    float slanted = (float)(falling - rising);
    float strength = straight * straight + slanted * slanted;
    if (strength == 0)
        return;

    bool darker = rising + falling > 4 * at[0];
    float scale = (darker ? 1 : -1) / sqrtf(strength);
    float cosine = straight * scale, sine = slanted * scale;
    float weight = strength < f->heaviest ? strength : f->heaviest;
    float moments[] = {1, cosine, sine, cosine * cosine - sine * sine, 2 * cosine * sine};
    for (int i = 0; i < LK_MOMENTS; i++)
        sums[darker * LK_MOMENTS + i] += weight * moments[i];
}

static void sum_scalar(const field *f, int from_row, double sums[][SUMS])
{
    for (int y = from_row; y < f->height - 1; y++)
        for (int x = 1; x < f->width - 1; x++) {
            size_t at = (size_t)y * f->width + x;
            if (is_zone(f->zones[at]))
                add_scalar(f, f->grey + at, sums[f->zones[at] - 1]);
        }
}

#ifdef LANES
VECTOR void add_vector(const field *f, const uint8_t *at, ints wanted, floats *sums)
{
    const uint8_t *above = at - f->width, *below = at + f->width;
    ints rising = widen(above + 1) + widen(below - 1);
    ints falling = widen(above - 1) + widen(below + 1);
    floats straight = to_floats(2 * (widen(at - 1) + widen(at + 1) - widen(above) - widen(below)));
    floats slanted = to_floats(falling - rising);
    floats strength = straight * straight + slanted * slanted;

    ints darker = rising + falling > 4 * widen(at);
    floats scale = inverse_root(greater(strength, all(1)));
    scale = choose(darker, scale, -scale);
    floats cosine = straight * scale, sine = slanted * scale;
    floats weight = only_if(wanted, lesser(strength, all(f->heaviest)));
    floats moments[] = {all(1), cosine, sine, cosine * cosine - sine * sine, 2 * cosine * sine};
    UNROLL
    for (int i = 0; i < LK_MOMENTS; i++) {
        sums[i] += only_if(~darker, weight * moments[i]);
        sums[LK_MOMENTS + i] += only_if(darker, weight * moments[i]);
    }
}

VECTOR int sum_vector(field f, double sums[][SUMS])
{
    int last_fit = f.width - 1 - LANES;
    if (last_fit < 1)
        return 0;
    floats by_lane[LK_MOST_ZONES][SUMS] = {{{0}}};
    for (int y = 1; y < f.height - 1; y++) {
        const uint8_t *row = f.grey + (size_t)y * f.width, *zones = f.zones + (size_t)y * f.width;
        for (int from = 1, end; from < f.width - 1; from = end) {
            end = end_of_run(zones, from, f.width - 1);
            for (int x = from; x < end && is_zone(zones[from]); x += LANES) {
                int start = x < last_fit ? x : last_fit;
                ints columns = start + lane_numbers();
                ints wanted = (columns >= x) & (columns < end);
                add_vector(&f, row + start, wanted, by_lane[zones[from] - 1]);
            }
        }
    }
    for (int zone = 0; zone < LK_MOST_ZONES; zone++)
        for (int i = 0; i < SUMS; i++)
            sums[zone][i] = total(by_lane[zone][i]);
    return f.height;
}
#endif

void lk_sum_veins(lk_isa isa, const uint8_t *grey, const uint8_t *zones, int width, int height,
                  float strongest, float *sums, int32_t *pixels)
{
    field f = {grey, zones, width, height, strongest * strongest};
    double exact[LK_MOST_ZONES][SUMS] = {{0}};
    sum_scalar(&f, 1 + IF_VECTOR(isa, sum_vector(f, exact)), exact);
    for (int i = 0; i < LK_MOST_ZONES * SUMS; i++)
        sums[i] = (float)exact[i / SUMS][i % SUMS];

    memset(pixels, 0, LK_MOST_ZONES * sizeof *pixels);
    for (int from = 0, end; from < width * height; from = end) {
        end = end_of_run(zones, from, width * height);
        if (is_zone(zones[from]))
            pixels[zones[from] - 1] += end - from;
    }
}
