/* Handing a source to a reader line by line. */
#include "io/read/lines.h"

static bool take_lines(csv_records *lines, line_reader *read_line, void *context,
                       trk_error *error) {
    csv_record line;
    trk_row_result result;
    while ((result = tm_records_next(lines, false, &line, error)) == TRK_ROW_READY)
        if (!read_line(context, &line))
            return FAIL_AT(error, "line %zu", line.line);
    return result == TRK_ROW_NONE;
}

bool tm_read_lines(reading *from, line_reader *read_line, void *context) {
    source *input = from->input;
    csv_records lines = {.allocator = from->allocator};
    bool going = true;
    while (going && !lines.ended)
        going = tm_records_feed(&lines, input->bytes, input->size, from->error) &&
                take_lines(&lines, read_line, context, from->error) &&
                (lines.ended || tm_source_advance(input, from->error));
    tm_records_free(&lines);
    return going;
}
