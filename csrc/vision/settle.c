/* Chambolle and Pock's primal-dual steps. The loops are left for the compiler to vectorise. */
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "vision.h"

/* The steps are stable while the product of these two is at most 1/8. */
static const float FLOW_STEP = 1.25f, SHAPE_STEP = 0.1f;

/* The flow follows the gradient of `ahead`, up to the cost of an outline there. */
static inline void push(float *across, float *down, float right, float below, float cost)
{
    float x = *across + FLOW_STEP * right, y = *down + FLOW_STEP * below;
    float speed = sqrtf(x * x + y * y);
    /* The cost over the greater of the two. */
    float slack = 2 * cost / (speed + cost + fabsf(speed - cost));
    *across = x * slack, *down = y * slack;
}

static void push_row(float *restrict across, float *restrict down, const float *ahead,
                     const float *next, const float *cost, ptrdiff_t last)
{
    for (ptrdiff_t x = 0; x < last; x++)
        push(across + x, down + x, ahead[x + 1] - ahead[x], next[x] - ahead[x], cost[x]);
    push(across + last, down + last, 0, next[last] - ahead[last], cost[last]);
}

/* Nothing flows out of a row's last cell, so it serves as the zero before the next row's first. */
static void move(float *restrict inside, float *restrict ahead, const float *across,
                 const float *down, const float *pull, ptrdiff_t width, ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        float force = pull[i] + (across[i] - across[i - 1]) + (down[i] - down[i - width]);
        float moved = inside[i] + SHAPE_STEP * force;
        /* Limited to 0 to 1 with no comparison, which would keep GCC from vectorising. */
        moved = (fabsf(moved) - fabsf(moved - 1) + 1) / 2;
        ahead[i] = 2 * moved - inside[i];
        inside[i] = moved;
    }
}

LK_WIDEST_VECTORS
void lk_settle(const float *pull, const float *cost, int width, int height, int steps,
               float *scratch, float *inside)
{
    ptrdiff_t count = (ptrdiff_t)width * height;
    if (count < 1)
        return;
    float *across = scratch + width, *down = across + count + width, *ahead = down + count;
    memset(scratch, 0, 2 * (count + width) * sizeof *scratch);
    memcpy(ahead, inside, count * sizeof *ahead);
    for (int step = 0; step < steps; step++) {
        for (ptrdiff_t at = 0; at < count; at += width)
            push_row(across + at, down + at, ahead + at,
                     ahead + (at + width < count ? at + width : at), cost + at, width - 1);
        move(inside, ahead, across, down, pull, width, count);
    }
}
