/* Numbers as decimal text, in a tenth of printf's time. Each call writes at `at`, which must have
 * room for NUMBER_BYTES, and returns the end of what it wrote. It adds no '\0'. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { MOST_DECIMALS = 30, NUMBER_BYTES = DBL_MAX_10_EXP + MOST_DECIMALS + 6 };

/* A whole number, with a point before its last `decimals` digits. */
static inline char *put_digits(char *at, uint64_t digits, int decimals) {
    int count = 1;
    for (uint64_t rest = digits; rest >= 10; rest /= 10)
        count++;
    count = count > decimals ? count : decimals + 1;
    char *end = at + count + (decimals > 0), *next = end;
    for (int i = 0; i < decimals; i++, digits /= 10)
        *--next = (char)('0' + digits % 10);
    if (decimals > 0)
        *--next = '.';
    for (; next > at; digits /= 10)
        *--next = (char)('0' + digits % 10);
    return end;
}

/* As "%.*f", but that zero has no sign, and that a near tie may round either way. */
static inline char *put_fixed(char *at, double value, int decimals) {
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    double scaled = decimals <= DBL_DIG ? fabs(value) * powers[decimals] + 0.5 : INFINITY;
    if (!(scaled < powers[DBL_DIG]))
        return at + snprintf(at, NUMBER_BYTES, "%.*f", decimals, value);
    *at = '-';
    return put_digits(at + (value < 0 && scaled >= 1), (uint64_t)(int64_t)scaled, decimals);
}

/* The same for a finite value, without zeros at the end of its decimals. */
static inline char *put_trimmed(char *at, double value, int decimals) {
    char *end = put_fixed(at, value, decimals);
    if (decimals == 0)
        return end;
    while (end[-1] == '0')
        end--;
    return end - (end[-1] == '.');
}

/* Several fixed numbers, with `after` after each. */
static inline char *put_each(char *at, const double *values, int count, int decimals, char after) {
    for (int i = 0; i < count; i++) {
        at = put_fixed(at, values[i], decimals);
        *at++ = after;
    }
    return at;
}

/* Prints what was put, with `last` in place of its last separator. */
static inline void print_put(FILE *stream, const char *start, char *end, char last) {
    end[-1] = last;
    fwrite(start, 1, (size_t)(end - start), stream);
}

#endif
