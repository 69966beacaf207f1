/* Resolves what depends on the size of the whole track: its width, error bound and lattice. */
#include <stdlib.h>

#include "base/fail.h"
#include "core/update.h"

/* As shares of the typical width. */
#define DEFAULT_ERROR 1e-3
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
                               const struct span_summary *summary, trk_error *error) {
    double *widths = calloc(path->knot_count, sizeof *widths);
    if (!widths)
        return fail_memory(error);
    for (size_t i = 0; i < path->knot_count; i++)
        widths[i] = path->knots[i].width_left + path->knots[i].width_right;
    double width = median(widths, (ptrdiff_t)path->knot_count);
    free(widths);
    scale->typical_width = width > 0 ? width : summary->widest > 0 ? summary->widest : 1;
    return true;
}

static double power_of_two_below(double value) {
    return ldexp(1, ilogb(greater(value, LEAST_STEP)));
}

static double first_step(const struct scale *scale, double longest) {
    double width = scale->typical_width, coarsest = lesser(width * LONG_SPAN_STEP, HALF_MILLIMETRE);
    if (scale->max_error > 0)
        coarsest = lesser(coarsest, scale->max_error / STEPS_PER_ERROR);
    double step =
        power_of_two_below(greater(lesser(width * USUAL_STEP, coarsest), width * FINEST_STEP));
    while (longest > CHUNK_EXTENT * step && 2 * step <= coarsest)
        step *= 2;
    return step;
}

static bool resolve(struct update *update, const struct span_summary *summary, trk_error *error) {
    struct scale *scale = &update->scale;
    if (scale->typical_width == 0 && !find_typical_width(scale, update->path, summary, error))
        return false;
    if (!update->mesh->subdivisions) {
        double least = LEAST_ERROR * scale->typical_width;
        if (scale->max_error == 0)
            scale->max_error = DEFAULT_ERROR * scale->typical_width;
        if (scale->max_error < least)
            return FAIL(error, TRK_ERROR_LIMIT,
                        "an error bound of %g is finer than the vertices of a track %g wide can "
                        "hold; the limit is %g",
                        scale->max_error, scale->typical_width, least);
    }
    scale->step = first_step(scale, summary->longest);
    return true;
}

bool tm_update_fit_scale(struct update *update, const struct span_summary *summary,
                         trk_error *error) {
    struct scale *scale = &update->scale;
    scale->widest = greater(summary->widest, update->whole ? 0 : scale->widest);
    if (summary->longest == 0)
        return true;
    if (scale->step == 0 && !resolve(update, summary, error))
        return false;

    double chunks = greater(FREE_CHUNKS, (double)update->staged_count / SPANS_PER_FREE_CHUNK);
    double needed = greater(
        (scale->widest + 2 * update->mesh->profile.radius) / MAX_WIDTH_STEPS,
        greater(summary->total_reach / (chunks * CHUNK_EXTENT), summary->farthest / DOUBLE_STEPS));
    while (scale->step < needed)
        scale->step *= 2;
    return true;
}
