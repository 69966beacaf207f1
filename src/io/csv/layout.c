/* Finding a CSV file's header and separator among the lines above its first row. */
#include "io/csv/layout.h"

#include "base/array.h"
#include "base/fail.h"
#include "io/csv/number.h"

enum { MAX_TITLES = 1000 };

/* A sentence that mentions x and y reads as a header separated by spaces, so such a header must
 * have as many fields as the rows, and gives way to a better one. */
enum { RANK_FOUND = 1, RANK_UNCOMMENTED = 1, RANK_SEPARATED = 2, RANK_SURE = 3, RANK_GIVEN = 5 };

/* By the number of columns. */
static const char *const bare_names[] = {NULL, NULL, "x,y", "x,y,z", "x,y,width_right,width_left"};

static const char *wanted_names(const trk_rows_desc *desc) {
    return desc->track_coordinates ? "s and d" : "x and y, or lat and lon";
}

static bool name_columns(csv_layout *layout, csv_fields *fields, const char *names,
                         const trk_rows_desc *desc, trk_error *error) {
    csv_record record = {.text = (char *)names, .length = strlen(names)};
    tm_columns_free(&layout->table);
    return tm_fields_split(fields, &record, ',', error) &&
           tm_columns_name(&layout->table, fields, desc, error);
}

bool tm_layout_start(csv_layout *layout, csv_fields *fields, const trk_rows_desc *desc,
                     trk_error *error) {
    if (!desc->read.columns)
        return true;
    layout->header_rank = RANK_GIVEN;
    layout->names_given = true;
    return name_columns(layout, fields, desc->read.columns, desc, error) &&
           (layout->table.position ||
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

static bool fits_header(const csv_layout *layout, const csv_fields *fields) {
    for (size_t i = 0; i < layout->table.count; i++)
        if (layout->table.columns[i].required && !tm_looks_numeric(field_at(fields, i)))
            return false;
    return layout->header_rank >= RANK_SURE || fields->count == layout->table.count;
}

/* What a line is under one separator, from the least to the most certain to be a row. */
typedef enum likeness { TEXT, FAULTY_ROW, BARE_ROW, NAMED_ROW } likeness;

static likeness judge(const csv_layout *layout, const csv_fields *fields) {
    size_t numbers = count_fields(fields, tm_looks_numeric);
    size_t filled = count_fields(fields, is_filled);
    if (layout->header_separator == ' ' && fields->separator == '\t')
        return TEXT; /* such rows may mix tabs and spaces */
    if (layout->header_rank && fits_header(layout, fields))
        return NAMED_ROW;
    if (layout->header_rank >= RANK_SURE && !layout->names_given)
        return numbers > 0 && fields->separator == layout->header_separator ? FAULTY_ROW : TEXT;
    if (filled >= 2 && numbers == filled)
        return BARE_ROW;
    bool starts_as_row = filled >= 2 && tm_looks_numeric(field_at(fields, 0));
    return starts_as_row && fields->separator != ' ' ? FAULTY_ROW : TEXT;
}

static bool try_header(csv_layout *layout, const csv_fields *fields, bool comment,
                       const trk_rows_desc *desc, bool *taken, trk_error *error) {
    int rank = RANK_FOUND + (comment ? 0 : RANK_UNCOMMENTED) +
               (fields->separator == ' ' ? 0 : RANK_SEPARATED);
    if (rank < layout->header_rank || fields->count < 2)
        return true;
    csv_columns table = {0};
    bool named = tm_columns_name(&table, fields, desc, error);
    *taken = named && table.position;
    if (*taken) {
        tm_columns_free(&layout->table);
        layout->table = table;
        layout->header_rank = rank;
        layout->header_separator = fields->separator;
    } else {
        tm_columns_free(&table);
    }
    return named;
}

bool tm_layout_fail(const csv_layout *layout, const trk_rows_desc *desc, trk_error *error) {
    if (layout->header_rank || !layout->title_count)
        return FAIL(error, TRK_ERROR_INPUT, "there are no rows of numbers");
    return FAIL(error, TRK_ERROR_INPUT,
                "no header names the columns %s (line %zu is \"%s\"); name them with --columns",
                wanted_names(desc), layout->title_line, layout->title.text);
}

static bool assume_names(csv_layout *layout, csv_fields *fields, size_t separator, size_t count,
                         const trk_rows_desc *desc, trk_error *error) {
    size_t title_fields = layout->title_fields[separator];
    layout->header_rank = 0;
    if (title_fields >= 2 && title_fields + 1 >= count && title_fields <= count)
        return tm_layout_fail(layout, desc, error);
    if (count < 2 || count >= (desc->track_coordinates ? 3 : COUNT_OF(bare_names)))
        return FAIL(error, TRK_ERROR_INPUT,
                    "no header names %s among the %zu columns; name them with --columns",
                    wanted_names(desc), count);
    layout->assumed_names = desc->track_coordinates ? "s,d" : bare_names[count];
    return name_columns(layout, fields, layout->assumed_names, desc, error);
}

static bool note_title(csv_layout *layout, const csv_record *record, const size_t *filled,
                       const trk_rows_desc *desc, trk_error *error) {
    if (strspn(record->text, CSV_SEPARATORS "\"") == record->length)
        return true;
    if (++layout->title_count == MAX_TITLES)
        return tm_layout_fail(layout, desc, error);
    /* A line of units under a header of unknown names says less than that header. */
    if (layout->title_count == 1 ||
        memcmp(filled, layout->title_fields, (SEPARATOR_COUNT - 1) * sizeof *filled) != 0) {
        layout->title = tm_excerpt(record->text);
        layout->title_line = record->line;
    }
    memcpy(layout->title_fields, filled, sizeof layout->title_fields);
    return true;
}

bool tm_layout_examine(csv_layout *layout, csv_fields *fields, const csv_record *record,
                       const trk_rows_desc *desc, trk_error *error) {
    size_t filled[SEPARATOR_COUNT];
    likeness best = TEXT;
    size_t best_separator = 0;
    size_t count = 0;
    for (size_t i = 0; i < SEPARATOR_COUNT && best < BARE_ROW; i++) {
        bool is_header = false;
        if (!tm_fields_split(fields, record, CSV_SEPARATORS[i], error) ||
            !try_header(layout, fields, record->comment, desc, &is_header, error))
            return FAIL_AT(error, "line %zu", record->line);
        if (is_header)
            return true;
        filled[i] = count_fields(fields, is_filled);
        likeness found = record->comment ? TEXT : judge(layout, fields);
        if (found > best) {
            best = found;
            best_separator = i;
            count = fields->count;
        }
    }
    if (best == TEXT)
        return record->comment || note_title(layout, record, filled, desc, error);
    layout->separator = CSV_SEPARATORS[best_separator];
    return best == NAMED_ROW || layout->header_rank >= RANK_SURE ||
           assume_names(layout, fields, best_separator, count, desc, error);
}
