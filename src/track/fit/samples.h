/* The points that a curve is fitted to.
 *
 * They are a range of knots, less those that tell nothing of the shape: repeats, lone wild fixes,
 * and the tangle that a parked logger draws. Spans with handles add points of their own, and so do
 * long spans, over which a spline would be free to swing. */
#ifndef TRACK_FIT_SAMPLES_H
#define TRACK_FIT_SAMPLES_H

#include <trackmesh/path.h>

#include "base/vec3.h"

/* `count` knots from `first`, which on a loop may run on past the last. */
typedef struct fit_range {
    const trk_path *path;
    trk_path_desc desc;
    size_t first, count;
    bool loops; /* it is the whole of a loop */
} fit_range;

typedef struct sample {
    trk_vec3 position; /* from the list's origin */
    double u;          /* the curve's parameter there, which is about the distance along it */
    /* Places in the range, with a fraction between two knots. They differ at a repeated point. */
    double arrives, leaves;
    float weight;  /* 0 for a guide that the curve has kept near so far */
    float slack;   /* that the curve has here, beyond the greatest error; above 0 for a guide */
    bool is_plain; /* a knot without handles, of which the points around tell all there is */
    bool is_corner;
    bool needs_knot;
} sample;

/* A loop's first sample is repeated after its last, so that every step has two ends. */
typedef struct sample_list {
    const trk_allocator *allocator;
    sample *at;
    size_t count, capacity; /* `count` is without that repeat */
    bool loops;
    trk_vec3 origin;
    trk_vec3 start_direction, end_direction; /* that the curve must have, or zero */
    double noise;                            /* the points' scatter about a smooth curve */
    size_t ignored_count;
} sample_list;

/* Lists the samples for a fit to within `tolerance`. `samples` starts with only its allocator, with
 * which `at` is released afterwards. Returns false if memory runs out. */
bool tm_samples_gather(sample_list *samples, const fit_range *range, double tolerance);

/* The steps of that, which are in noise.c and corners.c. */
void tm_samples_untangle(sample_list *samples, double tolerance);
void tm_samples_measure_noise(sample_list *samples);
void tm_samples_drop_wild(sample_list *samples, double tolerance);
void tm_samples_mark_corners(sample_list *samples);

/* The knot at a place in a range, without handles. Between two it is a blend of them. */
trk_knot tm_range_knot(const fit_range *range, double place);

/* The index in the path of the knot at a whole place in a range. */
static inline size_t range_index(const fit_range *range, size_t place) {
    size_t index = range->first + place;
    return index < range->desc.knot_count ? index : index - range->desc.knot_count;
}

/* A channel's value at a place in a range. */
static inline double range_value(const fit_range *range, const double *values, double place) {
    size_t whole = (size_t)place;
    double share = place - (double)whole;
    double from = values[range_index(range, whole)];
    return share > 0 ? from + share * (values[range_index(range, whole + 1)] - from) : from;
}

/* The index of the sample at the far end of the last step. */
static inline size_t last_sample(const sample_list *samples) {
    return samples->loops ? samples->count : samples->count - 1;
}

/* The sample `offset` places on, round a loop or as far as an end. The offset is at most `count`.
 */
static inline const sample *sample_beside(const sample_list *samples, size_t index,
                                          ptrdiff_t offset) {
    ptrdiff_t count = (ptrdiff_t)samples->count;
    ptrdiff_t place = (ptrdiff_t)index + offset;
    if (place < 0)
        place = samples->loops ? place + count : 0;
    else if (place >= count)
        place = samples->loops ? place - count : count - 1;
    return &samples->at[place];
}

/* From the nearest point of a segment to `point`. */
static inline trk_vec3 offset_from_segment(trk_vec3 from, trk_vec3 to, trk_vec3 point) {
    trk_vec3 way = v3_sub(to, from);
    trk_vec3 offset = v3_sub(point, from);
    double square = v3_dot(way, way);
    return square > 0 ? v3_add_scaled(offset, way, -clamp(v3_dot(way, offset) / square, 0, 1))
                      : offset;
}

static inline double angle_between(trk_vec3 a, trk_vec3 b) {
    return atan2(v3_length(v3_cross(a, b)), v3_dot(a, b));
}

#endif
