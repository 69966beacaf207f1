/* Loggers put tables of laps or of beacons above their log, and a reader that goes line by line
 * would take the first of those for the track. So where a file's start is at hand, we look through
 * it first. Of the headers that name a position, the one with the most lines under it is the main
 * table's. A header that starts with the same name as an earlier one continues that table. */
#include "io/csv/tables.h"

#include "io/csv/header.h"
#include "io/csv/number.h"

enum { MAX_BYTES = 1 << 16, MIN_ROWS = 2 };

typedef struct table_run {
    size_t line; /* of its header; 0 for none */
    size_t rows;
    excerpt first_name;
} table_run;

static bool has_number(const csv_fields *fields) {
    for (size_t i = 0; i < fields->count && i < TRK_MAX_COLUMNS; i++)
        if (tm_looks_numeric(fields->fields[i]))
            return true;
    return false;
}

/* If it does, `fields` holds the names. */
static bool names_position(const csv_record *record, csv_fields *fields, const trk_rows_desc *desc,
                           bool *named, trk_error *error) {
    *named = false;
    if (strchr("+-.0123456789", record->text[0]))
        return true;
    for (const char *separator = CSV_SEPARATORS; *separator != ' ' && !*named; separator++) {
        if (!memchr(record->text, *separator, record->length))
            continue;
        if (!tm_fields_split(fields, record, *separator, error))
            return false;
        if (fields->count > TRK_MAX_COLUMNS || has_number(fields))
            continue;
        csv_columns table = {.allocator = fields->allocator};
        bool done = tm_columns_name(&table, fields, desc, error);
        *named = table.position != POSITION_NONE;
        tm_columns_free(&table);
        if (!done)
            return false;
    }
    return true;
}

static void keep_longer(table_run *best, const table_run *run) {
    if (run->line && (!best->line ? run->rows >= MIN_ROWS : run->rows > best->rows))
        *best = *run;
}

bool tm_find_main_table(const char *bytes, size_t size, csv_fields *fields,
                        const trk_rows_desc *desc, size_t *line, trk_error *error) {
    csv_records records = {.allocator = fields->allocator};
    bool done = tm_records_feed(&records, bytes, size < MAX_BYTES ? size : MAX_BYTES, error) &&
                tm_records_feed(&records, NULL, 0, error);
    table_run best = {0};
    table_run run = {0};
    csv_record record;
    while (done && tm_records_next(&records, run.line > 0, &record, error) == TRK_ROW_READY) {
        bool named = false;
        if (record.line <= MAX_TITLES && !(record.comment && run.line))
            done = names_position(&record, fields, desc, &named, error);
        if (!named) {
            run.rows += !record.comment && record.length > 0;
            continue;
        }
        excerpt first_name = tm_excerpt(field_at(fields, 0));
        if (!run.line || strcmp(first_name.text, run.first_name.text) != 0) {
            keep_longer(&best, &run);
            run = (table_run){.line = record.line, .first_name = first_name};
        }
    }
    keep_longer(&best, &run);
    tm_records_free(&records);
    *line = best.line;
    return done;
}
