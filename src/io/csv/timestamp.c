/* Dates and times as files spell them. */
#include "io/csv/timestamp.h"

#include <time.h>

#include "base/array.h"
#include "track/text.h"

enum { MINUTE = 60, HOUR = 3600, HALF_DAY = 12 * HOUR, FIRST_YEAR = 1000 - 1900 };

enum { LAST_HOUR = 24 };

/* The patterns, for strptime, that a text can match in only one way. */
static const char *const plain_dates[] = {"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y",
                                          "%d %b %Y", "%d-%b-%Y", "%b %d, %Y"};

/* Like all that follow, it returns the rest of the text, or NULL if it does not match. */
static const char *match_date(const char *text, const char *pattern, double *seconds) {
    struct tm date = {0};
    const char *rest = strptime(text, pattern, &date);
    if (!rest || is_digit(*rest) || date.tm_year < FIRST_YEAR)
        return NULL;
    int day = date.tm_mday;
    *seconds = (double)timegm(&date);
    return date.tm_mday == day ? rest : NULL; /* timegm carries 31 February into March */
}

static const char *read_date(const char *text, double *seconds) {
    for (size_t i = 0; i < COUNT_OF(plain_dates); i++) {
        const char *rest = match_date(text, plain_dates[i], seconds);
        if (rest)
            return rest;
    }
    double other = 0;
    const char *day_first = match_date(text, "%d/%m/%Y", &other);
    const char *month_first = match_date(text, "%m/%d/%Y", seconds);
    if (!month_first) {
        *seconds = other;
        return day_first;
    }
    return day_first && other != *seconds ? NULL : month_first;
}

static const char *read_digits(const char *text, double *value) {
    for (*value = 0; is_digit(*text); text++)
        *value = *value * 10 + (*text - '0');
    return text;
}

/* After a date, two parts are hours and minutes. Alone they are a lap time. */
static const char *read_clock(const char *text, bool after_date, double *seconds) {
    int parts = 0;
    double part;
    *seconds = 0;
    do {
        text += parts > 0;
        if (!is_digit(*text))
            return NULL;
        text = read_digits(text, &part);
        if (parts > 0 ? part > MINUTE : after_date && part > LAST_HOUR)
            return NULL;
        *seconds = *seconds * MINUTE + part;
    } while (++parts < 3 && *text == ':');
    if (*text == '.' || *text == ',') {
        const char *first = text + 1;
        text = read_digits(first, &part);
        *seconds += part / pow(10, (double)(text - first));
    }
    if (parts == 2 && after_date)
        *seconds *= MINUTE;
    text += strspn(text, " ");
    bool afternoon = strncasecmp(text, "pm", 2) == 0;
    if (afternoon || strncasecmp(text, "am", 2) == 0) {
        *seconds = fmod(*seconds, HALF_DAY) + (afternoon ? HALF_DAY : 0);
        text += 2;
    }
    return parts > 1 ? text : NULL;
}

static const char *read_zone(const char *text, double *offset) {
    struct tm zone = {0};
    text += strspn(text, " ");
    if (*text == '\0' || strcasecmp(text, "z") == 0 || strcasecmp(text, "utc") == 0)
        return "";
    text = strptime(text, "%z", &zone);
    *offset = (double)zone.tm_gmtoff;
    return text;
}

bool tm_parse_timestamp(const char *text, double *seconds) {
    double day = 0;
    double clock = 0;
    double offset = 0;
    const char *after_date = read_date(text, &day);
    if (after_date)
        text = after_date + strspn(after_date, "Tt ,");
    else
        day = 0;
    if (!after_date || *text)
        text = read_clock(text, after_date != NULL, &clock);
    if (text)
        text = read_zone(text, &offset);
    if (!text || *text || !isfinite(clock))
        return false;
    *seconds = day - offset + clock;
    return true;
}
