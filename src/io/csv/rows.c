/* The public row reader. It must answer for each row as it arrives, so what the reader of files
 * settles from all the rows, it settles from those before: the origin, gaps, and fixes at 0, 0. */
#include "io/csv/rows.h"

#include "base/fail.h"
#include "io/csv/tables.h"
#include "io/values/knot.h"

#define NEAR_ZERO_ZERO 1.0 /* degrees; a stream that starts further off has no fix there */

trk_rows *trk_rows_create(const trk_rows_desc *desc, trk_error *error) {
    const trk_rows_desc given = desc ? *desc : (trk_rows_desc){0};
    if (!tm_validate_read_desc(&given.read, error))
        return NULL;
    const trk_host host = given.read.host ? *given.read.host : (trk_host){0};
    trk_rows *rows = tm_allocate_zeroed(&host.allocator, 1, sizeof *rows);
    if (!rows) {
        fail_memory(error);
        return NULL;
    }
    rows->host = host;
    const trk_allocator *allocator = &rows->host.allocator;
    rows->desc = (trk_rows_desc){
        .name = tm_text_copy_with(allocator, given.name ? given.name : "input"),
        .read = {.width = given.read.width, .up = given.read.up, .is_line = given.read.is_line},
        .track_coordinates = given.track_coordinates,
        .flags = given.flags};
    rows->map = tm_geo_start(given.read.origin);
    rows->records.allocator = rows->header.table.allocator = allocator;
    tm_fields_start(&rows->fields, allocator);
    if (rows->desc.name ? tm_header_start(&rows->header, &rows->fields, &given, error)
                        : fail_memory(error))
        return rows;
    trk_rows_destroy(rows);
    return NULL;
}

void trk_rows_destroy(trk_rows *rows) {
    if (!rows)
        return;
    const trk_allocator allocator = rows->host.allocator;
    tm_release(&allocator, (char *)rows->desc.name);
    tm_records_free(&rows->records);
    tm_fields_free(&rows->fields);
    tm_columns_free(&rows->header.table);
    tm_release(&allocator, rows);
}

bool trk_rows_feed(trk_rows *rows, const void *bytes, size_t size, trk_error *error) {
    if (rows->failure.status != TRK_OK)
        return true;
    if ((rows->desc.flags & TRK_ROWS_LOOK_AHEAD) && !rows->records.buffer && size > 0) {
        locale_t locale = tm_locale_enter();
        bool looked = tm_find_main_table(bytes, size, &rows->fields, &rows->desc,
                                         &rows->header.first_line, error);
        tm_locale_leave(locale);
        if (!looked)
            return false;
    }
    return tm_records_feed(&rows->records, bytes, size, error);
}

trk_rows_info trk_rows_describe(const trk_rows *rows) {
    const csv_columns *table = &rows->header.table;
    trk_rows_info info = {.row_count = rows->row_count,
                          .bad_row_count = rows->bad_row_count,
                          .column_names = rows->column_names,
                          .column_count = rows->column_count};
    if (rows->row_count > 0) {
        info.channel_names = rows->channel_names;
        info.meanings = table->channels.meanings;
        info.channel_count = table->channels.count;
        info.origin = table->position == POSITION_GEO ? &rows->map.origin : NULL;
    }
    return info;
}

/* Brings the row into the frame that the reader was given, or else that of its first row. */
static trk_row_result place_row(trk_rows *rows, trk_row *row, trk_error *error) {
    trk_vec3 *position = &row->knot.position;
    trk_origin origin = rows->map.origin;
    bool placed = true;
    if (rows->header.table.position == POSITION_GEO) {
        if (is_zero_zero(*position) &&
            !(rows->map.placed &&
              hypot(origin.latitude_deg, origin.longitude_deg) < NEAR_ZERO_ZERO))
            return TRK_ROW_EMPTY;
        placed = tm_geo_place(&rows->map, place_of(*position), position, error);
    } else if (rows->own_map.placed) {
        placed = tm_geo_move(&rows->own_map, &rows->map, &row->knot, error);
    }
    return placed || FAIL_AT(error, "line %zu", row->line) ? TRK_ROW_READY : TRK_ROW_BAD;
}

static void keep_or_take(double *value, double *last) {
    if (isnan(*value))
        *value = *last;
    *last = *value;
}

/* A gap takes the value from the row before. */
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

static void add_texts(trk_rows *rows, trk_row *row) {
    const csv_columns *table = &rows->header.table;
    for (size_t i = 0; i < rows->column_count; i++)
        rows->texts[i] = rows->is_blank ? ""
                                        : field_at(&rows->fields,
                                                   i < table->count ? table->columns[i].field : i);
    row->fields = rows->texts;
    row->path = row_text(rows, ROLE_PATH);
    row->car = row_text(rows, ROLE_CAR);
}

trk_row_result trk_rows_next(trk_rows *rows, trk_row *row, trk_error *error) {
    bool keeps_empty = rows->desc.flags & TRK_ROWS_KEEP_EMPTY;
    trk_row_result result;
    locale_t locale = tm_locale_enter();
    do
        result = tm_rows_take(rows, row, error);
    while (result == TRK_ROW_EMPTY && rows->is_blank && !keeps_empty);
    if (result == TRK_ROW_READY) {
        result = place_row(rows, row, error);
        rows->row_count -= result != TRK_ROW_READY;
    }
    tm_locale_leave(locale);

    if (result == TRK_ROW_EMPTY && !keeps_empty) {
        set_error(error, TRK_ERROR_INPUT, "line %zu has no position", row->line);
        result = TRK_ROW_BAD;
    }
    if (result == TRK_ROW_READY)
        fill_gaps(rows, row);
    if (result == TRK_ROW_EMPTY)
        row->knot = (trk_knot){.position = {NAN, NAN, NAN}};
    if (result == TRK_ROW_READY || result == TRK_ROW_EMPTY)
        add_texts(rows, row);
    else if (result != TRK_ROW_NONE)
        tm_add_place(error, "%s", rows->desc.name);
    rows->bad_row_count += result == TRK_ROW_BAD;
    return result;
}
