/* Lays sequences out for the kernels, and runs a query past them. kernel.h explains the layout. */
#include <math.h>
#include <string.h>

#include "check.h"
#include "kernel.h"

enum { MAX_STRIPS = (LK_MAX_SYMBOLS + LK_STRIP_ROWS - 1) / LK_STRIP_ROWS };

/* Stands for a missing symbol: no substitution makes up for a gap so far below zero. */
static const float PADDING[LK_FIELDS] = {[LK_GAP] = -2};

static const struct {
    lk_kernel *savings;
    size_t lanes;
} KERNELS[] = {
    [LK_SCALAR] = {lk_savings_scalar, 1},
#if defined(LK_HAS_NEON)
    [LK_NEON] = {lk_savings_neon, 4},
#elif defined(LK_HAS_AVX2)
    [LK_AVX2] = {lk_savings_avx2, 8},
#endif
};

struct lk_bank {
    lk_isa isa;
    lk_weights roots; /* of the weights */
    size_t group_count;
    lk_group groups[]; /* longest first; their columns follow */
};

/* ---- Symbols ---- */

static void weigh(lk_symbol symbol, lk_weights roots, float *fields)
{
    fields[LK_CURVATURE] = symbol.curvature * roots.curvature;
    fields[LK_SCALE] = symbol.scale * roots.scale;
    fields[LK_POSITION] = symbol.position * roots.position;
    fields[LK_GAP] = sqrtf(symbol.scale);
}

/* The vector kernels take sqrt(x) as x / sqrt(x), which fails at 0. Guarding every cell would cost
 * an instruction, so instead a row's scale is given an even last bit and a column's an odd one:
 * the two can never be equal. The small offset keeps their squared difference from underflowing. */
static float with_last_bit(float scale, uint32_t bit)
{
    union {
        float value;
        uint32_t bits;
    } marked = {scale + 0x1p-32f};
    marked.bits = (marked.bits & ~1u) | bit;
    return marked.value;
}

typedef struct {
    uint8_t first, last;
} zones;

static uint8_t zone_of(float position)
{
    float zone = position * LK_ZONES;
    return zone < 0 ? 0 : zone < LK_ZONES ? (uint8_t)zone : LK_ZONES - 1;
}

/* As far along the leaf as its own gap would pay for. Two symbols whose reaches do not meet cost
 * more to substitute than to delete and insert. */
static zones reach_of(float position, float gap, lk_weights roots)
{
    if (gap >= roots.position)
        return (zones){0, LK_ZONES - 1};
    float reach = gap / roots.position;
    return (zones){zone_of(position - reach), zone_of(position + reach)};
}

/* ---- Building a bank ---- */

enum { CACHE_LINE = 64 };

/* Sequences are dealt into groups from the longest down, so that little of a group is padding. */
typedef struct {
    size_t lanes;
    size_t group_count;
    size_t column_count;
    size_t next_place[LK_MAX_SYMBOLS + 1]; /* in that order, for a sequence of each length */
} bank_plan;

static size_t groups_for(size_t sequence_count, size_t lanes)
{
    return (sequence_count + lanes - 1) / lanes;
}

static lk_status make_plan(lk_sequences sequences, lk_isa isa, bank_plan *plan)
{
    if (!lk_isa_available(isa))
        return LK_UNAVAILABLE;
    size_t of_length[LK_MAX_SYMBOLS + 1] = {0};
    for (size_t i = 0; i < sequences.count; i++) {
        if (sequences.lengths[i] > LK_MAX_SYMBOLS)
            return LK_TOO_LONG;
        of_length[sequences.lengths[i]]++;
    }

    plan->lanes = KERNELS[isa].lanes;
    plan->group_count = plan->column_count = 0;
    for (size_t length = LK_MAX_SYMBOLS + 1, placed = 0; length-- > 0;) {
        plan->next_place[length] = placed;
        placed += of_length[length];
        size_t opened = groups_for(placed, plan->lanes) - plan->group_count;
        plan->group_count += opened;
        plan->column_count += opened * length;
    }
    return LK_OK;
}

static size_t size_of(const bank_plan *plan)
{
    return sizeof(lk_bank) + plan->group_count * sizeof(lk_group) + CACHE_LINE +
           plan->column_count * LK_FIELDS * plan->lanes * sizeof(float);
}

size_t lk_bank_size(lk_sequences sequences, lk_isa isa)
{
    bank_plan plan;
    return make_plan(sequences, isa, &plan) == LK_OK ? size_of(&plan) : 0;
}

static void put_column(lk_group *group, size_t j, size_t lane, size_t lanes, const float *fields)
{
    float *column = group->columns + j * LK_FIELDS * lanes + lane;
    for (size_t field = 0; field < LK_FIELDS; field++)
        column[field * lanes] = fields[field];
    column[LK_SCALE * lanes] = with_last_bit(fields[LK_SCALE], 1);
}

/* Returns the end of the group's columns, which start as padding. */
static float *open_group(lk_group *group, uint32_t length, size_t lanes, float *columns)
{
    *group = (lk_group){.length = length, .columns = columns};
    memset(group->first_column, LK_MAX_SYMBOLS, sizeof group->first_column);
    for (size_t j = 0; j < length; j++)
        for (size_t lane = 0; lane < lanes; lane++)
            put_column(group, j, lane, lanes, PADDING);
    return columns + length * LK_FIELDS * lanes;
}

static void fill_lane(lk_group *group, size_t lane, size_t lanes, lk_sequence sequence,
                      lk_weights roots)
{
    for (size_t j = 0; j < sequence.length; j++) {
        float fields[LK_FIELDS];
        weigh(sequence.symbols[j], roots, fields);
        put_column(group, j, lane, lanes, fields);
        group->gaps[lane] += fields[LK_GAP];

        /* Both tables rise with the zone, so the first entry that stands ends each loop. */
        zones reach = reach_of(sequence.symbols[j].position, fields[LK_GAP], roots);
        for (int zone = reach.last; zone >= 0 && group->first_column[zone] > j; zone--)
            group->first_column[zone] = (uint8_t)j;
        for (int zone = reach.first; zone < LK_ZONES && group->end_column[zone] <= j; zone++)
            group->end_column[zone] = (uint8_t)(j + 1);
    }
    group->filled++;
}

lk_status lk_bank_init(lk_bank *bank, size_t size, lk_sequences sequences, lk_weights weights,
                       lk_isa isa)
{
    bank_plan plan;
    lk_status status = make_plan(sequences, isa, &plan);
    if (status == LK_OK)
        status = lk_check_sequences(sequences, weights);
    if (status != LK_OK)
        return status;
    if (size < size_of(&plan))
        return LK_NO_ROOM;

    bank->isa = isa;
    bank->roots =
        (lk_weights){sqrtf(weights.curvature), sqrtf(weights.scale), sqrtf(weights.position)};
    bank->group_count = plan.group_count;

    char *after_groups = (char *)(bank->groups + plan.group_count);
    float *columns = (float *)(after_groups + -(uintptr_t)after_groups % CACHE_LINE);
    uint32_t length = LK_MAX_SYMBOLS;
    for (size_t i = 0; i < plan.group_count; i++) {
        while (length > 0 && plan.next_place[length - 1] <= i * plan.lanes)
            length--;
        columns = open_group(&bank->groups[i], length, plan.lanes, columns);
    }

    for (size_t i = 0, start = 0; i < sequences.count; start += sequences.lengths[i++]) {
        lk_sequence sequence = {sequences.symbols + start, sequences.lengths[i]};
        size_t place = plan.next_place[sequence.length]++;
        lk_group *group = &bank->groups[place / plan.lanes];
        group->index[place % plan.lanes] = i;
        fill_lane(group, place % plan.lanes, plan.lanes, sequence, bank->roots);
    }
    return LK_OK;
}

/* ---- Asking it ---- */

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
    size_t strip_count = groups_for(query.length, LK_STRIP_ROWS);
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
