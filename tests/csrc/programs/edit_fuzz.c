/* edit_fuzz SEED ROUNDS: throws ordinary, extreme and broken input at every entry point.
 *
 * Broken input must be refused with nothing written. Any other must give a path that is in order
 * and distances from 0 to 1, on which every kernel agrees with lk_align.
 * Prints the kernels tried, and how many rounds were refused. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "edit/edit.h"
#include "testing.h"

#define PICK(array) (array)[random_below(sizeof(array) / sizeof *(array))]

static const char *const ISA_NAMES[] = {
    [LK_SCALAR] = "scalar", [LK_NEON] = "neon", [LK_AVX2] = "avx2"};
static const double ERROR_BOUNDS[] = {[LK_SCALAR] = 2e-5, [LK_NEON] = 2e-5, [LK_AVX2] = 2e-4};
static const float UNTOUCHED = -7;

typedef struct {
    bool extreme; /* valid, but beyond what single precision resolves: no error bound holds */
    lk_status expected;
    lk_weights weights;
    uint32_t *lengths; /* the query's, then each member's */
    lk_symbol *symbols;
    size_t member_count, symbol_count;
} trial;

static float any_share(bool extreme)
{
    static const float EDGES[] = {0, -0.0f, 1, FLT_TRUE_MIN, FLT_MIN, 1e-20f, 1 - FLT_EPSILON};
    return extreme && random_below(2) ? PICK(EDGES) : random_share();
}

static float any_weight(bool extreme)
{
    static const float USUAL[] = {0, 0.01f, 0.5f, 3, 100};
    return extreme ? any_share(true) * LK_MAX_WEIGHT : PICK(USUAL);
}

static void fill(lk_symbol *symbols, size_t length, bool extreme)
{
    bool in_order = random_below(2);
    float largest = random_below(2) ? 1 : 0.02f;
    for (size_t i = 0; i < length; i++) {
        float share = any_share(extreme);
        symbols[i].curvature = random_below(2) ? any_share(extreme) : -any_share(extreme);
        symbols[i].scale = extreme ? share : fmaxf(largest * share * share, 1e-4f);
        symbols[i].position = in_order ? (i + random_share()) / length : any_share(extreme);
    }
}

static trial make_trial(void)
{
    trial made = {.extreme = random_below(4) == 0, .member_count = random_below(20)};
    made.weights.curvature = any_weight(made.extreme);
    made.weights.scale = any_weight(made.extreme);
    made.weights.position = any_weight(made.extreme);

    made.lengths = allocate(made.member_count + 1, sizeof *made.lengths);
    for (size_t i = 0; i <= made.member_count; i++) {
        made.lengths[i] = random_below(40) ? random_below(30) : LK_MAX_SYMBOLS - random_below(5);
        if (random_below(200) == 0) {
            made.lengths[i] = LK_MAX_SYMBOLS + 1 + random_below(3);
            made.expected = LK_TOO_LONG;
        }
        made.symbol_count += made.lengths[i];
    }

    made.symbols = allocate(made.symbol_count, sizeof *made.symbols);
    for (size_t i = 0, start = 0; i <= made.member_count; start += made.lengths[i++]) {
        fill(made.symbols + start, made.lengths[i], made.extreme);
        /* Equal symbols are where an estimated square root would give NaN. */
        if (i > 0 && made.lengths[i] <= made.lengths[0] && random_below(3) == 0)
            memcpy(made.symbols + start, made.symbols, made.lengths[i] * sizeof *made.symbols);
    }
    return made;
}

static void spoil_a_number(trial *t)
{
    static const float BAD[] = {NAN, -NAN, INFINITY, -INFINITY, -1.0001f, 2 * LK_MAX_WEIGHT};
    if (t->symbol_count > 0 && random_below(4)) {
        lk_symbol *symbol = &t->symbols[random_below(t->symbol_count)];
        float *fields[] = {&symbol->curvature, &symbol->scale, &symbol->position};
        float *field = PICK(fields);
        *field = PICK(BAD);
        t->expected = LK_BAD_SYMBOL;
    } else {
        float *fields[] = {&t->weights.curvature, &t->weights.scale, &t->weights.position};
        float *field = PICK(fields);
        *field = PICK(BAD);
        t->expected = LK_BAD_WEIGHT;
    }
}

static lk_sequence query_of(const trial *t)
{
    return (lk_sequence){t->symbols, t->lengths[0]};
}

static lk_sequences members_of(const trial *t)
{
    return (lk_sequences){t->symbols + t->lengths[0], t->lengths + 1, t->member_count};
}

static void try_align(const trial *t, lk_score *scores)
{
    lk_sequences members = members_of(t);
    int16_t *partners = allocate(t->symbol_count - t->lengths[0], sizeof *partners);
    for (size_t i = 0; i < members.count; i++)
        scores[i].distance = UNTOUCHED;
    CHECK(lk_align(query_of(t), members, t->weights, scores, partners) == t->expected);

    for (size_t i = 0, start = 0; i < members.count; start += members.lengths[i++]) {
        if (t->expected != LK_OK) {
            CHECK(scores[i].distance == UNTOUCHED);
            continue;
        }
        CHECK(scores[i].distance >= 0 && scores[i].distance <= 1);
        int previous = -1;
        for (size_t j = start; j < start + members.lengths[i]; j++)
            if (partners[j] != LK_INSERTED) {
                CHECK(partners[j] > previous && partners[j] < (int)t->lengths[0]);
                previous = partners[j];
            }
    }
    free(partners);
}

static void try_bank(const trial *t, lk_isa isa, const lk_score *exact)
{
    lk_sequences members = members_of(t);
    size_t size = lk_bank_size(members, isa);
    lk_bank *bank = allocate(size, 1);
    float *distances = allocate(members.count, sizeof *distances);
    for (size_t i = 0; i < members.count; i++)
        distances[i] = UNTOUCHED;

    lk_status status = lk_bank_init(bank, size, members, t->weights, isa);
    if (status == LK_OK) {
        CHECK(lk_bank_init(bank, size - 1, members, t->weights, isa) == LK_NO_ROOM);
        status = lk_bank_distances(bank, query_of(t), distances);
    }
    CHECK(status == (lk_isa_available(isa) ? t->expected : LK_UNAVAILABLE));

    for (size_t i = 0; i < members.count; i++) {
        CHECK(status == LK_OK ? distances[i] >= 0 && distances[i] <= 1 : distances[i] == UNTOUCHED);
        if (status == LK_OK && !t->extreme)
            CHECK(fabs(distances[i] - exact[i].distance) <= ERROR_BOUNDS[isa]);
    }
    free(distances);
    free(bank);
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    random_state = strtoull(argv[1], NULL, 10);
    unsigned refused = 0;
    for (long rounds = atol(argv[2]); rounds > 0; rounds--) {
        trial t = make_trial();
        if (t.expected == LK_OK && random_below(5) == 0)
            spoil_a_number(&t);
        refused += t.expected != LK_OK;

        lk_score *exact = allocate(t.member_count, sizeof *exact);
        try_align(&t, exact);
        for (lk_isa isa = LK_SCALAR; isa <= LK_AVX2 + 1; isa++) /* and one that does not exist */
            try_bank(&t, isa, exact);
        free(exact);
        free(t.symbols);
        free(t.lengths);
    }

    for (lk_isa isa = LK_SCALAR; isa <= LK_AVX2; isa++)
        if (lk_isa_available(isa))
            printf("%s ", ISA_NAMES[isa]);
    printf("%u\n", refused);
}
