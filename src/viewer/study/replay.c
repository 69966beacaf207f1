/* Replaying a lap. */
#include "viewer/study/replay.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/vec3.h"

static const double WIDTHS_PER_SECOND = 4; /* the pace where there are no times */

/* A missing time, a step back and a gap between paths each take no time. */
static void wind_clock(replay *r, const double *times) {
    const lap_point *points = r->line->points;
    double last = times ? times[0] : NAN;
    r->clock[0] = 0;
    for (size_t i = 1; i < r->line->point_count; i++) {
        double step =
            times ? times[i] - last : v3_distance(points[i - 1].position, points[i].position);
        r->clock[i] = r->clock[i - 1] + (points[i].joined && step > 0 ? step : 0);
        if (times && !isnan(times[i]))
            last = times[i];
    }
}

bool replay_set_lap(replay *r, const lap *line, trk_error *error) {
    free(r->clock);
    r->clock = NULL;
    r->line = NULL;
    r->timed = false;
    if (!line || line->point_count == 0)
        return true;
    if (!(r->clock = malloc(line->point_count * sizeof *r->clock)))
        return fail_memory(error);
    r->line = line;
    const lap_channel *times = lap_find_channel(line, TRK_CHANNEL_TIME);
    if (times)
        wind_clock(r, times->values);
    r->timed = times && r->clock[line->point_count - 1] > 0;
    if (!r->timed)
        wind_clock(r, NULL);
    return true;
}

double replay_end(const replay *r, const model *m, size_t path) {
    return r->line ? r->clock[r->line->point_count - 1] : model_length(m, path);
}

/* From one s to another, the short way round a loop. */
static double advance_along(const model *m, size_t path, double from, double to) {
    return model_path(m, path).closed ? remainder(to - from, model_length(m, path)) : to - from;
}

static size_t last_point_passed(const replay *r) {
    size_t low = 0;
    for (size_t high = r->line->point_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(r->clock[middle] <= r->now ? &low : &high) = middle;
    }
    return low;
}

replay_place replay_locate(const replay *r, const model *m, size_t path) {
    if (!r->line) {
        if (path >= m->path_count)
            return (replay_place){.s = NAN};
        trk_sample sample = trk_mesh_sample(model_mesh(m, path), r->now);
        return (replay_place){.position = sample.position, .path = path, .s = sample.s};
    }
    size_t i = last_point_passed(r);
    const lap_point *from = &r->line->points[i];
    replay_place place = {from->position, from->path, from->s, i};
    if (i + 1 < r->line->point_count && r->now > r->clock[i]) {
        const lap_point *to = from + 1;
        double share = (r->now - r->clock[i]) / (r->clock[i + 1] - r->clock[i]);
        place.position = v3_lerp(from->position, to->position, share);
        if (to->path == from->path)
            place.s += share * advance_along(m, from->path, from->s, to->s);
    }
    double length = model_length(m, place.path);
    if (length == 0)
        place.s = NAN;
    else if (model_path(m, place.path).closed)
        place.s = fmod(place.s + length, length);
    return place;
}

void replay_advance(replay *r, const model *m, size_t path, double seconds) {
    double end = replay_end(r, m, path);
    double width = path < m->path_count ? trk_mesh_describe(model_mesh(m, path)).typical_width : 1;
    double pace = r->timed ? 1 : WIDTHS_PER_SECOND * width;
    r->now = end > 0 ? fmod(r->now + seconds * r->speed * pace, end) : 0;
}

void replay_seek(replay *r, const model *m, size_t path, double s) {
    if (!r->line) {
        r->now = s;
        return;
    }
    double best = INFINITY;
    for (size_t i = 1; i < r->line->point_count; i++) {
        const lap_point *from = &r->line->points[i - 1];
        const lap_point *to = from + 1;
        if (!to->joined || from->path != path || to->path != path)
            continue;
        double share = advance_along(m, path, from->s, s) / advance_along(m, path, from->s, to->s);
        double moment = r->clock[i - 1] + share * (r->clock[i] - r->clock[i - 1]);
        if (share >= 0 && share <= 1 && fabs(moment - r->now) < fabs(best - r->now))
            best = moment;
    }
    if (isfinite(best))
        r->now = best;
}
