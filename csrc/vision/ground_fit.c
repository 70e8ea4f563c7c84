/* Fits the ground by least squares, again and again, each time to the samples that it explains. */
#include <math.h>
#include <stddef.h>

#include "select.h"
#include "vision.h"

enum { SAMPLES = LK_GRID * LK_GRID, TERMS = 15, MOMENTS = 2 * LK_POWERS - 1 };

static const int X_POWER[TERMS] = {0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4};
static const int Y_POWER[TERMS] = {0, 1, 2, 3, 4, 0, 1, 2, 3, 0, 1, 2, 0, 1, 0};
/* By degree. Higher terms must earn their place: under the leaf no ground holds them down. */
static const double STIFFNESS[LK_POWERS] = {1e-6, 0.05, 0.05, 0.15, 0.15};
static const float TOLERANCES[] = {0.22f, 0.18f, 0.14f, 0.1f, 0.08f};
static const float MID_GREY = 4.8202816f; /* the lightness of grey 110 */

typedef struct {
    const float *samples;
    double powers[LK_GRID][MOMENTS]; /* of each column's x, which is also each row's y */
    bool usable[SAMPLES], trusted[SAMPLES];
    float light[SAMPLES], stray[SAMPLES]; /* from the surface: in lightness, and in all */
    int rim[SAMPLES], rim_count;
} survey;

static bool is_usable(const uint8_t *region, int x, int y)
{
    bool on_grid = x >= 0 && y >= 0 && x < LK_GRID && y < LK_GRID;
    return on_grid && (!region || region[y * LK_GRID + x] == 255);
}

static void mark_rim(survey *s, const uint8_t *region)
{
    for (int at = 0; at < SAMPLES; at++) {
        int x = at % LK_GRID, y = at / LK_GRID;
        bool enclosed = true;
        for (int near = 0; near < 9; near++)
            enclosed &= is_usable(region, x + near % 3 - 1, y + near / 3 - 1);
        s->usable[at] = is_usable(region, x, y);
        if (s->usable[at] && !enclosed)
            s->rim[s->rim_count++] = at;
    }
}

static float ranked(const float *values, int stride, const int *among, int count, int rank)
{
    float copy[SAMPLES];
    for (int i = 0; i < count; i++)
        copy[i] = values[among[i] * stride];
    return select_rank(copy, count, rank);
}

static float median(const float *channel, const int *among, int count)
{
    float lower = ranked(channel, 3, among, count, (count - 1) / 2);
    return (lower + ranked(channel, 3, among, count, count / 2)) / 2;
}

/* A leaf may take up much of the rim of a tight crop, but seldom the corners, and is darker. */
static void guess_level(const survey *s, bool whole, lk_ground *ground)
{
    static const int CORNERS[] = {0, LK_GRID - 1, SAMPLES - LK_GRID, SAMPLES - 1};
    bool by_corners =
        whole && median(s->samples, CORNERS, 4) > median(s->samples, s->rim, s->rim_count) + 0.3f;
    for (int channel = 0; channel < 3; channel++)
        ground->surface[channel][0][0] = by_corners
                                             ? median(s->samples + channel, CORNERS, 4)
                                             : median(s->samples + channel, s->rim, s->rim_count);
}

static void measure_strays(survey *s, const lk_ground *ground)
{
    for (int y = 0; y < LK_GRID; y++) {
        double along[3][LK_POWERS] = {{0}};
        for (int channel = 0; channel < 3; channel++)
            for (int term = 0; term < TERMS; term++) {
                int i = X_POWER[term], j = Y_POWER[term];
                along[channel][i] += ground->surface[channel][j][i] * s->powers[y][j];
            }
        for (int x = 0, at = y * LK_GRID; x < LK_GRID; x++, at++) {
            double off[3];
            for (int channel = 0; channel < 3; channel++) {
                off[channel] = s->samples[3 * at + channel];
                for (int i = 0; i < LK_POWERS; i++)
                    off[channel] -= along[channel][i] * s->powers[x][i];
            }
            s->light[at] = (float)off[0];
            double chroma_squared = off[1] * off[1] + off[2] * off[2];
            s->stray[at] = sqrtf((float)(0.3 * off[0] * off[0] + chroma_squared));
        }
    }
}

/* The normal equations, with a right-hand side for each channel. A row's samples share their y,
 * so each row is summed in x alone. */
static void gather(const survey *s, double equations[TERMS][TERMS + 3])
{
    double moments[MOMENTS][MOMENTS] = {{0}};
    for (int y = 0; y < LK_GRID; y++) {
        double plain[MOMENTS] = {0}, coloured[3][LK_POWERS] = {{0}};
        for (int x = 0, at = y * LK_GRID; x < LK_GRID; x++, at++) {
            if (!s->trusted[at])
                continue;
            for (int i = 0; i < MOMENTS; i++)
                plain[i] += s->powers[x][i];
            for (int channel = 0; channel < 3; channel++)
                for (int i = 0; i < LK_POWERS; i++)
                    coloured[channel][i] += s->samples[3 * at + channel] * s->powers[x][i];
        }
        for (int j = 0; j < MOMENTS; j++)
            for (int i = 0; i < MOMENTS; i++)
                moments[j][i] += plain[i] * s->powers[y][j];
        for (int term = 0; term < TERMS; term++)
            for (int channel = 0; channel < 3; channel++)
                equations[term][TERMS + channel] +=
                    coloured[channel][X_POWER[term]] * s->powers[y][Y_POWER[term]];
    }
    for (int a = 0; a < TERMS; a++) {
        for (int b = 0; b < TERMS; b++)
            equations[a][b] = moments[Y_POWER[a] + Y_POWER[b]][X_POWER[a] + X_POWER[b]];
        equations[a][a] += STIFFNESS[X_POWER[a] + Y_POWER[a]];
    }
}

/* Gauss and Jordan's elimination. The stiffness keeps every pivot positive. */
static void solve(double equations[TERMS][TERMS + 3], lk_ground *ground)
{
    for (int pivot = 0; pivot < TERMS; pivot++)
        for (int row = 0; row < TERMS; row++) {
            double factor = equations[row][pivot] / equations[pivot][pivot];
            for (int column = pivot; column < TERMS + 3 && row != pivot; column++)
                equations[row][column] -= factor * equations[pivot][column];
        }
    for (int term = 0; term < TERMS; term++)
        for (int channel = 0; channel < 3; channel++)
            ground->surface[channel][Y_POWER[term]][X_POWER[term]] =
                (float)(equations[term][TERMS + channel] / equations[term][term]);
}

static bool holds_lighter_leaf(const survey *s)
{
    int lighter = 0, darker = 0;
    for (int at = 0; at < SAMPLES; at++) {
        lighter += s->usable[at] && s->light[at] > 0.6f;
        darker += s->usable[at] && s->light[at] < -0.4f;
    }
    return lighter > 2 * darker;
}

int lk_fit_ground(const float *samples, const uint8_t *region, lk_ground *ground)
{
    survey s = {.samples = samples};
    mark_rim(&s, region);
    if (s.rim_count == 0)
        return -1;
    for (int x = 0; x < LK_GRID; x++)
        for (int i = 0; i < MOMENTS; i++)
            s.powers[x][i] = i == 0 ? 1 : s.powers[x][i - 1] * ((2 * x + 1.0) / LK_GRID - 1);

    *ground = (lk_ground){.shade_weight = ground->shade_weight};
    guess_level(&s, region == NULL, ground);
    measure_strays(&s, ground);
    float tolerance = fmaxf(0.2f, ranked(s.stray, 1, s.rim, s.rim_count, 0));
    for (int i = 0; i < s.rim_count; i++)
        s.trusted[s.rim[i]] = s.stray[s.rim[i]] <= tolerance;

    for (size_t pass = 0; pass < sizeof TOLERANCES / sizeof *TOLERANCES; pass++) {
        double equations[TERMS][TERMS + 3] = {{0}};
        gather(&s, equations);
        solve(equations, ground);
        measure_strays(&s, ground);
        ground->roughness = ranked(s.stray, 1, s.rim, s.rim_count, s.rim_count * 2 / 5);
        tolerance = fmaxf(TOLERANCES[pass], 2.5f * ground->roughness);
        for (int at = 0; at < SAMPLES; at++)
            s.trusted[at] = s.usable[at] && s.stray[at] <= tolerance;
    }
    ground->leaf_is_lighter = holds_lighter_leaf(&s) && ground->surface[0][0][0] < MID_GREY;
    return 0;
}
