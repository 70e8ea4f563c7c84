/* Quantiles without a sort: values are dealt into buckets, and only a few of those are searched. */
#include <math.h>
#include <stddef.h>

#include "curves.h"
#include "select.h"

enum { BUCKETS = 512 };

typedef struct {
    float lowest, per_unit;
} bucketing;

static inline int bucket_of(bucketing scale, float value)
{
    float place = (value - scale.lowest) * scale.per_unit;
    return place < BUCKETS - 1 ? (int)place : BUCKETS - 1;
}

/* `lowest` is NaN unless every value is finite. */
static bucketing spanning(const float *row, int count)
{
    float lowest = row[0], highest = row[0];
    bool finite = true;
    for (int i = 0; i < count; i++) {
        lowest = row[i] < lowest ? row[i] : lowest;
        highest = row[i] > highest ? row[i] : highest;
        finite &= isfinite(row[i]);
    }
    return (bucketing){finite ? lowest : NAN, BUCKETS / (highest - lowest + 1e-30f)};
}

/* Afterwards bucket b lies in `dealt` from starts[b] up to starts[b + 1]. */
static void deal(const float *row, int count, bucketing scale, float *dealt, int *starts)
{
    for (int i = 0; i < count; i++)
        starts[bucket_of(scale, row[i])]++;
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        starts[bucket + 1] += starts[bucket];
    for (int i = 0; i < count; i++)
        dealt[--starts[bucket_of(scale, row[i])]] = row[i];
}

int lk_order_statistics(const float *rows, int row_count, int count, const int32_t *ranks,
                        int rank_count, float *scratch, float *chosen)
{
    for (int i = 0; i < rank_count; i++)
        if (ranks[i] < 0 || ranks[i] >= count)
            return -1;

    for (int at = 0; at < row_count && rank_count > 0; at++) {
        const float *row = rows + (size_t)at * count;
        bucketing scale = spanning(row, count);
        int starts[BUCKETS + 1] = {0};
        deal(row, count, scale, scratch, starts);
        for (int i = 0; i < rank_count; i++) {
            int bucket = bucket_of(scale, scratch[ranks[i]]);
            int first = starts[bucket], size = starts[bucket + 1] - first;
            *chosen++ =
                isnan(scale.lowest) ? NAN : select_rank(scratch + first, size, ranks[i] - first);
        }
    }
    return 0;
}
