/* The points that `pick` and `place` are asked about. */
#include "cli/points.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "cli/report.h"
#include "platform/stream.h"

enum { BLOCK_BYTES = 1 << 16 };

bool points_check_options(const arguments *args, trk_error *error) {
    const char *file = option_text(args, "points");
    if (option_given(args, "at") == (file != NULL))
        return FAIL(error, TRK_ERROR_INPUT, "give either --at or --points");
    if (!file && option_given(args, "keep-columns"))
        return FAIL(error, TRK_ERROR_INPUT, "--keep-columns applies only to --points");
    if (!file && option_given(args, "point-columns"))
        report_notice("--point-columns is ignored: it applies only to --points");
    if (file && strcmp(file, "-") == 0 && strcmp(args->operands[0], "-") == 0)
        return FAIL(error, TRK_ERROR_INPUT,
                    "the track and the points cannot both be standard input");
    return option_pair(args, "at", (double[2]){0}, error);
}

static bool fail_reading(const char *file, trk_error *error) {
    return FAIL(error, TRK_ERROR_INPUT, "%s: cannot read it: %s", input_name(file),
                strerror(errno));
}

typedef struct answering {
    const point_task *task;
    trk_rows *rows;
    bool keep_columns;
    bool has_header;
} answering;

/* Quoted where CSV needs it. `prefix` never does. */
static void print_field(const char *prefix, const char *text) {
    if (!strpbrk(text, ",\"\r\n")) {
        printf(",%s%s", prefix, text);
        return;
    }
    printf(",\"%s", prefix);
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    putchar('"');
}

static bool lists_column(const char *columns, const char *name) {
    for (const char *at = columns; at; at = strchr(at, ',')) {
        at += *at == ',';
        if (strcspn(at, ",") == strlen(name) && strncmp(at, name, strlen(name)) == 0)
            return true;
    }
    return false;
}

/* A data frame needs each name once, so one that the answer has too becomes input_NAME. */
static void print_header(answering *job) {
    job->has_header = true;
    fputs(job->task->columns, stdout);
    trk_rows_info info = job->keep_columns ? trk_rows_describe(job->rows) : (trk_rows_info){0};
    for (size_t i = 0; i < info.column_count; i++) {
        const char *name = info.column_names[i];
        if (*name == '\0' || strcmp(name, "-") == 0)
            printf(",column_%zu", i + 1);
        else
            print_field(lists_column(job->task->columns, name) ? "input_" : "", name);
    }
    putchar('\n');
}

void points_print_row(char *text, char *end) {
    end[-1] = '\n';
    fwrite(text, 1, (size_t)(end - text), stdout);
}

static void print_answer(answering *job, const trk_row *row) {
    const point_task *task = job->task;
    const double point[2] = {row->knot.position.x, row->knot.position.y};
    if (!job->has_header)
        print_header(job);
    char text[ANSWER_BYTES], *end = text;
    if (!isnan(point[0]))
        end = task->put_answer(task->context, point, text);
    for (const char *c = task->columns; isnan(point[0]) && c; c = strchr(c + 1, ','))
        *end++ = ',';
    if (!job->keep_columns) {
        points_print_row(text, end);
        return;
    }
    fwrite(text, 1, (size_t)(end - 1 - text), stdout);
    size_t count = trk_rows_describe(job->rows).column_count;
    for (size_t i = 0; i < count; i++)
        print_field("", row->fields[i]);
    putchar('\n');
}

static bool answer_rows(answering *job, trk_error *error) {
    for (;;) {
        trk_row row;
        trk_row_result result = trk_rows_next(job->rows, &row, error);
        if (result != TRK_ROW_READY && result != TRK_ROW_EMPTY)
            return result == TRK_ROW_NONE;
        if (!job->task->origin && trk_rows_describe(job->rows).origin)
            return FAIL(error, TRK_ERROR_INPUT,
                        "the points are latitudes and longitudes, but the track has no place on "
                        "the Earth");
        print_answer(job, &row);
    }
}

static bool answer_stream(FILE *stream, const char *file, answering *job, trk_error *error) {
    double size = (double)tm_stream_facts(stream).size; /* 0 for a pipe */
    progress_meter meter = {0};
    if (size > 0 && !tm_stream_is_terminal(stdout)) /* rows on a terminal are their own progress */
        progress_start(&meter, "points");
    if (!job->keep_columns) /* those are known only with the first row */
        print_header(job);
    bool going = true;
    ptrdiff_t count = 1;
    for (double total = 0; going && count > 0 && fflush(stdout) == 0; total += (double)count) {
        char block[BLOCK_BYTES];
        progress_update(&meter, size > 0 ? total / size : NAN);
        count = tm_stream_read(stream, block, sizeof block);
        going = count < 0 ? fail_reading(file, error)
                          : trk_rows_feed(job->rows, block, (size_t)count, error) &&
                                answer_rows(job, error);
    }
    if (going && !job->has_header)
        print_header(job);
    progress_finish(&meter);
    return going;
}

bool points_answer(const arguments *args, const point_task *task, trk_error *error) {
    const char *file = option_text(args, "points");
    answering job = {.task = task, .keep_columns = file && option_given(args, "keep-columns")};
    if (!file) {
        double point[2];
        if (!option_pair(args, "at", point, error))
            return false;
        print_answer(&job, &(trk_row){.knot.position = {point[0], point[1], 0}});
        return true;
    }
    FILE *stream = strcmp(file, "-") == 0 ? stdin : tm_open_to_read(file);
    if (!stream)
        return fail_reading(file, error);
    trk_rows_desc desc = {
        .name = input_name(file),
        .read = {.origin = task->origin, .columns = option_text(args, "point-columns")},
        .track_coordinates = task->track_coordinates,
        .flags = TRK_ROWS_KEEP_EMPTY | TRK_ROWS_LOOK_AHEAD};
    job.rows = trk_rows_create(&desc, error);
    bool done = job.rows && answer_stream(stream, file, &job, error);
    trk_rows_destroy(job.rows);
    if (stream != stdin)
        fclose(stream);
    return done;
}
