/* Finding the laps of some logs. */
#include "track/laps/laps.h"

#include <trackmesh/query.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/laps/gaps.h"
#include "track/laps/gate.h"
#include "track/laps/rows.h"
#include "track/text.h"
#include "track/track.h"

#define WHOLE_SHARE 0.85  /* of an ordinary lap's length; less is a short cut */
#define SPEED_SECONDS 1.0 /* over which a speed is taken from positions */
#define LOOP_GAP 0.05 /* between the ends of an open track that is a circuit, as a share of it */

enum { USUAL_SECTORS = 3 };

static bool same_frame(const trk_track *a, const trk_track *b) {
    const trk_origin *one = trk_track_describe(a).origin;
    const trk_origin *other = trk_track_describe(b).origin;
    if (!one || !other)
        return one == other;
    return one->latitude_deg == other->latitude_deg && one->longitude_deg == other->longitude_deg;
}

static bool check_desc(const trk_laps_desc *desc, trk_error *error) {
    if (desc->log_count == 0 || !desc->logs)
        return FAIL(error, TRK_ERROR_INPUT, "there is no log to find laps in");
    if (desc->sector_count > TRK_MAX_SECTORS)
        return FAIL(error, TRK_ERROR_LIMIT, "a lap may have at most %d sectors", TRK_MAX_SECTORS);
    if (desc->track && trk_mesh_describe(desc->track).chunk_count == 0)
        return FAIL(error, TRK_ERROR_INPUT, "the track is empty");
    for (size_t i = 1; i < desc->log_count; i++)
        if (!same_frame(desc->logs[0], desc->logs[i]))
            return FAIL(error, TRK_ERROR_INPUT,
                        "%s is not in the frame of the first log: both must be in metres, or both "
                        "in degrees about one origin",
                        desc->names ? desc->names[i] : "a log");
    return true;
}

/* A stretch that is too short is a short cut, unless the next one makes it up to a lap. Then a spin
 * on another part of the circuit has crossed the gate. */
static void keep_whole_laps(trk_laps *laps, double ordinary_length) {
    const fix_list *fixes = &laps->fixes;
    stretch_list *list = &laps->stretches;
    const stretch *end = list->at + list->count;
    list->count = 0;
    for (const stretch *lap = list->at; lap < end; lap++) {
        bool is_short = tm_stretch_length(fixes, lap) < WHOLE_SHARE * ordinary_length;
        if (is_short && lap + 1 < end && lap[1].start == lap->end &&
            lap[1].first + 1 == lap->last) {
            stretch both = {lap->first, lap[1].last, lap->start, lap[1].end};
            if (fabs(tm_stretch_length(fixes, &both) / ordinary_length - 1) < 1 - WHOLE_SHARE) {
                list->at[list->count++] = both;
                lap++;
                continue;
            }
        }
        if (!is_short || tm_stretch_has_gap(fixes, lap))
            list->at[list->count++] = *lap;
    }
}

static bool find_stretches(trk_laps *laps, const trk_laps_desc *desc, trk_error *error) {
    trk_gate *gate = &laps->info.gate;
    double offset = 0;
    if (!tm_gate_place(gate, &offset, &laps->fixes, desc, error))
        return false;
    course ordinary = {0};
    bool done = !gate->source || tm_gate_size(gate, offset, &laps->fixes, &ordinary);
    if (done && ordinary.stations) {
        tm_bridge_gaps(&laps->fixes, &ordinary);
        done = tm_time_laps(&laps->fixes, gate, &laps->stretches);
    }
    if (laps->stretches.count > 0)
        keep_whole_laps(laps, ordinary.length);
    tm_release(&laps->allocator, ordinary.stations);
    return done || fail_memory(error);
}

/* NaN if the log tells no speed. */
static double logged_top_speed(const fix_list *fixes, const stretch *lap) {
    double top = NAN;
    const double *speeds = NULL;
    double to_si = 1;
    for (const fix *at = &fixes->at[lap->first + 1]; at < &fixes->at[lap->last]; at++) {
        if (at == &fixes->at[lap->first + 1] || at->source != at[-1].source)
            speeds = tm_channel_in_role(&fixes->sources[at->source], TRK_ROLE_SPEED, &to_si);
        /* A row on the very line belongs to neither lap. */
        if (speeds && at->time > lap->start + 1e-6 && at->time < lap->end - 1e-6)
            top = fmax(top, to_si * value_at_row(speeds, at->row));
    }
    return top;
}

static double top_speed(const fix_list *fixes, const stretch *lap) {
    double top = logged_top_speed(fixes, lap);
    if (isfinite(top))
        return top;
    top = tm_stretch_length(fixes, lap) / (lap->end - lap->start);
    const fix *from = &fixes->at[lap->first + 1];
    for (const fix *to = from; to < &fixes->at[lap->last]; to++) {
        while (from < to && to->time - from[1].time >= SPEED_SECONDS)
            from++;
        if (to->time - from->time >= SPEED_SECONDS)
            top = greater(top, (to->travelled - from->travelled) / (to->time - from->time));
    }
    return top;
}

static void list_laps(trk_laps *laps) {
    const fix_list *fixes = &laps->fixes;
    trk_laps_info *info = &laps->info;
    for (size_t i = 0; i < info->lap_count; i++) {
        const stretch *lap = &laps->stretches.at[i];
        laps->laps[i] = (trk_lap){.log = fixes->sources[fixes->at[lap->first].source].log,
                                  .start = lap->start,
                                  .time = lap->end - lap->start,
                                  .length = tm_stretch_length(fixes, lap),
                                  .top_speed = top_speed(fixes, lap),
                                  .sectors = &laps->sectors[i * info->sector_count]};
        if (laps->laps[i].time < laps->laps[info->best].time)
            info->best = i;
    }
}

static void time_sectors(trk_laps *laps, const course *way) {
    trk_laps_info *info = &laps->info;
    double times[TRK_MAX_SECTORS + 1];
    for (size_t i = 0; i < info->lap_count; i++) {
        tm_course_times(way, &laps->fixes, &laps->stretches.at[i], info->sector_count, times);
        for (size_t sector = 0; sector < info->sector_count; sector++)
            laps->sectors[i * info->sector_count + sector] = times[sector + 1] - times[sector];
    }
    info->ideal = 0;
    for (size_t sector = 0; sector < info->sector_count; sector++) {
        double least = INFINITY;
        for (size_t i = 0; i < info->lap_count; i++)
            least = lesser(least, laps->laps[i].sectors[sector]);
        info->ideal += least;
    }
}

static bool is_circuit(const trk_mesh *track) {
    double length = trk_mesh_describe(track).length;
    return v3_distance(trk_mesh_sample(track, 0).position,
                       trk_mesh_sample(track, length).position) <= LOOP_GAP * length;
}

/* Returns false if memory runs out. */
static bool measure_laps(trk_laps *laps, const trk_mesh *track) {
    trk_laps_info *info = &laps->info;
    info->lap_count = laps->stretches.count;
    if (info->lap_count == 0)
        return true;
    info->laps = laps->laps = tm_allocate(&laps->allocator, info->lap_count, sizeof *laps->laps);
    laps->sectors =
        tm_allocate(&laps->allocator, info->lap_count, info->sector_count * sizeof *laps->sectors);
    if (!laps->laps || !laps->sectors)
        return false;
    list_laps(laps);
    course best = {0};
    bool done = track && is_circuit(track)
                    ? tm_course_of_track(&laps->track, &laps->fixes, track, &info->gate)
                    : tm_course_of_lap(&best, &laps->fixes, &laps->stretches.at[info->best]);
    if (done)
        time_sectors(laps, best.stations ? &best : &laps->track);
    tm_release(&laps->allocator, best.stations);
    return done;
}

trk_laps *trk_laps_find(const trk_laps_desc *desc, trk_error *error) {
    if (!check_desc(desc, error))
        return NULL;
    const trk_allocator *allocator = &desc->logs[0]->host.allocator;
    trk_laps *laps = tm_allocate(allocator, 1, sizeof *laps);
    if (!laps) {
        fail_memory(error);
        return NULL;
    }
    *laps =
        (trk_laps){.allocator = *allocator,
                   .fixes = {.allocator = &laps->allocator},
                   .info = {.sector_count = desc->sector_count ? desc->sector_count : USUAL_SECTORS,
                            .ideal = NAN}};
    locale_t locale = tm_locale_enter();
    bool done = tm_fixes_gather(&laps->fixes, desc, error) && find_stretches(laps, desc, error) &&
                (measure_laps(laps, desc->track) || fail_memory(error));
    tm_locale_leave(locale);
    if (done)
        return laps;
    trk_laps_destroy(laps);
    return NULL;
}

void trk_laps_destroy(trk_laps *laps) {
    if (!laps)
        return;
    trk_allocator allocator = laps->allocator;
    tm_fixes_free(&laps->fixes);
    tm_release(&allocator, laps->stretches.at);
    tm_release(&allocator, laps->track.stations);
    tm_release(&allocator, laps->laps);
    tm_release(&allocator, laps->sectors);
    tm_release(&allocator, laps);
}

trk_laps_info trk_laps_describe(const trk_laps *laps) {
    return laps->info;
}

bool tm_laps_check_index(const trk_laps *laps, size_t lap, trk_error *error) {
    size_t count = laps->info.lap_count;
    if (count == 0)
        return FAIL(error, TRK_ERROR_INPUT, "there is no whole lap: %s",
                    laps->info.gate.source ? "the gate is not crossed twice; --gate moves it"
                                           : "no place is passed twice");
    return lap < count || FAIL(error, TRK_ERROR_INPUT,
                               "there is no lap %zu: the last whole lap is %zu", lap + 1, count);
}
