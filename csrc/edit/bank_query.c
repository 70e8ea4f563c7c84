/* Runs a query past a bank. */
#include <string.h>

#include "bank.h"
#include "check.h"

enum { MAX_STRIPS = (LK_MAX_SYMBOLS + LK_STRIP_ROWS - 1) / LK_STRIP_ROWS };

/* Returns the cost of deleting the whole query. */
static float cut_into_strips(lk_sequence query, lk_weights roots, lk_strip *strips, size_t count)
{
    float gaps = 0;
    for (size_t i = 0; i < count * LK_STRIP_ROWS; i++) {
        lk_strip *strip = &strips[i / LK_STRIP_ROWS];
        float *row = strip->rows[i % LK_STRIP_ROWS];
        if (i < query.length) {
            weigh(query.symbols[i], roots, row);
            gaps += row[LK_GAP];
            zones reach = reach_of(query.symbols[i].position, row[LK_GAP], roots);
            bool opens_strip = i % LK_STRIP_ROWS == 0;
            if (opens_strip || reach.first < strip->first_zone)
                strip->first_zone = reach.first;
            if (opens_strip || reach.last > strip->last_zone)
                strip->last_zone = reach.last;
        } else {
            memcpy(row, PADDING, sizeof PADDING);
        }
        row[LK_SCALE] = with_last_bit(row[LK_SCALE], 0);
    }
    return gaps;
}

lk_status lk_bank_distances(const lk_bank *bank, lk_sequence query, float *distances)
{
    lk_status status = lk_check_sequence(query);
    if (status != LK_OK)
        return status;

    lk_strip strips[MAX_STRIPS];
    size_t strip_count = divide_up(query.length, LK_STRIP_ROWS);
    float query_gaps = cut_into_strips(query, bank->roots, strips, strip_count);

    for (const lk_group *group = bank->groups; group < bank->groups + bank->group_count; group++) {
        float savings[LK_MAX_LANES];
        KERNELS[bank->isa].savings(strips, strip_count, group, savings);
        for (size_t lane = 0; lane < group->filled; lane++) {
            float gaps = query_gaps + group->gaps[lane];
            float cost = gaps - savings[lane];
            distances[group->index[lane]] = cost > 0 ? 2 * cost / (cost + gaps) : 0;
        }
    }
    return LK_OK;
}
