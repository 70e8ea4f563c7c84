/* Fits the ground by least squares, again and again, each time to the samples that it explains. */
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "select.h"
#include "vision.h"

enum { SAMPLES = LK_GRID * LK_GRID, TERMS = 15, MOMENTS = 2 * LK_POWERS - 1 };

static const int X_POWER[TERMS] = {0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4};
static const int Y_POWER[TERMS] = {0, 1, 2, 3, 4, 0, 1, 2, 3, 0, 1, 2, 0, 1, 0};
/* By degree. Higher terms must earn their place: under the leaf no ground holds them down. */
static const double PRIOR_PRECISION[LK_POWERS] = {1e-6, 0.05, 0.05, 0.15, 0.15};
static const float TOLERANCES[] = {0.22f, 0.18f, 0.14f, 0.1f, 0.08f};

typedef struct {
    const float *samples;
    double powers[LK_GRID][MOMENTS];    /* of each column's x, which is also each row's y */
    float by_power[LK_POWERS][LK_GRID]; /* the same, laid out for vectors */
    bool trusted[SAMPLES];
    float stray[SAMPLES]; /* from the surface */
    int seeds[SAMPLES], seed_count;
} survey;

/* The value that `share` of the seeds' values lie below. */
static float seed_quantile(const survey *s, const float *values, int stride, float share)
{
    float copy[SAMPLES];
    for (int i = 0; i < s->seed_count; i++)
        copy[i] = values[s->seeds[i] * stride];
    return select_rank(copy, s->seed_count, (int)(share * (float)s->seed_count));
}

static void measure_strays(survey *s, const lk_ground *ground)
{
    for (int y = 0; y < LK_GRID; y++) {
        float along[3][LK_POWERS] = {{0}};
        for (int channel = 0; channel < 3; channel++)
            for (int j = 0; j < LK_POWERS; j++)
                for (int i = 0; i < LK_POWERS; i++)
                    along[channel][i] += ground->surface[channel][j][i] * s->by_power[j][y];
        const float *restrict samples = s->samples + 3 * y * LK_GRID;
        float *restrict stray = s->stray + y * LK_GRID;
        for (ptrdiff_t x = 0; x < LK_GRID; x++) {
            float off[3];
            for (int channel = 0; channel < 3; channel++) {
                off[channel] = samples[3 * x + channel];
                for (int i = 0; i < LK_POWERS; i++)
                    off[channel] -= along[channel][i] * s->by_power[i][x];
            }
            stray[x] = sqrtf(0.3f * off[0] * off[0] + off[1] * off[1] + off[2] * off[2]);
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
        equations[a][a] += PRIOR_PRECISION[X_POWER[a] + Y_POWER[a]];
    }
}

/* Gauss and Jordan's elimination. The prior precision keeps every pivot positive. */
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

LK_WIDEST_VECTORS
int lk_fit_ground(const float *samples, const uint8_t *seeds, lk_ground *ground)
{
    survey s = {.samples = samples};
    for (int at = 0; at < SAMPLES; at++)
        if (seeds[at])
            s.seeds[s.seed_count++] = at;
    if (s.seed_count == 0)
        return -1;
    for (int x = 0; x < LK_GRID; x++)
        for (int i = 0; i < MOMENTS; i++)
            s.powers[x][i] = i == 0 ? 1 : s.powers[x][i - 1] * ((2 * x + 1.0) / LK_GRID - 1);
    for (int i = 0; i < LK_POWERS; i++)
        for (int x = 0; x < LK_GRID; x++)
            s.by_power[i][x] = (float)s.powers[x][i];

    memset(ground->surface, 0, sizeof ground->surface);
    for (int channel = 0; channel < 3; channel++)
        ground->surface[channel][0][0] = seed_quantile(&s, samples + channel, 3, 0.5f);
    measure_strays(&s, ground);
    float tolerance = fmaxf(0.2f, seed_quantile(&s, s.stray, 1, 0));
    for (int at = 0; at < SAMPLES; at++)
        s.trusted[at] = seeds[at] && s.stray[at] <= tolerance;

    for (size_t pass = 0; pass < sizeof TOLERANCES / sizeof *TOLERANCES; pass++) {
        double equations[TERMS][TERMS + 3] = {{0}};
        gather(&s, equations);
        solve(equations, ground);
        measure_strays(&s, ground);
        ground->roughness = seed_quantile(&s, s.stray, 1, 0.4f);
        tolerance = fmaxf(TOLERANCES[pass], 2.5f * ground->roughness);
        for (int at = 0; at < SAMPLES; at++)
            s.trusted[at] = s.stray[at] <= tolerance;
    }
    return 0;
}
