/* Telling noise from shape: how great it is, a parked logger's tangle, and lone wild fixes. */
#include <stdlib.h>

#include "base/sort.h"
#include "track/fit/samples.h"

#define TANGLE_LENGTH 4.0 /* times the distance between its ends, at least */
#define TANGLE_STEP 20.0  /* in tolerances; a zigzag of longer steps is meant */
#define TANGLE_REACH 2.5  /* times its mean distance from its centre */
#define WILD_TOLERANCES 3.0
#define WILD_NOISES 8.0

enum { NOISE_SAMPLES = 301, MIN_NOISE_SAMPLES = 20, TANGLE_STEPS = 16, TANGLE_REVERSALS = 6 };

/* ---- How great it is ------------------------------------------------------------------------- */

/* How far a sample is from the cubic through the two on either side. With white noise, the median
 * of this is about its standard deviation. */
static double misfit(const sample *at) {
    double u[5] = {0};
    for (int i = 1; i < 5; i++)
        u[i] = u[i - 1] + v3_distance(at[i - 3].position, at[i - 2].position);
    trk_vec3 offset = {0};
    for (int i = 0; i < 5; i++) {
        double weight = 1;
        for (int other = 0; other < 5; other++)
            if (other != i && other != 2)
                weight *= (u[2] - u[other]) / (u[i] - u[other]);
        offset = v3_add_scaled(offset, v3_sub(at[i - 2].position, at->position), weight);
    }
    return v3_length(offset);
}

void tm_samples_measure_noise(sample_list *samples) {
    double misfits[NOISE_SAMPLES];
    size_t count = 0;
    for (size_t i = 2; i + 2 < samples->count; i += samples->count / NOISE_SAMPLES + 1) {
        double value = misfit(&samples->at[i]);
        if (samples->at[i].is_plain && isfinite(value))
            misfits[count++] = value;
    }
    sort_doubles(misfits, count);
    samples->noise = count >= MIN_NOISE_SAMPLES ? misfits[count / 2] : 0;
}

/* ---- Tangles --------------------------------------------------------------------------------- */

static bool can_go(const sample *at) {
    return at->is_plain && !at->needs_knot;
}

/* Whether the TANGLE_STEPS steps from a sample go to and fro, and get nowhere. */
static bool is_tangle(const sample *from, double tolerance) {
    double length = 0;
    int reversals = 0;
    for (const sample *at = from + 1; at < from + TANGLE_STEPS; at++) {
        trk_vec3 step = v3_sub(at->position, at[-1].position);
        if (!can_go(at))
            return false;
        reversals += v3_dot(step, v3_sub(at[1].position, at->position)) < 0;
        if (reversals + (from + TANGLE_STEPS - at) <= TANGLE_REVERSALS)
            return false;
        length += v3_length(step);
    }
    return reversals >= TANGLE_REVERSALS && length < TANGLE_STEPS * TANGLE_STEP * tolerance &&
           length > TANGLE_LENGTH * v3_distance(from->position, from[TANGLE_STEPS].position);
}

/* The mean of some samples, and how far from it they typically are. */
static sample mean_of(const sample *first, size_t count, double *scatter) {
    sample mean = first[count / 2];
    mean.position = (trk_vec3){0};
    for (size_t i = 0; i < count; i++)
        mean.position = v3_add_scaled(mean.position, first[i].position, 1 / (double)count);
    *scatter = 0;
    for (size_t i = 0; i < count; i++)
        *scatter += v3_distance(first[i].position, mean.position) / (double)count;
    return mean;
}

/* Of the samples from `first` to before `end`, only means are kept, and of those only the ones that
 * have moved on by more than the scatter. Returns the new end of the kept samples. */
static sample *thin_tangle(sample *kept, const sample *first, const sample *end) {
    while (first < end) {
        size_t count = end - first < 2 * TANGLE_STEPS ? (size_t)(end - first) : TANGLE_STEPS;
        double scatter;
        sample mean = mean_of(first, count, &scatter);
        if (v3_distance(mean.position, kept[-1].position) > TANGLE_REACH * scatter)
            *kept++ = mean;
        first += count;
    }
    return kept;
}

/* Tries half-overlapping windows. Returns the last sample of the tangle that starts at `from`, or
 * `from`. One window that fails between two that pass does not end it. */
static const sample *tangle_end(const sample *from, const sample *last, double tolerance) {
    const sample *end = from;
    for (const sample *at = from; last - at >= TANGLE_STEPS && at <= end; at += TANGLE_STEPS / 2)
        if (is_tangle(at, tolerance))
            end = at + TANGLE_STEPS;
    return end;
}

static bool is_within(const sample *at, const sample *mean, double scatter) {
    return can_go(at) && v3_distance(at->position, mean->position) < TANGLE_REACH * scatter;
}

void tm_samples_untangle(sample_list *samples, double tolerance) {
    const sample *last = samples->at + last_sample(samples);
    sample *kept = samples->at + 1;
    const sample *next_try = kept;
    for (const sample *at = kept; at <= last;) {
        const sample *end = at;
        if (at >= next_try && can_go(at)) {
            end = tangle_end(at, last, tolerance);
            next_try = at + TANGLE_STEPS / 2;
        }
        if (end == at) {
            *kept++ = *at++;
            continue;
        }
        /* A window seldom starts or ends just where the tangle does. */
        double scatter;
        sample mean = mean_of(at, TANGLE_STEPS, &scatter);
        for (int i = 0;
             i < TANGLE_STEPS && kept - 1 > samples->at && is_within(kept - 1, &mean, scatter);
             i++) {
            kept--;
            samples->ignored_count++;
        }
        mean = mean_of(end - TANGLE_STEPS, TANGLE_STEPS, &scatter);
        while (end < last && is_within(end, &mean, scatter))
            end++;
        samples->ignored_count += (size_t)(end - at);
        kept = thin_tangle(kept, at, end);
        at = end;
    }
    samples->count = (size_t)(kept - samples->at) - samples->loops;
}

/* ---- Wild fixes ------------------------------------------------------------------------------ */

static double distance_from_segment(trk_vec3 from, trk_vec3 to, trk_vec3 point) {
    return v3_length(offset_from_segment(from, to, point));
}

/* A wild point p stands off a line that is smooth and evenly sampled without it:
 *
 *                p                    a corner:     b   p
 *      a    b         c    d                    a          c
 *                                                           d */
static bool is_wild(const sample_list *samples, size_t index, double least) {
    trk_vec3 a = sample_beside(samples, index, -2)->position;
    trk_vec3 b = sample_beside(samples, index, -1)->position;
    trk_vec3 c = sample_beside(samples, index, 1)->position;
    trk_vec3 d = sample_beside(samples, index, 2)->position;
    double off = distance_from_segment(b, c, samples->at[index].position);
    if (off <= least)
        return false;
    double beside = v3_distance(a, b) + v3_distance(c, d);
    double across = v3_distance(b, c);
    return off > across / 10 && v3_distance(a, d) > beside / 2 &&
           across < 3 * beside + WILD_NOISES * samples->noise &&
           greater(distance_from_segment(a, c, b), distance_from_segment(b, d, c)) <
               greater(off / 6, WILD_NOISES / 2 * samples->noise);
}

void tm_samples_drop_wild(sample_list *samples, double tolerance) {
    if (samples->count < MIN_NOISE_SAMPLES / 2)
        return;
    double least = greater(WILD_TOLERANCES * tolerance, WILD_NOISES * samples->noise);
    size_t last = last_sample(samples);
    for (size_t i = samples->loops ? 0 : 1; i < last; i++) {
        sample *at = &samples->at[i];
        if (!can_go(at) || !is_wild(samples, i, least))
            continue;
        samples->ignored_count++;
        at->weight = 0;
        at->position = v3_lerp(sample_beside(samples, i, -1)->position,
                               sample_beside(samples, i, 1)->position, 0.5);
    }
    /* A loop must start somewhere, so its first sample stays, between its neighbours. */
    if (samples->loops)
        samples->at[last].position = samples->at[0].position;
    samples->at[0].weight = 1;
    size_t kept = 0;
    for (size_t i = 0; i <= last; i++)
        if (samples->at[i].weight > 0)
            samples->at[kept++] = samples->at[i];
    samples->count = kept - samples->loops;
}
