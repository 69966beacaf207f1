/* Putting numbers in order. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include <stdlib.h>

/* What a function for qsort returns, to put the lesser first. */
static inline int order_of(double a, double b) {
    return (a > b) - (a < b);
}

static inline int compare_doubles(const void *a, const void *b) {
    return order_of(*(const double *)a, *(const double *)b);
}

static inline void sort_doubles(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
}

#endif
