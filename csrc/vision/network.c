/* Direct convolution. A tile of pixels by outputs stays in registers until its sums are whole. */
#include <stddef.h>

#include "lanes.h"
#include "network.h"

enum { GROUP = LK_CHANNEL_GROUP, WIDEST = 2 * LK_BORDER + 1 };

static inline int16_t *pixel_at(lk_features features, int x, int y)
{
    ptrdiff_t row = features.width + 2 * LK_BORDER;
    return features.values + ((y + LK_BORDER) * row + x + LK_BORDER) * features.channels;
}

/* The pixel under one tap of the filter that is centred on output (x, y). */
static inline const int16_t *under(lk_features in, const lk_filters *filters, int x, int y, int row,
                                   int column)
{
    return pixel_at(in, x * filters->stride + (column - filters->side / 2) * filters->dilation,
                    y * filters->stride + (row - filters->side / 2) * filters->dilation);
}

static inline int16_t saturated(int32_t value, int16_t lowest)
{
    return (int16_t)(value < lowest ? lowest : value > INT16_MAX ? INT16_MAX : value);
}

static void pixel_scalar(lk_features in, const lk_filters *filters, lk_features out, int x, int y)
{
    for (int output = 0; output < out.channels; output++) {
        const int16_t *weights = filters->weights + 2 * output;
        uint32_t sum = (uint32_t)filters->biases[output];
        for (int row = 0; row < filters->side; row++)
            for (int column = 0; column < filters->side; column++) {
                const int16_t *inputs = under(in, filters, x, y, row, column);
                for (int i = 0; i < in.channels; i += 2, weights += 2 * out.channels)
                    sum += (uint32_t)(inputs[i] * weights[0]) +
                           (uint32_t)(inputs[i + 1] * weights[1]);
            }
        pixel_at(out, x, y)[output] =
            saturated((int32_t)sum >> filters->shifts[output], filters->lowest);
    }
}

#ifdef LANES
/* Nine divides the width of each of the finder's layers, and their sums just fit the registers. */
enum { TILE_PIXELS = 9, TILE_OUTPUTS = 8 };
/* Pairs of inputs. NEON multiplies by any lane of one load, and AVX2 must load each pair. */
enum { AT_ONCE = NEON_OR_AVX2(4, 1) };
#define INLINED __attribute__((always_inline)) VECTOR

#ifdef LK_HAS_NEON
typedef struct {
    int32x4_t low, high;
} eight_ints;

/* A lane must be named by a constant. */
#define ADD_PAIR(sums, both, inputs, lane)                                                         \
    (sums.low = vmlal_laneq_s16(sums.low, vget_low_s16(both.val[0]), inputs, lane),                \
     sums.high = vmlal_high_laneq_s16(sums.high, both.val[0], inputs, lane),                       \
     sums.low = vmlal_laneq_s16(sums.low, vget_low_s16(both.val[1]), inputs, lane + 1),            \
     sums.high = vmlal_high_laneq_s16(sums.high, both.val[1], inputs, lane + 1), sums)

/* Adds one of two or four pairs of inputs, weighted for eight outputs. */
VECTOR eight_ints with_pair(eight_ints sums, const int16_t *from, int pair, int pairs,
                            const int16_t *weights)
{
    int16x8_t inputs = pairs == 4 ? vld1q_s16(from) : vcombine_s16(vld1_s16(from), vdup_n_s16(0));
    int16x8x2_t both = vld2q_s16(weights);
    return pair == 0   ? ADD_PAIR(sums, both, inputs, 0)
           : pair == 1 ? ADD_PAIR(sums, both, inputs, 2)
           : pair == 2 ? ADD_PAIR(sums, both, inputs, 4)
                       : ADD_PAIR(sums, both, inputs, 6);
}

VECTOR void store_outputs(int16_t *to, eight_ints sums, eight_ints shifts, int16_t lowest)
{
    int16x4_t low = vqmovn_s32(vshlq_s32(sums.low, -shifts.low));
    int16x8_t both = vqmovn_high_s32(low, vshlq_s32(sums.high, -shifts.high));
    vst1q_s16(to, vmaxq_s16(both, vdupq_n_s16(lowest)));
}
#else
typedef __m256i eight_ints;

VECTOR eight_ints with_pair(eight_ints sums, const int16_t *from, int pair, int pairs,
                            const int16_t *weights)
{
    (void)pairs;
    __m256i inputs = _mm256_broadcastd_epi32(_mm_loadu_si32(from + 2 * pair));
    return _mm256_add_epi32(sums, _mm256_madd_epi16(inputs, _mm256_loadu_si256((void *)weights)));
}

VECTOR void store_outputs(int16_t *to, eight_ints sums, eight_ints shifts, int16_t lowest)
{
    __m256i wide = _mm256_srav_epi32(sums, shifts);
    __m128i both = _mm_packs_epi32(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1));
    _mm_storeu_si128((void *)to, _mm_max_epi16(both, _mm_set1_epi16(lowest)));
}
#endif

/* Adds so many pairs of inputs at each pixel of a tile, and returns the weights that follow. */
INLINED const int16_t *add_pairs(eight_ints *sums, const int16_t *inputs, ptrdiff_t pixel,
                                 int pairs, const int16_t *weights, ptrdiff_t outputs)
{
    UNROLL
    for (int pair = 0; pair < pairs; pair++, weights += 2 * outputs) {
        UNROLL
        for (int i = 0; i < TILE_PIXELS; i++)
            sums[i] = with_pair(sums[i], inputs + i * pixel, pair, pairs, weights);
    }
    return weights;
}

/* Where a filter's inputs lie: in `count` runs of one length, at offsets from its centre. */
typedef struct {
    int count, length;
    ptrdiff_t offsets[WIDEST * WIDEST];
} runs;

INLINED void tile_vector(const int16_t *centre, ptrdiff_t pixel, const runs *window,
                         lk_filters filters, ptrdiff_t outputs, int output, int16_t *to)
{
    const int16_t *weights = filters.weights + 2 * output;
    eight_ints biases, shifts, sums[TILE_PIXELS];
    memcpy(&biases, filters.biases + output, sizeof biases);
    UNROLL
    for (int i = 0; i < TILE_PIXELS; i++)
        sums[i] = biases;
    for (int run = 0; run < window->count; run++) {
        const int16_t *inputs = centre + window->offsets[run];
        int left = window->length;
        for (; left >= 2 * AT_ONCE; left -= 2 * AT_ONCE, inputs += 2 * AT_ONCE)
            weights = add_pairs(sums, inputs, pixel, AT_ONCE, weights, outputs);
        if (left > 0)
            weights = add_pairs(sums, inputs, pixel, GROUP / 2, weights, outputs);
    }
    memcpy(&shifts, filters.shifts + output, sizeof shifts);
    UNROLL
    for (int i = 0; i < TILE_PIXELS; i++, to += outputs)
        store_outputs(to + output, sums[i], shifts, filters.lowest);
}

VECTOR int columns_vector(lk_features in, lk_filters filters, lk_features out)
{
    /* Without dilation, the inputs under a row of the filter are one run. */
    int across = filters.dilation > 1 ? filters.side : 1;
    runs window = {filters.side * across, filters.side / across * in.channels, {0}};
    for (int run = 0; run < window.count; run++)
        window.offsets[run] =
            under(in, &filters, 0, 0, run / across, run % across) - pixel_at(in, 0, 0);

    int last = out.channels - TILE_OUTPUTS;
    int whole = last < 0 ? 0 : out.width / TILE_PIXELS * TILE_PIXELS;
    for (int y = 0; y < out.height; y++)
        for (int x = 0; x < whole; x += TILE_PIXELS) {
            const int16_t *centre = pixel_at(in, x * filters.stride, y * filters.stride);
            /* An odd group of outputs is done together with the one before it again. */
            for (int output = 0; output < out.channels; output += TILE_OUTPUTS)
                tile_vector(centre, filters.stride * in.channels, &window, filters, out.channels,
                            output < last ? output : last, pixel_at(out, x, y));
        }
    return whole;
}
#endif

static bool fits(lk_features in, const lk_filters *filters, lk_features out)
{
    for (int output = 0; output < out.channels; output++)
        if (filters->shifts[output] < 0 || filters->shifts[output] > 31)
            return false;
    return in.channels % GROUP == 0 && out.channels % GROUP == 0 && filters->side % 2 == 1 &&
           filters->stride > 0 && filters->dilation > 0 &&
           filters->side / 2 * filters->dilation <= LK_BORDER &&
           (out.width - 1) * filters->stride < in.width &&
           (out.height - 1) * filters->stride < in.height;
}

int lk_convolve(lk_isa isa, lk_features in, const lk_filters *filters, lk_features out)
{
    if (!fits(in, filters, out))
        return -1;
    int done = IF_VECTOR(isa, columns_vector(in, *filters, out));
    for (int y = 0; y < out.height; y++)
        for (int x = done; x < out.width; x++)
            pixel_scalar(in, filters, out, x, y);
    return 0;
}

static inline void add_group(const int16_t *restrict from, int16_t *restrict to)
{
#ifdef LK_HAS_NEON
    vst1_s16(to, vqadd_s16(vld1_s16(to), vld1_s16(from)));
#elif defined(LK_HAS_AVX2) /* SSE2, which every x86-64 has */
    _mm_storeu_si64(to, _mm_adds_epi16(_mm_loadu_si64(to), _mm_loadu_si64(from)));
#else
    for (int i = 0; i < GROUP; i++)
        to[i] = saturated(to[i] + from[i], INT16_MIN);
#endif
}

int lk_add_enlarged(lk_features coarse, int factor, lk_features fine)
{
    if (coarse.channels != fine.channels || fine.channels % GROUP || factor < 1 ||
        fine.width > coarse.width * factor || fine.height > coarse.height * factor)
        return -1;
    for (int y = 0; y < fine.height; y++) {
        const int16_t *row = pixel_at(coarse, 0, y / factor);
        int16_t *to = pixel_at(fine, 0, y);
        for (int x = 0; x < fine.width; x++) {
            const int16_t *from = row + x / factor * fine.channels;
            for (int i = 0; i < fine.channels; i += GROUP, to += GROUP)
                add_group(from + i, to);
        }
    }
    return 0;
}

int lk_look_up_colours(const uint8_t *picture, const int16_t *table, lk_features out)
{
    if (out.channels != GROUP)
        return -1;
    for (int y = 0; y < out.height; y++) {
        int16_t *to = pixel_at(out, 0, y);
        for (int x = 0; x < out.width; x++, picture += 3, to += GROUP) {
            int16_t sum[GROUP];
            memcpy(sum, table + GROUP * picture[0], sizeof sum);
            add_group(table + GROUP * (256 + picture[1]), sum);
            add_group(table + GROUP * (512 + picture[2]), sum);
            memcpy(to, sum, sizeof sum);
        }
    }
    return 0;
}
