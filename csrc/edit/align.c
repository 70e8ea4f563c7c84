/* The edit distance as the paper states it, with the path traced back. */
#include <math.h>

#include "check.h"

enum step { DELETE, INSERT, SUBSTITUTE };

static double substitution_cost(lk_symbol from, lk_symbol to, lk_weights weights)
{
    double curvature = (double)from.curvature - to.curvature;
    double scale = (double)from.scale - to.scale;
    double position = (double)from.position - to.position;
    return sqrt(weights.curvature * curvature * curvature + weights.scale * scale * scale +
                weights.position * position * position);
}

static lk_score align_pair(lk_sequence source, lk_sequence target, lk_weights weights,
                           int16_t *partners)
{
    uint8_t last_step[LK_MAX_SYMBOLS][LK_MAX_SYMBOLS];
    double insertion[LK_MAX_SYMBOLS];
    double costs[LK_MAX_SYMBOLS + 1]; /* one row of the table, overwritten from the left */

    costs[0] = 0;
    for (size_t j = 0; j < target.length; j++) {
        insertion[j] = sqrt(target.symbols[j].scale);
        costs[j + 1] = costs[j] + insertion[j];
        partners[j] = LK_INSERTED;
    }
    double target_gaps = costs[target.length];

    for (size_t i = 0; i < source.length; i++) {
        double deletion = sqrt(source.symbols[i].scale);
        double diagonal = costs[0];
        double left = costs[0] += deletion;
        for (size_t j = 0; j < target.length; j++) {
            double substituted =
                diagonal + substitution_cost(source.symbols[i], target.symbols[j], weights);
            double deleted = costs[j + 1] + deletion;
            double inserted = left + insertion[j];
            double from_above = substituted < deleted ? substituted : deleted;
            uint8_t step = substituted <= deleted ? SUBSTITUTE : DELETE;
            last_step[i][j] = inserted < from_above ? INSERT : step;
            diagonal = costs[j + 1];
            costs[j + 1] = left = inserted < from_above ? inserted : from_above;
        }
    }

    for (size_t i = source.length, j = target.length; i > 0 && j > 0;) {
        enum step step = last_step[i - 1][j - 1];
        i -= step != INSERT;
        j -= step != DELETE;
        if (step == SUBSTITUTE)
            partners[j] = (int16_t)i;
    }

    double cost = costs[target.length];
    double gaps = costs[0] + target_gaps;
    return (lk_score){cost, gaps > 0 ? fmin(2 * cost / (cost + gaps), 1) : 0};
}

lk_status lk_align(lk_sequence source, lk_sequences targets, lk_weights weights, lk_score *scores,
                   int16_t *partners)
{
    lk_status status = lk_check_sequence(source);
    if (status == LK_OK)
        status = lk_check_sequences(targets, weights);
    if (status != LK_OK)
        return status;

    for (size_t i = 0, start = 0; i < targets.count; start += targets.lengths[i++]) {
        lk_sequence target = {targets.symbols + start, targets.lengths[i]};
        scores[i] = align_pair(source, target, weights, partners + start);
    }
    return LK_OK;
}
