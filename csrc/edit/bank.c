#include <math.h>
#include "check.h"
#include "kernel.h"
struct lk_bank { lk_weights weights; size_t count; float data[]; };
static float prepare(const lk_symbol *s, size_t n, lk_weights w, float *out)
{
    float gaps = 0;
    for (size_t i = 0; i < n; i++, out += LK_FIELDS) {
        out[0] = s[i].curvature * sqrtf(w.curvature);
        out[1] = s[i].scale * sqrtf(w.scale);
        out[2] = s[i].position * sqrtf(w.position);
        gaps += out[3] = sqrtf(s[i].scale);
    }
    return gaps;
}
size_t lk_bank_size(lk_sequences sequences, lk_isa isa)
{
    (void)isa;
    size_t size = sizeof(lk_bank);
    for (size_t i = 0; i < sequences.count; i++) size += 8 + 16 * (size_t)sequences.lengths[i];
    return size;
}
lk_status lk_bank_init(lk_bank *bank, size_t size, lk_sequences sequences, lk_weights weights, lk_isa isa)
{
    lk_status status = lk_check_sequences(sequences, weights);
    if (status != LK_OK) return status;
    if (size < lk_bank_size(sequences, isa)) return LK_NO_ROOM;
    bank->weights = weights; bank->count = sequences.count;
    float *out = bank->data;
    for (size_t i = 0; i < sequences.count; i++) {
        size_t n = sequences.lengths[i];
        out[0] = n; out[1] = prepare(sequences.symbols, n, weights, out + 2);
        sequences.symbols += n; out += 2 + 4 * n;
    }
    return LK_OK;
}
lk_status lk_bank_distances(const lk_bank *bank, lk_sequence query, float *distances)
{
    lk_status status = lk_check_sequence(query);
    if (status != LK_OK) return status;
    float rows[LK_MAX_SYMBOLS * LK_FIELDS];
    float query_gaps = prepare(query.symbols, query.length, bank->weights, rows);
    const float *in = bank->data;
    for (size_t i = 0; i < bank->count; i++, in += 2 + 4 * (size_t)in[0]) {
        float gaps = query_gaps + in[1];
        float cost = fmaxf(gaps - lk_savings_scalar(rows, query.length, in + 2, (size_t)in[0]), 0);
        distances[i] = gaps > 0 ? 2 * cost / (cost + gaps) : 0;
    }
    return LK_OK;
}
