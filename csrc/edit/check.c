#include "check.h"

/* False for NaN, as every comparison with it is. */
static bool within(float value, float low, float high)
{
    return value >= low && value <= high;
}

static lk_status check_symbols(const lk_symbol *symbols, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!within(symbols[i].curvature, -1, 1) || !within(symbols[i].scale, 0, 1) ||
            !within(symbols[i].position, 0, 1))
            return LK_BAD_SYMBOL;
    return LK_OK;
}

lk_status lk_check_sequence(lk_sequence sequence)
{
    if (sequence.length > LK_MAX_SYMBOLS)
        return LK_TOO_LONG;
    return check_symbols(sequence.symbols, sequence.length);
}

lk_status lk_check_sequences(lk_sequences sequences, lk_weights weights)
{
    if (!within(weights.curvature, 0, LK_MAX_WEIGHT) || !within(weights.scale, 0, LK_MAX_WEIGHT) ||
        !within(weights.position, 0, LK_MAX_WEIGHT))
        return LK_BAD_WEIGHT;

    size_t symbol_count = 0;
    for (size_t i = 0; i < sequences.count; i++) {
        if (sequences.lengths[i] > LK_MAX_SYMBOLS)
            return LK_TOO_LONG;
        symbol_count += sequences.lengths[i];
    }
    return check_symbols(sequences.symbols, symbol_count);
}
