/* Fuzzes the reader of CSV files, and the row reader: its rows must not depend on where the bytes
 * are cut. */
#include <math.h>

#include "fuzz/reader.h"

typedef struct digest {
    size_t rows, bad_rows, lines;
    double sum;
    bool failed;
} digest;

static void take_rows(trk_rows *rows, digest *seen) {
    trk_row row;
    trk_error error;
    for (trk_row_result result;
         !seen->failed && (result = trk_rows_next(rows, &row, &error)) != TRK_ROW_NONE;) {
        if (result == TRK_ROW_READY) {
            const trk_knot *knot = &row.knot;
            seen->rows++;
            seen->lines += row.line;
            seen->sum += knot->position.x + knot->position.y + knot->position.z + knot->width_left +
                         knot->width_right + knot->bank;
        } else if (result == TRK_ROW_EMPTY) {
            seen->lines += row.line;
        } else {
            expect_refusal(&error);
            seen->bad_rows++;
            seen->failed = result == TRK_ROW_FAILED;
        }
    }
}

static digest read_in_pieces(const uint8_t *data, size_t size, size_t piece) {
    digest seen = {0};
    trk_rows_desc desc = {.track_coordinates = size % 13 == 0,
                          .flags = size % 2 ? TRK_ROWS_KEEP_EMPTY : 0};
    trk_rows *rows = trk_rows_create(&desc, NULL);
    EXPECT(rows);
    for (size_t at = 0; at < size; at += piece) {
        EXPECT(trk_rows_feed(rows, data + at, size - at < piece ? size - at : piece, NULL));
        take_rows(rows, &seen);
    }
    EXPECT(trk_rows_feed(rows, NULL, 0, NULL));
    take_rows(rows, &seen);
    trk_rows_destroy(rows);
    return seen;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_track(data, size, "input.csv");
    digest whole = read_in_pieces(data, size, size);
    digest cut = read_in_pieces(data, size, 1 + size % 7);
    EXPECT(whole.rows == cut.rows && whole.bad_rows == cut.bad_rows && whole.lines == cut.lines);
    EXPECT(isfinite(whole.sum) && whole.sum == cut.sum);
    return 0;
}
