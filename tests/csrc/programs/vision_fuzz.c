/* vision_fuzz SEED ROUNDS: throws ordinary and broken input of every small size at csrc/vision/.
 *
 * Nothing may step outside its arrays, whatever the input. On ordinary input, each vector path
 * must agree with its scalar twin. Prints the vector instructions tried, and how many values
 * were compared. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "testing.h"
#include "vision/dots.h"
#include "vision/network.h"
#include "vision/outline.h"
#include "vision/pieces.h"
#include "vision/surface.h"

#define PICK(array) (array)[random_below(sizeof(array) / sizeof *(array))]
#define NEW(type, count) ((type *)kept(allocate(count, sizeof(type))))

static const char *const ISA_NAMES[] = {
    [LK_SCALAR] = "scalar", [LK_NEON] = "neon", [LK_AVX2] = "avx2"};

static lk_isa twins[2];
static bool broken; /* this round's numbers may be anything */
static unsigned long compared;
static void *memory[32];
static size_t memory_count;

static void *kept(void *block)
{
    CHECK(memory_count < sizeof memory / sizeof *memory);
    return memory[memory_count++] = block;
}

static int between(int lowest, int highest)
{
    return lowest + (int)random_below((uint32_t)(highest - lowest + 1));
}

static float any_float(float lowest, float highest)
{
    static const float BAD[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, FLT_TRUE_MIN, -0.0f};
    bool corrupt = broken && random_below(8) == 0;
    return corrupt ? PICK(BAD) : lowest + (highest - lowest) * random_share();
}

static float *any_floats(int count, float lowest, float highest)
{
    float *values = NEW(float, count);
    for (int i = 0; i < count; i++)
        values[i] = any_float(lowest, highest);
    return values;
}

/* In runs, as masks are, and often at either end of the range. */
static uint8_t *any_bytes(int count, int highest)
{
    uint8_t *values = NEW(uint8_t, count);
    uint32_t run = random_below(2) ? 1 : 20;
    for (int i = 0; i < count; i++) {
        int choices[] = {0, highest, between(0, highest), between(0, highest)};
        values[i] = i > 0 && random_below(run) ? values[i - 1] : (uint8_t)PICK(choices);
    }
    return values;
}

/* A rough oval, at times so thin that it passes for a petiole, and with some points repeated. */
static lk_point *any_curve(int count)
{
    lk_point *curve = NEW(lk_point, count);
    double breadth = random_below(2) ? 8 : 100;
    for (int i = 0; i < count; i++) {
        double angle = 6.283185 * i / count;
        curve[i] = (lk_point){100 * cos(angle) + any_float(-1, 1), breadth * sin(angle)};
        if (i > 0 && random_below(50) == 0)
            curve[i] = curve[i - 1];
    }
    return curve;
}

static void check_close(float *const *results, int count, double bound)
{
    for (int i = 0; i < count && !broken; i++, compared++)
        CHECK(fabs(results[0][i] - results[1][i]) <= bound);
}

static void check_same(const void *one, const void *other, size_t size)
{
    CHECK(size == 0 || memcmp(one, other, size) == 0);
    compared += size;
}

static void try_halve(int width, int height)
{
    int size = 3 * (width / 2) * (height / 2);
    uint8_t *picture = any_bytes(3 * width * height, 255), *halves[2];
    for (int i = 0; i < 2; i++)
        lk_halve(twins[i], picture, width, height, halves[i] = NEW(uint8_t, size));
    check_same(halves[0], halves[1], size);
}

static void try_colours(int width, int height)
{
    int count = width * height;
    float *colours = NEW(float, 3 * count + 1);
    float *table = any_floats(3 * 256 * 4, 1, 2);
    lk_mix_colours(any_bytes(3 * count, 255), (size_t)count, table, colours);
    for (int i = 0; i < 3 * count && !broken; i++)
        CHECK(fabsf(colours[i] - 4.5f) <= 1.5f);
}

static void try_stretch(int width, int height)
{
    int count = between(0, 9);
    float *rows = NEW(float, count * width);
    lk_stretch_rows(any_floats(width * height, 0, 1), width, height, any_float(-5, 40),
                    any_float(-1, 3), count, rows);
    for (int i = 0; i < count * width && height > 0 && !broken; i++)
        CHECK(fabsf(rows[i] - 0.5f) < 0.50001f);
}

static int16_t *any_shorts(int count, int largest)
{
    int16_t *values = NEW(int16_t, count);
    for (int i = 0; i < count; i++)
        values[i] = (int16_t)between(-largest, largest);
    return values;
}

static int values_in(lk_features features)
{
    return (features.width + 2 * LK_BORDER) * (features.height + 2 * LK_BORDER) * features.channels;
}

static lk_features any_features(int width, int height, int groups, int largest)
{
    lk_features features = {NULL, width, height, groups * LK_CHANNEL_GROUP};
    features.values = any_shorts(values_in(features), largest);
    return features;
}

static void try_network(int width, int height)
{
    width /= 3, height /= 8;
    int stride = between(1, 2), groups = between(1, 3), outputs = groups * LK_CHANNEL_GROUP;
    lk_features in = any_features(width * stride, height * stride, between(1, 3), INT16_MAX);
    lk_features out[2];
    int32_t *biases = NEW(int32_t, outputs), *shifts = NEW(int32_t, outputs);
    for (int i = 0; i < outputs; i++)
        biases[i] = between(-9999, 9999), shifts[i] = between(broken ? -1 : 0, 20);
    int side = between(1, broken ? 6 : 3), statuses[2];
    lk_filters filters = {any_shorts(side * side * in.channels * outputs, broken ? INT16_MAX : 127),
                          biases, shifts, side, stride, between(1, 3), random_below(2) ? 0 : -9999};
    for (int i = 0; i < 2; i++) {
        out[i] = any_features(width, height, groups, 0);
        statuses[i] = lk_convolve(twins[i], in, &filters, out[i]);
    }
    CHECK(statuses[0] == statuses[1]);
    check_same(out[0].values, out[1].values, values_in(out[0]) * sizeof(int16_t));
    CHECK(lk_add_enlarged(out[0], stride, in) == -(in.channels != outputs));
    uint8_t *picture = any_bytes(3 * width * height, 255);
    int16_t *table = any_shorts(3 * 256 * LK_CHANNEL_GROUP, INT16_MAX);
    CHECK(lk_look_up_colours(picture, table, out[0]) == -(groups > 1));
}

static void try_pieces(int width, int height)
{
    int size = width * height, piece_count, area = 0;
    uint8_t *mask = any_bytes(size, 255), *painted = NEW(uint8_t, size);
    lk_run *runs = NEW(lk_run, size);
    int count = lk_find_pieces(mask, width, height, runs, &piece_count);
    lk_piece *pieces = NEW(lk_piece, piece_count);
    lk_measure_pieces(mask, width, runs, count, pieces);
    uint8_t *solid = NEW(uint8_t, piece_count), *touched = any_bytes(piece_count, 0);
    for (int i = 0; i < piece_count; i++)
        solid[i] = (uint8_t)pieces[i].is_solid, area += pieces[i].area;
    CHECK(area == size);
    lk_touch_pieces(runs, count, mask, solid, touched);
    lk_paint_pieces(runs, count, touched, painted);
    for (int i = 0; i < size; i++)
        CHECK(painted[i] == (mask[i] > 127 ? 255 : 0));
    lk_above(any_floats(size, 0, 1), (size_t)size, INFINITY, painted);
    CHECK(size == 0 || painted[size - 1] == 0);
}

static void try_apex(int width, int height)
{
    double *swept = NEW(double, LK_BLADE_POINTS + 1), *point = NEW(double, LK_BLADE_POINTS);
    for (int i = 0; i <= LK_BLADE_POINTS; i++)
        swept[i] = any_float(0, 1), point[i % LK_BLADE_POINTS] = any_float(-3, 3);
    lk_blade blade = {any_curve(LK_BLADE_POINTS), swept, point, any_float(0, 1)};
    uint8_t base = (uint8_t)(width * height);
    uint8_t along = (uint8_t)(lk_apex_from(&blade, base, (lk_point){any_float(-1, 1), 0}) - base);
    CHECK(along >= LK_BLADE_POINTS / 4 && along <= 3 * LK_BLADE_POINTS / 4);
}

static void try_ground(int width, int height)
{
    lk_ground ground = {.shade_weight = any_float(0, 1)};
    uint8_t *seeds = any_bytes(LK_GRID * LK_GRID, 255);
    bool empty = random_below(8) == 0;
    if (empty)
        memset(seeds, 0, LK_GRID * LK_GRID);
    else
        seeds[random_below(LK_GRID * LK_GRID)] = 1;
    CHECK(lk_fit_ground(any_floats(3 * LK_GRID * LK_GRID, 0, 0.5f), seeds, &ground) == -empty);
    CHECK(broken || ground.roughness >= 0);

    ground.leaf_is_lighter = random_below(3) == 0;
    float *colours = any_floats(3 * width * height, -2, 2), *contrasts[2];
    for (int i = 0; i < 2; i++)
        lk_contrast(twins[i], &ground, colours, width, height,
                    contrasts[i] = NEW(float, width * height));
    check_close(contrasts, width * height, 1e-5);
}

static void try_settle(int width, int height)
{
    int count = width * height;
    float *inside = any_floats(count, 0, 1);
    lk_settle(any_floats(count, -4, 4), any_floats(count, 1, 9), width, height, between(0, 2),
              NEW(float, (3 * height + 2) * width), inside);
    for (int i = 0; i < count && !broken; i++)
        CHECK(fabsf(inside[i] - 0.5f) < 0.50001f);
}

static void try_cover(int width, int height)
{
    lk_cells cells = {.columns = width / 4, .rows = height / 4};
    int count = cells.columns * cells.rows, pixels = count * LK_CELL * LK_CELL;
    cells.colours = any_bytes(3 * count, 255);
    cells.trimap = any_bytes(count, 255);
    cells.leaf = any_bytes(count, 255);
    cells.ground = any_bytes(count, 255);
    memcpy(cells.prior, any_floats(4, 0, 200), sizeof cells.prior);
    uint8_t *cover = NEW(uint8_t, pixels);
    lk_cover(any_bytes(3 * pixels, 255), &cells, cover);
    CHECK(count == 0 || cells.trimap[0] % 255 != 0 || cover[0] == cells.trimap[0]);
}

static void try_trace(int width, int height)
{
    int capacity = between(0, 300);
    uint8_t *matte = any_bytes(width * height, 255);
    float *points = NEW(float, 2 * capacity);
    for (int tries = 0; tries < 20; tries++) {
        int x = between(-1, width), y = between(-1, height);
        int count = lk_trace(matte, width, height, x, y, points, capacity);
        CHECK(count == -1 || (count >= 4 && count <= capacity));
        for (int i = 0; i < count; i++)
            CHECK(points[2 * i] > -1 && points[2 * i] < width);
    }
}

static void try_curves(int width, int height)
{
    int count = width * height / 4, even_count = between(0, 100);
    lk_point *curve = any_curve(count), *even = NEW(lk_point, even_count);
    double perimeter = lk_perimeter(curve, count), area = lk_area(curve, count);
    lk_point centre = lk_centroid(curve, count);
    CHECK(broken || 4 * 3.14 * fabs(area) <= perimeter * perimeter);
    CHECK(broken || count < 50 || hypot(centre.x, centre.y) < 10);
    CHECK(lk_resample(curve, count, random_below(2), even, even_count) == -(count == 0));
    CHECK(broken || count == 0 || lk_perimeter(even, even_count) <= perimeter + 1e-6);

    int32_t spans[] = {between(-1, count + 1), count > 0};
    bool fits = spans[0] >= 0 && spans[0] <= count;
    float *turns[2];
    for (int i = 0; i < 2; i++)
        CHECK(lk_turnings(twins[i], curve, count, spans, 2, turns[i] = NEW(float, 2 * count)) ==
              -!fits);
    check_close(turns, fits ? 2 * count : 0, 1e-6);
}

static void try_petiole(int width, int height)
{
    int count = width * height / 4, span = between(0, 20), capacity = between(0, 9);
    int32_t *tips = NEW(int32_t, capacity);
    int found = lk_add_tips(any_floats(count, -1, 1), count, span, any_float(0, 1), tips, 0,
                            capacity, NEW(double, count), NEW(int32_t, count));
    CHECK(found <= capacity && (found < 0) == (span < 1 || span > count));
    for (int i = 0; i < found; i++)
        CHECK(tips[i] >= 0 && tips[i] < count);

    lk_projection part;
    int tip = random_below(2) ? 0 : between(-1, count);
    int steps = lk_measure_projection(any_curve(count), count, tip, any_float(1, 2),
                                      any_float(2, 20), NEW(lk_section, count), NEW(float, count),
                                      &part);
    CHECK(steps <= count && (steps < 0) == (tip < 0 || tip >= count));
    CHECK(steps <= 0 || (0 <= part.half && part.half <= part.cut && part.cut < steps));
}

static void try_ranks(int width, int height)
{
    int count = width * height / 4;
    float *rows = any_floats(2 * count, 0, random_below(4) ? 1 : 0), *chosen = NEW(float, 4);
    int32_t ranks[] = {between(-1, count), 0};
    int status = lk_order_statistics(PICK(twins), rows, 2, count, ranks, 2, NEW(int32_t, count),
                                     NEW(float, count), chosen);
    CHECK(status == -(ranks[0] < 0 || ranks[0] >= count));
    if (status < 0 || isnan(chosen[0]))
        return;
    int below = 0, up_to = 0;
    for (int i = 0; i < count; i++)
        below += rows[i] < chosen[0], up_to += rows[i] <= chosen[0];
    CHECK(below <= ranks[0] && ranks[0] < up_to);
}

static void try_scale_space(int width, int height)
{
    enum { SCALES = 3 };
    int count = width * height / 4, capacity = between(0, count), statuses[2];
    double sigmas[SCALES] = {any_float(0.9f, 3), any_float(3, 6), any_float(6, 28)};
    float *signal = any_floats(count, -1, 1), *spaces[2];
    for (int i = 0; i < 2; i++)
        statuses[i] = lk_scale_space(twins[i], signal, count, sigmas, SCALES, NEW(float, 3 * count),
                                     spaces[i] = NEW(float, SCALES * count));
    CHECK(statuses[0] == statuses[1]);
    check_close(spaces, statuses[0] == 0 ? SCALES * count : 0, 0);

    int32_t reaches[SCALES] = {0, between(-1, 5), between(0, 2 * count)};
    float *curvature = statuses[0] == 0 ? spaces[0] : any_floats(SCALES * count, -1, 1);
    float *chains = NEW(float, 5 * capacity);
    int found = lk_link_extrema(curvature, SCALES, count, any_floats(SCALES, -0.01f, 0.3f), reaches,
                                between(0, SCALES), NEW(int32_t, count), chains, capacity);
    CHECK(found <= capacity);
    for (int i = 0; i < found; i++)
        CHECK(chains[5 * i] >= 0 && chains[5 * i] < count);
}

static void try_outline(int width, int height)
{
    if (height % 8) /* An outline has only one size, and is slow. */
        return;
    int apex = random_below(4) ? between(300, 700) : between(-1, 2) + 1022 * between(0, 1);
    int refusal = -(apex <= 0 || apex >= LK_POINTS), flank_count = 0;
    lk_outline outline = {any_curve(LK_POINTS), any_floats(LK_SCALES * LK_POINTS, -1, 1), apex,
                          any_float(1, 200), any_float(0.001f, 0.01f)};
    CHECK(lk_measure_profiles(outline.curve, apex, NEW(lk_profiles, 1)) == refusal);
    CHECK(lk_measure_waves(outline.space, apex, NEW(lk_waves, 1),
                           NEW(float, LK_OCTAVES * LK_POINTS), &flank_count) == refusal);
    CHECK(flank_count < LK_POINTS);

    int32_t *at = NEW(int32_t, width);
    for (int i = 0; i < width; i++) {
        at[i] = between(-1, LK_POINTS);
        refusal |= -(at[i] < 0 || at[i] >= LK_POINTS);
    }
    int values = (width + 2) * LK_SYMBOL_ATTRIBUTES;
    float *measured = NEW(float, values), *found = any_floats(3 * width, 0.001f, 1);
    CHECK(lk_measure_side(outline, random_below(2), at, found, width, measured) == refusal);
    for (int i = 0; i < values && !broken && !refusal; i++)
        CHECK(isfinite(measured[i]));
}

static void try_dots(int width, int height)
{
    int count = between(0, 2), refusal = 0;
    int32_t *owners = NEW(int32_t, height);
    for (int i = 0; i < height; i++) {
        owners[i] = broken && random_below(20) == 0 ? between(-1, height) : i / 2;
        refusal |= -(owners[i] < 0 || owners[i] >= (height + 1) / 2);
    }
    lk_rows rows = {any_floats(width * height, -1, 1), owners, height, width, (height + 1) / 2};
    float *vectors = any_floats(count * width, -1, 1), *greatest[2];
    for (int i = 0; i < 2; i++)
        CHECK(lk_greatest_dots(twins[i], vectors, count, rows,
                               greatest[i] = NEW(float, count * rows.owner_count)) == refusal);
    check_close(greatest, count * rows.owner_count, 2e-5);
}

static void try_warp(int width, int height)
{
    int columns = between(0, 70), rows = between(0, 9);
    uint8_t *grey = any_bytes(width * height, 255), *warped[2];
    float *to_source = any_floats(6, -1, 2);
    uint8_t *cells = random_below(2) ? any_bytes((columns / 2) * (rows / 2), 1) : NULL;
    bool refused = width * height == 0 || (cells && (columns % 2 || rows % 2));
    for (int i = 0; i < 2; i++) {
        warped[i] = any_bytes(columns * rows, 0);
        CHECK(lk_warp(twins[i], grey, width, height, to_source, cells, warped[i], columns, rows) ==
              -refused);
    }
    for (int i = 0; i < columns * rows && !broken && !refused; i++, compared++)
        CHECK(abs(warped[0][i] - warped[1][i]) <= 1);
}

static void try_high_pass(int width, int height)
{
    int columns = width / 2, rows = height / 2, count = columns * rows;
    uint8_t *cells = any_bytes(count, 255);
    float *high_pass = NEW(float, 4 * count);
    lk_high_pass(any_bytes(4 * count, 255), cells, columns, rows, any_floats(256, 2, 3),
                 NEW(float, 2 * (rows + 1) * columns + 4 * LK_LIGHTING_REACH), high_pass);
    for (int i = 0; i < 4 * count && !broken; i++)
        CHECK(fabsf(high_pass[i]) <= 1.1f);
}

static void try_pyramid(int width, int height)
{
    int count = width * height, half_count = (width / 2) * (height / 2);
    float *light = any_floats(count, -5, 5), limit = any_float(0, 3), gain = any_float(0, 60);
    float *high_passes[2], *halves[2], *means[2];
    uint8_t *zones = any_bytes(count, 255), *greys[2];
    for (int i = 0; i < 2; i++) {
        high_passes[i] = NEW(float, count);
        for (int at = 0; at < count; at++)
            high_passes[i][at] = light[at];
        means[i] = NEW(float, 1);
        *means[i] = (float)lk_clip_high_pass(twins[i], high_passes[i], zones, count, limit);
        lk_reduce(twins[i], high_passes[i], width, height, halves[i] = NEW(float, half_count));
        lk_to_grey(twins[i], high_passes[i], count, gain, greys[i] = NEW(uint8_t, count));
    }
    check_close(high_passes, count, 0);
    check_close(means, 1, 2e-5);
    check_close(halves, half_count, 0);
    check_same(greys[0], greys[1], broken ? 0 : count);
    uint8_t near = (uint8_t)between(0, 100), far = (uint8_t)between(0, 50);
    if (random_below(4) == 0)
        near = 64, far = 0;
    CHECK(lk_blur(greys[0], width, height, near, far, NEW(uint16_t, width + 4), greys[1]) ==
          -(near + far > 128));
}

static void try_lbp(int width, int height)
{
    /* Now and then tall enough to overflow a tally of bytes. */
    height *= random_below(10) ? 1 : 20;
    lk_ring ring = {between(0, 4), between(-1, 3)};
    uint8_t *grey = any_bytes(width * height, 255), *zones = any_bytes(width * height, 255);
    uint8_t margin = (uint8_t)between(0, random_below(2) ? 12 : 255);
    bool is_ring = ring.diagonal >= 0 && ring.diagonal <= ring.straight;
    int32_t *counts[2];
    for (int i = 0; i < 2; i++)
        CHECK(lk_count_lbp(twins[i], grey, zones, width, height, ring, margin,
                           counts[i] = NEW(int32_t, 2 * LK_CLASSES)) == -!is_ring);
    check_same(counts[0], counts[1], is_ring ? 2 * LK_CLASSES * sizeof **counts : 0);
}

static void try_veins(int width, int height)
{
    enum { SUMS = 2 * LK_MOMENTS };
    /* Now and then wider than a block. */
    width *= random_below(10) ? 1 : 4;
    uint8_t *grey = any_bytes(width * height, 255);
    uint8_t *zones = any_bytes(width * height, LK_MOST_ZONES + 1);
    float strongest = any_float(0, 400), *sums[2];
    int32_t *pixels = NEW(int32_t, LK_MOST_ZONES);
    for (int i = 0; i < 2; i++)
        lk_sum_veins(twins[i], grey, zones, width, height, strongest,
                     sums[i] = NEW(float, LK_MOST_ZONES * SUMS), pixels);
    for (int zone = 0; zone < LK_MOST_ZONES; zone++, sums[0] += SUMS, sums[1] += SUMS)
        check_close(sums, SUMS, 1e-5 * (sums[0][0] + sums[0][LK_MOMENTS]));
}

int main(int argc, char **argv)
{
    static void (*const TRIALS[])(int, int) = {
        try_halve,       try_ground, try_cover,     try_trace,   try_curves, try_petiole, try_ranks,
        try_scale_space, try_warp,   try_high_pass, try_pyramid, try_lbp,    try_veins,
        try_settle,      try_stretch, try_outline, try_dots,
        try_network,     try_pieces, try_apex, try_colours};
    CHECK(argc == 3);
    random_state = strtoull(argv[1], NULL, 10);
    twins[0] = LK_SCALAR;
    twins[1] = lk_best_isa();
    for (long rounds = atol(argv[2]); rounds > 0; rounds--)
        for (size_t i = 0; i < sizeof TRIALS / sizeof *TRIALS; i++) {
            broken = random_below(4) == 0;
            int width = between(0, random_below(4) ? 80 : 6);
            TRIALS[i](width, between(0, random_below(4) ? 30 : 3));
            while (memory_count > 0)
                free(memory[--memory_count]);
        }
    printf("%s %lu\n", ISA_NAMES[twins[1]], compared);
}
