/* The read benchmark: from the text of a CSV file to its mesh, beside strtod over its numbers. */
#include <trackmesh/io.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/harness.h"
#include "bench/machine.h"
#include "bench/read_logs.h"
#include "bench/scene.h"

#define HEADER "x,y,width_right,width_left\n"
#define SECONDS_PER_ROW 2e-5 /* of sampling */
#define MAX_SECONDS 6.0
#define TARGET_RATIO 3.0
#define TARGET_GROWTH 1.5 /* in the cost of a row, for ten times the rows */

enum { USUAL_ROWS = 1000000, MIN_ROWS = 1000, ROW_BYTES = 96, ROWS_PER_KNOT = 10 };

typedef struct table {
    char *text;
    size_t size, rows;
    trk_mesh_desc mesh_desc;
    double sum; /* of its numbers, as strtod last found it */
    trk_track *track;
    trk_mesh *mesh;
} table;

/* The built-in circuit as a survey would give it: a row every two metres. */
static bool write_table(table *file, trk_error *error) {
    size_t knot_count = file->rows / ROWS_PER_KNOT;
    trk_knot *knots = malloc(knot_count * sizeof *knots);
    file->text = malloc(sizeof HEADER + file->rows * ROW_BYTES);
    if (!knots || !file->text) {
        free(knots);
        return fail_memory(error);
    }
    bench_circuit(knots, knot_count);
    trk_path *path = trk_path_create(
        &(trk_path_desc){.knots = knots, .knot_count = knot_count, .closed = true}, error);
    trk_mesh *mesh =
        path ? trk_mesh_create(path, &(trk_mesh_desc){.subdivisions = 1}, error) : NULL;
    char *end = stpcpy(file->text, HEADER);
    for (size_t row = 0; mesh && row < file->rows; row++) {
        trk_sample at = trk_mesh_sample(mesh, trk_mesh_describe(mesh).length * (double)row /
                                                  (double)file->rows);
        end += snprintf(end, ROW_BYTES, "%.6f,%.6f,%.3f,%.3f\n", at.position.x, at.position.y,
                        at.width_right, at.width_left);
    }
    file->size = (size_t)(end - file->text);
    bool written = mesh != NULL;
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
    free(knots);
    return written;
}

static bool run_strtod(void *state, trk_error *error) {
    table *file = state;
    (void)error;
    double sum = 0;
    for (char *at = file->text + strlen(HEADER); *at; at++)
        sum += strtod(at, &at);
    file->sum = sum;
    return true;
}

static bool release(void *state, trk_error *error) {
    table *file = state;
    (void)error;
    trk_mesh_destroy(file->mesh);
    trk_track_destroy(file->track);
    file->mesh = NULL;
    file->track = NULL;
    return true;
}

static bool run_read(void *state, trk_error *error) {
    table *file = state;
    file->track = trk_track_read_memory(file->text, file->size, "the table", NULL, error);
    return file->track != NULL;
}

static bool run_read_and_mesh(void *state, trk_error *error) {
    table *file = state;
    if (run_read(file, error))
        file->mesh = trk_mesh_create(trk_track_path(file->track, 0), &file->mesh_desc, error);
    return file->mesh != NULL;
}

/* Added in the same order, the same doubles give the same sum. */
static bool check_knots(void *state, trk_error *error) {
    table *file = state;
    if (!file->track && !run_read(file, error))
        return false;
    trk_path_desc path = trk_path_describe(trk_track_path(file->track, 0));
    double sum = 0;
    for (const trk_knot *knot = path.knots; knot < path.knots + path.knot_count; knot++)
        sum = sum + knot->position.x + knot->position.y + knot->width_right + knot->width_left;
    return (path.knot_count == file->rows && sum == file->sum) ||
           FAIL(error, TRK_ERROR_INPUT, "the knots are not the numbers that strtod reads");
}

/* Of a row, from text to mesh. */
typedef struct cost {
    double time, bytes;
} cost;

static bench_method method(table *file, const char *name, bench_step *run, uint32_t threads) {
    bool peer = run == run_strtod;
    return (bench_method){.result = {.benchmark = "read",
                                     .method = name,
                                     .size = file->rows,
                                     .threads = threads,
                                     .unit = "ns/row",
                                     .peer = peer},
                          .work = (double)file->rows,
                          .state = file,
                          .prepare = release,
                          .run = run,
                          .check = peer ? NULL : check_knots};
}

static bool measure(bench_run *run, size_t rows, cost *row, trk_error *error) {
    table file = {.rows = rows, .mesh_desc = run->options.mesh};
    uint32_t threads = file.mesh_desc.threads ? file.mesh_desc.threads : bench_cores();
    bench_method methods[] = {method(&file, "strtod", run_strtod, 1),
                              method(&file, "read-only", run_read, 1),
                              method(&file, "trackmesh", run_read_and_mesh, threads)};
    double seconds = lesser(SECONDS_PER_ROW * (double)rows, MAX_SECONDS);
    bench_progress(run, "%zu rows", rows);
    bool done = write_table(&file, error) && run_strtod(&file, error) &&
                bench_measure(run, methods, COUNT_OF(methods), seconds, error) &&
                release(&file, error) && run_read_and_mesh(&file, error);
    if (done) {
        bench_result *whole = &methods[COUNT_OF(methods) - 1].result;
        *row =
            (cost){whole->timing.p50,
                   sizeof(trk_knot) + (double)trk_mesh_describe(file.mesh).memory / (double)rows};
        whole->figures[0] = (bench_figure){"bytes_per_row", row->bytes};
        for (size_t i = 0; i < COUNT_OF(methods); i++)
            bench_add_result(&run->results, &methods[i].result);
        bench_add_ratio(&run->results, "read", row->time / methods[0].result.timing.p50,
                        rows == USUAL_ROWS ? BENCH_AT_MOST : BENCH_NO_TARGET, TARGET_RATIO,
                        "%zu rows: read and meshed / strtod", rows);
    }
    release(&file, error);
    free(file.text);
    return done;
}

bool bench_read(bench_run *run, trk_error *error) {
    const bench_options *options = &run->options;
    size_t rows = options->size ? options->size : options->full ? 10 * USUAL_ROWS : USUAL_ROWS;
    if (options->track)
        return FAIL(error, TRK_ERROR_INPUT, "bench read writes its own table, and takes no file");
    if (rows < MIN_ROWS || rows > TRK_MAX_KNOTS)
        return FAIL(error, TRK_ERROR_INPUT, "--size must be from %d to %d rows", MIN_ROWS,
                    TRK_MAX_KNOTS);
    cost small;
    cost large;
    if (!measure(run, rows / 10, &small, error) || !measure(run, rows, &large, error))
        return false;
    bench_add_ratio(&run->results, "read", large.time / small.time, BENCH_AT_MOST, TARGET_GROWTH,
                    "a row's time: %zu rows / a tenth as many", rows);
    bench_add_ratio(&run->results, "read", large.bytes / small.bytes, BENCH_AT_MOST, TARGET_GROWTH,
                    "a row's memory: %zu rows / a tenth as many", rows);
    return bench_read_logs(run, rows / 10, error);
}
