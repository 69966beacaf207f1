/* Deltas and their slopes.
 *
 * Whole laps take their deltas from the library, and so agree with `trackmesh laps --delta`. A file
 * may hold only a part of a lap. Such lines are timed
 * against each other from the first place on the track that both pass. */
#include "render/laps/delta.h"

#include <stdlib.h>

#include "base/fail.h"

static const double RATE_METRES = 100;
static const double FULL_RATE_SHARE = 0.9;  /* of the track, which is paler than the full colour */
static const double LEAST_FULL_RATE = 0.05; /* the noise of fixes must stay pale */

enum { SLOPE_REACH = BAND_COLOURS / 64 /* to each side: it smooths the noise of the fixes */ };

static void copy_delta(chosen_lap *rival, const trk_lap_trace *trace, size_t row_count) {
    size_t row = 0;
    for (size_t i = 0; i < rival->line->point_count; i++) {
        double now = rival->line->points[i].clock;
        while (row + 2 < row_count && trace->time[row + 1] <= now)
            row++;
        double seconds = trace->time[row + 1] - trace->time[row];
        double share = seconds > 0 ? clamp((now - trace->time[row]) / seconds, 0, 1) : 1;
        rival->delta[i] = trace->delta[row] + share * (trace->delta[row + 1] - trace->delta[row]);
    }
}

static bool compare_whole_laps(chosen_lap *rival, size_t reference, const trk_laps *laps,
                               trk_error *error) {
    trk_comparison *rows = trk_laps_compare(laps, (size_t[]){reference, rival->entry}, 2, 0, error);
    if (rows)
        copy_delta(rival, &rows->traces[1], rows->row_count);
    trk_comparison_destroy(rows);
    return rows != NULL;
}

/* Whether it has times, and goes along its path only once. */
static bool is_one_run(const lap *line) {
    double furthest = -INFINITY;
    double length = 0;
    double retreat = 0;
    for (size_t i = 0; i < line->point_count; i++) {
        const lap_point *point = &line->points[i];
        if (point->path != line->main_path)
            continue;
        furthest = greater(point->along, furthest);
        retreat = greater(furthest - point->along, retreat);
        length = greater(furthest - line->points[0].along, length);
    }
    return line->timed && retreat < length / 4;
}

static void compare_runs(chosen_lap *rival, const lap *reference) {
    const lap_point *next = reference->points + 1;
    const lap_point *end = reference->points + reference->point_count;
    double offset = NAN;
    for (size_t i = 0; i < rival->line->point_count; i++) {
        const lap_point *point = &rival->line->points[i];
        rival->delta[i] = NAN;
        if (point->path != reference->main_path || point->along < reference->points->along)
            continue;
        while (next < end &&
               (next->along < point->along || !lap_steps_along(next) || next->path != point->path))
            next++;
        if (next == end)
            continue;
        double run = next->along - next[-1].along;
        double share = run > 0 ? clamp((point->along - next[-1].along) / run, 0, 1) : 0;
        double behind = point->clock - (next[-1].clock + share * (next->clock - next[-1].clock));
        offset = isnan(offset) ? behind : offset;
        rival->delta[i] = behind - offset;
    }
}

bool set_deltas(chosen_lap *chosen, size_t count, const lap_entry *entries, const trk_laps *laps,
                trk_error *error) {
    for (chosen_lap *rival = chosen + 1; rival < chosen + count; rival++) {
        bool both_whole = entries[chosen->entry].timing && entries[rival->entry].timing;
        if (both_whole
                ? entries[chosen->entry].timing->reversed != entries[rival->entry].timing->reversed
                : !(is_one_run(chosen->line) && is_one_run(rival->line) &&
                    rival->line->main_path == chosen->line->main_path))
            continue;
        rival->delta = malloc(rival->line->point_count * sizeof *rival->delta);
        if (!rival->delta)
            return fail_memory(error);
        if (!both_whole)
            compare_runs(rival, chosen->line);
        else if (!compare_whole_laps(rival, chosen->entry, laps, error))
            return false;
    }
    return true;
}

/* The s on the track where the reference is at a place of a comparison. */
static double on_track(const lap *line, const trk_comparison *table, double s) {
    double last = (double)table->row_count - 1, row = s / table->s[table->row_count - 1] * last;
    if (!(row >= 0 && row <= last))
        return NAN;
    const double *time = &table->traces->time[(size_t)lesser(row, last - 1)];
    return lap_at(line, time[0] + (row - floor(lesser(row, last - 1))) * (time[1] - time[0])).along;
}

bool place_corners(comparison *laps, trk_error *error) {
    laps->corner_count = 0;
    if (laps->chosen_count == 0 || !laps->entries[laps->chosen->entry].timing)
        return true;
    const size_t pair[] = {laps->chosen->entry, laps->chosen[comparison_rival_lap(laps)].entry};
    trk_comparison *table = trk_laps_compare(laps->laps, pair, 2, 0, error);
    if (!table)
        return false;
    free(laps->corners);
    laps->corners = calloc(table->corner_count + 1, sizeof *laps->corners);
    const lap *line = laps->chosen->line;
    for (size_t i = 0; laps->corners && i < table->corner_count; i++) {
        const trk_corner *corner = &table->corners[i];
        shown_corner *shown = &laps->corners[laps->corner_count++];
        *shown = (shown_corner){corner->position,
                                on_track(line, table, corner->s),
                                on_track(line, table, corner->from),
                                on_track(line, table, corner->to),
                                {table->traces[0].passes[i], table->traces[1].passes[i]}};
        shown->position.z = lap_at(line, lap_time_at(line, laps->path, shown->s, 0)).position.z;
    }
    trk_comparison_destroy(table);
    return laps->corners || fail_memory(error);
}

/* Shares the time that each step loses among the bins that it crosses. */
static void add_losses(const chosen_lap *rival, size_t path, double bin_length, double *losses) {
    for (size_t i = 1; i < rival->line->point_count; i++) {
        const lap_point *to = &rival->line->points[i];
        double loss = rival->delta[i] - rival->delta[i - 1];
        if (to->path != path || !lap_steps_along(to) || isnan(loss))
            continue;
        double ends[] = {to[-1].along / bin_length, to->along / bin_length};
        size_t first = (size_t)clamp(round(lesser(ends[0], ends[1])), 0, BAND_COLOURS - 1);
        size_t last = (size_t)clamp(round(greater(ends[0], ends[1])), 0, BAND_COLOURS - 1);
        for (size_t bin = first; bin <= last; bin++)
            losses[bin] += loss / (double)(last - first + 1);
    }
}

double find_loss_rates(const chosen_lap *rival, size_t path, double length,
                       double rates[BAND_COLOURS]) {
    double bin_length = length / (BAND_COLOURS - 1);
    double losses[BAND_COLOURS] = {0};
    double sizes[BAND_COLOURS];
    add_losses(rival, path, bin_length, losses);
    for (int bin = 0; bin < BAND_COLOURS; bin++) {
        double loss = 0;
        double weights = 0;
        for (int other = bin - SLOPE_REACH; other <= bin + SLOPE_REACH; other++) {
            if (other < 0 || other >= BAND_COLOURS)
                continue;
            double weight = SLOPE_REACH + 1 - abs(other - bin);
            loss += weight * losses[other];
            weights += weight;
        }
        rates[bin] = loss / (weights * bin_length) * RATE_METRES;
        sizes[bin] = fabs(rates[bin]);
    }
    sort_values(sizes, BAND_COLOURS);
    return greater(sizes[(size_t)(FULL_RATE_SHARE * BAND_COLOURS)], LEAST_FULL_RATE);
}
