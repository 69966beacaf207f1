/* Long tables and logs: reading and meshing one, finding its laps, and following cars live. */
#include "bench/scenes/scenes.h"

#include <stdlib.h>

#include "base/random.h"
#include "base/vec3.h"
#include "platform/file.h"
#include "viewer/live/race.h"

#define MOST_GROWTH 1.5 /* in the cost of a row, for ten times the rows */

typedef struct table {
    bench_run *run;
    size_t rows;
    bench_text text;
    double sum;       /* of its numbers, as strtod finds it */
    size_t lap_count; /* that the car has finished */
    trk_track *track;
    trk_mesh *mesh;
    trk_laps *laps;
} table;

static void forget(void *state) {
    table *own = state;
    trk_laps_destroy(own->laps);
    trk_mesh_destroy(own->mesh);
    trk_track_destroy(own->track);
    own->laps = NULL;
    own->mesh = NULL;
    own->track = NULL;
}

static table *create_table(bench_run *run, size_t rows) {
    table *own = bench_own(run, bench_allocate(run, 1, sizeof *own), forget);
    *own = (table){.run = run, .rows = rows};
    return own;
}

static void read_table(void *state) {
    table *own = state;
    own->track =
        trk_track_read_memory(own->text.bytes, own->text.size, "the table", NULL, &own->run->error);
    bench_require(own->run, own->track != NULL);
}

static bench_result *enter(table *own, bench_method method) {
    method.state = own;
    method.prepare = method.rest = forget;
    method.size = own->rows;
    method.work = (double)own->rows;
    return bench_enter(own->run, method);
}

static size_t choose_rows(bench_run *run, size_t least, size_t usual) {
    const bench_options *options = &run->options;
    size_t rows = options->size ? options->size : options->full ? 10 * usual : usual;
    if (options->file)
        BENCH_FAIL(run, TRK_ERROR_INPUT, "bench %s writes its own rows, and takes no file",
                   run->benchmark);
    if (rows < least || rows > TRK_MAX_KNOTS)
        BENCH_FAIL(run, TRK_ERROR_INPUT, "--size must be from %zu to %d rows", least,
                   TRK_MAX_KNOTS);
    return rows;
}

/* ---- read ------------------------------------------------------------------------------------ */

static void add_numbers(void *state) {
    table *own = state;
    double sum = 0;
    for (char *at = strchr(own->text.bytes, '\n') + 1; *at; at++)
        sum += strtod(at, &at);
    own->sum = sum;
}

static void read_and_mesh(void *state) {
    table *own = state;
    read_table(own);
    own->mesh =
        trk_mesh_create(trk_track_path(own->track, 0), &own->run->options.mesh, &own->run->error);
    bench_require(own->run, own->mesh != NULL);
}

/* Added in the same order, the same doubles give the same sum. */
static void check_knots(void *state) {
    const table *own = state;
    trk_path_desc path = trk_path_describe(trk_track_path(own->track, 0));
    double sum = 0;
    for (const trk_knot *knot = path.knots; knot < path.knots + path.knot_count; knot++)
        sum = sum + knot->position.x + knot->position.y + knot->width_right + knot->width_left;
    if (path.knot_count != own->rows || sum != own->sum)
        bench_wrong(own->run, "the knots are not the numbers that strtod reads");
}

/* The drawn circuit as a survey would give it: a row every two metres. */
static table *write_survey(bench_run *run, size_t rows) {
    bench_scene circuit = bench_drawn_scene(run, rows / 10);
    circuit.mesh.subdivisions = 1;
    circuit.mesh.max_error = 0;
    const trk_mesh *mesh = trk_meshed_mesh(bench_meshed(run, &circuit), 0);
    FILE *out = bench_begin_text(run);
    fputs("x,y,width_right,width_left\n", out);
    for (size_t row = 0; row < rows; row++) {
        trk_sample at =
            trk_mesh_sample(mesh, trk_mesh_describe(mesh).length * (double)row / (double)rows);
        fprintf(out, "%.6f,%.6f,%.3f,%.3f\n", at.position.x, at.position.y, at.width_right,
                at.width_left);
    }
    table *own = create_table(run, rows);
    own->text = bench_end_text(run, out);
    return own;
}

void bench_read(bench_run *run) {
    size_t rows = choose_rows(run, 1000, 1000000);
    bench_result *plain = NULL, *whole[2];
    bench_begin(run, NULL, "ns/row");
    for (size_t i = 0; i < 2; i++) {
        table *own = write_survey(run, i ? rows : rows / 10);
        plain = enter(own, (bench_method){"strtod", add_numbers, .peer = true});
        enter(own, (bench_method){"read-only", read_table, .check = check_knots});
        whole[i] = enter(own, (bench_method){"trackmesh", read_and_mesh, .check = check_knots,
                                             .threads = bench_threads(run)});
        read_and_mesh(own);
        bench_add_figure(whole[i], "bytes_per_row",
                         sizeof(trk_knot) +
                             (double)trk_mesh_describe(own->mesh).memory / (double)own->rows);
    }
    bench_measure(run, 0, lesser(2e-5 * (double)rows, 6), "a survey as CSV");
    bench_ratio_of(run, whole[1], plain, AT_MOST(3));
    bench_ratio_of(run, whole[1], whole[0], AT_MOST(MOST_GROWTH));
    bench_end(run);
}

/* ---- laps ------------------------------------------------------------------------------------ */

/* With no gate and no track, which is the most work. */
static void read_and_find_laps(void *state) {
    table *own = state;
    read_table(own);
    trk_laps_desc desc = {.logs = (const trk_track *[]){own->track}, .log_count = 1};
    own->laps = trk_laps_find(&desc, &own->run->error);
    bench_require(own->run, own->laps != NULL);
}

/* Where the gate is decides whether the last lap is whole. */
static void check_laps(void *state) {
    const table *own = state;
    size_t found = trk_laps_describe(own->laps).lap_count;
    if (found != own->lap_count && found + 1 != own->lap_count)
        bench_wrong(own->run, "%zu laps were found, and %zu driven", found, own->lap_count);
}

static const trk_mesh *real_circuit(bench_run *run) {
    bench_scene circuit = bench_real_scene(run);
    return trk_meshed_mesh(bench_meshed(run, &circuit), 0);
}

static table *write_session(bench_run *run, size_t rows) {
    static const double NOISE = 0.3, PERIOD = 0.1;
    const trk_mesh *circuit = real_circuit(run);
    bench_fix *fixes = bench_allocate(run, rows, sizeof *fixes);
    uint64_t random = 1;
    double s = 0;
    for (bench_fix *fix = fixes; fix < fixes + rows; s += PERIOD * fix++->speed) {
        trk_sample at = trk_mesh_sample(circuit, s);
        *fix = (bench_fix){at.position,
                           clamp(sqrt(20 / at.curvature), 15, 80) * (1 + sin(s / 9973) / 50)};
        fix->position.y += random_between(&random, -NOISE, NOISE);
        fix->position.x += random_between(&random, -NOISE, NOISE);
    }
    FILE *out = bench_begin_text(run);
    bench_write_log(out, "csv", fixes, rows);
    table *own = create_table(run, rows);
    own->text = bench_end_text(run, out);
    own->lap_count = (size_t)(s / trk_mesh_describe(circuit).length);
    return own;
}

void bench_laps(bench_run *run) {
    size_t rows = choose_rows(run, 50000, 360000);
    bench_result *reading = NULL, *whole[2];
    bench_begin(run, NULL, "ns/row");
    for (size_t i = 0; i < 2; i++) {
        table *own = write_session(run, i ? rows : rows / 10);
        reading = enter(own, (bench_method){"read-only", read_table, .peer = false});
        whole[i] = enter(own, (bench_method){"trackmesh", read_and_find_laps, .check = check_laps});
        bench_add_figure(whole[i], "laps", (double)own->lap_count);
    }
    bench_measure(run, 0, 4, "a GPS log at 10 Hz");
    bench_ratio_of(run, whole[1], reading, AT_MOST(1.5));
    bench_ratio_of(run, whole[1], whole[0], AT_MOST(MOST_GROWTH));
    bench_end(run);
}

/* ---- race ------------------------------------------------------------------------------------ */

enum { USUAL_CARS = 40, FIXES_A_SECOND = 20, FRAMES_A_SECOND = 60 };

typedef struct simulated_race {
    bench_run *run;
    size_t car_count, seconds;
    const trk_mesh *circuit;
    FILE *logger;
    feed rows;
    race cars;
} simulated_race;

static void end_meeting(void *state) {
    simulated_race *own = state;
    feed_stop(&own->rows);
    race_clear(&own->cars);
}

static void drive_a_second(void *state) {
    static const double SPEED = 60, GAP = 12;
    simulated_race *own = state;
    for (int fix = 0; fix < FIXES_A_SECOND; fix++) {
        double time = (double)own->seconds + (double)fix / FIXES_A_SECOND;
        for (size_t i = 0; i < own->car_count; i++) {
            trk_vec3 at = trk_mesh_place(own->circuit, SPEED * time - GAP * (double)i, 0);
            fprintf(own->logger, "%zu,%.2f,%.2f,%.2f\n", i, time, at.x, at.y);
        }
    }
    own->seconds++;
    if (fflush(own->logger) != 0)
        BENCH_FAIL(own->run, TRK_ERROR_SYSTEM, "the cars' rows could not be written");
}

/* As many polls as there are frames, though the first finds all the rows. */
static void follow(void *state) {
    simulated_race *own = state;
    for (int frame = 0; frame < FRAMES_A_SECOND; frame++)
        bench_require(own->run, race_poll(&own->cars, &own->rows, own->circuit, true, INFINITY,
                                          &own->run->error));
}

static void check_order(void *state) {
    const simulated_race *own = state;
    bool right = own->rows.row_count == own->seconds * FIXES_A_SECOND * own->car_count;
    for (size_t i = 0; right && i < own->car_count; i++)
        right = own->cars.cars[i]->number == i;
    if (!right)
        bench_wrong(own->run, "rows were lost, or the cars are out of order");
}

/* Reading the rows as their file grows, and locating, timing and ordering the cars. */
void bench_race(bench_run *run) {
    size_t cars = run->options.size ? run->options.size : USUAL_CARS;
    if (cars > MAX_CARS || run->options.file)
        BENCH_FAIL(run, TRK_ERROR_INPUT, "bench race takes at most %d cars, and no file", MAX_CARS);
    bench_begin(run, NULL, "us/frame");
    const char *file = bench_file_in(run, bench_temporary_folder(run), "race", ".csv");
    simulated_race *own = bench_allocate(run, 1, sizeof *own);
    own->run = run;
    own->car_count = cars;
    own->circuit = real_circuit(run);
    own->logger = bench_own_stream(run, tm_open_locked(file, true), file);
    bench_own(run, own, end_meeting);
    bench_require(
        run, feed_open(&own->rows, file, &(trk_read_desc){.columns = "car,time,x,y"}, &run->error));
    bench_result *frame = bench_enter(run, (bench_method){"trackmesh", follow, own, drive_a_second,
                                                          check_order, .work = FRAMES_A_SECOND});
    bench_measure(run, cars, 1, "%zu cars at %d Hz", cars, FIXES_A_SECOND);
    bench_count_of(run, "its share of a frame at 60 Hz", frame->seconds * FRAMES_A_SECOND,
                   AT_MOST(cars == USUAL_CARS ? 0.02 : 0));
    bench_end(run);
}
