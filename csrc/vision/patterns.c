#include <stddef.h>

#include "vision.h"

enum { NEIGHBOURS = 8, PATTERNS = 256, RUN = 256 };

void lk_count_patterns(const uint8_t *grey, const uint8_t *zones, int width, int height,
                       int straight, int diagonal, int margin, int zone_count, int32_t *counts) {
    if (diagonal < 0 || straight < diagonal || margin < 0 || margin > 255) return;
    const ptrdiff_t down = (ptrdiff_t)straight * width, slant = (ptrdiff_t)diagonal * width;
    const ptrdiff_t ring[NEIGHBOURS] = {straight,  slant + diagonal,  down,  slant - diagonal,
                                        -straight, -slant - diagonal, -down, -slant + diagonal};
    const uint8_t step = (uint8_t)margin;

    for (int y = straight; y < height - straight; y++) {
        for (int x = straight; x < width - straight; x += RUN) {
            const int length = width - straight - x < RUN ? width - straight - x : RUN;
            const uint8_t *centre = grey + (size_t)y * width + x;
            const uint8_t *zone = zones + (size_t)y * width + x;
            uint8_t bright[RUN], dark[RUN];
            for (int i = 0; i < length; i++) {
                const uint8_t above = centre[i] > 255 - step ? 255 : (uint8_t)(centre[i] + step);
                const uint8_t below = centre[i] < step ? 0 : (uint8_t)(centre[i] - step);
                uint8_t brighter = 0, darker = 0;
                for (int bit = 0; bit < NEIGHBOURS; bit++) {
                    const uint8_t neighbour = centre[i + ring[bit]];
                    brighter |= neighbour > above ? 1 << bit : 0;
                    darker |= neighbour < below ? 1 << bit : 0;
                }
                bright[i] = brighter, dark[i] = darker;
            }
            for (int i = 0; i < length; i++) {
                if (zone[i] == 0 || zone[i] > zone_count) continue;
                int32_t *pair = counts + (zone[i] - 1) * 2 * PATTERNS;
                pair[bright[i]]++;
                pair[PATTERNS + dark[i]]++;
            }
        }
    }
}
