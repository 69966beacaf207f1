/* Text from users' files, and numbers as text. */
#include "track/text.h"

#include <float.h>
#include <stdlib.h>

#include "base/fail.h"
#include "geom/lattice.h"

/* The length of the UTF-8 sequence at `text`, or 0 if there is no valid one. */
static size_t sequence_length(const char *text) {
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t code = (unsigned char)text[0];
    if (code < 0x80)
        return 1;
    if (code < 0xc0 || code >= 0xf8)
        return 0;
    size_t length = code < 0xe0 ? 2 : code < 0xf0 ? 3 : 4;
    code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (uint32_t)(text[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return code >= least_code[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

static void mend_utf8(char *text) {
    while (*text) {
        size_t length = sequence_length(text);
        if (length == 0)
            *text = '?';
        text += length;
    }
}

char *tm_text_copy_with(const trk_allocator *allocator, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = tm_allocate(allocator, size, 1);
    if (copy)
        mend_utf8(memcpy(copy, text, size));
    return copy;
}

int tm_name_index(const char *const *names, const char *text) {
    for (int i = 0; text && names[i]; i++)
        if (strcasecmp(names[i], text) == 0)
            return i;
    return -1;
}

bool tm_is_listed(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = strstr(list, word); at && length > 0; at = strstr(at + 1, word))
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

excerpt tm_excerpt(const char *text) {
    excerpt start = {{0}};
    size_t length = strnlen(text, sizeof start.text - sizeof "...");
    memcpy(start.text, text, length);
    if (text[length])
        memcpy(start.text + length, "...", sizeof "...");
    for (char *c = start.text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = ' ';
    mend_utf8(start.text);
    return start;
}

void tm_add_place(trk_error *error, const char *format, ...) {
    if (!error || error->status == TRK_ERROR_MEMORY)
        return;
    char place[TRK_MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    trk_error cause = *error;
    set_error(error, cause.status, "%s: %s", place, cause.message);
}

static const char *scan_exponent(const char *text) {
    if (*text != 'e' && *text != 'E')
        return text;
    const char *digits = text + 1 + (text[1] == '-' || text[1] == '+');
    return is_digit(*digits) ? digits + strspn(digits, "0123456789") : text;
}

/* The digits as two doubles, and what fma leaves over, give the quotient to twice the precision.
 * Returns NaN where that is too near the middle of two doubles to call. */
static double long_quotient(uint64_t digits, double power) {
    double high = (double)digits, low = (double)(int64_t)(digits - (uint64_t)high);
    double quotient = high / power, rest = (fma(-quotient, power, high) + low) / power;
    double value = quotient + rest * (1 + 1e-9);
    return value == quotient + rest * (1 - 1e-9) ? value : NAN;
}

const char *tm_scan_number(const char *text, double *value) {
    enum { UINT64_DIGITS = 19 };
    uint64_t digits = 0;
    const char *start = text + (*text == '-' || *text == '+');
    const char *point = add_digits(start, &digits);
    const char *end = *point == '.' ? add_digits(point + 1, &digits) : point;
    ptrdiff_t decimals = end > point ? end - point - 1 : 0;
    ptrdiff_t digit_count = point - start + decimals;
    if (digit_count == 0)
        return NULL;

    /* Up to DBL_DIG digits both operands are exact, so the quotient is what strtod would give, in
     * much less time. */
    const char *rest = scan_exponent(end);
    double size = rest > end || digit_count > UINT64_DIGITS ? NAN
                  : digit_count <= DBL_DIG ? (double)digits / powers_of_ten[decimals]
                                           : long_quotient(digits, powers_of_ten[decimals]);
    if (!isnan(size)) {
        *value = *text == '-' ? -size : size;
        return rest;
    }
    *value = strtod(text, NULL);
    return isfinite(*value) ? rest : NULL;
}

static char *put_signed(char *at, double value, int64_t digits, int decimals) {
    *at = '-';
    return put_decimal(at + (value < 0), (uint64_t)digits, decimals);
}

/* What printf and strtod would find below, in a tenth of the time. Most numbers came from text, and
 * a division shows that DBL_DIG digits read back. Otherwise, a number times a power of ten is
 * exactly a rounded product plus what fma leaves over, so the nearest whole number and its error
 * are known. The digits read back if that error is under half the gap between doubles. Returns
 * NULL for a number that needs an exponent, and where a rounding is too close to call. */
static char *put_plain(char *at, double value, bool is_exact) {
    const double too_close = 1e-9;
    double size = fabs(value);
    if (size == 0)
        return put_whole(at, 0);
    if (!(size >= 1e-4 && size < 1e14))
        return NULL;
    int decimals = size < 1e5 ? 10 : 1, exponent;
    while (size * powers_of_ten[decimals] < 1e14) /* until there are DBL_DIG digits */
        decimals++;
    double power = powers_of_ten[decimals], nearest = nearest_whole(size * power);
    if (nearest / power == size)
        return put_signed(at, value, (int64_t)nearest, decimals);
    double half_gap = is_exact ? ldexp(size / frexp(size, &exponent), -DBL_MANT_DIG - 1) : INFINITY;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++, decimals++, power *= 10) {
        double product = size * power, whole = floor(product);
        double rest = product - whole + fma(size, power, -product), carry = round(rest);
        double error = fabs(rest - carry), allowed = half_gap * power;
        if (error > allowed + too_close)
            continue;
        if (error > lesser(allowed, 0.5) - too_close)
            return NULL;
        return put_signed(at, value, (int64_t)whole + (int64_t)carry, decimals);
    }
    return NULL;
}

char *tm_put_rounded(char *at, double value) {
    char *end = put_plain(at, value, false);
    return end ? end : at + snprintf(at, NUMBER_BYTES, "%.*g", DBL_DIG, value);
}

char *tm_put_exact(char *at, double value) {
    char *end = put_plain(at, value, true);
    for (int digits = DBL_DIG; !end; digits++) {
        int length = snprintf(at, NUMBER_BYTES, "%.*g", digits, value);
        if (digits == DBL_DECIMAL_DIG || strtod(at, NULL) == value)
            end = at + length;
    }
    return end;
}

void tm_print_exact(FILE *stream, double value) {
    char text[NUMBER_BYTES];
    fwrite(text, 1, (size_t)(tm_put_exact(text, value) - text), stream);
}

double tm_round_figure(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.0e", value);
    return strtod(text, NULL);
}
