/* Dates and times as files spell them. */
#include "io/values/timestamp.h"

#include "base/array.h"
#include "track/text.h"

enum { MINUTE = 60, HOUR = 3600, HALF_DAY = 12 * HOUR, LAST_HOUR = 24, FIRST_YEAR = 1000 };

#define LATEST_SECONDS 1e11 /* since 1970: the year 5138 */

/* The patterns, for match_pattern, that a text can match in only one way. */
static const char *const plain_dates[] = {"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y",
                                          "%d %b %Y", "%d-%b-%Y", "%b %d, %Y"};

double tm_date_seconds(int year, int month, int day) {
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    enum { LEAP_DAYS_BEFORE_1970 = 477 };
    if (year < FIRST_YEAR || month < 1 || month > 12 || day < 1)
        return NAN;
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (day > days_before[month] - days_before[month - 1] + (leap && month == 2))
        return NAN;
    int last = year - (month <= 2); /* the last year whose February is over */
    int leap_days = last / 4 - last / 100 + last / 400 - LEAP_DAYS_BEFORE_1970;
    return (365.0 * (year - 1970) + leap_days + days_before[month - 1] + day - 1) * SECONDS_PER_DAY;
}

double tm_packed_clock_seconds(double hhmmss) {
    if (!(hhmmss >= 0 && hhmmss < LAST_HOUR * 10000))
        return NAN;
    int hours = (int)hhmmss / 10000;
    int minutes = (int)hhmmss / 100 % 100;
    double seconds = hhmmss - (hours * 10000 + minutes * 100);
    return minutes < MINUTE && seconds < MINUTE + 1 ? hours * HOUR + minutes * MINUTE + seconds
                                                    : NAN;
}

static bool is_last_hour(double time_of_day) {
    return time_of_day > SECONDS_PER_DAY - HOUR && time_of_day <= SECONDS_PER_DAY + 1;
}

double tm_clock_advance(day_clock *clock, double time_of_day) {
    if (isnan(time_of_day))
        return NAN;
    if (is_last_hour(clock->last) && time_of_day < HOUR)
        clock->midnight += SECONDS_PER_DAY;
    else if (is_last_hour(time_of_day) && clock->last < HOUR && clock->midnight > 0)
        clock->midnight -= SECONDS_PER_DAY; /* a row that came late */
    clock->last = time_of_day;
    return clock->midnight + time_of_day;
}

double tm_epoch_seconds(double count) {
    while (count > LATEST_SECONDS && isfinite(count))
        count /= 1000;
    return count;
}

typedef struct calendar_date {
    int year, month, day;
} calendar_date;

/* Like all that follow, it returns the rest of the text, or NULL if it does not match. */
static const char *read_whole(const char *text, int most_digits, int *value) {
    const char *start = text + strspn(text, " ");
    for (*value = 0, text = start; is_digit(*text) && text < start + most_digits; text++)
        *value = *value * 10 + (*text - '0');
    return text > start ? text : NULL;
}

/* One of some English names, whole or cut to three letters. The first is number 1. */
static const char *read_name(const char *text, const char *const *names, int *number) {
    enum { SHORT_NAME = 3 };
    for (*number = 1; *names; names++, ++*number) {
        if (strncasecmp(text, *names, strlen(*names)) == 0)
            return text + strlen(*names);
        if (strncasecmp(text, *names, SHORT_NAME) == 0)
            return text + SHORT_NAME;
    }
    return NULL;
}

static const char *read_field(const char *text, char field, calendar_date *date) {
    static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                         "june",     "july",     "august", "september", "october",
                                         "november", "december", NULL};
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday",    NULL};
    switch (field) {
    case 'Y':
        return read_whole(text, 4, &date->year);
    case 'm':
        return read_whole(text, 2, &date->month);
    case 'd':
        return read_whole(text, 2, &date->day);
    case 'b':
        return read_name(text, months, &date->month);
    default:
        return read_name(text, weekdays, &(int){0});
    }
}

/* As strptime, which Windows lacks, with %Y, %m, %d, %b and %a. A space matches any number. */
static const char *match_pattern(const char *text, const char *pattern, calendar_date *date) {
    for (; text && *pattern; pattern++) {
        if (*pattern == '%')
            text = read_field(text, *++pattern, date);
        else if (*pattern == ' ')
            text += strspn(text, " \t");
        else
            text = *text == *pattern ? text + 1 : NULL;
    }
    return text;
}

static const char *match_date(const char *text, const char *pattern, double *seconds) {
    calendar_date date = {0};
    const char *rest = match_pattern(text, pattern, &date);
    if (!rest || is_digit(*rest))
        return NULL;
    *seconds = tm_date_seconds(date.year, date.month, date.day);
    return isnan(*seconds) ? NULL : rest;
}

static const char *read_digits(const char *text, double *value) {
    for (*value = 0; is_digit(*text); text++)
        *value = *value * 10 + (*text - '0');
    return text;
}

/* Most logs write 2024-01-31, which is tried first and is quicker than a pattern. */
static const char *read_iso_date(const char *text, double *seconds) {
    static const int lengths[] = {4, 2, 2};
    double parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (i > 0 && *text++ != '-')
            return NULL;
        if (read_digits(text, &parts[i]) != text + lengths[i])
            return NULL;
        text += lengths[i];
    }
    *seconds = tm_date_seconds((int)parts[0], (int)parts[1], (int)parts[2]);
    return isnan(*seconds) ? NULL : text;
}

/* The "2 days" that pandas puts before a duration's clock. */
static const char *read_days(const char *text, double *seconds) {
    const char *rest = tm_scan_number(text, seconds);
    if (!rest || !starts_with(rest, " day"))
        return NULL;
    *seconds *= SECONDS_PER_DAY;
    rest += strlen(" day");
    rest += *rest == 's';
    return rest + (starts_with(rest, " +") ? 2 : 0);
}

static const char *read_slashed_date(const char *text, first_date *first, double *seconds) {
    double own[2] = {NAN, NAN};
    const char *day_first = match_date(text, "%d/%m/%Y", &own[0]);
    const char *month_first = match_date(text, "%m/%d/%Y", &own[1]);
    if (!day_first && !month_first)
        return NULL;
    if (!first->is_seen)
        *first = (first_date){true, {own[0], own[1]}};
    double since[2] = {own[0] - first->readings[0], own[1] - first->readings[1]};
    size_t way = !day_first || fabs(since[1]) < fabs(since[0]) || (month_first && isnan(since[0]));
    *seconds = is_either_way_round(first) ? since[way] : own[way];
    return way ? month_first : day_first;
}

static const char *read_date(const char *text, first_date *first, double *seconds) {
    const char *after = read_iso_date(text, seconds);
    if (after || text[strspn(text, "0123456789")] == ':')
        return after;
    after = read_days(text, seconds);
    if (after)
        return after;
    for (size_t i = 0; i < COUNT_OF(plain_dates); i++) {
        const char *rest = match_date(text, plain_dates[i], seconds);
        if (rest)
            return rest;
    }
    return read_slashed_date(text, first, seconds);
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
        double divisor = 1;
        for (part = 0; is_digit(*++text); divisor *= 10)
            part = part * 10 + (*text - '0');
        *seconds += part / divisor;
    }
    if (parts == 2 && after_date)
        *seconds *= MINUTE;
    while (*text == ' ')
        text++;
    bool afternoon = to_lower(*text) == 'p';
    if ((afternoon || to_lower(*text) == 'a') && to_lower(text[1]) == 'm') {
        *seconds = fmod(*seconds, HALF_DAY) + (afternoon ? HALF_DAY : 0);
        text += 2;
    }
    return parts > 1 ? text : NULL;
}

/* Those of RFC 822, and others that stand for one zone only. */
static const struct {
    const char *name;
    int hours;
} named_zones[] = {{"PST", -8},  {"PDT", -7},  {"MST", -7},  {"MDT", -6}, {"CST", -6},
                   {"CDT", -5},  {"EST", -5},  {"EDT", -4},  {"WET", 0},  {"WEST", 1},
                   {"CET", 1},   {"CEST", 2},  {"EET", 2},   {"EEST", 3}, {"JST", 9},
                   {"AEST", 10}, {"AEDT", 11}, {"NZST", 12}, {"NZDT", 13}};

/* A sign, and then hh, hhmm or hh:mm. */
static const char *read_offset(const char *text, double *offset) {
    int hours = 0, minutes = 0;
    const char *rest = text + 3;
    if (!is_digit(text[1]) || read_whole(text + 1, 2, &hours) != rest)
        return NULL;
    const char *second = rest + (*rest == ':');
    if (is_digit(second[0]) && is_digit(second[1]))
        rest = read_whole(second, 2, &minutes);
    *offset = (*text == '-' ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
    return minutes < MINUTE ? rest : NULL;
}

static const char *read_zone(const char *text, double *offset) {
    text += strspn(text, " ");
    for (size_t i = 0; i < COUNT_OF(named_zones) && *text >= 'A'; i++) {
        if (starts_with(text, named_zones[i].name)) {
            *offset = named_zones[i].hours * HOUR;
            return text + strlen(named_zones[i].name);
        }
    }
    if (to_lower(*text) == 'z')
        return text + 1;
    if (strncasecmp(text, "utc", 3) == 0 || strncasecmp(text, "gmt", 3) == 0)
        text += 3;
    return *text == '+' || *text == '-' ? read_offset(text, offset) : text;
}

/* Java's "Wed Jan 31 13:00:00 GMT+01:00 2024", as phones write it. */
static bool parse_year_last(const char *text, double *seconds) {
    calendar_date date = {0};
    double offset = 0;
    double clock = 0;
    text = match_pattern(text, "%a %b %d ", &date);
    text = text ? read_clock(text, true, &clock) : NULL;
    text = text ? read_zone(text, &offset) : NULL;
    text = text ? match_pattern(text, " %Y", &date) : NULL;
    double day = tm_date_seconds(date.year, date.month, date.day);
    if (!text || *text || !isfinite(day + clock))
        return false;
    *seconds = day - offset + clock;
    return true;
}

bool tm_parse_timestamp(const char *text, first_date *first, double *seconds) {
    if (is_lower(to_lower(*text)) && parse_year_last(text, seconds))
        return true;
    double day = 0;
    double clock = 0;
    double offset = 0;
    first_date seen = *first;
    const char *after_date = read_date(text, &seen, &day);
    if (after_date)
        text = after_date + strspn(after_date, "Tt ,");
    else
        day = 0;
    if (!after_date || *text)
        text = read_clock(text, after_date != NULL, &clock);
    if (text)
        text = read_zone(text, &offset);
    if (!text || *text || !isfinite(day + clock))
        return false;
    *first = seen;
    *seconds = day - offset + clock;
    return true;
}
