/* Measuring and resampling polygons. */
#include <math.h>

#include "curves.h"

static inline double distance(lk_point a, lk_point b)
{
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

static inline double cross(lk_point a, lk_point b)
{
    return a.x * b.y - a.y * b.x;
}

static double length_of(const lk_point *path, int count)
{
    double length = 0;
    for (int i = 1; i < count; i++)
        length += distance(path[i - 1], path[i]);
    return length;
}

double lk_perimeter(const lk_point *curve, int count)
{
    return count > 0 ? length_of(curve, count) + distance(curve[count - 1], curve[0]) : 0;
}

double lk_area(const lk_point *curve, int count)
{
    double doubled = 0;
    for (int i = 0, before = count - 1; i < count; before = i++)
        doubled += cross(curve[before], curve[i]);
    return doubled / 2;
}

lk_point lk_centroid(const lk_point *curve, int count)
{
    double x = 0, y = 0, weights = 0;
    for (int i = 0, before = count - 1; i < count; before = i++) {
        double weight = cross(curve[before], curve[i]);
        x += weight * (curve[before].x + curve[i].x);
        y += weight * (curve[before].y + curve[i].y);
        weights += weight;
    }
    return (lk_point){x / (3 * weights), y / (3 * weights)};
}

int lk_resample(const lk_point *path, int count, bool closed, lk_point *even, int even_count)
{
    if (count < 1)
        return -1;
    double step = closed ? lk_perimeter(path, count) / even_count
                         : length_of(path, count) / fmax(even_count - 1, 1);
    int edges = closed ? count : count - 1, written = 0;
    double start = 0;
    for (int edge = 0; edge < edges; edge++) {
        lk_point from = path[edge], to = path[edge + 1 < count ? edge + 1 : 0];
        double length = distance(from, to);
        for (; written < even_count && written * step < start + length; written++) {
            double share = (written * step - start) / length;
            even[written].x = from.x + share * (to.x - from.x);
            even[written].y = from.y + share * (to.y - from.y);
        }
        start += length;
    }
    while (written < even_count)
        even[written++] = path[count - 1];
    return 0;
}
