/* Sampling a lap at equal distances, and fencing off what lies far from the samples. */
#include "study/colour_range.h"

#include "base/sort.h"

static const double TAIL_SHARE = 0.02;  /* of the samples at each end, which are not the bulk */
static const double FENCE_SPANS = 0.25; /* how far past the bulk a value may lie */
static const double ASIDE_WIDTHS = 0.5; /* how far past the edge a point is no longer on the lap */
static const double MAX_STEP_RATIO = 8; /* to the mean step; a longer one is a gap or a wild fix */

enum { SAMPLE_COUNT = 1024 };

typedef struct sampling {
    double least_margin; /* of the points that count */
    size_t points[SAMPLE_COUNT];
    size_t count;
} sampling;

static bool counts(const lap_point *point, double least_margin) {
    return !(point->margin < least_margin);
}

/* The distance that a point stands for: half of the step to each neighbour. */
static double weight(const lap *line, size_t i, double longest) {
    const lap_point *point = &line->points[i];
    double before = point->joined ? v3_distance(point[-1].position, point->position) : 0;
    double after = i + 1 < line->point_count && point[1].joined
                       ? v3_distance(point->position, point[1].position)
                       : 0;
    return lesser((before + after) / 2, longest);
}

static double total_weight(const lap *line, double least_margin, double longest) {
    double total = 0;
    for (size_t i = 0; i < line->point_count; i++)
        total += counts(&line->points[i], least_margin) ? weight(line, i, longest) : 0;
    return total;
}

static void choose_samples(const lap *line, double track_width, sampling *samples) {
    double longest =
        MAX_STEP_RATIO * total_weight(line, -INFINITY, INFINITY) / (double)line->point_count;
    double all = total_weight(line, -INFINITY, longest);
    double near = total_weight(line, -ASIDE_WIDTHS * track_width, longest);
    bool follows_track = near > all / 2;
    samples->least_margin = follows_track ? -ASIDE_WIDTHS * track_width : -INFINITY;
    samples->count = 0;
    double step = (follows_track ? near : all) / SAMPLE_COUNT;
    double covered = 0;
    for (size_t i = 0; i < line->point_count; i++) {
        if (counts(&line->points[i], samples->least_margin))
            covered += weight(line, i, longest);
        while (samples->count < SAMPLE_COUNT && ((double)samples->count + 0.5) * step < covered)
            samples->points[samples->count++] = i;
    }
}

/* A channel that is nearly always one value, such as a flag, has no fence. */
static value_range find_fence(const double *values, const sampling *samples) {
    double sorted[SAMPLE_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        if (isfinite(values[samples->points[i]]))
            sorted[count++] = values[samples->points[i]];
    sort_doubles(sorted, count);
    size_t tail = (size_t)(TAIL_SHARE * (double)count);
    double slack = count ? FENCE_SPANS * (sorted[count - 1 - tail] - sorted[tail]) : 0;
    return slack > 0 ? (value_range){sorted[tail] - slack, sorted[count - 1 - tail] + slack}
                     : (value_range){-INFINITY, INFINITY};
}

void set_colour_ranges(lap *line, double track_width) {
    sampling samples;
    choose_samples(line, track_width, &samples);
    for (size_t index = 0; index < line->channel_count; index++) {
        const double *values = line->channels[index].values;
        value_range fence = find_fence(values, &samples);
        value_range range = EMPTY_RANGE;
        for (size_t i = 0; i < line->point_count; i++)
            if (values[i] > fence.low && values[i] < fence.high &&
                counts(&line->points[i], samples.least_margin))
                range = range_union(range, (value_range){values[i], values[i]});
        line->channels[index].range = range_tidied(range);
    }
}
