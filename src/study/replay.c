/* Replaying laps. */
#include "study/replay.h"

static const double WIDTHS_PER_SECOND = 4; /* the pace where there are no times */

static double path_length(replay_route along) {
    return along.path < trk_meshed_describe(along.track).path_count
               ? trk_mesh_describe(trk_meshed_mesh(along.track, along.path)).length
               : 0;
}

bool route_has_laps(replay_route along) {
    return along.laps && along.laps->chosen_count > 0;
}

bool route_is_timed(replay_route along) {
    return route_has_laps(along) && along.laps->chosen[0].line->timed;
}

double route_end(replay_route along) {
    if (!route_has_laps(along))
        return path_length(along);
    double end = 0;
    for (size_t i = 0; i < along.laps->chosen_count; i++)
        if (along.laps->chosen[i].line->timed == route_is_timed(along))
            end = greater(end, lap_end(along.laps->chosen[i].line));
    return end;
}

size_t replay_locate(const replay *r, replay_route along, lap_place places[MAX_CHOSEN]) {
    if (!route_has_laps(along)) {
        if (!(path_length(along) > 0))
            return 0;
        trk_sample at = trk_mesh_sample(trk_meshed_mesh(along.track, along.path), r->now);
        places[0] =
            (lap_place){.position = at.position, .path = along.path, .s = at.s, .along = at.s};
        return 1;
    }
    const lap *reference = along.laps->chosen[0].line;
    places[0] = lap_at(reference, r->now);
    for (size_t i = 1; i < along.laps->chosen_count; i++) {
        /* Seconds and metres cannot race, so a line with the other clock keeps level. */
        const lap *line = along.laps->chosen[i].line;
        double now = line->timed == reference->timed
                         ? r->now
                         : lap_time_at(line, places[0].path, places[0].s, 0);
        places[i] = lap_at(line, isnan(now) ? 0 : now);
    }
    return along.laps->chosen_count;
}

void replay_advance(replay *r, replay_route along, double seconds) {
    double end = route_end(along);
    double width = path_length(along) > 0
                       ? trk_mesh_describe(trk_meshed_mesh(along.track, along.path)).typical_width
                       : 1;
    double pace = route_is_timed(along) ? 1 : WIDTHS_PER_SECOND * width;
    r->now = end > 0 ? fmod(r->now + seconds * r->speed * pace, end) : 0;
}

void replay_seek(replay *r, replay_route along, size_t path, double s) {
    double now =
        route_has_laps(along) ? lap_time_at(along.laps->chosen[0].line, path, s, r->now) : s;
    if (!isnan(now))
        r->now = now;
}
