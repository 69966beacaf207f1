/* Above its rows, a file may have titles, comments, a header and a row of units, and it does not
 * say what separates its fields. So each line is split by every separator in turn. One that names a
 * position is the header, and the first that has numbers where that position is, is a row. Rows of
 * numbers with no header get their names from how many columns they have. */
#include "io/csv/header.h"

#include "base/array.h"
#include "base/fail.h"
#include "io/csv/hemispheres.h"
#include "io/csv/number.h"
#include "io/values/cones.h"
#include "io/values/timestamp.h"

/* A sentence that mentions x and y reads as a header separated by spaces, so such a header must
 * have as many fields as the rows, and gives way to a better one. */
enum { RANK_FOUND = 1, RANK_UNCOMMENTED = 1, RANK_SEPARATED = 2, RANK_SURE = 3, RANK_GIVEN = 5 };

/* By the number of columns. */
static const char *const bare_names[] = {"", "", "x,y", "x,y,z", "x,y,width_right,width_left"};
static const char *const numbered_names[] = {"", "", "-,x,y", "-,x,y,z",
                                             "-,x,y,width_right,width_left"};

static const char *wanted_names(const trk_rows_desc *desc) {
    return desc->track_coordinates ? "s and d" : "x and y, or lat and lon";
}

static bool name_columns(csv_header *header, csv_fields *fields, const char *names,
                         const trk_rows_desc *desc, trk_error *error) {
    csv_record record = {.text = (char *)names, .length = strlen(names)};
    tm_columns_free(&header->table);
    return tm_fields_split(fields, &record, ',', error) &&
           tm_columns_name(&header->table, fields, desc, error);
}

bool tm_header_start(csv_header *header, csv_fields *fields, const trk_rows_desc *desc,
                     trk_error *error) {
    if (!desc->read.columns)
        return true;
    header->rank = RANK_GIVEN;
    header->names_given = header->open_ended = true;
    return name_columns(header, fields, desc->read.columns, desc, error) &&
           (header->table.position ||
            FAIL(error, TRK_ERROR_INPUT, "the columns \"%s\" must include %s",
                 tm_excerpt(desc->read.columns).text, wanted_names(desc)));
}

static size_t count_fields(const csv_fields *fields, bool (*counts)(const char *text)) {
    size_t count = 0;
    for (size_t i = 0; i < fields->count && i < TRK_MAX_COLUMNS; i++)
        count += counts(fields->fields[i]);
    return count;
}

static bool is_filled(const char *text) {
    return *text != '\0';
}

static bool is_value(const char *text) {
    return tm_looks_numeric(text) || tm_parse_timestamp(text, &(first_date){0}, &(double){0});
}

static bool is_unit(const char *text) {
    return tm_unit_find(text, QUANTITY_ANY) != NULL;
}

/* Whether the fields after an empty first one count up from `first`, as numbered columns do. */
static bool numbers_columns(const csv_fields *fields, double first) {
    double number;
    for (size_t i = 1; i < fields->count; i++)
        if (!tm_parse_number(field_at(fields, i), &number) || number != first + (double)i - 1 ||
            strchr(field_at(fields, i), '.'))
            return false;
    return fields->count > 2 && !is_filled(field_at(fields, 0));
}

static bool is_cone(const csv_fields *fields) {
    return tm_cone_kind(field_at(fields, 0)) != NO_CONE && tm_looks_numeric(field_at(fields, 1)) &&
           tm_looks_numeric(field_at(fields, 2));
}

static bool fits_header(const csv_header *header, const csv_fields *fields) {
    for (size_t i = 0; i < header->table.count; i++) {
        const csv_column *column = &header->table.columns[i];
        const char *text = field_at(fields, i);
        if (column->required && !tm_looks_numeric(text) &&
            !tm_read_marked_degrees(text, column->role, &(number_style){0}, &(double){0}))
            return false;
    }
    return header->rank >= RANK_SURE || fields->count == header->table.count;
}

/* What a line is under one separator, from the least to the most certain to be a row. */
typedef enum likeness { TEXT, FAULTY_ROW, BARE_ROW, CONE_ROW, NAMED_ROW } likeness;

static likeness judge(const csv_header *header, const csv_fields *fields) {
    size_t numbers = count_fields(fields, tm_looks_numeric);
    size_t filled = count_fields(fields, is_filled);
    if (header->names_separator == ' ' && fields->separator == '\t')
        return TEXT; /* such rows may mix tabs and spaces */
    if (header->rank && fits_header(header, fields))
        return NAMED_ROW;
    if (header->rank >= RANK_SURE && !header->names_given)
        return fields->separator == header->names_separator && count_fields(fields, is_value) > 0
                   ? FAULTY_ROW
                   : TEXT;
    if (is_cone(fields))
        return CONE_ROW;
    if (filled >= 2 && numbers == filled)
        return BARE_ROW;
    bool starts_as_row = filled >= 2 && tm_looks_numeric(field_at(fields, 0));
    return starts_as_row && fields->separator != ' ' ? FAULTY_ROW : TEXT;
}

static bool try_header(csv_header *header, const csv_fields *fields, bool comment,
                       const trk_rows_desc *desc, bool *taken, trk_error *error) {
    int rank = RANK_FOUND + (comment ? 0 : RANK_UNCOMMENTED) +
               (fields->separator == ' ' ? 0 : RANK_SEPARATED);
    if (rank < header->rank || fields->count < 2)
        return true;
    csv_columns table = {.allocator = header->table.allocator};
    bool named = tm_columns_name(&table, fields, desc, error);
    *taken = named && table.position;
    if (*taken) {
        tm_columns_free(&header->table);
        header->table = table;
        header->rank = rank;
        header->names_separator = fields->separator;
        header->has_units = false;
    } else {
        tm_columns_free(&table);
    }
    return named;
}

/* A data frame without names is saved as ",0,1", and each of its rows starts with its number. */
static bool try_numbered_header(csv_header *header, csv_fields *fields, const trk_rows_desc *desc,
                                bool *taken, trk_error *error) {
    size_t count = fields->count - 1;
    *taken = numbers_columns(fields, 0) && (header->names_given || header->rank < RANK_SURE) &&
             count < (desc->track_coordinates ? 3 : COUNT_OF(bare_names));
    if (!*taken || header->names_given)
        return true;
    header->rank = RANK_SURE;
    header->names_separator = fields->separator;
    header->assumed_names = desc->track_coordinates ? "-,s,d" : numbered_names[count];
    return name_columns(header, fields, header->assumed_names, desc, error);
}

/* Takes a row of units, and what some loggers put under it: each channel's source, or its number.
 */
static bool try_units(csv_header *header, const csv_fields *fields, const trk_rows_desc *desc) {
    if (!header->rank || header->names_given || fields->separator != header->names_separator)
        return false;
    size_t values = count_fields(fields, is_value);
    if (header->has_units)
        return values == 0 || numbers_columns(fields, 1);
    if (fits_header(header, fields) || count_fields(fields, is_unit) <= values ||
        fields->count > header->table.count)
        return false;
    tm_columns_take_units(&header->table, fields, desc);
    header->has_units = true;
    return true;
}

bool tm_header_fail(const csv_header *header, const trk_rows_desc *desc, trk_error *error) {
    if (header->rank || !header->title_count)
        return FAIL(error, TRK_ERROR_INPUT, "there are no rows of numbers");
    return FAIL(
        error, TRK_ERROR_INPUT,
        "no header names the columns %s (line %zu is \"%s\"); name them with the option `columns`",
        wanted_names(desc), header->title_line, header->title.text);
}

static bool assume_names(csv_header *header, csv_fields *fields, size_t separator, size_t count,
                         const trk_rows_desc *desc, trk_error *error) {
    size_t title_fields = header->title_fields[separator];
    header->rank = 0;
    if (title_fields >= 2 && title_fields + 1 >= count && title_fields <= count)
        return tm_header_fail(header, desc, error);
    if (count < 2 || count >= (desc->track_coordinates ? 3 : COUNT_OF(bare_names)))
        return FAIL(error, TRK_ERROR_INPUT,
                    "no header names %s among the %zu columns; name them with the option `columns`",
                    wanted_names(desc), count);
    header->assumed_names = desc->track_coordinates ? "s,d" : bare_names[count];
    return name_columns(header, fields, header->assumed_names, desc, error);
}

static bool note_title(csv_header *header, const csv_record *record, const size_t *filled,
                       const trk_rows_desc *desc, trk_error *error) {
    if (++header->title_count == MAX_TITLES)
        return tm_header_fail(header, desc, error);
    /* A line of units under a header of unknown names says less than that header. */
    if (header->title_count == 1 ||
        memcmp(filled, header->title_fields, (SEPARATOR_COUNT - 1) * sizeof *filled) != 0) {
        header->title = tm_excerpt(record->text);
        header->title_line = record->line;
    }
    memcpy(header->title_fields, filled, sizeof header->title_fields);
    return true;
}

/* Takes the fields as names or units, if that is what they are. */
static bool try_heading(csv_header *header, csv_fields *fields, bool comment,
                        const trk_rows_desc *desc, bool *taken, trk_error *error) {
    if (!try_header(header, fields, comment, desc, taken, error))
        return false;
    if (*taken || comment)
        return true;
    *taken = try_units(header, fields, desc);
    if (*taken && !header->table.position)
        return FAIL(error, TRK_ERROR_INPUT,
                    "going by these units, no columns are %s; name them with the option `columns`",
                    wanted_names(desc));
    return *taken || try_numbered_header(header, fields, desc, taken, error);
}

static bool start_rows(csv_header *header, csv_fields *fields, likeness row, size_t separator,
                       size_t count, const trk_rows_desc *desc, trk_error *error) {
    header->separator = CSV_SEPARATORS[separator];
    if (row == NAMED_ROW || header->rank >= RANK_SURE)
        return true;
    if (row != CONE_ROW || desc->track_coordinates)
        return assume_names(header, fields, separator, count, desc, error);
    header->assumed_names = "tag,x,y";
    header->open_ended = true;
    return name_columns(header, fields, header->assumed_names, desc, error);
}

/* An empty row stands for a point only where no title or units have set it apart. */
static void note_empty_line(csv_header *header, const csv_record *record) {
    bool under_names = header->rank ? !header->has_units : header->title_count == 0;
    header->empty_rows += under_names && strpbrk(record->text, "\t;|,");
}

bool tm_header_examine(csv_header *header, csv_fields *fields, const csv_record *record,
                       const trk_rows_desc *desc, trk_error *error) {
    if (strspn(record->text, CSV_SEPARATORS "\"") == record->length) {
        note_empty_line(header, record);
        return true;
    }
    size_t filled[SEPARATOR_COUNT] = {0};
    likeness best = TEXT;
    size_t best_separator = 0;
    size_t count = 0;
    bool taken = false;
    bool early = record->line < header->first_line;
    for (size_t i = 0; i < SEPARATOR_COUNT && best < BARE_ROW && !taken && !early; i++) {
        if (!tm_fields_split(fields, record, CSV_SEPARATORS[i], error) ||
            !try_heading(header, fields, record->comment, desc, &taken, error))
            return FAIL_AT(error, "line %zu", record->line);
        filled[i] = count_fields(fields, is_filled);
        likeness found = record->comment ? TEXT : judge(header, fields);
        if (found > best) {
            best = found;
            best_separator = i;
            count = fields->count;
        }
    }
    if (!taken && best != TEXT)
        return start_rows(header, fields, best, best_separator, count, desc, error);
    if (taken || !record->comment)
        header->empty_rows = 0;
    return taken || record->comment || note_title(header, record, filled, desc, error);
}
