/* The points that `pick` and `place` are asked about. */
#include "cli/points.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "cli/report.h"

enum { BLOCK_BYTES = 1 << 16 };

bool points_check_options(const arguments *args, trk_error *error) {
    const char *file = option_text(args, "points");
    if (option_given(args, "at") == (file != NULL))
        return FAIL(error, TRK_ERROR_INPUT, "give either --at or --points");
    if (file && strcmp(file, "-") == 0 && strcmp(args->operands[0], "-") == 0)
        return FAIL(error, TRK_ERROR_INPUT,
                    "the track and the points cannot both be standard input");
    return option_pair(args, "at", (double[2]){0}, error);
}

static bool fail_reading(const char *file, trk_error *error) {
    return FAIL(error, TRK_ERROR_INPUT, "%s: cannot read it: %s", input_name(file),
                strerror(errno));
}

static bool answer_rows(trk_rows *rows, const point_task *task, trk_error *error) {
    trk_row row;
    trk_row_result result;
    while ((result = trk_rows_next(rows, &row, error)) == TRK_ROW_READY) {
        if (!task->origin && trk_rows_describe(rows).origin)
            return FAIL(error, TRK_ERROR_INPUT,
                        "the points are latitudes and longitudes, but the track has no place on "
                        "the Earth");
        task->print_row(task->context, (double[]){row.knot.position.x, row.knot.position.y});
    }
    return result == TRK_ROW_NONE;
}

/* read() returns what has arrived, where fread() would wait for a whole block. */
static bool answer_stream(int descriptor, const char *file, trk_rows *rows, const point_task *task,
                          trk_error *error) {
    struct stat status;
    bool sized = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    progress_meter meter = {0};
    if (sized && !isatty(STDOUT_FILENO)) /* rows on a terminal are their own progress */
        progress_start(&meter, "points");
    task->print_header();
    bool going = true;
    ssize_t size = 1;
    for (double total = 0; going && size > 0 && fflush(stdout) == 0; total += (double)size) {
        char block[BLOCK_BYTES];
        progress_update(&meter, sized ? total / (double)status.st_size : NAN);
        size = read(descriptor, block, sizeof block);
        going = size < 0 ? fail_reading(file, error)
                         : trk_rows_feed(rows, block, (size_t)size, error) &&
                               answer_rows(rows, task, error);
    }
    progress_finish(&meter);
    return going;
}

bool points_answer(const arguments *args, const point_task *task, trk_error *error) {
    const char *file = option_text(args, "points");
    if (!file) {
        double point[2];
        if (!option_pair(args, "at", point, error))
            return false;
        task->print_header();
        task->print_row(task->context, point);
        return true;
    }
    int descriptor = strcmp(file, "-") == 0 ? dup(STDIN_FILENO) : open(file, O_RDONLY);
    if (descriptor < 0)
        return fail_reading(file, error);
    trk_rows_desc desc = {
        .name = input_name(file),
        .read = {.origin = task->origin, .columns = option_text(args, "point-columns")},
        .track_coordinates = task->track_coordinates};
    trk_rows *rows = trk_rows_create(&desc, error);
    bool done = rows && answer_stream(descriptor, file, rows, task, error);
    trk_rows_destroy(rows);
    close(descriptor);
    return done;
}

void points_print_length(double value, char end) {
    char text[64] = "";
    size_t length = isfinite(value) ? (size_t)snprintf(text, sizeof text, "%.6f", value) : 0;
    if (length > 0 && length < sizeof text) {
        while (text[length - 1] == '0')
            length--;
        text[length - (text[length - 1] == '.')] = '\0';
    }
    fputs(strcmp(text, "-0") == 0 ? "0" : text, stdout);
    putchar(end);
}
