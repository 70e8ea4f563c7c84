/* A margin's likeness to many short motifs, by an edit distance in whole bytes.
 *
 * A margin is read in views. A view keeps one kind of symbol, and of each symbol two attributes
 * and its size, each as a level from 0 to LK_TOP_LEVEL. Deleting or inserting a symbol costs
 *
 *     gap(a) = LK_LEAST_GAP + size(a) / 4
 *
 * and aligning it with another saves some of that, as kernel.h explains:
 *
 *     saving = min(gap(a), gap(b)) - |first(a) - first(b)| - |second(a) - second(b)|
 *
 * Each side of the leaf is aligned with a motif on its own, and saves at most 255. With `saved`
 * and `gaps` summed over both alignments,
 *
 *     likeness = sqrt(saved / (gaps - saved))
 *
 * which runs from 0 to 1. Every instruction set gives the same result, to the last bit.
 * Nothing here allocates or keeps state, so any function may run on many threads at once.
 */
#ifndef LEAFKEY_EDIT_MOTIFS_H
#define LEAFKEY_EDIT_MOTIFS_H

#include "edit.h"

/* cffi begin */

#define LK_MOTIFS 16       /* in a view: one for each byte of a NEON register */
#define LK_MOTIF_LENGTH 10 /* in symbols: a row of the table stays in ten registers */
#define LK_ATTRIBUTES 28   /* of a symbol, as margin/sequence.py lists them */
#define LK_TOP_LEVEL 120   /* a difference of two levels fits a signed byte */
#define LK_LEAST_GAP 12

typedef enum { LK_TEETH, LK_PITS, LK_LOBES, LK_ALL, LK_KINDS } lk_kind;

/* An attribute's level is (value - lowest) * gain, rounded and clipped. That of NaN is 0. */
typedef struct {
    float lowest[LK_ATTRIBUTES], gain[LK_ATTRIBUTES];
    float smallest_lobe; /* a symbol of greater size than this is also of the kind LK_LOBES */
} lk_scaling;

/* The same symbol of each motif. */
typedef struct {
    uint8_t first[LK_MOTIFS], gap[LK_MOTIFS], second[LK_MOTIFS];
} lk_motif_column;

/* Filled by lk_view_init, and only read after that. */
typedef struct {
    lk_motif_column columns[LK_MOTIF_LENGTH];
    int32_t gaps[LK_MOTIFS]; /* the cost of deleting all of each motif */
    uint32_t kind, first, second;
} lk_view;

/* Builds the view of the symbols of one `kind` by the attributes `first` and `second`.
 *
 * levels  has, by motif and symbol, the first attribute, the size and the second attribute.
 *
 * Returns LK_BAD_SYMBOL if the kind, an attribute or a level is out of range. */
lk_status lk_view_init(lk_view *view, uint32_t kind, uint32_t first, uint32_t second,
                       const uint8_t *levels);

/* Writes LK_MOTIFS likenesses for each view.
 *
 * symbols  has LK_ATTRIBUTES values for each symbol, those of each side in order from the base.
 *
 * Returns LK_TOO_LONG if a side has more than LK_MAX_SYMBOLS. Uses about 33 kB of stack. */
lk_status lk_motif_likenesses(lk_isa isa, const lk_view *views, size_t view_count,
                              const lk_scaling *scaling, const float *symbols, size_t symbol_count,
                              float *likenesses);

/* cffi end */

#endif
