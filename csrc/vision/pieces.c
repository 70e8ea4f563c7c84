/* Labels runs by union-find. Until the last pass, a run's `piece` is an earlier run of it. */
#include <string.h>

#include "pieces.h"

/* The first byte from `at` in which `bits` differ from those of `usual`, or else `end`. */
static inline int first_change(const uint8_t *bytes, int at, int end, uint8_t bits, uint8_t usual)
{
    const uint64_t each_byte = UINT64_MAX / 255, all_bits = bits * each_byte;
    const uint64_t all_usual = usual * each_byte;
    for (uint64_t words[4]; at + 32 <= end; at += 32) {
        memcpy(words, bytes + at, sizeof words);
        if (all_bits & ((words[0] ^ all_usual) | (words[1] ^ all_usual) | (words[2] ^ all_usual) |
                        (words[3] ^ all_usual)))
            break;
    }
    for (uint64_t word; at + 8 <= end; at += 8) {
        memcpy(&word, bytes + at, sizeof word);
        if ((word = (word ^ all_usual) & all_bits))
            return at + __builtin_ctzll(word) / 8; /* little-endian */
    }
    while (at < end && !((bytes[at] ^ usual) & bits))
        at++;
    return at;
}

static inline int root_of(lk_run *runs, int run)
{
    while (runs[run].piece != run)
        run = runs[run].piece = runs[runs[run].piece].piece;
    return run;
}

static inline void join(lk_run *runs, int one, int other)
{
    one = root_of(runs, one), other = root_of(runs, other);
    runs[one > other ? one : other].piece = one < other ? one : other;
}

int lk_find_pieces(const uint8_t *mask, int width, int height, lk_run *runs, int *piece_count)
{
    int count = 0;
    for (int y = 0, at = 0, first_above = 0; y < height; y++) {
        int first = count, above = first_above;
        for (int row_end = at + width; at < row_end; at = runs[count++].end) {
            int is_solid = mask[at] >> 7, end = first_change(mask, at, row_end, 128, mask[at]);
            runs[count] = (lk_run){end, count};
            while (above < first && runs[above].end < at - width)
                above++;
            /* A solid run reaches one pixel further each way, to the corners. */
            for (int other = above; other < first; other++) {
                int start = other ? runs[other - 1].end : 0;
                if (start >= end - width + is_solid)
                    break;
                if (mask[start] >> 7 == is_solid && runs[other].end > at - width - is_solid)
                    join(runs, other, count);
            }
        }
        first_above = first;
    }
    *piece_count = 0;
    for (int run = 0; run < count; run++)
        runs[run].piece = runs[run].piece == run ? (*piece_count)++ : runs[runs[run].piece].piece;
    return count;
}

void lk_measure_pieces(const uint8_t *mask, int width, const lk_run *runs, int count,
                       lk_piece *pieces)
{
    for (int run = 0, at = 0, seen = 0; run < count; at = runs[run++].end) {
        int y = at / width, left = at - y * width, right = runs[run].end - y * width;
        lk_piece *piece = pieces + runs[run].piece;
        if (runs[run].piece == seen)
            *piece = (lk_piece){mask[at] >> 7, 0, left, y, right, y, y, right}, seen++;
        piece->area += right - left;
        if (left < piece->left)
            piece->left = left, piece->left_row = y;
        piece->right = right > piece->right ? right : piece->right;
        piece->bottom = y + 1;
    }
}

void lk_touch_pieces(const lk_run *runs, int count, const uint8_t *seeds, const uint8_t *wanted,
                     uint8_t *touched)
{
    for (int run = 0, at = 0; run < count; at = runs[run++].end) {
        int piece = runs[run].piece, end = runs[run].end;
        if (wanted[piece] && !touched[piece])
            touched[piece] = first_change(seeds, at, end, 255, 0) < end;
    }
}

void lk_paint_pieces(const lk_run *runs, int count, const uint8_t *chosen, uint8_t *mask)
{
    for (int run = 0, at = 0; run < count; at = runs[run++].end)
        memset(mask + at, chosen[runs[run].piece] ? 255 : 0, (size_t)(runs[run].end - at));
}
