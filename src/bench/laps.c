/* The laps benchmark: finding the laps of a long log, beside reading it. */
#include <trackmesh/io.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/random.h"
#include "base/vec3.h"
#include "bench/circuits.h"
#include "bench/harness.h"

#define HEADER "time,lat,lon,altitude,speed\n"
#define ROWS_PER_SECOND 10.0
#define NOISE 0.3
#define SECONDS_PER_ROW 1e-5 /* of sampling */
#define MAX_SECONDS 6.0
#define TARGET_RATIO 1.5
#define TARGET_GROWTH 1.5 /* in the cost of a row, for ten times the rows */

enum { USUAL_ROWS = 360000, MIN_ROWS = 50000, ROW_BYTES = 80 };

typedef struct race {
    char *text;
    size_t size, rows;
    size_t lap_count; /* that the car has finished */
    trk_track *log;
    trk_laps *laps;
} race;

/* A noisy GPS log of a car that slows for the bends, on the equator. */
static void write_rows(race *file, const trk_mesh *circuit) {
    uint64_t random = 1;
    char *end = stpcpy(file->text, HEADER);
    double s = 0;
    for (size_t row = 0; row < file->rows; row++) {
        trk_sample at = trk_mesh_sample(circuit, s);
        double speed = clamp(sqrt(20 / at.curvature), 15, 80) * (1 + sin(s / 9973) / 50);
        double north = at.position.y + random_between(&random, -NOISE, NOISE);
        double east = at.position.x + random_between(&random, -NOISE, NOISE);
        end += snprintf(end, ROW_BYTES, "%.1f,%.8f,%.8f,%.1f,%.2f\n", (double)row / ROWS_PER_SECOND,
                        north / BENCH_METRES_PER_DEGREE, 10 + east / BENCH_METRES_PER_DEGREE,
                        at.position.z, speed);
        s += speed / ROWS_PER_SECOND;
    }
    file->size = (size_t)(end - file->text);
    file->lap_count = (size_t)(s / trk_mesh_describe(circuit).length);
}

static bool write_log(race *file, trk_error *error) {
    size_t count = (size_t)BENCH_USUAL_SECTORS * BENCH_SECTOR_KNOTS;
    trk_knot *knots = malloc(count * sizeof *knots);
    file->text = malloc(sizeof HEADER + file->rows * ROW_BYTES);
    if (!knots || !file->text) {
        free(knots);
        return fail_memory(error);
    }
    bench_real_circuit(knots, BENCH_USUAL_SECTORS);
    trk_path *path = trk_path_create(
        &(trk_path_desc){.knots = knots, .knot_count = count, .closed = true}, error);
    trk_mesh *mesh = path ? trk_mesh_create(path, NULL, error) : NULL;
    bool written = mesh != NULL;
    if (written)
        write_rows(file, mesh);
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
    free(knots);
    return written;
}

static bool release(void *state, trk_error *error) {
    race *file = state;
    (void)error;
    trk_laps_destroy(file->laps);
    trk_track_destroy(file->log);
    file->laps = NULL;
    file->log = NULL;
    return true;
}

static bool run_read(void *state, trk_error *error) {
    race *file = state;
    file->log = trk_track_read_memory(file->text, file->size, "the log", NULL, error);
    return file->log != NULL;
}

/* With no gate and no track, which is the most work. */
static bool run_read_and_time(void *state, trk_error *error) {
    race *file = state;
    if (run_read(file, error))
        file->laps = trk_laps_find(
            &(trk_laps_desc){.logs = (const trk_track *[]){file->log}, .log_count = 1}, error);
    return file->laps != NULL;
}

/* Where the gate is decides whether the last lap is whole. */
static bool check_laps(void *state, trk_error *error) {
    race *file = state;
    if (!file->laps && !(release(file, error) && run_read_and_time(file, error)))
        return false;
    size_t found = trk_laps_describe(file->laps).lap_count;
    return found == file->lap_count || found + 1 == file->lap_count ||
           FAIL(error, TRK_ERROR_INPUT, "%zu laps were found, and %zu driven", found,
                file->lap_count);
}

static bench_method method(race *file, const char *name, bench_step *run) {
    return (bench_method){.result = {.benchmark = "laps",
                                     .method = name,
                                     .size = file->rows,
                                     .threads = 1,
                                     .unit = "ns/row"},
                          .work = (double)file->rows,
                          .state = file,
                          .prepare = release,
                          .run = run,
                          .check = run == run_read ? NULL : check_laps};
}

static bool measure(bench_run *run, size_t rows, double *row_time, trk_error *error) {
    race file = {.rows = rows};
    bench_method methods[] = {method(&file, "read-only", run_read),
                              method(&file, "trackmesh", run_read_and_time)};
    bench_progress(run, "%zu rows", rows);
    bool done = write_log(&file, error) &&
                bench_measure(run, methods, COUNT_OF(methods),
                              lesser(SECONDS_PER_ROW * (double)rows, MAX_SECONDS), error);
    if (done) {
        *row_time = methods[1].result.timing.p50;
        methods[1].result.figures[0] = (bench_figure){"laps", (double)file.lap_count};
        for (size_t i = 0; i < COUNT_OF(methods); i++)
            bench_add_result(&run->results, &methods[i].result);
        bench_add_ratio(&run->results, "laps", *row_time / methods[0].result.timing.p50,
                        rows == USUAL_ROWS ? BENCH_AT_MOST : BENCH_NO_TARGET, TARGET_RATIO,
                        "%zu rows: read and timed / read", rows);
    }
    release(&file, error);
    free(file.text);
    return done;
}

bool bench_laps(bench_run *run, trk_error *error) {
    const bench_options *options = &run->options;
    size_t rows = options->size ? options->size : options->full ? 10 * USUAL_ROWS : USUAL_ROWS;
    if (options->track)
        return FAIL(error, TRK_ERROR_INPUT, "bench laps writes its own log, and takes no file");
    if (rows < MIN_ROWS || rows > TRK_MAX_KNOTS)
        return FAIL(error, TRK_ERROR_INPUT, "--size must be from %d to %d rows", MIN_ROWS,
                    TRK_MAX_KNOTS);
    double small;
    double large;
    if (!measure(run, rows / 10, &small, error) || !measure(run, rows, &large, error))
        return false;
    bench_add_ratio(&run->results, "laps", large / small, BENCH_AT_MOST, TARGET_GROWTH,
                    "a row's time: %zu rows / a tenth as many", rows);
    return true;
}
