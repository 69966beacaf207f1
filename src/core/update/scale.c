/* See scale.h. */
#include "core/update/scale.h"

#include "base/fail.h"

/* As shares of the typical width. */
#define LEAST_ERROR 1e-7
#define USUAL_STEP 0x1p-15
#define FINEST_STEP 0x1p-18
#define LONG_SPAN_STEP 0x1p-13 /* allowed if it keeps a long span in one chunk */

#define HALF_MILLIMETRE 0x1p-11
#define LEAST_STEP 0x1p-40
#define STEPS_PER_ERROR 8
#define DOUBLE_STEPS 0x1p50 /* a double holds lattice points this far out exactly */

/* The lattice is coarsened rather than cut a path into more chunks than this for its length. */
enum { FREE_CHUNKS = 1024, SPANS_PER_FREE_CHUNK = 8 };

/* Hoare's selection of the middle value. */
static double median(double *values, ptrdiff_t count) {
    ptrdiff_t middle = count / 2;
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        double pivot = values[middle];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                double swapped = values[i];
                values[i++] = values[j];
                values[j--] = swapped;
            }
        }
        low = j < middle ? i : low;
        high = i > middle ? j : high;
    }
    return values[middle];
}

static bool find_typical_width(struct scale *scale, const trk_path *path,
                               const trk_allocator *allocator) {
    double *widths = tm_allocate(allocator, path->knot_count, sizeof *widths), widest = 0;
    if (!widths)
        return false;
    for (size_t i = 0; i < path->knot_count; i++) {
        fetch_ahead(&path->knots[i], sizeof *path->knots);
        widths[i] = path->knots[i].width_left + path->knots[i].width_right;
        widest = greater(widest, widths[i]);
    }
    double width = median(widths, (ptrdiff_t)path->knot_count);
    tm_release(allocator, widths);
    scale->typical_width = width > 0 ? width : widest > 0 ? widest : 1;
    return true;
}

static double step_for_long_spans(const struct scale *scale) {
    double step = lesser(scale->typical_width * LONG_SPAN_STEP, HALF_MILLIMETRE);
    return scale->max_error > 0 ? lesser(step, scale->max_error / STEPS_PER_ERROR) : step;
}

double tm_finest_step(const struct scale *scale) {
    double width = scale->typical_width;
    double step =
        greater(lesser(width * USUAL_STEP, step_for_long_spans(scale)), width * FINEST_STEP);
    return ldexp(1, ilogb(greater(step, LEAST_STEP)));
}

bool tm_settle_scale(struct mesh_settings *settings, const trk_path *path,
                     const trk_allocator *allocator, trk_error *error) {
    struct scale *scale = &settings->scale;
    assert(path->knot_count);
    if (scale->typical_width == 0 && !find_typical_width(scale, path, allocator))
        return fail_memory(error);
    if (!settings->subdivisions) {
        double least = LEAST_ERROR * scale->typical_width;
        if (scale->max_error == 0)
            scale->max_error = DEFAULT_ERROR * scale->typical_width;
        if (scale->max_error < least)
            return FAIL(error, TRK_ERROR_LIMIT,
                        "an error bound of %g is finer than the vertices of a track %g wide can "
                        "hold; the limit is %g",
                        scale->max_error, scale->typical_width, least);
    }
    scale->step = tm_finest_step(scale);
    tm_profile_resize(&settings->profile, scale->typical_width);
    return true;
}

bool tm_may_be_too_far(const struct scale *scale) {
    return tm_finest_step(scale) < TRK_MAX_COORDINATE / DOUBLE_STEPS;
}

void tm_add_spans_to_size(struct path_size *size, const struct span_store *store, size_t first,
                          size_t end) {
    const double *left = store_values(store, VALUE_LEFT), *right = store_values(store, VALUE_RIGHT);
    const double *lengths = store_values(store, VALUE_LENGTH);
    for (size_t i = first; i < end; i++) {
        size->widest = greater(size->widest, left[i] + right[i]);
        size->longest = greater(size->longest, lengths[i]);
        size->length += lengths[i];
        for (int axis = VALUE_X; axis <= VALUE_Z; axis++)
            size->farthest =
                greater(size->farthest, fabs(store_values(store, (enum span_value)axis)[i]));
    }
}

double tm_step_for(const struct mesh_settings *settings, struct path_size size) {
    double step = tm_finest_step(&settings->scale),
           coarsest = step_for_long_spans(&settings->scale);
    while (size.longest * (1 + GENTLE) > CHUNK_EXTENT * step && 2 * step <= coarsest)
        step *= 2;
    double chunks = greater(FREE_CHUNKS, (double)size.span_count / SPANS_PER_FREE_CHUNK);
    double needed =
        greater((size.widest + 2 * settings->profile.radius) / MAX_WIDTH_STEPS,
                greater(size.length / (chunks * CHUNK_EXTENT), size.farthest / DOUBLE_STEPS));
    while (step < needed)
        step *= 2;
    return step;
}
