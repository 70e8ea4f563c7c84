/* Private to the library. */
#ifndef LEAFKEY_VISION_SELECT_H
#define LEAFKEY_VISION_SELECT_H

/* Hoare's selection: the value that sorting would put at `rank`. Reorders `values`. */
static inline float select_rank(float *values, int count, int rank)
{
    for (int first = 0, last = count - 1; first < last;) {
        float pivot = values[rank];
        int up = first, down = last;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (pivot < values[down])
                down--;
            if (up <= down) {
                float swapped = values[up];
                values[up++] = values[down];
                values[down--] = swapped;
            }
        }
        first = down < rank ? up : first;
        last = rank < up ? down : last;
    }
    return values[rank];
}

#endif
