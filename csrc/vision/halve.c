/* Halves a colour picture, the one pass that reads every pixel of a frame. */
#include <stddef.h>

#include "lanes.h"
#include "vision.h"

static void row_scalar(const uint8_t *upper, const uint8_t *lower, int from, int count,
                       uint8_t *half)
{
    for (int x = from; x < count; x++)
        for (int channel = 0, at = 6 * x; channel < 3; channel++, at++)
            half[3 * x + channel] =
                (uint8_t)((upper[at] + upper[at + 3] + lower[at] + lower[at + 3] + 2) / 4);
}

#if defined(LK_HAS_NEON)
VECTOR int row_vector(const uint8_t *upper, const uint8_t *lower, int count, uint8_t *half)
{
    int x = 0;
    for (; x + 8 <= count; x += 8) {
        uint8x16x3_t above = vld3q_u8(upper + 6 * x), below = vld3q_u8(lower + 6 * x);
        uint8x8x3_t means;
        UNROLL
        for (int channel = 0; channel < 3; channel++) {
            uint16x8_t sums = vpadalq_u8(vpaddlq_u8(above.val[channel]), below.val[channel]);
            means.val[channel] = vrshrn_n_u16(sums, 2);
        }
        vst3_u8(half + 3 * x, means);
    }
    return x;
}
#elif defined(LK_HAS_AVX2)
/* Eight pixels, four to each half of the vector, with neighbours added channel by channel. */
VECTOR __m256i pair_sums(const uint8_t *pixels)
{
    __m256i order = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11, -1, -1, -1, -1));
    __m256i both = _mm256_loadu2_m128i((const void *)(pixels + 12), (const void *)pixels);
    return _mm256_maddubs_epi16(_mm256_shuffle_epi8(both, order), _mm256_set1_epi8(1));
}

VECTOR int row_vector(const uint8_t *upper, const uint8_t *lower, int count, uint8_t *half)
{
    int x = 0;
    /* Loads and stores run on into a fifth pixel, which the next step writes properly. */
    for (; x + 5 <= count; x += 4) {
        __m256i sums = _mm256_add_epi16(pair_sums(upper + 6 * x), pair_sums(lower + 6 * x));
        __m256i means = _mm256_srli_epi16(_mm256_add_epi16(sums, _mm256_set1_epi16(2)), 2);
        __m256i packed = _mm256_packus_epi16(means, means);
        _mm_storeu_si64(half + 3 * x, _mm256_castsi256_si128(packed));
        _mm_storeu_si64(half + 3 * x + 6, _mm256_extracti128_si256(packed, 1));
    }
    return x;
}
#endif

void lk_halve(lk_isa isa, const uint8_t *picture, int width, int height, uint8_t *half)
{
    size_t stride = 3 * (size_t)width;
    for (int y = 0; y < height / 2; y++, half += 3 * (width / 2)) {
        const uint8_t *upper = picture + 2 * y * stride, *lower = upper + stride;
        int done = IF_VECTOR(isa, row_vector(upper, lower, width / 2, half));
        row_scalar(upper, lower, done, width / 2, half);
    }
}
