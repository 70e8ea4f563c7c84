/* Walks round the leaf in a matte, placing its edge between pixels. */
#include <stddef.h>

#include "vision.h"

static const float LEVEL = 127.5f;

typedef struct {
    const uint8_t *pixels;
    int width, height;
} Matte;

/* Beyond the frame is ground, so a leaf that the frame cuts still has a closed outline. */
static inline float value_at(Matte matte, int x, int y)
{
    if (x < 0 || y < 0 || x >= matte.width || y >= matte.height)
        return 0.0f;
    return matte.pixels[(size_t)y * matte.width + x];
}

int lk_trace(const uint8_t *matte, int width, int height, int x, int y, float *points,
             int capacity)
{
    const Matte field = {matte, width, height};
    if (value_at(field, x, y) < LEVEL || value_at(field, x - 1, y) > LEVEL)
        return -1;

    /* The walker stands on a leaf pixel and faces a ground pixel; the line passes between. */
    const int start_x = x, start_y = y;
    int out_x = -1, out_y = 0, count = 0;
    do {
        if (count >= capacity)
            return -1;
        const float inside = value_at(field, x, y);
        const float share = (inside - LEVEL) / (inside - value_at(field, x + out_x, y + out_y));
        points[2 * count] = (float)x + share * (float)out_x;
        points[2 * count + 1] = (float)y + share * (float)out_y;
        count++;

        const int on_x = -out_y, on_y = out_x;
        if (value_at(field, x + on_x + out_x, y + on_y + out_y) > LEVEL) { /* an inner corner */
            x += on_x + out_x, y += on_y + out_y;
            out_x = -on_x, out_y = -on_y;
        } else if (value_at(field, x + on_x, y + on_y) > LEVEL) { /* a straight edge */
            x += on_x, y += on_y;
        } else { /* an outer corner */
            out_x = on_x, out_y = on_y;
        }
    } while (x != start_x || y != start_y || out_x != -1);
    return count;
}
