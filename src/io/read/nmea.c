/* Reading NMEA 0183, as receivers write it:
 *
 *     $GPRMC,120001.50,A,4715.00000,N,01130.00000,E,38.9,90.0,310124,,,A*hh
 *
 * Several sentences may describe one fix, so those with the same time become one row. A serial line
 * loses bytes, and then a sentence is torn or runs into the next: any that fails its checksum is
 * skipped, and reading goes on at the next '$'. */
#include "base/array.h"
#include "base/fail.h"
#include "io/read/lines.h"
#include "io/values/timestamp.h"
#include "io/values/units.h"

enum { MAX_FIELDS = 24, ADDRESS_LENGTH = 5, FIRST_GPS_YEAR = 80, LINES_TO_RECOGNISE = 20 };

typedef enum nmea_channel { TIME, SPEED, COURSE, SATELLITES, HDOP, CHANNEL_COUNT } nmea_channel;

static const char *const channels[CHANNEL_COUNT][2] = {
    {TRK_CHANNEL_TIME, "s"}, {"speed", "kn"}, {"course", "deg"}, {"satellites", ""}, {"hdop", ""}};

/* Which field of a sentence holds what, or 0 for none. The hemispheres and the longitude follow the
 * latitude. */
static const struct sentence {
    char type[4];
    uint8_t field_count; /* at least, with the address */
    uint8_t latitude, status, mode, altitude, date;
    uint8_t values[CHANNEL_COUNT];
} sentences[] = {
    {"RMC", 10, .latitude = 3, .status = 2, .mode = 12, .date = 9,
     .values = {1, [SPEED] = 7, [COURSE] = 8}},
    {"GGA", 11, .latitude = 2, .status = 6, .altitude = 9,
     .values = {1, [SATELLITES] = 7, [HDOP] = 8}},
    {"GLL", 7, .latitude = 1, .status = 6, .mode = 7, .values = {5}},
    {"VTG", 7, .values = {[SPEED] = 5, [COURSE] = 1}},
};

typedef struct nmea_reader {
    reading *from;
    const char *fields[MAX_FIELDS];
    size_t field_count;
    bool has_checksums, has_date;
    day_clock clock;
    size_t damaged;
} nmea_reader;

static double number_in(const nmea_reader *reader, size_t field) {
    double value;
    return field && tm_parse_number(reader->fields[field], &value) ? value : NAN;
}

/* From dddmm.mmmm and a hemisphere. */
static double degrees_in(const nmea_reader *reader, size_t field, char positive, char negative) {
    char hemisphere = *reader->fields[field + 1];
    if (hemisphere != positive && hemisphere != negative)
        return NAN;
    return (hemisphere == positive ? 1 : -1) * tm_packed_degrees(number_in(reader, field));
}

static double packed_date(double ddmmyy) {
    if (!(ddmmyy > 0 && ddmmyy < 1e6))
        return NAN;
    int packed = (int)ddmmyy;
    int year = packed % 100 + (packed % 100 < FIRST_GPS_YEAR ? 2000 : 1900);
    return tm_date_seconds(year, packed / 100 % 100, packed / 10000);
}

/* The first date moves the rows before it, which have only counted from a midnight. */
static void take_date(nmea_reader *reader, double midnight) {
    if (isnan(midnight))
        return;
    const draft *path = last_draft(reader->from);
    for (size_t i = 0; !reader->has_date && i < path->knot_count; i++)
        channel_values(&path->channels, TIME)[i] += midnight - reader->clock.midnight;
    reader->has_date = true;
    reader->clock.midnight = midnight;
}

/* Starts a row, unless the last has this time, and gives it a position, unless it has one. */
static bool take_fix(nmea_reader *reader, const struct sentence *kind) {
    reading *from = reader->from;
    draft *path = last_draft(from);
    double time_of_day = tm_packed_clock_seconds(number_in(reader, kind->values[TIME]));
    if ((path->knot_count == 0 || time_of_day != reader->clock.last) &&
        !tm_draft_add_place(from, (trk_origin){NAN, NAN}, NAN))
        return false;
    tm_clock_advance(&reader->clock, time_of_day);
    char status = *reader->fields[kind->status];
    bool is_void =
        kind->mode && kind->mode < reader->field_count && *reader->fields[kind->mode] == 'N';
    if (status == 'V' || status == '0' ||
        is_void) /* without a fix, even the date may be the maker's */
        return true;
    take_date(reader, packed_date(number_in(reader, kind->date)));
    channel_values(&path->channels, TIME)[path->knot_count - 1] =
        reader->clock.midnight + time_of_day;

    trk_vec3 *position = &path->knots[path->knot_count - 1].position;
    double altitude = number_in(reader, kind->altitude);
    if (fabs(altitude) <= TRK_MAX_COORDINATE)
        position->z = altitude;
    if (!isnan(position->x))
        return true;
    trk_origin place = {degrees_in(reader, kind->latitude, 'N', 'S'),
                        degrees_in(reader, kind->latitude + 2U, 'E', 'W')};
    if (tm_geo_valid(place))
        *position = (trk_vec3){place.longitude_deg, place.latitude_deg, position->z};
    return true;
}

/* $GPZDA,120000.00,05,03,2024. It counts only at the time of a fix, which shows that it is set. */
static void take_calendar(nmea_reader *reader) {
    enum { CLOCK = 1, DAY, MONTH, YEAR, LAST_YEAR = 9999 };
    const draft *path = last_draft(reader->from);
    if (reader->field_count <= YEAR || reader->has_date || path->knot_count == 0 ||
        isnan(path->knots[path->knot_count - 1].position.x) ||
        !(fabs(tm_packed_clock_seconds(number_in(reader, CLOCK)) - reader->clock.last) < 60))
        return;
    double day = number_in(reader, DAY), month = number_in(reader, MONTH),
           year = number_in(reader, YEAR);
    if (fabs(day) + fabs(month) + fabs(year) < LAST_YEAR)
        take_date(reader, tm_date_seconds((int)year, (int)month, (int)day));
}

static bool take_sentence(nmea_reader *reader) {
    const char *address = reader->fields[0];
    if (strlen(address) != ADDRESS_LENGTH || *address == 'P') /* P is for a maker's own */
        return true;
    if (strcmp(address + 2, "ZDA") == 0)
        take_calendar(reader);
    const struct sentence *kind = sentences;
    while (memcmp(address + 2, kind->type, sizeof kind->type) != 0)
        if (++kind == sentences + COUNT_OF(sentences))
            return true;
    if (reader->field_count < kind->field_count) {
        reader->damaged++;
        return true;
    }
    if (kind->latitude && !take_fix(reader, kind))
        return false;
    const draft *path = last_draft(reader->from);
    for (nmea_channel c = SPEED; c < CHANNEL_COUNT && path->knot_count > 0; c++) {
        double *value = &channel_values(&path->channels, c)[path->knot_count - 1];
        *value = or_else(number_in(reader, kind->values[c]), *value);
    }
    return true;
}

static int hex_value(char c) {
    char lower = to_lower(c);
    return is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -256;
}

/* Splits the text between a '$' and `end` in place. Returns whether it is a whole sentence. One
 * without a checksum is, if it ends its line and no sentence so far has had one. */
static bool split_sentence(nmea_reader *reader, char *text, char *end, bool ends_line) {
    char *star = memchr(text, '*', (size_t)(end - text));
    char *last = star ? star : end;
    size_t count = 1;
    unsigned char sum = 0;
    reader->fields[0] = text;
    for (const char *at = text; at < last; at++) /* on its own, this loop is vectorised */
        sum ^= (unsigned char)*at;
    for (char *at = text; at < last; at++) {
        if (*at == ',' && count < MAX_FIELDS) {
            *at = '\0';
            reader->fields[count++] = at + 1;
        }
    }
    reader->field_count = count;
    if (!star)
        return ends_line && !reader->has_checksums;
    *star = '\0';
    bool whole = end - star > 2 && hex_value(star[1]) * 16 + hex_value(star[2]) == sum;
    reader->has_checksums |= whole;
    return whole;
}

static bool read_line(void *context, const csv_record *line) {
    nmea_reader *reader = context;
    char *end = line->text + line->length;
    char *start = line->comment ? NULL : memchr(line->text, '$', line->length);
    while (start) {
        char *next = memchr(start + 1, '$', (size_t)(end - start - 1));
        if (!split_sentence(reader, start + 1, next ? next : end, !next))
            reader->damaged++;
        else if (!take_sentence(reader))
            return false;
        start = next;
    }
    return true;
}

static bool read_nmea(reading *from) {
    nmea_reader reader = {.from = from, .clock.last = NAN};
    if (!tm_draft_start(from, NULL))
        return false;
    for (nmea_channel c = 0; c < CHANNEL_COUNT; c++)
        if (!tm_draft_set_unit(from, channels[c][0], channels[c][1]))
            return false;
    if (!tm_read_lines(from, read_line, &reader))
        return false;
    if (from->knot_total == 0)
        return FAIL(from->error, TRK_ERROR_INPUT, "it holds no whole RMC, GGA or GLL sentence%s",
                    reader.damaged ? ", and some are torn or fail their checksum" : "");
    return tm_tell_count(from, TRK_NOTICE_SKIPPED, reader.damaged, "sentence",
                         "skipped as torn, or for a wrong checksum");
}

static bool starts_sentence(const char *text, const char *end) {
    if (end - text <= ADDRESS_LENGTH + 1 || *text != '$' || text[ADDRESS_LENGTH + 1] != ',')
        return false;
    for (int i = 1; i <= ADDRESS_LENGTH; i++)
        if (text[i] < 'A' || text[i] > 'Z')
            return false;
    return true;
}

/* A capture may start in the middle of a sentence, or with a few lines of the logger's own. */
static bool recognises(const source *input) {
    const char *end = input->bytes + input->size;
    const char *line = input->bytes;
    for (int i = 0; i < LINES_TO_RECOGNISE && line; i++) {
        if (starts_sentence(line, end))
            return true;
        line = memchr(line, '\n', (size_t)(end - line));
        line = line ? line + 1 : NULL;
    }
    return false;
}

const format_reader tm_nmea_reader = {.recognises = recognises, .read = read_nmea};
