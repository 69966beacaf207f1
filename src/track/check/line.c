/* Finding where a racing line or a logged lap leaves the track. */
#include <stdlib.h>
#include <trackmesh/query.h>

#include "base/fail.h"
#include "track/check/check.h"
#include "track/text.h"

typedef struct journey {
    trk_mesh *const *meshes;
    size_t mesh_count;
    trk_location *locations; /* the last on each mesh */
    bool started;
} journey;

/* Returns the index of the mesh on which the point is furthest inside. */
static size_t move_to(journey *trip, trk_vec3 point) {
    size_t best = 0;
    double best_margin = -INFINITY;
    for (size_t i = 0; i < trip->mesh_count; i++) {
        trk_location previous = trip->locations[i];
        trk_locate_desc desc = {.follow = true, .previous = trip->started ? &previous : NULL};
        trk_mesh_locate_points(trip->meshes[i], (double[]){point.x, point.y}, 1, &desc,
                               &trip->locations[i]);
        if (trip->locations[i].margin > best_margin) {
            best_margin = trip->locations[i].margin;
            best = i;
        }
    }
    trip->started = true;
    return best;
}

static bool follow(findings *found, journey *trip, const trk_path_desc *line, double half_width) {
    trk_report *report = &found->report;
    for (size_t i = 0; i < line->knot_count; i++) {
        trk_vec3 point = line->knots[i].position;
        size_t path = move_to(trip, point);
        double s = trip->locations[path].s;
        double margin = found->margins[i] = trip->locations[path].margin - half_width;
        report->min_margin = fmin(report->min_margin, margin);
        if (!(margin < 0))
            continue;
        report->outside_count++;
        bool continues = i > 0 && found->margins[i - 1] < 0;
        trk_problem fresh = {.kind = TRK_PROBLEM_OUTSIDE, .path = path, .s = s, .first_point = i};
        if (!continues && !tm_findings_add(found, &fresh))
            return false;
        trk_problem *stretch = &found->problems[found->count - 1];
        stretch->s_end = trip->locations[stretch->path].s;
        stretch->last_point = i;
        if (-margin > stretch->amount) {
            stretch->amount = -margin;
            stretch->position = point;
        }
    }
    return true;
}

static void word_stretches(const findings *found) {
    locale_t locale = tm_locale_enter();
    for (size_t i = 0; i < found->count; i++) {
        trk_problem *stretch = &found->problems[i];
        snprintf(stretch->message, sizeof stretch->message,
                 "the line is off the track from s = %.1f m to %.1f m, by up to %.3g m", stretch->s,
                 stretch->s_end, stretch->amount);
    }
    tm_locale_leave(locale);
}

static bool check_arguments(const journey *trip, double vehicle_width, trk_error *error) {
    if (!(vehicle_width >= 0 && vehicle_width <= TRK_MAX_COORDINATE))
        return FAIL(error, TRK_ERROR_INPUT, "the vehicle's width must be from 0 to %g m",
                    TRK_MAX_COORDINATE);
    for (size_t i = 0; i < trip->mesh_count; i++)
        if (trk_mesh_describe(trip->meshes[i]).chunk_count > 0)
            return true;
    return FAIL(error, TRK_ERROR_INPUT, "there is no track to check the line against");
}

trk_report *trk_check_line(trk_mesh *const *meshes, size_t mesh_count, const trk_path *line,
                           double vehicle_width, trk_error *error) {
    journey trip = {.meshes = meshes, .mesh_count = mesh_count};
    findings *found =
        check_arguments(&trip, vehicle_width, error) ? tm_findings_create(error) : NULL;
    if (!found)
        return NULL;
    trk_path_desc desc = trk_path_describe(line);
    found->report = (trk_report){.point_count = desc.knot_count, .min_margin = NAN};
    found->margins = calloc(desc.knot_count + 1, sizeof *found->margins);
    trip.locations = calloc(mesh_count, sizeof *trip.locations);
    bool complete = found->margins && trip.locations
                        ? follow(found, &trip, &desc, vehicle_width / 2)
                        : fail_memory(error);
    free(trip.locations);
    word_stretches(found);
    return tm_findings_close(found, complete);
}
