#include "track/laps/logs.h"

#include "base/random.h"

#define LOOP_RADIUS 60.0 /* of the eight, and the length of each of its four half legs */

static trk_vec3 on_circle(double s) {
    return (trk_vec3){100 * cos(s / 100), 100 * sin(s / 100), 0};
}

/* The second half is the first, turned about the middle. */
static trk_vec3 on_hairpins(double s) {
    double half = hairpins.length / 2;
    if (s > half)
        return v3_sub((trk_vec3){0, 12, 0}, on_hairpins(s - half));
    double turn = clamp((s - 150) / 6, 0, PI);
    return (trk_vec3){lesser(s, 150) + 6 * sin(turn) - greater(s - 150 - 6 * PI, 0),
                      6 - 6 * cos(turn), 0};
}

/* The second half is the first, mirrored in the line y = -x. */
static trk_vec3 on_eight(double s) {
    double half = eight.length / 2;
    if (s > half) {
        trk_vec3 first = on_eight(s - half);
        return (trk_vec3){-first.y, -first.x, 0};
    }
    double turn = clamp(s / LOOP_RADIUS - 1, 0, 1.5 * PI);
    return (trk_vec3){lesser(s, LOOP_RADIUS) + LOOP_RADIUS * sin(turn),
                      LOOP_RADIUS * (1 - cos(turn)) - greater(s - LOOP_RADIUS * (1 + 1.5 * PI), 0),
                      0};
}

const route circle = {on_circle, 200 * PI};
const route hairpins = {on_hairpins, 600 + 12 * PI};
const route eight = {on_eight, (4 + 3 * PI) * LOOP_RADIUS};

static trk_vec3 wrapped(const route *way, double s) {
    return way->at(s - floor(s / way->length) * way->length);
}

static trk_vec3 forward_at(const route *way, double s) {
    return v3_unit(v3_sub(wrapped(way, s + 0.01), wrapped(way, s - 0.01)));
}

trk_vec3 route_at(const route *way, double s, double offset) {
    return v3_add_scaled(wrapped(way, s), v3_cross((trk_vec3){0, 0, 1}, forward_at(way, s)),
                         offset);
}

double gaussian(uint64_t *random) {
    double radius = sqrt(-2 * log(1 - random_between(random, 0, 1)));
    return radius * cos(random_between(random, 0, 2 * PI));
}

static double tick_time(const logger *log) {
    return (double)log->tick / (log->rate > 0 ? log->rate : 10);
}

static void write_row(logger *log, trk_vec3 place, double speed, double noise) {
    double time = tick_time(log);
    bool repeats = log->tick++ % (log->repeats + 1) != 0;
    if (log->is_off)
        return;
    if (log->count == log->capacity) {
        log->capacity = 2 * log->capacity + 1024;
        trk_knot *knots = realloc(log->knots, log->capacity * sizeof *knots);
        double *times = realloc(log->times, log->capacity * sizeof *times);
        double *speeds = realloc(log->speeds, log->capacity * sizeof *speeds);
        require(knots && times && speeds);
        log->knots = knots;
        log->times = times;
        log->speeds = speeds;
    }
    place.x += noise * gaussian(&log->random);
    place.y += noise * gaussian(&log->random);
    if (repeats && log->count > 0)
        place = log->knots[log->count - 1].position;
    log->knots[log->count] = (trk_knot){.position = place, .width_left = 4, .width_right = 4};
    log->times[log->count] = time;
    log->speeds[log->count++] = 3.6 * speed;
}

void drive(logger *log, double distance, double speed) {
    while (tick_time(log) < log->time + distance / speed)
        write_row(log,
                  route_at(log->way, log->s + speed * (tick_time(log) - log->time), log->offset),
                  speed, log->noise);
    log->s += distance;
    log->time += distance / speed;
}

void stand(logger *log, double seconds, double jitter) {
    log->time += seconds;
    while (tick_time(log) < log->time)
        write_row(log, route_at(log->way, log->s, log->offset), 0, jitter);
}

void spin(logger *log, double radius, double seconds) {
    while (tick_time(log) < log->time + seconds) {
        double turn = 2 * PI * (tick_time(log) - log->time) / seconds;
        trk_vec3 beside = route_at(log->way, log->s, log->offset - radius * (1 - cos(turn)));
        write_row(log, v3_add_scaled(beside, forward_at(log->way, log->s), radius * sin(turn)),
                  2 * PI * radius / seconds, log->noise);
    }
    log->time += seconds;
}

static trk_track *track_of(const trk_path_desc *desc, const trk_path_details *details) {
    trk_track *track = trk_track_create(NULL, NULL);
    require(track && trk_track_insert_path(track, 0, desc, details, NULL));
    return track;
}

trk_track *finish_log(logger *log) {
    trk_channel channels[] = {{TRK_CHANNEL_TIME, log->times}, {"Speed", log->speeds}};
    trk_channel_meaning meanings[] = {{.unit = "s", .role = TRK_ROLE_TIME},
                                      {.unit = "km/h", .role = TRK_ROLE_SPEED, .to_si = 1 / 3.6}};
    trk_track *track = track_of(
        &(trk_path_desc){.knots = log->knots, .knot_count = log->count},
        &(trk_path_details){.channels = channels, .channel_count = 2, .meanings = meanings});
    free(log->knots);
    free(log->times);
    free(log->speeds);
    return track;
}

trk_track *two_laps(logger log) {
    log.s = -50;
    drive(&log, 50 + log.way->length, 20);
    drive(&log, 50 + log.way->length, 25);
    return finish_log(&log);
}

trk_track *route_as_track(const route *way) {
    enum { COUNT = 400 };
    trk_knot knots[COUNT];
    for (int i = 0; i < COUNT; i++)
        knots[i] = (trk_knot){
            .position = way->at(way->length * i / COUNT), .width_left = 4, .width_right = 4};
    return track_of(&(trk_path_desc){.knots = knots, .knot_count = COUNT, .closed = true}, NULL);
}

trk_laps *laps_of(const trk_track *log, const trk_vec3 *gate) {
    trk_error error;
    trk_laps *laps = trk_laps_find(
        &(trk_laps_desc){
            .logs = &log, .log_count = 1, .gate = gate ? (double[]){gate->x, gate->y} : NULL},
        &error);
    if (!laps)
        fail_msg("%s", error.message);
    return laps;
}
