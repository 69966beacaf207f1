/* One lap of a log as a loop.
 *
 * A lap ends beside where it started, as no driver takes one line twice and GPS drifts. Joining the
 * two ends as they are would leave a kink at the line, so each is eased halfway towards the other.
 * A difference in height is drift alone, and is spread over the whole lap. */
#include "base/fail.h"
#include "platform/memory.h"
#include "track/laps/laps.h"
#include "track/shape/steps.h"

#define EASING                                                                                     \
    0.7 /* times the root of the gap and the lap's length, which bounds the added bend             \
         */

enum { MIN_LOOP_KNOTS = 3 };

static double plan_step(const trk_knot *from) {
    return hypot(from[1].position.x - from->position.x, from[1].position.y - from->position.y);
}

/* From 1 at the line to 0 at x = 1. Its curvature is 0 at the line, where it meets its own image.
 */
static double easing(double x) {
    return x < 1 ? 1 - 1.5 * x + 0.5 * x * x * x : 0;
}

static void bring_ends_together(const trk_knot *old, trk_knot *knots, size_t count) {
    double length = 0;
    for (size_t i = 0; i + 1 < count; i++)
        length += plan_step(&old[i]);
    trk_vec3 gap = v3_sub(old[count - 1].position, old->position);
    double reach = lesser(EASING * sqrt(hypot(gap.x, gap.y) * length), length / 4);
    double s = 0;
    for (size_t i = 0; i + 1 < count; s += plan_step(&old[i++])) {
        double share = reach > 0 ? (easing(s / reach) - easing((length - s) / reach)) / 2 : 0;
        knots[i] = old[i];
        knots[i].position.x += share * gap.x;
        knots[i].position.y += share * gap.y;
        knots[i].position.z += (0.5 - s / length) * gap.z;
    }
}

static bool close_loop(trk_track *lap, trk_error *error) {
    trk_path_desc desc = trk_path_describe(trk_track_path(lap, 0));
    trk_path_details details = trk_track_details(lap, 0);
    if (desc.knot_count <= MIN_LOOP_KNOTS)
        return FAIL(error, TRK_ERROR_INPUT, "the lap has too few fixes to make a loop");
    trk_knot *knots = tm_allocate(&lap->host.allocator, desc.knot_count, sizeof *knots);
    if (!knots)
        return fail_memory(error);
    bring_ends_together(desc.knots, knots, desc.knot_count);
    desc.knots = knots;
    desc.knot_count--;
    desc.closed = true;
    bool done = trk_track_insert_path(lap, 1, &desc, &details, error);
    tm_release(&lap->host.allocator, knots);
    trk_track_remove_path(lap, 0);
    return done;
}

trk_track *tm_lap_as_loop(const trk_track *log, const trk_shape_desc *wanted, trk_error *error) {
    /* The lap is found before the log is scaled, as a geographic one then loses its origin. */
    double gate[2] = {0};
    for (int i = 0; wanted->gate && i < 2; i++)
        gate[i] = wanted->gate[i] / (wanted->scale > 0 && !log->placed ? wanted->scale : 1);
    trk_laps *laps = trk_laps_find(
        &(trk_laps_desc){
            .logs = &log, .log_count = 1, .gate = wanted->gate ? gate : NULL, .sector_count = 1},
        error);
    if (!laps)
        return NULL;
    size_t index = wanted->lap == TRK_BEST_LAP ? laps->info.best : wanted->lap - 1;
    trk_track *lap = NULL;
    if (wanted->lap == TRK_BEST_LAP && laps->info.lap_count > 0 && laps->info.valid_count == 0)
        set_error(error, TRK_ERROR_INPUT, "no lap is valid, so none is the best; give a number");
    else
        lap = tm_laps_copy(laps, index, true, error);
    trk_laps_destroy(laps);
    if (!lap || close_loop(lap, error))
        return lap;
    trk_track_destroy(lap);
    return NULL;
}
