/* Timing and ordering cars. */
#include "viewer/live/race.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "platform/clock.h"

static const double TRAIL_STEP_SECONDS = 0.125, SILENCE_SECONDS = 5, PACE_SECONDS = 0.5;
static const double GRID_SHARE = 0.25; /* a car first seen this near the lap's end is on the grid */
static const double LINE_SHARE = 0.05; /* this near the line, a logger's lap number may be off */

/* What a row says of a car. */
typedef struct live_fix {
    double x, y, time;
    double lap;   /* NaN unless the rows count laps */
    double speed; /* or tell it */
} live_fix;

typedef struct arrivals {
    race *r;
    const trk_mesh *circuit;
    double now;
} arrivals;

void race_clear(race *r) {
    while (r->car_count > 0) {
        car *c = r->cars[--r->car_count];
        trk_lap_timer_destroy(c->timer);
        free(c->name);
        free(c);
    }
    *r = (race){.gate = r->gate, .start = r->start, .length = r->length, .closed = r->closed};
}

static car *find_car(const race *r, const char *name) {
    for (size_t i = 0; i < r->car_count; i++)
        if (strcmp(r->cars[i]->name, name) == 0)
            return r->cars[i];
    return NULL;
}

static car *add_car(race *r, const char *name, trk_error *error) {
    assert(r->car_count < MAX_CARS);
    car *c = calloc(1, sizeof *c);
    if (!c || !(c->name = strdup(name)) || !(c->timer = trk_lap_timer_create(&r->gate, error))) {
        free(c ? c->name : NULL);
        free(c);
        fail_memory(error);
        return NULL;
    }
    c->number = r->car_count;
    c->gap = c->speed = c->delta = c->lap_start = NAN;
    c->best_times[0] = NAN;
    return r->cars[r->car_count++] = c;
}

/* The progress of a car that is now at this share of the lap. */
static double count_on(race *r, const car *c, double share, live_fix f) {
    if (!r->closed)
        return share;
    double progress = share > 1 - GRID_SHARE ? share - 1 : share;
    if (c->trail_count > 0) {
        double advance = remainder(share - c->progress, 1);
        /* After a silence, a car is likelier to have gone far on than a little way back. */
        bool went_on = f.time - c->time > SILENCE_SECONDS && advance < -LINE_SHARE;
        progress = c->progress + advance + went_on;
    }
    if (isnan(f.lap) || share < LINE_SHARE || share > 1 - LINE_SHARE)
        return progress;
    if (!r->has_lap_offset)
        r->lap_offset = round(progress - share) - f.lap;
    r->has_lap_offset = true;
    return f.lap + r->lap_offset + share;
}

static void time_mark(car *c, size_t mark, double passed) {
    c->mark_times[mark] = (float)(passed - c->lap_start);
    c->delta = isnan(c->best_times[0]) ? NAN : c->mark_times[mark] - c->best_times[mark];
    if (mark > 0)
        return;
    /* A car that has gone back over the line and crosses it again has not been half way round. */
    if (c->mark_times[RACE_MARKS / 2] > 0 && !(c->best_times[0] <= c->mark_times[0]))
        memcpy(c->best_times, c->mark_times, sizeof c->best_times);
    c->mark_times[RACE_MARKS / 2] = 0;
    c->lap_start = passed;
}

/* Notes the marks that a car passes on its way to `progress`, and takes its gap at the last. */
static void pass_marks(race *r, car *c, double progress, double time) {
    double last = floor(progress * RACE_MARKS);
    double first = greater(floor(c->progress * RACE_MARKS) + 1, last - RACE_MARKS + 1);
    for (long i = 0; i <= (long)(last - first) && last >= first; i++) {
        double at = (first + (double)i) / RACE_MARKS;
        double passed = c->time + (time - c->time) * (at - c->progress) / (progress - c->progress);
        long lap = (long)floor(at);
        race_mark *mark = &r->marks[(size_t)((at - floor(at)) * RACE_MARKS)];
        if (!mark->passed || lap > mark->lap || (lap == mark->lap && passed < mark->time))
            *mark = (race_mark){true, lap, passed};
        time_mark(c, (size_t)(mark - r->marks), passed);
        c->laps_down = mark->lap - lap;
        c->gap = passed - mark->time;
    }
}

static trk_vec3 position_of(const car *c) {
    return (trk_vec3){c->at.x, c->at.y, c->at.z};
}

static void move_car(race *r, car *c, const trk_mesh *circuit, live_fix f) {
    bool is_new = c->trail_count == 0;
    trk_location before = c->at;
    trk_locate_desc journey = {.follow = true, .previous = is_new ? NULL : &before};
    trk_mesh_locate_points(circuit, (double[]){f.x, f.y}, 1, &journey, &c->at);
    double progress = count_on(r, c, c->at.s / r->length, f);
    if (is_new)
        c->first_progress = progress;
    else
        pass_marks(r, c, progress, f.time);
    r->runs_backwards |= isnan(f.lap) && progress < c->first_progress - 0.5;
    c->progress = progress;
    c->time = r->time = f.time;
    if (is_new || fabs(f.time - c->paced_time) >= PACE_SECONDS) {
        trk_vec3 place = {f.x, f.y, 0};
        c->speed = is_new ? NAN : v3_distance(c->paced_from, place) / fabs(f.time - c->paced_time);
        c->paced_from = place;
        c->paced_time = f.time;
    }
    c->speed = isnan(f.speed) ? c->speed : f.speed;
    trk_lap_timer_add(c->timer, f.time, f.x, f.y);
    if (is_new || fabs(f.time - c->trail_time) >= TRAIL_STEP_SECONDS) {
        c->trail[c->trail_count++ % TRAIL_POINTS] = position_of(c);
        c->trail_time = f.time;
    }
}

static live_fix read_fix(const trk_rows_info *info, const trk_row *row, double now) {
    static const double MAX_LAP = 1e6;
    live_fix f = {row->knot.position.x, row->knot.position.y, now, NAN, NAN};
    for (size_t i = info->channel_count; i-- > 0;) { /* the first of a role wins */
        if (info->meanings[i].role == TRK_ROLE_TIME)
            f.time = row->values[i];
        if (info->meanings[i].role == TRK_ROLE_SPEED && *info->meanings[i].unit)
            f.speed = row->values[i] * info->meanings[i].to_si;
        if (info->meanings[i].role == TRK_ROLE_LAP && fabs(row->values[i]) < MAX_LAP)
            f.lap = floor(row->values[i]);
    }
    return f;
}

static trk_row_result take_row(void *context, const feed *from, const trk_row *row,
                               trk_error *error) {
    const arrivals *a = context;
    trk_rows_info info = trk_rows_describe(from->reader);
    if (info.origin && !from->options.origin) {
        set_error(
            error, TRK_ERROR_INPUT,
            "the rows hold latitudes and longitudes, but the track is not placed on the Earth");
        return TRK_ROW_FAILED;
    }
    if (from->row_count == 0)
        race_clear(a->r);
    live_fix f = read_fix(&info, row, a->now);
    car *c = find_car(a->r, row->car);
    if (!isfinite(f.time)) {
        set_error(error, TRK_ERROR_INPUT, "line %zu has no time", row->line);
        return TRK_ROW_BAD;
    }
    if (!c && a->r->car_count == MAX_CARS) {
        set_error(error, TRK_ERROR_LIMIT, "line %zu: there are more than %d cars", row->line,
                  MAX_CARS);
        return TRK_ROW_BAD;
    }
    if (!c && !(c = add_car(a->r, row->car, error)))
        return TRK_ROW_FAILED;
    move_car(a->r, c, a->circuit, f);
    return TRK_ROW_READY;
}

/* By insertion, as the order seldom changes, and level cars must not swap. */
static void put_in_order(race *r) {
    for (size_t i = 1; i < r->car_count; i++) {
        car *c = r->cars[i];
        size_t place = i;
        for (; place > 0 && r->cars[place - 1]->progress < c->progress; place--)
            r->cars[place] = r->cars[place - 1];
        r->cars[place] = c;
    }
}

bool race_poll(race *r, feed *from, const trk_mesh *circuit, bool closed, double seconds,
               trk_error *error) {
    static const double SAME = 1e-3; /* of the length: remeshing moves things by less */
    double length = circuit ? trk_mesh_describe(circuit).length : 0;
    if (!(length > 0)) {
        feed_stop(from);
        return FAIL(error, TRK_ERROR_INPUT, "the track's first path has no length to race on");
    }
    trk_vec3 start = trk_mesh_place(circuit, 0, 0);
    if (closed != r->closed || fabs(length - r->length) > SAME * length ||
        v3_distance(start, r->start) > SAME * length) {
        r->gate = trk_gate_of_track(circuit);
        r->start = start;
        r->length = length;
        r->closed = closed;
        race_clear(r);
    }
    bool read = feed_poll(from, take_row, &(arrivals){r, circuit, clock_seconds()}, seconds, error);
    put_in_order(r);
    return read;
}

double car_lap_time(const car *c) {
    return c->time - trk_lap_timer_describe(c->timer).lap_start;
}

bool car_is_silent(const race *r, const car *c) {
    return r->time - c->time > SILENCE_SECONDS;
}

size_t car_trail(const car *c, trk_vec3 points[TRAIL_POINTS + 1]) {
    size_t count = c->trail_count < TRAIL_POINTS ? c->trail_count : TRAIL_POINTS;
    for (size_t i = 0; i < count; i++)
        points[i] = c->trail[(c->trail_count - count + i) % TRAIL_POINTS];
    points[count] = position_of(c);
    return count + (c->time != c->trail_time);
}
