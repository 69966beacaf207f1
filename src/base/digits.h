/* Numbers as decimal text, in a twentieth of printf's time. Each call writes at `at`, which must
 * have room for NUMBER_BYTES, and returns the end of what it wrote. It adds no '\0'. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's low byte is its first digit");

enum {
    MOST_DECIMALS = 30,
    NUMBER_BYTES = DBL_MAX_10_EXP + MOST_DECIMALS + 6,
    EIGHT_DIGITS = 100000000
};

/* These are exact. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Looking digits up takes half as long as the multiplications that would find them. */
extern const uint8_t tm_four_digits[10000][4];

/* A digit in each byte. */
static inline uint64_t spread_digits(uint32_t number) {
    uint32_t high, low;
    memcpy(&high, tm_four_digits[number / 10000], sizeof high);
    memcpy(&low, tm_four_digits[number % 10000], sizeof low);
    return high | (uint64_t)low << 32;
}

static inline char *put_spread(char *at, uint64_t digits, int count) {
    digits = (digits | 0x3030303030303030) >> 8 * (8 - count);
    memcpy(at, &digits, sizeof digits);
    return at + count;
}

/* Just `count` digits, from 1 to 24, of a number that has no more. */
static inline char *put_padded(char *at, uint64_t number, int count) {
    for (; count > 8; count = (count - 1) / 8 * 8) {
        uint64_t unit = count > 16 ? (uint64_t)EIGHT_DIGITS * EIGHT_DIGITS : EIGHT_DIGITS;
        at = put_spread(at, spread_digits((uint32_t)(number / unit)), (count - 1) % 8 + 1);
        number %= unit;
    }
    return put_spread(at, spread_digits((uint32_t)number), count);
}

static inline char *put_whole(char *at, uint64_t number) {
    if (number >= EIGHT_DIGITS) {
        int count = 9;
        for (uint64_t rest = number / EIGHT_DIGITS; rest >= 10; rest /= 10)
            count++;
        return put_padded(at, number, count);
    }
    uint64_t digits = spread_digits((uint32_t)number);
    return put_spread(at, digits, 8 - __builtin_ctzll(digits | (uint64_t)1 << 56) / 8);
}

/* A whole number, with a point before its last `decimals` digits, and no zeros at their end. */
static inline char *put_decimal(char *at, uint64_t digits, int decimals) {
    for (; decimals >= 4 && digits % 10000 == 0; decimals -= 4)
        digits /= 10000;
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    uint64_t unit = decimals < 19 ? (uint64_t)powers_of_ten[decimals] : UINT64_MAX;
    at = put_whole(at, digits / unit);
    *at = '.';
    return decimals > 0 ? put_padded(at + 1, digits % unit, decimals) : at;
}

/* With `trims`, there are at most eight decimals. Their zeros are counted before they are stored,
 * as reading them back would wait for the store. */
static inline char *put_rounded(char *at, double value, int decimals, bool trims) {
    double size = fabs(value), unit = decimals <= DBL_DIG ? powers_of_ten[decimals] : NAN;
    if (!((trims ? size : size * unit) < 1e15))
        return at + snprintf(at, NUMBER_BYTES, "%.*f", trims ? 0 : decimals, value);
    int64_t whole = (int64_t)size, rest = (int64_t)((size - (double)whole) * unit + 0.5);
    if (rest == (int64_t)unit) {
        whole++;
        rest = 0;
    }
    *at = '-';
    at = put_whole(at + ((value < 0) & ((whole | rest) != 0)), (uint64_t)whole);
    *at = '.';
    if (decimals == 0 || (trims && rest == 0))
        return at;
    at = put_padded(at + 1, (uint64_t)rest, decimals);
    return trims ? at - __builtin_clzll(spread_digits((uint32_t)rest)) / 8 : at;
}

/* As "%.*f", but that zero has no sign, and that a near tie may round either way. */
static inline char *put_fixed(char *at, double value, int decimals) {
    return put_rounded(at, value, decimals, false);
}

/* The same with up to eight decimals, and no zeros at their end. */
static inline char *put_trimmed(char *at, double value, int decimals) {
    return put_rounded(at, value, decimals, true);
}

/* As "%g", with the same two differences. */
static inline char *put_general(char *at, double value) {
    enum { DIGITS = 6, LAST_PLAIN = DIGITS + 3 };
    double size = fabs(value), least = powers_of_ten[DIGITS - 1] - 0.05;
    if (size == 0)
        return put_whole(at, 0);
    if (!(size > 1e-16 && size < least))
        return at + snprintf(at, NUMBER_BYTES, "%g", value);
    int decimals = 1;
    while (size * powers_of_ten[decimals] < least)
        decimals++;
    uint64_t digits = (uint64_t)(int64_t)(size * powers_of_ten[decimals] + 0.5);
    *at = '-';
    at = put_decimal(at + (value < 0), digits, decimals > LAST_PLAIN ? DIGITS - 1 : decimals);
    if (decimals <= LAST_PLAIN)
        return at;
    *at++ = 'e';
    *at++ = '-';
    return put_padded(at, (uint64_t)(decimals - (DIGITS - 1)), 2);
}

/* Several fixed numbers, with `after` after each. */
static inline char *put_each(char *at, const double *values, int count, int decimals, char after) {
    for (int i = 0; i < count; i++) {
        at = put_fixed(at, values[i], decimals);
        *at++ = after;
    }
    return at;
}

/* Without its '\0'. */
#define PUT_LITERAL(at, text) ((char *)memcpy(at, text, sizeof(text)) + sizeof(text) - 1)

#endif
