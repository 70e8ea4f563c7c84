/* Everything that choosing the leaf needs to know of each blob, in one pass over runs of labels. */
#include "vision.h"

static void add_run(lk_blob *blob, int y, int from, int end, int width, int height)
{
    int length = end - from;
    if (blob->pixels == 0)
        blob->left = from, blob->top = y;
    blob->left = from < blob->left ? from : blob->left;
    blob->right = end > blob->right ? end : blob->right;
    blob->bottom = y + 1;
    blob->pixels += length;
    blob->on_frame += length * ((y == 0) + (y == height - 1)) + (from == 0) + (end == width);
    blob->x += length * (from + end - 1.0) / 2;
    blob->y += (double)length * y;
}

static void weigh_run(lk_blob *blob, const float *contrast, int length, float threshold)
{
    double mass = 0;
    int area = 0;
    for (int i = 0; i < length; i++)
        if (contrast[i] > threshold) {
            float capped = contrast[i] < 3 * threshold ? contrast[i] : 3 * threshold;
            mass += capped * capped;
            area++;
        }
    blob->mass += mass;
    blob->area += area;
}

void lk_measure_blobs(const int32_t *labels, const float *contrast, int width, int height,
                      float threshold, lk_blob *blobs, int count)
{
    for (int i = 0; i < count; i++)
        blobs[i] = (lk_blob){0};
    for (int y = 0; y < height; y++, labels += width, contrast += width)
        for (int from = 0, end = 0; from < width; from = end) {
            int32_t label = labels[from];
            while (end < width && labels[end] == label)
                end++;
            if (label < 1 || label > count)
                continue;
            add_run(&blobs[label - 1], y, from, end, width, height);
            weigh_run(&blobs[label - 1], contrast + from, end - from, threshold);
        }
}
