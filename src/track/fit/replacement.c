/* Fitting and smoothing a range of a track's knots, as an editor does. */
#include <trackmesh/shape.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/fit/fit.h"
#include "track/track.h"

typedef struct owned_replacement {
    trk_replacement public;
    trk_allocator allocator;
} owned_replacement;

typedef bool range_function(new_knots *result, const fit_range *range, double distance);

static bool check_arguments(const trk_track *track, size_t index, size_t first, size_t count,
                            double distance, trk_error *error) {
    if (index >= trk_track_describe(track).path_count)
        return FAIL(error, TRK_ERROR_INPUT, "the track has no path %zu", index);
    trk_path_desc path = trk_path_describe(trk_track_path(track, index));
    if (first >= path.knot_count || count > path.knot_count - (path.closed ? 0 : first))
        return FAIL(error, TRK_ERROR_INPUT, "there are no %zu knots from %zu: the path has %zu",
                    count, first, path.knot_count);
    return (distance >= 0 && distance <= TRK_MAX_COORDINATE) ||
           FAIL(error, TRK_ERROR_INPUT, "the distance must be from 0 to %.0f m",
                TRK_MAX_COORDINATE);
}

static double *follow_channels(const new_knots *made, const fit_range *range,
                               const trk_path_details *details) {
    size_t width = details->channel_count;
    double *values = tm_allocate(made->allocator, made->count, width * sizeof *values);
    for (size_t i = 0; values && i < made->count; i++)
        for (size_t c = 0; c < width; c++)
            values[i * width + c] =
                range_value(range, details->channels[c].values, made->places[i]);
    return values;
}

static trk_replacement *replace(range_function *function, const trk_track *track, size_t index,
                                size_t first, size_t count, double distance, trk_error *error) {
    if (!check_arguments(track, index, first, count, distance, error))
        return NULL;
    fit_range range = tm_knot_range(trk_track_path(track, index), first, count);
    trk_path_details details = trk_track_details(track, index);
    new_knots made = {.allocator = &track->host.allocator};
    double *values =
        function(&made, &range, distance) ? follow_channels(&made, &range, &details) : NULL;
    owned_replacement *owner = values ? tm_allocate(made.allocator, 1, sizeof *owner) : NULL;
    tm_release(made.allocator, made.places);
    if (!owner) {
        tm_release(made.allocator, made.knots);
        tm_release(made.allocator, values);
        fail_memory(error);
        return NULL;
    }
    *owner = (owned_replacement){{.knots = made.knots,
                                  .knot_count = made.count,
                                  .values = values,
                                  .greatest_error = made.greatest_error,
                                  .ignored_count = made.ignored_count},
                                 *made.allocator};
    return &owner->public;
}

trk_replacement *trk_track_fit(const trk_track *track, size_t index, size_t first, size_t count,
                               double max_error, trk_error *error) {
    return replace(tm_fit_range, track, index, first, count, max_error, error);
}

trk_replacement *trk_track_smooth(const trk_track *track, size_t index, size_t first, size_t count,
                                  double length, trk_error *error) {
    return replace(tm_smooth_range, track, index, first, count, length, error);
}

void trk_replacement_destroy(trk_replacement *replacement) {
    if (!replacement)
        return;
    trk_allocator allocator = ((owned_replacement *)replacement)->allocator;
    tm_release(&allocator, (void *)replacement->knots);
    tm_release(&allocator, (void *)replacement->values);
    tm_release(&allocator, replacement);
}
