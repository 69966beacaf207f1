/* Taking one row from the bytes that have arrived:
 *
 *     bytes -> records -> fields -> (the header, until the first row) -> numbers -> knot, values
 *
 * Nothing is kept of a row once the next is taken, so a stream may run for ever. */
#include "base/fail.h"
#include "io/csv/hemispheres.h"
#include "io/csv/rows.h"
#include "io/values/knot.h"

/* ---- From fields to a row -------------------------------------------------------------------- */

static bool means_nothing(const char *text) {
    static const char *const words[] = {"",   "-",    "--",   "nan",  "-nan", "n/a",
                                        "na", "null", "none", "<na>", NULL};
    return tm_name_index(words, text) >= 0;
}

/* 1 or 0 for a flag that is written in words, or else NaN. */
static double truth_of(const char *text) {
    static const char *const words[] = {"false", "true", "no", "yes", NULL};
    int index = tm_name_index(words, text);
    return index < 0 ? NAN : (double)(index % 2);
}

static bool fail_value(const csv_column *column, const char *text, number_result result,
                       size_t line, trk_error *error) {
    if (*text == '\0')
        set_error(error, TRK_ERROR_INPUT, "the value is missing");
    else
        set_error(error, TRK_ERROR_INPUT, "\"%s\" %s", tm_excerpt(text).text,
                  result == NUMBER_INVALID ? "is not a finite number"
                                           : "is ambiguous: write every number with the same "
                                             "decimal mark, and with none between thousands");
    return FAIL_AT(error, "line %zu, column %zu (%s)", line, column->field + 1,
                   tm_excerpt(column->name).text);
}

static void read_time(trk_rows *rows, const csv_column *column, const char *text) {
    double *own = &rows->values[column->channel];
    double seconds = tm_epoch_seconds(*own * column->scale);
    if (isnan(seconds) && tm_parse_timestamp(text, &rows->first_date, own))
        seconds = *own;
    if (column->role != ROLE_TIME)
        return;
    rows->unread_times += isnan(seconds) && !means_nothing(text);
    rows->values[rows->header.table.time_channel] =
        isfinite(seconds) ? tm_clock_advance(&rows->clock, seconds) : NAN;
}

static inline void keep_value(trk_rows *rows, const csv_column *column, double value,
                              const char *text) {
    if (column->role < KNOT_ROLES)
        rows->parts[column->role] = value * column->scale;
    else
        rows->values[column->channel] = value;
    if (column->meaning.role == ROLE_TIME)
        read_time(rows, column, text);
}

/* What is left out, and text in a channel, are NaN. */
static bool read_value(trk_rows *rows, const csv_column *column, trk_error *error) {
    const char *text = field_at(&rows->fields, column->field);
    double value;
    number_result result = tm_csv_number(text, &rows->style, &value);
    if (result != NUMBER_READ &&
        !tm_read_marked_degrees(text, column->role, &rows->style, &value)) {
        value = column->role == ROLE_LAP_INVALID || column->role == ROLE_LAP_VALID ? truth_of(text)
                                                                                   : NAN;
        if (column->role < KNOT_ROLES ? !means_nothing(text)
                                      : result == NUMBER_AMBIGUOUS && column->role == ROLE_TIME)
            return fail_value(column, text, result, rows->record.line, error);
    }
    if (column->role <= ROLE_Z && rows->style.separator == ';' && !isnan(value))
        rows->spellings[column->role] |= tm_number_spelling(text);
    rows->was_numbers &= result == NUMBER_READ;
    keep_value(rows, column, value, text);
    return true;
}

/* Half of an x and y is a fault in a file. Anything else that is missing is a row without a fix. */
static trk_row_result judge_missing(const trk_rows *rows, const csv_column *column,
                                    trk_error *error) {
    if (rows->header.table.position != POSITION_XY || (rows->desc.flags & TRK_ROWS_KEEP_EMPTY) ||
        (isnan(rows->parts[ROLE_X]) && isnan(rows->parts[ROLE_Y])))
        return TRK_ROW_EMPTY;
    fail_value(column, field_at(&rows->fields, column->field), NUMBER_INVALID, rows->record.line,
               error);
    return TRK_ROW_BAD;
}

static bool check_fields(const trk_rows *rows, trk_error *error) {
    if (!rows->is_text)
        return FAIL(error, TRK_ERROR_INPUT, "line %zu is not text", rows->record.line);
    return rows->fields.count <= rows->field_limit ||
           FAIL(error, TRK_ERROR_INPUT, "line %zu has %zu fields, but there are %zu columns",
                rows->record.line, rows->fields.count, rows->field_limit);
}

/* A logger that lost its power may end in the middle of a latitude. */
static bool is_torn(const trk_rows *rows) {
    const csv_columns *table = &rows->header.table;
    if (!rows->record.unended || table->position != POSITION_GEO ||
        rows->fields.split_count >= table->count || rows->row_count == 0)
        return false;
    size_t last = rows->fields.split_count - 1;
    return table->columns[last].required;
}

static bool check_place(trk_origin place, trk_error *error) {
    const double least_count = 1e5; /* too great for degrees and minutes */
    if (greater(fabs(place.latitude_deg), fabs(place.longitude_deg)) < least_count)
        return tm_geo_check(place, error);
    return FAIL(
        error, TRK_ERROR_INPUT,
        "latitude %.10g, longitude %.10g is off the globe; if they are not degrees, name "
        "their unit, as in lat_e7 or lat_semicircles, in the file or with the option `columns`",
        place.latitude_deg, place.longitude_deg);
}

static void convert_semicircles(const csv_columns *table, double *parts) {
    const double least_count = 1e5, degrees = 180 / 2147483648.0;
    if (table->position == POSITION_GEO && table->quirks & QUIRK_FIT &&
        !table->columns[table->with_role[ROLE_LATITUDE]].meaning.unit &&
        greater(fabs(parts[ROLE_LATITUDE]), fabs(parts[ROLE_LONGITUDE])) >= least_count) {
        parts[ROLE_LATITUDE] *= degrees;
        parts[ROLE_LONGITUDE] *= degrees;
    }
}

static bool check_knot(const csv_columns *table, const trk_knot *knot, trk_error *error) {
    return (table->position != POSITION_GEO || check_place(place_of(knot->position), error)) &&
           validate_knot(knot, error);
}

static inline trk_row_result make_knot(trk_rows *rows, trk_row *row, trk_error *error) {
    const csv_columns *table = &rows->header.table;
    convert_semicircles(table, rows->parts);
    tm_columns_knot(table, rows->parts, &row->knot);
    if (check_knot(table, &row->knot, error))
        return TRK_ROW_READY;
    tm_add_place(error, "line %zu", row->line);
    return TRK_ROW_BAD;
}

static trk_row_result read_row(trk_rows *rows, trk_row *row, trk_error *error) {
    const csv_columns *table = &rows->header.table;
    if (!check_fields(rows, error))
        return TRK_ROW_BAD;
    for (size_t role = 0; role < KNOT_ROLES; role++)
        rows->parts[role] = NAN;
    const csv_column *missing = NULL;
    rows->was_numbers = true;
    for (const csv_column *column = table->columns; column < table->columns + table->count;
         column++) {
        if (column->role != ROLE_IGNORED && !read_value(rows, column, error))
            return TRK_ROW_BAD;
        if (column->required && !missing && isnan(rows->parts[column->role]))
            missing = column;
        rows->was_numbers &= column->field == (size_t)(column - table->columns);
    }
    if (missing)
        return judge_missing(rows, missing, error);
    if (is_torn(rows))
        return TRK_ROW_EMPTY;
    tm_apply_hemisphere_columns(table, &rows->fields, rows->parts);
    return make_knot(rows, row, error);
}

/* ---- Lines that are not rows ----------------------------------------------------------------- */

/* "# origin: 47.25, 11.5" */
static stated_place place_after(const char *comment, const char *label) {
    stated_place found = {0};
    comment += strspn(comment, " ");
    if (strncasecmp(comment, label, strlen(label)) != 0)
        return found;
    const char *text = comment + strlen(label);
    text = tm_scan_number(text + strspn(text, " "), &found.place.latitude_deg);
    if (text && strspn(text, " ,;") > 0)
        found.stated = tm_scan_number(text + strspn(text, " ,;"), &found.place.longitude_deg) &&
                       tm_geo_valid(found.place);
    return found;
}

static void read_comment(trk_rows *rows, const char *comment) {
    if (!rows->origin.stated && !rows->desc.track_coordinates) {
        rows->origin = place_after(comment, "origin:");
        if (rows->origin.stated && rows->row_count == 0)
            rows->own_map = tm_geo_start(&rows->origin.place);
    }
    if (!rows->gate.stated)
        rows->gate = place_after(comment, "End Point:");
}

/* AiM and MoTeC list the time of each crossing of the line: "Beacon Markers","62.774","117.713" */
static void read_beacon(trk_rows *rows, const char *text) {
    static const char label[] = "Beacon Markers";
    text += *text == '"';
    if (strncasecmp(text, label, strlen(label)) != 0)
        return;
    text += strlen(label) + (text[strlen(label)] == '"');
    bool has_decimal_comma = *text != ',' || text[1] == '"';
    excerpt first = tm_excerpt(text + strspn(text, CSV_SEPARATORS "\""));
    char *mark = first.text + strspn(first.text, "0123456789");
    if (*mark == ',' && has_decimal_comma)
        *mark = '.';
    rows->has_beacon = tm_scan_number(first.text, &rows->beacon) != NULL;
}

static size_t find_field(const csv_fields *fields, const char *name, size_t likely) {
    if (strcmp(field_at(fields, likely), name) == 0)
        return likely;
    for (size_t i = 0; i < fields->count && i < TRK_MAX_COLUMNS; i++)
        if (strcmp(fields->fields[i], name) == 0)
            return i;
    return NO_COLUMN;
}

/* Where logs are joined end to end, the header comes again, perhaps with other channels. */
static bool follow_repeated_header(trk_rows *rows) {
    csv_columns *table = &rows->header.table;
    csv_column *end = table->columns + table->count;
    const char *first = field_at(&rows->fields, 0);
    if (is_digit(first[*first == '-']))
        return false;
    for (const csv_column *column = table->columns; column < end; column++)
        if (column->required && find_field(&rows->fields, column->name, column->field) == NO_COLUMN)
            return false;
    if (rows->header.open_ended || rows->fields.count > TRK_MAX_COLUMNS)
        return true;
    for (csv_column *column = table->columns; column < end; column++)
        column->field = find_field(&rows->fields, column->name, column->field);
    rows->field_limit = rows->fields.count;
    return true;
}

/* A spreadsheet's last row may hold sums, which would pass for a point. */
static bool is_summary(trk_rows *rows) {
    static const char *const labels[] = {"total",   "totals", "grand total", "sum",
                                         "average", "mean",   NULL};
    const char *first = field_at(&rows->fields, 0);
    bool summary = *first > '9' && tm_name_index(labels, first) >= 0;
    rows->summary_rows += summary;
    return summary;
}

/* ---- Taking rows ----------------------------------------------------------------------------- */

/* With the first row in hand, the columns are settled. */
static bool start_rows(trk_rows *rows) {
    csv_columns *table = &rows->header.table;
    if (!tm_columns_list_channels(table, &rows->failure))
        return false;
    rows->style.separator = rows->header.separator;
    rows->field_limit = rows->header.open_ended ? SIZE_MAX : table->count;
    rows->column_count = table->count;
    if (rows->header.open_ended && rows->fields.count > table->count)
        rows->column_count =
            rows->fields.count < TRK_MAX_COLUMNS ? rows->fields.count : TRK_MAX_COLUMNS;
    for (size_t i = 0; i < rows->column_count; i++)
        rows->column_names[i] = i < table->count ? table->columns[i].name : "";
    for (size_t i = 0; i < table->channels.count; i++)
        rows->channel_names[i] = table->channels.channels[i].name;
    return true;
}

/* Splits the next record that is meant as a row. */
static trk_row_result split_next(trk_rows *rows) {
    csv_header *header = &rows->header;
    csv_record *record = &rows->record;
    for (;;) {
        bool multiline = header->separator || header->rank;
        trk_row_result result = tm_records_next(&rows->records, multiline, record, &rows->failure);
        if (result != TRK_ROW_READY)
            return result;
        if (record->comment)
            read_comment(rows, record->text);
        if (!header->separator)
            read_beacon(rows, record->text);
        if (!header->separator &&
            !tm_header_examine(header, &rows->fields, record, &rows->desc, &rows->failure))
            return TRK_ROW_FAILED;
        if (!header->separator || record->comment)
            continue;
        if (!tm_fields_split(&rows->fields, record, header->separator, &rows->failure) ||
            (rows->column_count == 0 && !start_rows(rows)))
            return TRK_ROW_FAILED;
        rows->is_text = !memchr(record->text, '\0', record->length);
        if (rows->fields.count == 0 ? rows->fields.split_count > 1
                                    : !follow_repeated_header(rows) && !is_summary(rows))
            return TRK_ROW_READY;
    }
}

static trk_row_result take_blank(trk_rows *rows) {
    for (size_t role = 0; role < KNOT_ROLES; role++)
        rows->parts[role] = NAN;
    for (size_t i = 0; i < rows->header.table.channels.count; i++)
        rows->values[i] = NAN;
    return TRK_ROW_EMPTY;
}

/* Between semicolons, how a number is spelt matters too. */
static bool takes_bare_numbers(const trk_rows *rows) {
    const size_t *with_role = rows->header.table.with_role;
    return rows->needs_no_text && rows->style.decimal_mark == '.' && rows->style.separator != ';' &&
           rows->fields.count == rows->header.table.count &&
           (with_role[ROLE_PATH] & with_role[ROLE_CAR] & with_role[ROLE_TAG]) == NO_COLUMN;
}

/* The row before has left NaN in the parts that have no column. */
static trk_row_result take_numbers(trk_rows *rows, trk_row *row, trk_error *error) {
    const csv_columns *table = &rows->header.table;
    row->line = rows->record.line;
    row->values = rows->values;
    for (size_t i = 0; i < table->count; i++)
        if (table->columns[i].role != ROLE_IGNORED)
            keep_value(rows, &table->columns[i], rows->numbers[i], "");
    trk_row_result result = make_knot(rows, row, error);
    rows->row_count += result == TRK_ROW_READY;
    return result;
}

trk_row_result tm_rows_take(trk_rows *rows, trk_row *row, trk_error *error) {
    csv_header *header = &rows->header;
    if (rows->was_numbers &&
        tm_records_next_numbers(&rows->records, header->separator, rows->numbers,
                                header->table.count, &rows->record))
        return take_numbers(rows, row, error);
    rows->was_numbers = false;
    trk_row_result result = rows->failure.status ? TRK_ROW_FAILED
                            : rows->is_held      ? TRK_ROW_READY
                                                 : split_next(rows);
    /* Input that held only text is an error. Input that held nothing, or a header, is not. */
    if (result == TRK_ROW_NONE && rows->records.ended && !header->separator &&
        header->title_count > 0 && !header->rank) {
        tm_header_fail(header, &rows->desc, &rows->failure);
        result = TRK_ROW_FAILED;
    }
    if (result == TRK_ROW_FAILED && error)
        *error = rows->failure;
    if (result != TRK_ROW_READY)
        return result;

    *row = (trk_row){.line = rows->record.line - header->empty_rows, .values = rows->values};
    rows->is_held = header->empty_rows > 0;
    rows->is_blank = rows->is_held || rows->fields.count == 0;
    header->empty_rows -= rows->is_held;
    if (rows->is_blank)
        return take_blank(rows);
    number_style style = rows->style;
    result = read_row(rows, row, error);
    if (result == TRK_ROW_BAD)
        rows->style = style; /* a garbled row sets no example */
    rows->was_numbers &= result == TRK_ROW_READY && takes_bare_numbers(rows);
    rows->row_count += result == TRK_ROW_READY;
    return result;
}
