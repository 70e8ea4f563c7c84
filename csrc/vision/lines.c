#include <math.h>
#include <stddef.h>

#include "vision.h"

enum { MOMENTS = 5 };

void lk_sum_lines(const uint8_t *grey, const uint8_t *zones, int width, int height,
                  float strongest, int zone_count, float *sums) {
    const float heaviest = strongest * strongest;
    for (int y = 1; y < height - 1; y++) {
        const uint8_t *row = grey + (size_t)y * width, *above = row - width, *below = row + width;
        for (int x = 1; x < width - 1; x++) {
            const int zone = zones[(size_t)y * width + x];
            if (zone == 0 || zone > zone_count) continue;
            /* Sobel's second derivatives, of which only the sum and difference are needed. */
            const int corners = above[x - 1] + above[x + 1] + below[x - 1] + below[x + 1];
            const float straight = (float)(2 * (row[x - 1] + row[x + 1] - above[x] - below[x]));
            const float slanted = (float)(above[x - 1] + below[x + 1] - above[x + 1] - below[x - 1]);
            const float strength = straight * straight + slanted * slanted;
            if (strength == 0.0f) continue;

            const int darker = corners > 4 * row[x];
            const float scale = (darker ? 1.0f : -1.0f) / sqrtf(strength);
            const float cosine = straight * scale, sine = slanted * scale;
            const float weight = strength < heaviest ? strength : heaviest;
            float *sum = sums + (2 * (zone - 1) + darker) * MOMENTS;
            sum[0] += weight;
            sum[1] += weight * cosine;
            sum[2] += weight * sine;
            sum[3] += weight * (cosine * cosine - sine * sine);
            sum[4] += weight * (2.0f * cosine * sine);
        }
    }
}
