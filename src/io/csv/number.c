/* Numbers as spreadsheets write them, with either decimal mark. */
#include "io/csv/number.h"

#include <stdlib.h>

#include "base/array.h"
#include "track/text.h"

enum { MAX_NUMBER = 64, GROUP_DIGITS = 3 };
#define DIGITS "0123456789"

/* Whether `mark` stands between thousands, as in -1,234,567 or 1,234.5. */
static bool is_grouped(const char *text, char mark) {
    text += *text == '-' || *text == '+';
    size_t lead = strspn(text, DIGITS);
    if (lead == 0 || lead > GROUP_DIGITS || *text == '0' || text[lead] != mark)
        return false;
    for (text += lead; *text == mark; text += 1 + GROUP_DIGITS)
        if (strspn(text + 1, DIGITS) != GROUP_DIGITS)
            return false;
    return strchr(text, mark) == NULL;
}

static bool parse_with_marks(const char *text, char decimal_mark, char group_mark, double *value) {
    char plain[MAX_NUMBER];
    size_t length = 0;
    for (; *text && length + 1 < sizeof plain; text++)
        if (*text != group_mark)
            plain[length++] = (char)(*text == decimal_mark ? '.' : *text);
    plain[length] = '\0';
    return *text == '\0' && tm_parse_number(plain, value);
}

static char other_mark(char mark) {
    return mark == '.' ? ',' : '.';
}

static number_result read_marked(const char *text, number_style *style, double *value) {
    const char *first = strpbrk(text, ".,");
    if (!first)
        return tm_parse_number(text, value) ? NUMBER_READ : NUMBER_INVALID;
    bool might_group = is_grouped(text, *first);
    bool groups = might_group && (strpbrk(first + 1, ".,") || *first == style->group_mark);
    char decimal_mark = (char)(groups ? other_mark(*first) : *first);
    if (!parse_with_marks(text, decimal_mark, (char)(groups ? *first : '\0'), value))
        return NUMBER_INVALID;
    /* Where commas separate the fields, a comma in quotes is as likely to mark thousands. */
    bool unsure = might_group && !groups && *first == ',' && style->separator == ',';
    if (style->decimal_mark ? decimal_mark != style->decimal_mark : unsure)
        return NUMBER_AMBIGUOUS;
    style->decimal_mark = decimal_mark;
    if (groups)
        style->group_mark = *first;
    return NUMBER_READ;
}

/* Spreadsheets write a true minus sign, and no-break spaces between thousands. */
static const char *to_ascii(const char *text, char plain[MAX_NUMBER]) {
    static const char *const swaps[][2] = {{"\u2212", "-"}, {"\u00a0", ""}, {"\u202f", ""}};
    if (strlen(text) >= MAX_NUMBER)
        return text;
    char *end = plain;
    while (*text) {
        size_t i = (unsigned char)*text < 0x80 ? COUNT_OF(swaps) : 0;
        while (i < COUNT_OF(swaps) && !starts_with(text, swaps[i][0]))
            i++;
        if (i < COUNT_OF(swaps)) {
            end = stpcpy(end, swaps[i][1]);
            text += strlen(swaps[i][0]);
        } else {
            *end++ = *text++;
        }
    }
    *end = '\0';
    return plain;
}

number_result tm_csv_number(const char *text, number_style *style, double *value) {
    if (style->decimal_mark == '.' && tm_parse_number(text, value))
        return NUMBER_READ;
    char plain[MAX_NUMBER];
    return read_marked(to_ascii(text, plain), style, value);
}

unsigned tm_number_spelling(const char *text) {
    const char *mark = strpbrk(text, ".,");
    if (mark)
        return *mark == '.' && is_grouped(text, '.') ? SPELT_AS_THOUSANDS : SPELT_AS_DECIMAL;
    size_t digits = strspn(text + (*text == '-'), DIGITS);
    return digits == GROUP_DIGITS  ? SPELT_AS_HUNDREDS
           : digits > GROUP_DIGITS ? SPELT_AS_DECIMAL
                                   : 0;
}

bool tm_looks_numeric(const char *text) {
    double value;
    char *rest;
    strtod(text, &rest);
    return (rest > text && *rest == '\0') ||
           tm_csv_number(text, &(number_style){0}, &value) != NUMBER_INVALID;
}
