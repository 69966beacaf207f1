/* Finding where a racing line or a logged lap leaves the track. */
#include "base/fail.h"
#include "platform/memory.h"
#include "track/check/findings.h"
#include "track/surface/meshed.h"
#include "track/text.h"

static void note_margin(findings *found, size_t point, const trk_location *at, double margin) {
    trk_report *report = &found->report;
    found->margins[point] = margin;
    report->outside_count += margin < 0;
    if (point == 0 || margin < report->min_margin) {
        report->min_margin = margin;
        report->min_point = point;
        report->min_location = *at;
    }
}

/* `journeys` has the line's last location on each path. */
static bool follow(findings *found, const trk_meshed *meshed, const trk_path_desc *line,
                   double half_width, trk_location *journeys) {
    for (size_t path = 0; path < meshed->path_count; path++)
        journeys[path] = (trk_location){.s = NAN};
    for (size_t i = 0; i < line->knot_count; i++) {
        trk_vec3 point = line->knots[i].position;
        trk_location at = tm_meshed_locate_widest(meshed, point.x, point.y, journeys);
        double margin = at.margin - half_width;
        note_margin(found, i, &at, margin);
        if (!(margin < 0))
            continue;
        bool continues = i > 0 && found->margins[i - 1] < 0;
        trk_problem fresh = {
            .kind = TRK_PROBLEM_OUTSIDE, .path = at.path, .s = at.s, .first_point = i};
        if (!continues && !tm_findings_list(found, &fresh))
            return false;
        trk_problem *stretch = &found->problems[found->count - 1];
        stretch->s_end = journeys[stretch->path].s;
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

static bool check_arguments(const trk_meshed *meshed, double vehicle_width, trk_error *error) {
    if (!(vehicle_width >= 0 && vehicle_width <= TRK_MAX_COORDINATE))
        return FAIL(error, TRK_ERROR_INPUT, "the vehicle's width must be from 0 to %g m",
                    TRK_MAX_COORDINATE);
    return meshed->totals.chunks > 0 ||
           FAIL(error, TRK_ERROR_INPUT, "there is no track to check the line against");
}

trk_report *trk_meshed_check_line(const trk_meshed *meshed, const trk_path *line,
                                  double vehicle_width, trk_error *error) {
    const trk_allocator *allocator = &meshed->allocator;
    findings *found =
        check_arguments(meshed, vehicle_width, error) ? tm_findings_create(allocator, error) : NULL;
    if (!found)
        return NULL;
    trk_path_desc desc = trk_path_describe(line);
    found->report.point_count = desc.knot_count;
    found->report.min_margin = NAN;
    found->margins = tm_allocate(allocator, desc.knot_count, sizeof *found->margins);
    trk_location *journeys = tm_allocate(allocator, meshed->path_count, sizeof *journeys);
    bool complete = found->margins && journeys
                        ? follow(found, meshed, &desc, vehicle_width / 2, journeys)
                        : fail_memory(error);
    tm_release(allocator, journeys);
    word_stretches(found);
    return tm_findings_close(found, complete);
}
