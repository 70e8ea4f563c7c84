/* Gaussian blurs of a closed signal. Each starts from the last, which keeps the kernels short. */
#include <math.h>
#include <stddef.h>

#include "curves.h"
#include "lanes.h"

/* The tails past five sigmas weigh less than rounding does. */
enum { SIGMAS_KEPT = 5, WIDEST = 125 };

typedef struct {
    int reach;
    float weights[WIDEST + 1]; /* from the centre outwards */
} bell;

static void shape_bell(bell *kernel, double sigma)
{
    /* exp(-i^2 / 2 sigma^2) by recurrence, since each ratio is the last times a constant. */
    double ratio = exp(-0.5 / (sigma * sigma)), decay = ratio * ratio;
    double weight = 1 / (sigma * sqrt(2 * acos(-1)));
    kernel->reach = (int)ceil(SIGMAS_KEPT * sigma);
    for (int i = 0; i <= kernel->reach; i++, weight *= ratio, ratio *= decay)
        kernel->weights[i] = (float)weight;
}

/* Small terms are added first, so that they are not rounded away. */
static void blur_scalar(const float *signal, const bell *kernel, int from, int count, float *out)
{
    for (int i = from; i < count; i++) {
        float sum = 0;
        for (int away = kernel->reach; away > 0; away--)
            sum += kernel->weights[away] * (signal[i - away] + signal[i + away]);
        out[i] = sum + kernel->weights[0] * signal[i];
    }
}

#ifdef LANES
enum { PARTS = 4 }; /* blurred side by side, so that no addition waits for the one before */

VECTOR int blur_vector(const float *signal, const bell *kernel, int count, float *out)
{
    ptrdiff_t length = count / (PARTS * LANES) * LANES;
    for (ptrdiff_t i = 0; i < length; i += LANES) {
        floats sums[PARTS] = {{0}};
        for (ptrdiff_t away = kernel->reach; away > 0; away--) {
            UNROLL
            for (int part = 0; part < PARTS; part++) {
                const float *centre = signal + part * length + i;
                sums[part] += kernel->weights[away] * (load(centre - away) + load(centre + away));
            }
        }
        UNROLL
        for (int part = 0; part < PARTS; part++) {
            ptrdiff_t at = part * length + i;
            store(out + at, sums[part] + kernel->weights[0] * load(signal + at));
        }
    }
    return (int)(PARTS * length);
}
#endif

int lk_scale_space(lk_isa isa, const float *signal, int count, const double *sigmas, int scales,
                   float *scratch, float *space)
{
    float *ring = scratch + count;
    for (int scale = 0; scale < scales; scale++) {
        double finer = scale > 0 ? sigmas[scale - 1] : 0;
        double further = sqrt(sigmas[scale] * sigmas[scale] - finer * finer);
        bool fits = further >= 1 && SIGMAS_KEPT * further <= fmin(count, WIDEST);
        if (!fits || sigmas[scale] <= finer)
            return -1;
        bell kernel;
        shape_bell(&kernel, further);

        if (scale == 0)
            memcpy(ring, signal, count * sizeof *ring);
        memcpy(ring - kernel.reach, ring + count - kernel.reach, kernel.reach * sizeof *ring);
        memcpy(ring + count, ring, kernel.reach * sizeof *ring);
        float *row = space + (size_t)scale * count, gain = (float)sigmas[scale];
        int done = IF_VECTOR(isa, blur_vector(ring, &kernel, count, row));
        blur_scalar(ring, &kernel, done, count, row);
        for (int i = 0; i < count; i++) {
            ring[i] = row[i];
            row[i] *= gain;
        }
    }
    return 0;
}
