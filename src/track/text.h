/* Text from users' files, and numbers as text. */
#ifndef TRACK_TEXT_H
#define TRACK_TEXT_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/digits.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "platform/locale.h"
#include "platform/memory.h"

#define RADIANS_PER_DEGREE (PI / 180)
#define UTF8_MARK "\xef\xbb\xbf"
#define WHITE_SPACE " \t\r\n"

/* A copy that is valid UTF-8, with '?' for each byte that was not. NULL if memory runs out. */
char *tm_text_copy_with(const trk_allocator *allocator, const char *text);

/* The index of `text`, whatever its letter case, in a list that ends with NULL; or -1. */
int tm_name_index(const char *const *names, const char *text);

/* Whether a word is among those that spaces separate in `list`. */
bool tm_is_listed(const char *list, const char *word);

/* For messages: the start of a text, as one printable line. */
typedef struct excerpt {
    char text[64];
} excerpt;

excerpt tm_excerpt(const char *text);

/* Puts a place, such as a file or a key, before the error's message, unless memory ran out. */
__attribute__((format(PRINTF_STYLE, 2, 3))) void tm_add_place(trk_error *error, const char *format,
                                                              ...);

/* For `return FAIL_AT(error, format, ...)`. */
#define FAIL_AT(...) (tm_add_place(__VA_ARGS__), false)

/* Reads the finite decimal number that a text starts with. Returns the rest of the text, or NULL.
 */
const char *tm_scan_number(const char *text, double *value);

static inline const char *add_digits(const char *text, uint64_t *digits) {
    uint64_t sum = *digits;
    for (uint64_t digit; (digit = (uint64_t)(unsigned char)*text - '0') <= 9; text++)
        sum = sum * 10 + digit;
    *digits = sum;
    return text;
}

/* The same, with no call for the usual number. Up to DBL_DIG digits both operands are exact, so the
 * quotient is what strtod would give. */
static inline const char *scan_number(const char *text, double *value) {
    uint64_t digits = 0;
    const char *start = text + (*text == '-'), *point = add_digits(start, &digits);
    const char *end = *point == '.' ? add_digits(point + 1, &digits) : point;
    if (point == start || end - start > DBL_DIG || (*end | ' ') == 'e')
        return tm_scan_number(text, value);
    double size = (double)(int64_t)digits / powers_of_ten[end - point - (end > point)];
    *value = start > text ? -size : size;
    return end;
}

/* Accepts a finite decimal number, and nothing before or after it. */
static inline bool tm_parse_number(const char *text, double *value) {
    double scanned;
    const char *rest = tm_scan_number(text, &scanned);
    if (!rest || *rest != '\0')
        return false;
    *value = scanned;
    return true;
}

/* The fewest digits, from 15, that read back as the same double; the first as in base/digits.h. */
char *tm_put_exact(char *at, double value);
void tm_print_exact(FILE *stream, double value);

/* To DBL_DIG digits, which is what survives a change of unit and back. */
char *tm_put_rounded(char *at, double value);

/* A positive value, to one significant digit. */
double tm_round_figure(double value);

/* A number that a file leaves out is NaN. */
static inline double or_else(double value, double fallback) {
    return isnan(value) ? fallback : value;
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static inline char to_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Letter case is ignored. */
static inline bool ends_with(const char *text, const char *end) {
    size_t length = strlen(text);
    return length >= strlen(end) && strcasecmp(text + length - strlen(end), end) == 0;
}

#endif
