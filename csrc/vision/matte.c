#include <stddef.h>
#include <string.h>

#include "vision.h"

/* Keeps noise from being stretched into an edge where leaf and ground look alike. */
static const float LEAST_CONTRAST_SQUARED = 300.0f;
static const float LEAST_WEIGHT = 1e-6f;

static void mix_cell(const uint8_t *picture, const float *leaf, const float *ground, int cell,
                     size_t width, uint8_t *matte) {
    const float per_leaf = 1.0f / (leaf[3] + LEAST_WEIGHT);
    const float per_ground = 1.0f / (ground[3] + LEAST_WEIGHT);
    float direction[3], offset = 0.0f, contrast = 0.0f;
    for (int channel = 0; channel < 3; channel++) {
        const float from = ground[channel] * per_ground;
        direction[channel] = leaf[channel] * per_leaf - from;
        offset -= direction[channel] * from;
        contrast += direction[channel] * direction[channel];
    }
    const float gain =
        255.0f / (contrast > LEAST_CONTRAST_SQUARED ? contrast : LEAST_CONTRAST_SQUARED);

    for (int y = 0; y < cell; y++) {
        for (int x = 0; x < cell; x++) {
            const uint8_t *pixel = picture + 3 * (y * width + x);
            float share = gain * (direction[0] * pixel[0] + direction[1] * pixel[1] +
                                  direction[2] * pixel[2] + offset) + 0.5f;
            share = share > 0.0f ? share : 0.0f; /* Also turns NaN into ground. */
            matte[y * width + x] = (uint8_t)(share < 255.0f ? share : 255.0f);
        }
    }
}

void lk_matte(const uint8_t *picture, const uint8_t *trimap, const float *leaf,
              const float *ground, int columns, int rows, int cell, uint8_t *matte) {
    const size_t width = (size_t)columns * cell;
    for (int row = 0; row < rows; row++) {
        const uint8_t *states = trimap + (size_t)row * columns;
        const size_t top = (size_t)row * cell * width;
        for (int column = 0; column < columns;) {
            const uint8_t state = states[column];
            const size_t corner = top + (size_t)column * cell;
            int end = column + 1;
            if (state == 0 || state == 255) {
                while (end < columns && states[end] == state) end++;
                for (int y = 0; y < cell; y++)
                    memset(matte + corner + y * width, state, (size_t)(end - column) * cell);
            } else {
                const size_t at = 4 * ((size_t)row * columns + column);
                mix_cell(picture + 3 * corner, leaf + at, ground + at, cell, width, matte + corner);
            }
            column = end;
        }
    }
}
