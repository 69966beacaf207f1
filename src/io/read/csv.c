/* Reading a CSV file, through the row reader. */
#include "base/fail.h"
#include "io/csv/rows.h"
#include "io/read/reading.h"

#define PATH_COLUMN "path" /* a change of its number starts a new path */

enum { DAY_NUMBER_OF_1970 = 25569, DAY_NUMBER_OF_2100 = 73051 };

typedef struct csv_reader {
    reading *from;
    trk_rows *rows;
    size_t path_channel; /* SIZE_MAX without one */
    double path_number;
    size_t unnumbered; /* rows with no number in their path column */
} csv_reader;

static bool start_path(csv_reader *reader) {
    const csv_columns *table = &reader->rows->layout.table;
    reading *from = reader->from;
    draft *path = tm_draft_start(from, NULL);
    if (!path)
        return false;
    from->geographic = table->position == POSITION_GEO;
    path->frame = from->geographic ? TRK_FRAME_FIXED : TRK_FRAME_AUTO;
    for (size_t c = 0; c < table->channel_count; c++) {
        if (reader->path_channel == SIZE_MAX &&
            strcasecmp(table->channel_names[c], PATH_COLUMN) == 0)
            reader->path_channel = c;
        if (!tm_channels_add(&path->channels, table->channel_names[c], NULL, 0))
            return fail_memory(from->error);
    }
    return true;
}

static bool add_row(csv_reader *reader, const trk_row *row) {
    reading *from = reader->from;
    if (from->draft_count == 0 && !start_path(reader))
        return false;
    double number = reader->path_channel == SIZE_MAX ? NAN : row->values[reader->path_channel];
    if (islessgreater(number, reader->path_number) && !start_path(reader))
        return false;
    if (!isnan(number))
        reader->path_number = number;
    else
        reader->unnumbered += reader->path_channel != SIZE_MAX;
    if (!tm_draft_add(from, &row->knot))
        return false;
    const draft *path = last_draft(from);
    for (size_t c = 0; c < path->channels.count; c++)
        if (c != reader->path_channel) /* left empty, it is dropped later */
            channel_values(&path->channels, c)[path->knot_count - 1] = row->values[c];
    return true;
}

static bool add_rows(csv_reader *reader) {
    trk_error *error = reader->from->error;
    trk_row row;
    trk_row_result result;
    while ((result = tm_rows_take(reader->rows, &row, error)) == TRK_ROW_READY)
        if (!add_row(reader, &row))
            return FAIL_AT(error, "line %zu", row.line);
    return result == TRK_ROW_NONE &&
           tm_tell_count(reader->from, reader->unnumbered, "row",
                         "without a path number joined to the path before");
}

static bool tell_layout(const reading *from, const csv_layout *layout) {
    /* Under names that the user gives, one line of text is the file's own header. */
    size_t titles = layout->title_count - (layout->names_given && layout->title_count > 0);
    if (!tm_tell_count(from, titles, "line", "of text above the rows skipped"))
        return false;
    return !layout->assumed_names ||
           tm_track_notice(from->track, from->error,
                           "there is no header: the columns are taken as %s; --columns names them",
                           layout->assumed_names);
}

/* Spreadsheets count days from 1900, which cannot be told from seconds since midnight for sure. */
static bool times_look_like_days(const draft *path) {
    size_t channel = tm_channels_find(&path->channels, TRK_CHANNEL_TIME);
    if (channel == path->channels.count)
        return false;
    const double *times = channel_values(&path->channels, channel);
    double duration = times[path->knot_count - 1] - times[0];
    return times[0] > DAY_NUMBER_OF_1970 && times[0] < DAY_NUMBER_OF_2100 && duration > 0 &&
           duration < 1;
}

static bool tell_rows(const reading *from, const trk_rows *rows) {
    if (times_look_like_days(last_draft(from)) &&
        !tm_track_notice(from->track, from->error,
                         "the times are taken as seconds, but look like a spreadsheet's day "
                         "numbers; save them as dates"))
        return false;
    return tm_tell_count(from, rows->summary_rows, "row", "of totals skipped");
}

static bool read_blocks(csv_reader *reader) {
    reading *from = reader->from;
    source *input = from->input;
    for (;;) {
        if (!trk_rows_feed(reader->rows, input->bytes, input->size, from->error) ||
            !add_rows(reader))
            return false;
        if (input->size == 0)
            break;
        if (!tm_source_advance(input, from->error))
            return false;
    }
    if (from->draft_count == 0)
        return tm_layout_fail(&reader->rows->layout, &reader->rows->desc, from->error);
    from->map = reader->rows->map;
    from->unread_times = reader->rows->unread_times;
    return tell_layout(from, &reader->rows->layout) && tell_rows(from, reader->rows);
}

bool tm_read_csv(reading *from) {
    csv_reader reader = {.from = from, .path_channel = SIZE_MAX, .path_number = NAN};
    reader.rows = trk_rows_create(&(trk_rows_desc){.read = *from->desc}, from->error);
    bool done = reader.rows && read_blocks(&reader);
    trk_rows_destroy(reader.rows);
    return done;
}
