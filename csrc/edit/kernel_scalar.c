#include <math.h>
#include "kernel.h"
float lk_savings_scalar(const float *query, size_t rows, const float *columns, size_t length)
{
    float row[LK_MAX_SYMBOLS + 1] = {0};
    for (size_t i = 0; i < rows; i++, query += LK_FIELDS) {
        float diagonal = 0, left = 0;
        for (size_t j = 0; j < length; j++) {
            const float *c = columns + j * LK_FIELDS;
            float x = c[0] - query[0], y = c[1] - query[1], z = c[2] - query[2];
            float best = diagonal + (c[3] + query[3] - sqrtf(x * x + y * y + z * z));
            diagonal = row[j + 1];
            best = best > diagonal ? best : diagonal;
            row[j + 1] = left = best > left ? best : left;
        }
    }
    return row[length];
}
