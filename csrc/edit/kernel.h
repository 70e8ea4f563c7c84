#ifndef LEAFKEY_EDIT_KERNEL_H
#define LEAFKEY_EDIT_KERNEL_H
#include "edit.h"
enum { LK_CURVATURE, LK_SCALE, LK_POSITION, LK_GAP, LK_FIELDS };
float lk_savings_scalar(const float *query, size_t rows, const float *columns, size_t length);
#endif
