/* A cubic B-spline that is fitted to samples by least squares. */
#include "track/fit/spline.h"

#include <assert.h>
#include <string.h>

#include "platform/memory.h"
#include "track/fit/band.h"

#define PINNED 1e18    /* the weight that holds a control point in its place */
#define STIFFNESS 0.01 /* of a span that its samples leave undecided */

/* ---- Spans ----------------------------------------------------------------------------------- */

static bool is_sharp(const sample_list *samples, size_t index) {
    return samples->at[index].is_corner ||
           (!samples->loops && (index == 0 || index == last_sample(samples)));
}

static fit_span new_span(const sample_list *samples, size_t first, size_t last) {
    assert(first < last);
    return (fit_span){.first = first,
                      .last = last,
                      .extent = samples->at[last].u - samples->at[first].u,
                      .starts_sharp = is_sharp(samples, first),
                      .ends_sharp = is_sharp(samples, last),
                      .error = INFINITY};
}

static bool add_span_between(spline *curve, size_t first, size_t last) {
    if (!RESERVE(curve->samples->allocator, curve->spans, curve->capacity, curve->count + 1))
        return false;
    curve->spans[curve->count++] = new_span(curve->samples, first, last);
    return true;
}

/* Whether there must be a knot at a sample. */
static bool ends_run(const sample_list *samples, size_t index) {
    return index == last_sample(samples) || samples->at[index].is_corner ||
           samples->at[index].needs_knot;
}

bool tm_spline_start(spline *curve) {
    for (size_t first = 0, i = 1; i <= last_sample(curve->samples); i++) {
        if (!ends_run(curve->samples, i))
            continue;
        if (!add_span_between(curve, first, i))
            return false;
        first = i;
    }
    return true;
}

void tm_spline_free(spline *curve) {
    tm_release(curve->samples->allocator, curve->spans);
}

bool tm_spline_split(spline *curve) {
    size_t count = curve->count;
    for (size_t i = 0; i < curve->count; i++)
        count += curve->spans[i].split != 0;
    if (!RESERVE(curve->samples->allocator, curve->spans, curve->capacity, count))
        return false;
    for (size_t from = curve->count, to = count; from < to;) {
        const fit_span *old = &curve->spans[--from];
        if (!old->split) {
            curve->spans[--to] = *old;
            continue;
        }
        curve->spans[--to] = new_span(curve->samples, old->split, old->last);
        curve->spans[--to] = new_span(curve->samples, old->first, old->split);
    }
    curve->count = count;
    return true;
}

size_t tm_span_sample_near(const spline *curve, const fit_span *span, double u) {
    const sample *at = curve->samples->at;
    size_t low = span->first;
    size_t high = span->last;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(at[middle].u <= u ? &low : &high) = middle;
    }
    return u - at[low].u <= at[high].u - u ? low : high;
}

/* Spaces new knots between two that must stay, from `first` to before `end`. */
static bool respace_run(spline *fresh, const fit_span *first, const fit_span *end) {
    const sample *at = fresh->samples->at;
    double total = 0;
    for (const fit_span *span = first; span < end; span++)
        total += span->demand;
    size_t count = (size_t)greater(round(total), 1);
    size_t from = first->first;
    double before = 0; /* the demand of the spans before `first` */
    for (size_t i = 1; i < count; i++) {
        double goal = total * (double)i / (double)count;
        while (first + 1 < end && before + first->demand < goal)
            before += first++->demand;
        size_t to = tm_span_sample_near(
            fresh, first, at[first->first].u + first->extent * (goal - before) / first->demand);
        if (to > from && to < end[-1].last && at[to].weight > 0) {
            if (!add_span_between(fresh, from, to))
                return false;
            from = to;
        }
    }
    return add_span_between(fresh, from, end[-1].last);
}

bool tm_spline_respace(spline *curve) {
    spline fresh = {.samples = curve->samples};
    const fit_span *end = curve->spans + curve->count;
    bool done = true;
    for (const fit_span *first = curve->spans, *span = first; done && span < end; span++) {
        if (ends_run(curve->samples, span->last)) {
            done = respace_run(&fresh, first, span + 1);
            first = span + 1;
        }
    }
    tm_spline_free(curve);
    *curve = fresh;
    return done;
}

void tm_spline_sum(const spline *curve, fit_span *span, size_t stride) {
    const sample *at = curve->samples->at;
    bool is_end = !curve->samples->loops && span->last == last_sample(curve->samples);
    double scale = 1 / span->extent;
    double moments[7] = {0};
    trk_vec3 pulls[4] = {{0}};
    for (size_t i = span->first; i < span->last + is_end; i += stride) {
        double t = (at[i].u - at[span->first].u) * scale;
        double term = at[i].weight * (double)stride;
        for (int k = 0; k < 7; k++, term *= t) {
            moments[k] += term;
            if (k < 4)
                pulls[k] = v3_add_scaled(pulls[k], at[i].position, term);
        }
    }
    memcpy(span->moments, moments, sizeof moments);
    memcpy(span->pulls, pulls, sizeof pulls);
    span->stride = stride;
}

/* ---- The basis ------------------------------------------------------------------------------- */

/* The extents of the two spans before or after one, as far as a corner. */
static void extents_beside(const spline *curve, size_t index, bool after, double extents[2]) {
    extents[0] = extents[1] = 0;
    for (int i = 0; i < 2; i++) {
        const fit_span *span = &curve->spans[index];
        if (after ? span->ends_sharp : span->starts_sharp)
            return;
        index =
            after ? (index + 1 < curve->count ? index + 1 : 0) : (index ? index : curve->count) - 1;
        extents[i] = curve->spans[index].extent;
    }
}

/* at[k][j] is what a span's control point j adds to its coefficient of t^k. */
typedef struct basis {
    double at[4][4];
} basis;

/* Goes by way of the span's Bézier points, which divide the control polygon as the knots do. */
static basis basis_of(const spline *curve, size_t index) {
    double before[2];
    double after[2];
    extents_beside(curve, index, false, before);
    extents_beside(curve, index, true, after);
    double own = curve->spans[index].extent;
    double middle = 1 / (before[0] + own + after[0]);
    double b1[4] = {0, (own + after[0]) * middle, before[0] * middle, 0};
    double b2[4] = {0, after[0] * middle, (before[0] + own) * middle, 0};
    double start = own / (before[0] + own);
    double end = own / (own + after[0]);
    double outer_start = own / (before[1] + before[0] + own);
    double outer_end = own / (own + after[0] + after[1]);
    double previous[4] = {outer_start, 1 - outer_start, 0, 0};
    double next[4] = {0, 0, 1 - outer_end, outer_end};
    basis result;
    for (int j = 0; j < 4; j++) {
        double b0 = start * previous[j] + (1 - start) * b1[j];
        double b3 = end * next[j] + (1 - end) * b2[j];
        result.at[0][j] = b0;
        result.at[1][j] = 3 * (b1[j] - b0);
        result.at[2][j] = 3 * (b2[j] - 2 * b1[j] + b0);
        result.at[3][j] = b3 - b0 + 3 * (b1[j] - b2[j]);
    }
    return result;
}

/* ---- Solving --------------------------------------------------------------------------------- */

static size_t inner_samples(const sample_list *samples, const fit_span *span, size_t most) {
    size_t count = 0;
    for (size_t i = span->first + 1; i < span->last && count < most; i++)
        count += samples->at[i].weight > 0;
    return count;
}

/* A free end leaves more unknowns than a few samples settle. There the span is made a parabola, or
 * a line if nothing else holds it. */
static void stiffen(const sample_list *samples, const fit_span *span, double products[4][4]) {
    bool held_start = span->first == 0 && v3_length(samples->start_direction) > 0;
    bool held_end = span->last == last_sample(samples) && v3_length(samples->end_direction) > 0;
    size_t free_ends =
        (size_t)(span->starts_sharp && !held_start) + (size_t)(span->ends_sharp && !held_end);
    size_t inner = inner_samples(samples, span, 2);
    if (free_ends > 0 && inner < 2)
        products[3][3] += STIFFNESS;
    if (free_ends == 2 && inner == 0)
        products[2][2] += STIFFNESS;
}

static void add_span(band_system *system, const spline *curve, size_t index, const size_t rows[4]) {
    const fit_span *span = &curve->spans[index];
    basis shares = basis_of(curve, index);
    double products[4][4];
    for (int k = 0; k < 4; k++)
        memcpy(products[k], span->moments + k, sizeof products[k]);
    if (span->starts_sharp || span->ends_sharp)
        stiffen(curve->samples, span, products);
    for (int a = 0; a < 4; a++) {
        double mixed[4] = {0};
        trk_vec3 pull = system->values[rows[a]];
        for (int k = 0; k < 4; k++) {
            pull = v3_add_scaled(pull, span->pulls[k], shares.at[k][a]);
            for (int l = 0; l < 4; l++)
                mixed[l] += shares.at[k][a] * products[k][l];
        }
        system->values[rows[a]] = pull;
        double *row = band_row(system, rows[a]);
        for (int b = 0; b < 4; b++)
            if (rows[b] <= rows[a])
                row[rows[b]] += mixed[0] * shares.at[0][b] + mixed[1] * shares.at[1][b] +
                                mixed[2] * shares.at[2][b] + mixed[3] * shares.at[3][b];
    }
}

static void pin(band_system *system, size_t row, trk_vec3 place) {
    band_row(system, row)[row] += PINNED;
    system->values[row] = v3_add_scaled(system->values[row], place, PINNED);
}

/* As u is about a distance, a held direction is also the derivative. */
static void pin_ends(band_system *system, const spline *curve) {
    const sample_list *samples = curve->samples;
    trk_vec3 start = samples->at[0].position;
    trk_vec3 end = samples->at[last_sample(samples)].position;
    pin(system, 0, start);
    pin(system, system->size - 1, end);
    if (v3_length(samples->start_direction) > 0)
        pin(system, 1, v3_add_scaled(start, samples->start_direction, curve->spans->extent / 3));
    if (v3_length(samples->end_direction) > 0)
        pin(system, system->size - 2,
            v3_add_scaled(end, samples->end_direction, -curve->spans[curve->count - 1].extent / 3));
}

static void take_solution(const band_system *system, spline *curve, size_t index,
                          const size_t rows[4]) {
    fit_span *span = &curve->spans[index];
    basis shares = basis_of(curve, index);
    trk_vec3 base = system->values[rows[1]]; /* differences keep a level span exactly level */
    trk_vec3 moved[4];
    for (int k = 0; k < 4; k++) {
        trk_vec3 sum = k ? (trk_vec3){0} : base;
        for (int j = 0; j < 4; j++)
            sum = v3_add_scaled(sum, v3_sub(system->values[rows[j]], base), shares.at[k][j]);
        moved[k] = v3_sub(sum, span->curve[k]);
        span->curve[k] = sum;
    }
    /* No point moves further than the furthest Bézier point. */
    trk_vec3 b1 = v3_add_scaled(moved[0], moved[1], 1.0 / 3);
    trk_vec3 b2 = v3_add_scaled(b1, v3_add(moved[1], moved[2]), 1.0 / 3);
    trk_vec3 b3 = v3_add(v3_add(moved[0], moved[1]), v3_add(moved[2], moved[3]));
    span->drift += sqrt(greater(greater(v3_dot(moved[0], moved[0]), v3_dot(b1, b1)),
                                greater(v3_dot(b2, b2), v3_dot(b3, b3))));
}

/* How many control points further on the next span's are. */
static size_t advance(const fit_span *span) {
    return span->ends_sharp ? 3 : 1;
}

static void list_rows(const band_system *system, size_t first, size_t rows[4]) {
    for (size_t j = 0; j < 4; j++)
        rows[j] = first + j < system->size ? first + j : first + j - system->size;
}

bool tm_spline_solve(spline *curve) {
    const sample_list *samples = curve->samples;
    size_t size = !samples->loops;
    for (fit_span *span = curve->spans; span < curve->spans + curve->count; span++) {
        size += advance(span);
        if (span->stride == 0)
            tm_spline_sum(curve, span, 1);
    }
    band_system system;
    bool done = tm_band_create(&system, samples->allocator, size, samples->loops);
    size_t rows[4];
    for (size_t i = 0, first = 0; done && i < curve->count; first += advance(&curve->spans[i++])) {
        list_rows(&system, first, rows);
        add_span(&system, curve, i, rows);
    }
    if (done && !samples->loops)
        pin_ends(&system, curve);
    if (done)
        tm_band_solve(&system);
    for (size_t i = 0, first = 0; done && i < curve->count; first += advance(&curve->spans[i++])) {
        list_rows(&system, first, rows);
        take_solution(&system, curve, i, rows);
    }
    tm_band_free(&system, samples->allocator);
    return done;
}
