/* Reading CSV row by row, as its bytes arrive. */
#include "io/csv/rows.h"

#include <stdlib.h>

#include "base/fail.h"
#include "io/csv/timestamp.h"
#include "io/read/reading.h"

trk_rows *trk_rows_create(const trk_rows_desc *desc, trk_error *error) {
    const trk_rows_desc given = desc ? *desc : (trk_rows_desc){0};
    if (!tm_validate_read_desc(&given.read, error))
        return NULL;
    trk_rows *rows = calloc(1, sizeof *rows);
    if (!rows) {
        fail_memory(error);
        return NULL;
    }
    rows->desc = (trk_rows_desc){.name = tm_text_copy(given.name ? given.name : "input"),
                                 .read = {.width = given.read.width, .up = given.read.up},
                                 .track_coordinates = given.track_coordinates};
    rows->map = tm_geo_start(given.read.origin);
    tm_fields_start(&rows->fields);
    if (rows->desc.name ? tm_layout_start(&rows->layout, &rows->fields, &given, error)
                        : fail_memory(error))
        return rows;
    trk_rows_destroy(rows);
    return NULL;
}

void trk_rows_destroy(trk_rows *rows) {
    if (!rows)
        return;
    free((char *)rows->desc.name);
    free(rows->records.buffer);
    tm_fields_free(&rows->fields);
    tm_columns_free(&rows->layout.table);
    free(rows);
}

bool trk_rows_feed(trk_rows *rows, const void *bytes, size_t size, trk_error *error) {
    return rows->failure.status != TRK_OK || tm_records_feed(&rows->records, bytes, size, error);
}

trk_rows_info trk_rows_describe(const trk_rows *rows) {
    const csv_columns *table = &rows->layout.table;
    trk_rows_info info = {.row_count = rows->row_count, .bad_row_count = rows->bad_row_count};
    if (rows->row_count > 0) {
        info.channel_names = table->channel_names;
        info.channel_count = table->channel_count;
        info.origin = table->position == POSITION_GEO ? &rows->map.origin : NULL;
    }
    return info;
}

static bool fail_value(const char *text, number_result result, trk_error *error) {
    if (*text == '\0')
        return FAIL(error, TRK_ERROR_INPUT, "the value is missing");
    return FAIL(error, TRK_ERROR_INPUT, "\"%s\" %s", tm_excerpt(text).text,
                result == NUMBER_INVALID
                    ? "is not a finite number"
                    : "is ambiguous: write every number with the same decimal mark, and with none "
                      "between thousands");
}

/* Text in a channel, and an empty field that is not required, are NaN. */
static bool read_value(trk_rows *rows, const csv_column *column, const char *text, double *value,
                       trk_error *error) {
    number_result result = tm_csv_number(text, &rows->style, value);
    if (result == NUMBER_READ) {
        *value *= column->scale;
        return true;
    }
    *value = NAN;
    if (*text == '\0' && !column->required)
        return true;
    if (column->role < KNOT_ROLES || (result == NUMBER_AMBIGUOUS && column->role == ROLE_TIME))
        return fail_value(text, result, error);
    if (column->role == ROLE_TIME)
        rows->unread_times += !tm_parse_timestamp(text, value);
    return true;
}

static bool read_row(trk_rows *rows, const csv_record *record, trk_row *row, trk_error *error) {
    const csv_columns *table = &rows->layout.table;
    if (memchr(record->text, '\0', record->length))
        return FAIL(error, TRK_ERROR_INPUT, "line %zu is not text", record->line);
    /* Names that the user gives may stop short of the file's last columns. */
    if (rows->fields.count > table->count && !rows->layout.names_given)
        return FAIL(error, TRK_ERROR_INPUT, "line %zu has %zu fields, but there are %zu columns",
                    record->line, rows->fields.count, table->count);
    double parts[KNOT_ROLES];
    for (size_t role = 0; role < KNOT_ROLES; role++)
        parts[role] = NAN;
    double *channel = rows->values;
    for (size_t i = 0; i < table->count; i++) {
        const csv_column *column = &table->columns[i];
        if (column->role != ROLE_IGNORED &&
            !read_value(rows, column, field_at(&rows->fields, i),
                        column->role < KNOT_ROLES ? &parts[column->role] : channel++, error))
            return FAIL_AT(error, "line %zu, column %zu (%s)", record->line, i + 1,
                           tm_excerpt(column->name).text);
    }
    *row = (trk_row){.line = record->line, .values = rows->values};
    return tm_columns_knot(table, parts, &rows->map, &row->knot, error) ||
           FAIL_AT(error, "line %zu", record->line);
}

/* As where logs are joined end to end. */
static bool repeats_header(const trk_rows *rows) {
    const csv_columns *table = &rows->layout.table;
    for (size_t i = 0; i < table->count; i++)
        if (table->columns[i].required &&
            strcmp(table->columns[i].name, field_at(&rows->fields, i)) != 0)
            return false;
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

/* Splits the next record that is meant as a row. */
static trk_row_result split_next(trk_rows *rows, csv_record *record) {
    csv_layout *layout = &rows->layout;
    for (;;) {
        bool multiline = layout->separator || layout->header_rank;
        trk_row_result result = tm_records_next(&rows->records, multiline, record, &rows->failure);
        if (result != TRK_ROW_READY)
            return result;
        if (!layout->separator &&
            !tm_layout_examine(layout, &rows->fields, record, &rows->desc, &rows->failure))
            return TRK_ROW_FAILED;
        if (!layout->separator || record->comment)
            continue;
        rows->style.separator = layout->separator;
        if (!tm_fields_split(&rows->fields, record, layout->separator, &rows->failure))
            return TRK_ROW_FAILED;
        if (rows->fields.count > 0 && !repeats_header(rows) && !is_summary(rows))
            return TRK_ROW_READY;
    }
}

trk_row_result tm_rows_take(trk_rows *rows, trk_row *row, trk_error *error) {
    csv_record record;
    trk_row_result result = rows->failure.status ? TRK_ROW_FAILED : split_next(rows, &record);
    /* Input that held only text is an error. Input that held nothing, or a header, is not. */
    if (result == TRK_ROW_NONE && rows->records.ended && !rows->layout.separator &&
        rows->layout.title_count > 0 && !rows->layout.header_rank) {
        tm_layout_fail(&rows->layout, &rows->desc, &rows->failure);
        result = TRK_ROW_FAILED;
    }
    if (result == TRK_ROW_FAILED && error)
        *error = rows->failure;
    if (result != TRK_ROW_READY)
        return result;
    number_style style = rows->style;
    if (!read_row(rows, &record, row, error)) {
        rows->style = style; /* a garbled row sets no example */
        rows->bad_row_count++;
        return TRK_ROW_BAD;
    }
    rows->row_count++;
    return TRK_ROW_READY;
}

static void keep_or_take(double *value, double *last) {
    if (isnan(*value))
        *value = *last;
    *last = *value;
}

/* With no later row to go by, a gap takes the value from the row before. */
static void fill_gaps(trk_rows *rows, trk_row *row) {
    trk_knot *knot = &row->knot;
    if (rows->row_count == 1)
        rows->last_knot = (trk_knot){.width_left = NAN, .width_right = NAN};
    if (rows->desc.read.width > 0)
        knot->width_left = knot->width_right = rows->desc.read.width / 2;
    keep_or_take(&knot->position.z, &rows->last_knot.position.z);
    keep_or_take(&knot->bank, &rows->last_knot.bank);
    keep_or_take(&knot->width_left, &rows->last_knot.width_left);
    keep_or_take(&knot->width_right, &rows->last_knot.width_right);
    double given = fmax(knot->width_left, knot->width_right);
    row->has_width = !isnan(given);
    if (isnan(knot->width_left + knot->width_right))
        knot->width_left = knot->width_right = row->has_width ? given : 0;
}

trk_row_result trk_rows_next(trk_rows *rows, trk_row *row, trk_error *error) {
    locale_t locale = tm_locale_enter();
    trk_row_result result = tm_rows_take(rows, row, error);
    tm_locale_leave(locale);
    if (result == TRK_ROW_READY)
        fill_gaps(rows, row);
    else if (result != TRK_ROW_NONE)
        tm_add_place(error, "%s", rows->desc.name);
    return result;
}
