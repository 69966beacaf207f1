/* From the stretches between crossings to laps: their speeds, whether they count, and their
 * sectors.
 */
#include <string.h>

#include "base/sort.h"
#include "platform/memory.h"
#include "track/laps/gate.h"
#include "track/laps/laps.h"
#include "track/laps/rows.h"

#define WHOLE_SHARE 0.85  /* of an ordinary lap's length; less is a short cut */
#define SPEED_SECONDS 1.0 /* over which a speed is taken from positions */
#define FLAG_SECONDS 1.0  /* at each end of a lap, where a flag may be of the lap beside it */
/* A jump is this many grains long, and this many times as fast as the steps on either side. */
#define JUMP_GRAINS 5.0
#define JUMP_SPEED 3.0
/* Laps' worth of a log that may go untimed without a notice: at either end, and between two laps.
 */
#define WAY_OUT 1.25
#define WAY_BETWEEN 0.1

enum { USUAL_SECTORS = 3 };

/* ---- One lap --------------------------------------------------------------------------------- */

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

/* Of the way between a fix and the nearest before or after it that is not filled in, or 0. */
static double speed_beside(const fix_list *fixes, const fix *at, bool ahead) {
    const fix *other = tm_next_distinct(fixes, at, ahead);
    return other ? fix_distance(at, other) / fabs(other->time - at->time) : 0;
}

static bool has_jump(const fix_list *fixes, const stretch *lap) {
    const fix *from = &fixes->at[lap->first];
    for (const fix *to = from + 1; to <= &fixes->at[lap->last]; to++) {
        if (to->kind == FIX_FILLED)
            continue;
        if (to->travelled - from->travelled > JUMP_GRAINS * fixes->grain &&
            fix_distance(from, to) >
                JUMP_SPEED * (to->time - from->time) *
                    greater(speed_beside(fixes, from, false), speed_beside(fixes, to, true)) &&
            fix_distance(from, to) * (lap->end - lap->start) >
                (to->time - from->time) * tm_stretch_length(fixes, lap))
            return true;
        from = to;
    }
    return false;
}

static bool is_flagged(const fix_list *fixes, const stretch *lap, trk_channel_role role) {
    const double *flags = NULL;
    for (const fix *at = &fixes->at[lap->first]; at < &fixes->at[lap->last]; at++) {
        if (at == &fixes->at[lap->first] || at->source != at[-1].source)
            flags = tm_channel_in_role(&fixes->sources[at->source], role, &(double){0});
        if (!flags && at->source == fixes->at[lap->last].source)
            return false;
        double flag = flags ? flags[(size_t)at->row] : NAN;
        if (!isnan(flag) && (flag == 0) == (role == TRK_ROLE_LAP_VALID) &&
            lesser(at->time - lap->start, lap->end - at->time) > FLAG_SECONDS)
            return true;
    }
    return false;
}

static const char *fault_of(const fix_list *fixes, const stretch *lap, double ordinary_length) {
    if (is_flagged(fixes, lap, TRK_ROLE_LAP_INVALID) || is_flagged(fixes, lap, TRK_ROLE_LAP_VALID))
        return "the log marks it as not valid";
    if (has_jump(fixes, lap))
        return "the car jumps to another place";
    if (tm_stretch_length(fixes, lap) < WHOLE_SHARE * ordinary_length &&
        !tm_stretch_has_gap(fixes, lap))
        return "it takes a short cut";
    return "";
}

/* ---- Sectors --------------------------------------------------------------------------------- */

/* Places the ends of the sectors along a course, from 0 to its length. */
static void place_sectors(const course *way, const trk_vec3 *splits, size_t count, double *places) {
    for (size_t i = 0; i <= count; i++) {
        places[i] = way->length * (double)i / (double)count;
        if (splits && i > 0 && i < count)
            places[i] = tm_course_nearest(way, splits[i - 1]);
    }
    sort_doubles(places, count + 1);
}

/* The index of the fastest of some laps that goes one way, valid ones first; or `end`. */
static size_t fastest(const trk_lap *laps, size_t first, size_t end, int reversed) {
    size_t best = end;
    for (size_t i = first; i < end; i++)
        if ((reversed < 0 || laps[i].reversed == reversed) &&
            (best == end || laps[i].valid > laps[best].valid ||
             (laps[i].valid && laps[i].time < laps[best].time)))
            best = i;
    return best;
}

static bool time_sectors(trk_laps *laps, const trk_vec3 *splits, bool reversed) {
    const trk_laps_info *info = &laps->info;
    size_t best = fastest(laps->laps, 0, info->lap_count, reversed), count = info->sector_count;
    if (best == info->lap_count)
        return true;
    course own = {0};
    const course *way = tm_laps_course(laps, best, &own);
    if (!way)
        return false;
    double places[TRK_MAX_SECTORS + 1], times[TRK_MAX_SECTORS + 1];
    place_sectors(way, splits, count, places);
    for (size_t sector = 0; best == info->best && sector < count; sector++)
        laps->sector_ends[sector] = share_between(0, way->length, places[sector + 1]);
    for (size_t i = 0; i < info->lap_count; i++) {
        if (laps->laps[i].reversed != reversed)
            continue;
        tm_course_times(way, &laps->fixes, &laps->stretches.at[i], (trk_vec3){0}, places, count + 1,
                        times);
        for (size_t sector = 0; sector < count; sector++)
            laps->sectors[i * count + sector] = times[sector + 1] - times[sector];
    }
    tm_release(&laps->allocator, own.stations);
    return true;
}

/* ---- All of them ----------------------------------------------------------------------------- */

static void sum_up(const trk_laps *laps, trk_driver *driver) {
    const trk_lap *first = laps->laps + driver->first_lap, *end = first + driver->lap_count;
    driver->best = fastest(laps->laps, driver->first_lap, (size_t)(end - laps->laps), -1);
    for (const trk_lap *lap = first; lap < end; lap++)
        driver->valid_count += lap->valid;
    driver->ideal = driver->valid_count ? 0 : NAN;
    for (size_t sector = 0; sector < laps->info.sector_count; sector++) {
        double least = INFINITY;
        for (const trk_lap *lap = first; lap < end; lap++)
            if (lap->valid && lap->reversed == laps->laps[driver->best].reversed)
                least = lesser(least, lap->sectors[sector]);
        driver->ideal += least;
    }
}

static const char *driver_name(const fix_list *fixes, const fix_source *source) {
    const fix_source *first = &fixes->sources[source->driver], *end = first;
    while (end < fixes->sources + fixes->source_count && end->driver == source->driver)
        end++;
    bool is_alone = (first == fixes->sources || first[-1].log != source->log) &&
                    (end == fixes->sources + fixes->source_count || end->log != source->log);
    return is_alone ? "" : trk_track_details(source->track, source->path).name;
}

static void list_laps(trk_laps *laps, double ordinary_length) {
    const fix_list *fixes = &laps->fixes;
    trk_laps_info *info = &laps->info;
    for (size_t i = 0, last_driver = SIZE_MAX; i < info->lap_count; i++) {
        const stretch *lap = &laps->stretches.at[i];
        const fix_source *source = &fixes->sources[fixes->at[lap->first].source];
        if (source->driver != last_driver)
            laps->drivers[info->driver_count++] =
                (trk_driver){source->log, driver_name(fixes, source), .first_lap = i};
        last_driver = source->driver;
        const char *fault = fault_of(fixes, lap, ordinary_length);
        laps->laps[i] = (trk_lap){.log = source->log,
                                  .start = lap->start,
                                  .time = lap->end - lap->start,
                                  .length = tm_stretch_length(fixes, lap),
                                  .top_speed = top_speed(fixes, lap),
                                  .sectors = &laps->sectors[i * info->sector_count],
                                  .driver = info->driver_count - 1,
                                  .number = ++laps->drivers[info->driver_count - 1].lap_count,
                                  .reason = fault,
                                  .valid = !*fault,
                                  .reversed = lap->reversed};
    }
    info->best = fastest(laps->laps, 0, info->lap_count, -1);
}

static size_t driver_at(const fix_list *fixes, size_t index) {
    return fixes->sources[fixes->at[index].source].driver;
}

/* How far one driver, from the fix `*next` on, goes outside the laps from `*lap` on. The ways to
 * the first lap and from the last count only if a lap could have been in them. It passes both. */
static double untimed_length(const trk_laps *laps, size_t *next, const stretch **lap,
                             double lap_length) {
    const fix_list *fixes = &laps->fixes;
    const stretch *end = laps->stretches.at + laps->stretches.count, *first = *lap;
    size_t driver = driver_at(fixes, *next), from = *next;
    double untimed = 0;
    for (; *lap < end && driver_at(fixes, (*lap)->first) == driver; from = (*lap)++->last) {
        double run = fixes->at[(*lap)->first].travelled - fixes->at[from].travelled;
        untimed += run > (*lap == first ? WAY_OUT : WAY_BETWEEN) * lap_length ? run : 0;
    }
    for (*next = from; *next < fixes->count && driver_at(fixes, *next) == driver;)
        ++*next;
    double run = fixes->at[*next - 1].travelled - fixes->at[from].travelled;
    return untimed + (*lap == first || run > WAY_OUT * lap_length ? run : 0);
}

static bool tell_untimed(trk_laps *laps, const trk_laps_desc *desc, double lap_length) {
    const fix_list *fixes = &laps->fixes;
    const stretch *lap = laps->stretches.at;
    for (size_t log = 0, next = 0, source = 0; log < desc->log_count; log++) {
        double untimed = 0, wound_back = 0;
        const stretch *first = lap;
        while (next < fixes->count && fixes->sources[fixes->at[next].source].log == log)
            untimed += untimed_length(laps, &next, &lap, lap_length);
        for (; source < fixes->source_count && fixes->sources[source].log == log; source++)
            wound_back += fixes->sources[source].wound_back;
        if ((lap == first && !tm_laps_tell(laps, desc, log, "has no whole lap at this gate")) ||
            (lap > first && untimed > 0 &&
             !tm_laps_tell(laps, desc, log,
                           "has %.0f m that are in no whole lap, besides its ways out and in",
                           untimed)) ||
            (wound_back > 0 &&
             !tm_laps_tell(laps, desc, log,
                           "winds the car back by %.1f s in all; what was driven last counts",
                           wound_back)))
            return false;
    }
    return true;
}

/* Those of the caller, or else of the first log whose splits are on the circuit. */
static size_t choose_splits(const fix_list *fixes, const trk_laps_desc *desc,
                            const trk_vec3 **splits) {
    *splits = desc->splits;
    size_t count = desc->split_count;
    for (size_t log = 0; log < desc->log_count && count == 0; log++) {
        trk_track_settings stated = trk_track_get_settings(desc->logs[log]);
        *splits = stated.splits;
        count = stated.split_count;
        for (size_t i = 0; i < count; i++)
            if (tm_fixes_next_near(fixes, 0, (trk_vec3){stated.splits[i].x, stated.splits[i].y, 0},
                                   PIT_REACH * fixes->grain) == fixes->count)
                count = 0;
    }
    return count;
}

bool tm_list_results(trk_laps *laps, const trk_laps_desc *desc, double length) {
    trk_laps_info *info = &laps->info;
    const trk_allocator *allocator = &laps->allocator;
    const trk_vec3 *splits = NULL;
    size_t split_count = desc->sector_count ? 0 : choose_splits(&laps->fixes, desc, &splits);
    splits = split_count ? splits : NULL;
    info->sector_count = desc->sector_count ? desc->sector_count
                         : splits           ? split_count + 1
                                            : USUAL_SECTORS;
    size_t count = laps->stretches.count;
    if (count == 0)
        return true;
    info->laps = laps->laps = tm_allocate(allocator, count, sizeof *laps->laps);
    info->drivers = laps->drivers =
        tm_allocate(allocator, laps->fixes.source_count, sizeof *laps->drivers);
    info->sector_ends = laps->sector_ends =
        tm_allocate(allocator, info->sector_count, sizeof *laps->sector_ends);
    laps->sectors = tm_allocate(allocator, count, info->sector_count * sizeof *laps->sectors);
    if (!laps->laps || !laps->drivers || !laps->sector_ends || !laps->sectors)
        return false;
    info->lap_count = count;
    list_laps(laps, length);
    if (!time_sectors(laps, splits, false) || !time_sectors(laps, splits, true))
        return false;
    trk_driver all = {.lap_count = count};
    sum_up(laps, &all);
    info->valid_count = all.valid_count;
    info->ideal = all.ideal;
    for (size_t i = 0; i < info->driver_count; i++)
        sum_up(laps, &laps->drivers[i]);
    return tell_untimed(laps, desc, length);
}
