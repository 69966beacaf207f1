/* What a live race costs a frame: reading the cars' rows from a pipe, locating, timing and ordering
 * them. Each sample is one more second of the race, on a circle. Drawing is not included. */
#include "bench/race.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "bench/harness.h"
#include "viewer/live/race.h"

enum { USUAL_CARS = 40, FIXES_A_SECOND = 20, FRAMES_A_SECOND = 60, KNOTS = 1000 };
enum { MOST_CARS = 64 }; /* a second of their rows must fit in a pipe */

static const double RADIUS = 800, SPEED = 60, CAR_GAP = 12;
static const double USUAL_SECONDS = 2, FRAME_SHARE_TARGET = 0.02;

typedef struct meeting {
    size_t car_count;
    long seconds;
    trk_mesh *circuit;
    FILE *logger;
    feed rows;
    race cars;
} meeting;

static bool drive_a_second(void *state, trk_error *error) {
    meeting *m = state;
    for (int fix = 0; fix < FIXES_A_SECOND; fix++) {
        double time = (double)m->seconds + (double)fix / FIXES_A_SECOND;
        for (size_t i = 0; i < m->car_count; i++) {
            double angle = (SPEED * time - CAR_GAP * (double)i) / RADIUS;
            fprintf(m->logger, "%zu,%.2f,%.2f,%.2f\n", i, time, RADIUS * cos(angle),
                    RADIUS * sin(angle));
        }
    }
    m->seconds++;
    return fflush(m->logger) == 0 || FAIL(error, TRK_ERROR_SYSTEM, "a pipe: %s", strerror(errno));
}

/* As many polls as there are frames, though the first finds all the rows. */
static bool follow(void *state, trk_error *error) {
    meeting *m = state;
    for (int frame = 0; frame < FRAMES_A_SECOND; frame++)
        if (!race_poll(&m->cars, &m->rows, m->circuit, true, INFINITY, error))
            return false;
    return true;
}

static bool check_order(void *state, trk_error *error) {
    const meeting *m = state;
    bool right = m->rows.row_count == (size_t)m->seconds * FIXES_A_SECOND * m->car_count;
    for (size_t i = 0; right && i < m->car_count; i++)
        right = m->cars.cars[i]->number == i;
    return right || FAIL(error, TRK_ERROR_INPUT, "rows were lost, or the cars are out of order");
}

static trk_path *make_circle(trk_error *error) {
    trk_knot knots[KNOTS];
    for (int i = 0; i < KNOTS; i++)
        knots[i] = (trk_knot){
            .position = {RADIUS * cos(2 * PI * i / KNOTS), RADIUS * sin(2 * PI * i / KNOTS), 0},
            .width_left = 6,
            .width_right = 6};
    return trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = KNOTS, .closed = true},
                           error);
}

static bool measure(bench_run *run, meeting *m, trk_error *error) {
    bench_method method = {.result = {.benchmark = run->benchmark,
                                      .method = "trackmesh",
                                      .size = m->car_count,
                                      .threads = 1,
                                      .unit = "us/frame"},
                           .work = FRAMES_A_SECOND,
                           .state = m,
                           .prepare = drive_a_second,
                           .run = follow,
                           .check = check_order};
    double seconds = run->options.seconds > 0 ? run->options.seconds : USUAL_SECONDS;
    if (!bench_measure(run, &method, 1, seconds, error))
        return false;
    bench_add_result(&run->results, &method.result);
    bench_add_ratio(&run->results, run->benchmark,
                    bench_median(&method, 1, "trackmesh", 1) * 1e-6 * FRAMES_A_SECOND,
                    m->car_count == USUAL_CARS ? BENCH_AT_MOST : BENCH_NO_TARGET,
                    FRAME_SHARE_TARGET, "%zu cars at %d Hz / a frame at %d Hz", m->car_count,
                    FIXES_A_SECOND, FRAMES_A_SECOND);
    return true;
}

bool bench_race(bench_run *run, trk_error *error) {
    meeting m = {.car_count = run->options.size ? run->options.size : USUAL_CARS};
    int ends[2];
    if (m.car_count > MOST_CARS)
        return FAIL(error, TRK_ERROR_LIMIT, "the race takes at most %d cars", MOST_CARS);
    if (pipe(ends) != 0)
        return FAIL(error, TRK_ERROR_SYSTEM, "a pipe: %s", strerror(errno));
    char name[32];
    snprintf(name, sizeof name, "/dev/fd/%d", ends[0]);
    trk_path *circle = make_circle(error);
    bool done = circle && (m.circuit = trk_mesh_create(circle, &run->options.mesh, error)) &&
                ((m.logger = fdopen(ends[1], "w")) || fail_memory(error)) &&
                feed_open(&m.rows, name, &(trk_read_desc){.columns = "car,time,x,y"}, error) &&
                measure(run, &m, error);
    if (m.logger)
        fclose(m.logger);
    else
        close(ends[1]);
    close(ends[0]);
    feed_stop(&m.rows);
    race_clear(&m.cars);
    trk_mesh_destroy(m.circuit);
    trk_path_destroy(circle);
    return done;
}
