/* Deltas and corners, which come from the library and so agree with `trackmesh laps`. */
#include "study/delta.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/sort.h"

static const double SAME_TIME = 1e-5;
static const double RATE_METRES = 100;
static const double FULL_RATE_SHARE = 0.9;  /* of the track, which is paler than the full colour */
static const double LEAST_FULL_RATE = 0.05; /* the noise of fixes must stay pale */

enum { SLOPE_REACH = BAND_COLOURS / 64 /* to each side: it smooths the noise of the fixes */ };

/* It is NaN beyond the stretch that was compared. */
static void copy_delta(chosen_lap *rival, const trk_lap_trace *trace, size_t row_count) {
    size_t row = 0;
    for (size_t i = 0; i < rival->line->point_count; i++) {
        double now = rival->line->points[i].clock - trace->start;
        while (row + 2 < row_count && trace->time[row + 1] <= now)
            row++;
        double seconds = trace->time[row + 1] - trace->time[row];
        double share = seconds > 0 ? clamp((now - trace->time[row]) / seconds, 0, 1) : 1;
        bool is_within = now > -SAME_TIME && now < trace->time[row_count - 1] + SAME_TIME;
        rival->delta[i] =
            is_within ? trace->delta[row] + share * (trace->delta[row + 1] - trace->delta[row])
                      : NAN;
    }
}

bool set_deltas(chosen_lap *chosen, size_t count, const lap_entry *entries, const trk_laps *laps,
                trk_error *error) {
    for (chosen_lap *rival = chosen + 1; laps && rival < chosen + count; rival++) {
        const lap_entry *a = &entries[chosen->entry], *b = &entries[rival->entry];
        trk_error failure;
        trk_comparison *rows =
            a->timing && b->timing
                ? trk_laps_compare(laps, (size_t[]){a->drive, b->drive}, 2, 0, &failure)
                : trk_laps_compare_shared(laps, a->drive, b->drive, &failure);
        if (!rows && failure.status == TRK_ERROR_INPUT) /* they have nothing in common */
            continue;
        rival->delta = rows ? malloc(rival->line->point_count * sizeof *rival->delta) : NULL;
        if (rival->delta)
            copy_delta(rival, &rows->traces[1], rows->row_count);
        trk_comparison_destroy(rows);
        if (!rival->delta)
            return fail_memory(error);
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
    sort_doubles(sizes, BAND_COLOURS);
    return greater(sizes[(size_t)(FULL_RATE_SHARE * BAND_COLOURS)], LEAST_FULL_RATE);
}
