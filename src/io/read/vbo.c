/* Reading Racelogic's VBO, which many lap timers also write. It has sections in square brackets:
 *
 *     [header]          a channel on each line, some with a unit: "velocity kmh"
 *     [laptiming]       "Start" or "Split", and two points of that line
 *     [channel units]   a unit on each line, for the last channels
 *     [column names]    the channels' short names
 *     [data]            rows of numbers between spaces
 *
 * Places are in minutes of arc, with west positive, and the time is the UTC clock as hhmmss.ss. */
#include "base/array.h"
#include "base/fail.h"
#include "io/read/lines.h"
#include "io/values/names.h"
#include "io/values/timestamp.h"

#define MINUTES_PER_DEGREE 60.0
#define SATELLITE_FLAGS 64

typedef enum vbo_section {
    HEADER,
    COLUMN_NAMES,
    DATA,
    LAP_TIMING,
    SESSION,
    UNITS,
    OTHER
} vbo_section;

static const char *const section_names[] = {"[header]",    "[column names]", "[data]",
                                            "[laptiming]", "[session data]", "[channel units]",
                                            NULL};

typedef struct vbo_column {
    excerpt name, header_line, listed_unit; /* the last is that line of [channel units] */
    name_role role;                         /* LATITUDE, LONGITUDE, Z, TIME or CHANNEL */
    double scale;
    size_t channel;
} vbo_column;

typedef struct vbo_reader {
    reading *from;
    vbo_section in;
    vbo_column *columns; /* TRK_MAX_COLUMNS of them */
    size_t header_count, name_count, name_lines, unit_count;
    size_t satellites;      /* its column, or TRK_MAX_COLUMNS */
    size_t column_count;    /* 0 until the first row */
    bool counts_satellites; /* a simulator writes 0 throughout */
    day_clock clock;
    size_t damaged;
} vbo_reader;

static bool check_room(size_t count, trk_error *error) {
    return count < TRK_MAX_COLUMNS ||
           FAIL(error, TRK_ERROR_LIMIT, "over the limit of %d columns", TRK_MAX_COLUMNS);
}

/* Names stand side by side on one line or, with spaces of their own, each on a line. */
static bool read_names(vbo_reader *reader, char *text) {
    const char *separators = reader->name_lines++ == 0 ? " \t" : "";
    char *rest = NULL;
    for (char *name = strtok_r(text, separators, &rest); name;
         name = strtok_r(NULL, separators, &rest)) {
        if (!check_room(reader->name_count, reader->from->error))
            return false;
        reader->columns[reader->name_count++].name = tm_excerpt(name);
    }
    return true;
}

/* Most writers put the longitude first, but not all. */
static void read_gate(vbo_reader *reader, const char *text) {
    stated_gate gate = {.may_be_swapped = true};
    reading *from = reader->from;
    bool is_split = strncasecmp(text, "split", strlen("split")) == 0;
    if (is_split ? from->split_count == TRK_MAX_SPLITS
                 : strncasecmp(text, "start", strlen("start")) != 0 || from->gate.point_count > 0)
        return;
    text += strcspn(text, " \t");
    for (; gate.point_count < COUNT_OF(gate.points); gate.point_count++) {
        double west;
        double north;
        text = tm_scan_number(text + strspn(text, " \t"), &west);
        text = text ? tm_scan_number(text + strspn(text, " \t"), &north) : NULL;
        if (!text)
            break;
        gate.points[gate.point_count] =
            (trk_origin){north / MINUTES_PER_DEGREE, -west / MINUTES_PER_DEGREE};
    }
    if (!is_split)
        from->gate = gate;
    else if (gate.point_count > 0)
        from->splits[from->split_count++] = gate;
}

static const char *unit_in(const char *header_line) {
    const char *space = strrchr(header_line, ' ');
    return space && tm_unit_find(space + 1, QUANTITY_ANY) ? space + 1 : "";
}

static bool add_channel(reading *from, vbo_column *column, size_t index, const char *unit) {
    const channel_set *set = &last_draft(from)->channels;
    const char *name = column->role == ROLE_TIME ? TRK_CHANNEL_TIME : column->name.text;
    char numbered[2 * sizeof(excerpt)];
    if (tm_channels_find(set, name) < set->count) {
        snprintf(numbered, sizeof numbered, "%s (column %zu)", name, index + 1);
        name = numbered;
    }
    column->channel = set->count;
    return tm_draft_set_unit(from, name, unit);
}

static bool settle_columns(vbo_reader *reader) {
    size_t count = reader->name_count ? reader->name_count : reader->header_count;
    bool wanted[ROLE_COUNT] = {
        [ROLE_LATITUDE] = true, [ROLE_LONGITUDE] = true, [ROLE_Z] = true, [ROLE_TIME] = true};
    for (size_t i = 0; i < count; i++) {
        vbo_column *column = &reader->columns[i];
        if (reader->name_count == 0)
            column->name = column->header_line;
        /* Where the two lists differ in length, only their usual first few are known to agree. */
        bool agrees = reader->header_count == count ||
                      strncasecmp(column->header_line.text, column->name.text,
                                  strlen(column->name.text)) == 0;
        const char *unit = agrees ? unit_in(column->header_line.text) : "";
        if (!*unit && reader->unit_count <= count && i + reader->unit_count >= count)
            unit = reader->columns[i + reader->unit_count - count].listed_unit.text;
        if (tm_name_index((const char *const[]){"sats", "satellites", NULL}, column->name.text) >=
            0)
            reader->satellites = i;
        name_meaning meaning = tm_name_meaning(column->name.text, unit);
        column->role = wanted[meaning.role] ? meaning.role : ROLE_CHANNEL;
        column->scale = meaning.unit ? meaning.unit->to_si : 1;
        wanted[meaning.role] = false;
        if (column->role >= KNOT_ROLES && !add_channel(reader->from, column, i, unit))
            return false;
    }
    reader->column_count = count;
    return (!wanted[ROLE_LATITUDE] && !wanted[ROLE_LONGITUDE]) ||
           FAIL(reader->from->error, TRK_ERROR_INPUT,
                "neither [column names] nor [header] lists a latitude and a longitude");
}

/* A word that is no number is NaN. Returns how many words there are, or 0 if there are over `room`.
 */
static size_t split_numbers(const char *text, double *numbers, size_t room) {
    size_t count = 0;
    for (;; count++) {
        while (*text == ' ' || *text == '\t')
            text++;
        if (*text == '\0' || count == room)
            return *text ? 0 : count;
        const char *rest = tm_scan_number(text, &numbers[count]);
        if (!rest || (*rest && *rest != ' ' && *rest != '\t')) {
            numbers[count] = NAN;
            rest = text + strcspn(text, " \t");
        }
        text = rest;
    }
}

static bool read_row(vbo_reader *reader, char *text) {
    reading *from = reader->from;
    double numbers[TRK_MAX_COLUMNS];
    if (reader->column_count == 0 && !settle_columns(reader))
        return false;
    for (char *comma = strchr(text, ','); comma; comma = strchr(comma, ','))
        *comma = '.';
    size_t count = split_numbers(text, numbers, reader->column_count);
    if (count != reader->column_count) {
        reader->damaged++;
        return true;
    }
    trk_origin place = {NAN, NAN};
    double height = NAN;
    for (size_t i = 0; i < count; i++) {
        name_role role = reader->columns[i].role;
        if (role == ROLE_LATITUDE)
            place.latitude_deg = numbers[i] / MINUTES_PER_DEGREE;
        else if (role == ROLE_LONGITUDE)
            place.longitude_deg = -numbers[i] / MINUTES_PER_DEGREE;
        else if (role == ROLE_Z)
            height = numbers[i] * reader->columns[i].scale;
        else if (role == ROLE_TIME)
            numbers[i] = tm_clock_advance(&reader->clock, tm_packed_clock_seconds(numbers[i]));
    }
    /* Above the count are two flags, for a brake trigger and for corrections. */
    bool has_none =
        reader->satellites < count && fmod(numbers[reader->satellites], SATELLITE_FLAGS) == 0;
    reader->counts_satellites |= !has_none;
    if (has_none && reader->counts_satellites)
        place = (trk_origin){NAN, NAN};
    if (!tm_draft_add_place(from, place, height))
        return false;
    const draft *path = last_draft(from);
    for (size_t i = 0; i < count; i++) {
        const vbo_column *column = &reader->columns[i];
        if (column->role >= KNOT_ROLES)
            channel_values(&path->channels, column->channel)[path->knot_count - 1] = numbers[i];
        from->unread_times += column->role == ROLE_TIME && isnan(numbers[i]);
    }
    return true;
}

static bool read_line(void *context, const csv_record *line) {
    vbo_reader *reader = context;
    char *text = line->text;
    size_t length = line->length;
    while (length > 0 && is_space(text[length - 1]))
        text[--length] = '\0';
    if (*text == '\0' || line->comment)
        return true;
    if (*text == '[') {
        int found = tm_name_index(section_names, text);
        reader->in = found < 0 ? OTHER : (vbo_section)found;
        return true;
    }
    if (reader->in == DATA)
        return read_row(reader, text);
    if (reader->in == LAP_TIMING)
        read_gate(reader, text);
    if (reader->in == SESSION && starts_with(text, "name "))
        return tm_drafts_name(reader->from, 0, text + strlen("name "));
    if (reader->column_count > 0)
        return true;
    if (reader->in == HEADER) {
        if (!check_room(reader->header_count, reader->from->error))
            return false;
        reader->columns[reader->header_count++].header_line = tm_excerpt(text);
    }
    if (reader->in == UNITS && reader->unit_count < TRK_MAX_COLUMNS)
        reader->columns[reader->unit_count++].listed_unit = tm_excerpt(text);
    return reader->in != COLUMN_NAMES || read_names(reader, text);
}

static bool read_vbo(reading *from) {
    vbo_reader reader = {
        .from = from,
        .in = OTHER,
        .satellites = TRK_MAX_COLUMNS,
        .columns = tm_allocate_zeroed(from->allocator, TRK_MAX_COLUMNS, sizeof(vbo_column))};
    if (!reader.columns)
        return fail_memory(from->error);
    bool done = tm_draft_start(from, NULL) && tm_read_lines(from, read_line, &reader);
    tm_release(from->allocator, reader.columns);
    if (done && from->knot_total == 0)
        return reader.damaged
                   ? FAIL(from->error, TRK_ERROR_INPUT,
                          "no row has a number for each of the %zu columns", reader.column_count)
                   : FAIL(from->error, TRK_ERROR_INPUT, "there are no rows under [data]");
    return done && tm_tell_count(from, TRK_NOTICE_SKIPPED, reader.damaged, "row",
                                 "with too few or too many numbers skipped");
}

static bool recognises(const source *input) {
    return tm_source_holds(input, "[column names]") ||
           (tm_source_holds(input, "[header]") && tm_source_holds(input, "[data]") &&
            tm_source_holds(input, "\nlatitude"));
}

const format_reader tm_vbo_reader = {.recognises = recognises, .read = read_vbo};
