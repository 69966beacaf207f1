/* Numbers as decimal text, in a twentieth of printf's time. Each call writes at `at`, which must
 * have room for NUMBER_BYTES, and returns the end of what it wrote. It adds no '\0'. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include <float.h>
#include <math.h>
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

/* A digit in each byte. The word is split into halves, quarters and eighths, and each step divides
 * all of its parts by one multiplication. */
static inline uint64_t spread_digits(uint32_t number) {
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x7f0000007f;
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;
    return tens | (pairs - 10 * tens) << 8;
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
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    uint64_t unit = decimals < 19 ? (uint64_t)powers_of_ten[decimals] : UINT64_MAX;
    at = put_whole(at, digits / unit);
    *at = '.';
    return decimals > 0 ? put_padded(at + 1, digits % unit, decimals) : at;
}

/* As "%.*f", but that zero has no sign, and that a near tie may round either way. */
static inline char *put_fixed(char *at, double value, int decimals) {
    double size = fabs(value), unit = decimals <= DBL_DIG ? powers_of_ten[decimals] : NAN;
    if (!(size * unit < 1e15))
        return at + snprintf(at, NUMBER_BYTES, "%.*f", decimals, value);
    int64_t whole = (int64_t)size, rest = (int64_t)((size - (double)whole) * unit + 0.5);
    if (rest == (int64_t)unit) {
        whole++;
        rest = 0;
    }
    *at = '-';
    at = put_whole(at + ((value < 0) & ((whole | rest) != 0)), (uint64_t)whole);
    *at = '.';
    return decimals > 0 ? put_padded(at + 1, (uint64_t)rest, decimals) : at;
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

/* ---- Many lines ---- */

enum { TEXT_BLOCK_BYTES = 1 << 16, TEXT_LINE_BYTES = 16 * NUMBER_BYTES };

/* Lines are put straight into a block, and the stream gets whole blocks. */
typedef struct text_block {
    FILE *stream;
    char *end; /* there is room here for TEXT_LINE_BYTES */
    char text[TEXT_BLOCK_BYTES + TEXT_LINE_BYTES];
} text_block;

static inline void start_block(text_block *block, FILE *stream) {
    block->stream = stream;
    block->end = block->text;
}

/* Call it before anything else is written to the stream. */
static inline void flush_block(text_block *block) {
    fwrite(block->text, 1, (size_t)(block->end - block->text), block->stream);
    block->end = block->text;
}

/* Keeps what was put, up to `end`, with `last` in place of its last separator. */
static inline void keep_put(text_block *block, char *end, char last) {
    end[-1] = last;
    block->end = end;
    if (end >= block->text + TEXT_BLOCK_BYTES)
        flush_block(block);
}

#endif
