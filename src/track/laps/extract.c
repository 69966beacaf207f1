/* One lap, or a whole log, as a track of its own. */
#include <string.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/laps/laps.h"
#include "track/laps/rows.h"
#include "track/track.h"

#define CRAWL 0.1      /* of a lap's mean speed */
#define CROWDED 0.25   /* of a step: a fix this near in time to the gate adds nothing to a loop */
#define EVEN_STEPS 2.0 /* the greatest ratio of intervals that a cubic is drawn through */

/* A crossing is on the chord between two fixes, which in a slow log is well inside the bend. This
 * moves it onto the cubic through the four fixes around it. `step` is the fix before it. */
static void round_off(const fix_list *fixes, const fix *step, fix *crossing) {
    const fix *around[4] = {NULL, tm_next_distinct(fixes, step + 1, false),
                            tm_next_distinct(fixes, step, true), NULL};
    around[0] = tm_next_distinct(fixes, around[1], false);
    around[3] = tm_next_distinct(fixes, around[2], true);
    if (!around[0] || !around[1] || !around[2] || !around[3])
        return;
    double interval = around[2]->time - around[1]->time;
    for (int i = 0; i < 3; i += 2) {
        double ratio = share_between(0, interval, around[i + 1]->time - around[i]->time);
        if (ratio > EVEN_STEPS || ratio < 1 / EVEN_STEPS)
            return;
    }
    crossing->x = crossing->y = 0;
    for (int i = 0; i < 4; i++) {
        double weight = 1;
        for (int other = 0; other < 4; other++)
            if (other != i)
                weight *= share_between(around[other]->time, around[i]->time, crossing->time);
        crossing->x += weight * around[i]->x;
        crossing->y += weight * around[i]->y;
    }
}

static size_t choose_for_loop(const fix_list *fixes, const stretch *lap, fix *chosen) {
    double crawl = CRAWL * tm_stretch_length(fixes, lap) / (lap->end - lap->start);
    size_t count = 0;
    chosen[count++] = tm_stretch_fix(fixes, lap, lap->first);
    round_off(fixes, &fixes->at[lap->first], chosen);
    for (const fix *at = &fixes->at[lap->first + 1]; at < &fixes->at[lap->last]; at++) {
        if (at->kind == FIX_FILLED)
            continue;
        const fix *last = &chosen[count - 1];
        const fix *before = tm_next_distinct(fixes, at, false);
        double crowded = before ? CROWDED * (at->time - before->time) : 0;
        double gained = at->travelled - last->travelled;
        if (lesser(at->time - lap->start, lap->end - at->time) > crowded &&
            (gained >= fixes->grain || gained >= crawl * (at->time - last->time)))
            chosen[count++] = *at;
    }
    chosen[count] = tm_stretch_fix(fixes, lap, lap->last);
    round_off(fixes, &fixes->at[lap->last - 1], &chosen[count]);
    return count + 1;
}

static size_t choose_all(const fix_list *fixes, const stretch *lap, fix *chosen) {
    size_t count = 0;
    for (size_t i = lap->first; i <= lap->last; i++) {
        fix at = tm_stretch_fix(fixes, lap, i);
        if (i == lap->first || i == lap->last || (at.time > lap->start && at.time < lap->end))
            chosen[count++] = at;
    }
    return count;
}

static void fill_channel(const fix_list *fixes, const fix *chosen, size_t count, const char *name,
                         double *values) {
    channel_reader reader = {.fixes = fixes, .name = name};
    bool is_time = strcmp(name, TRK_CHANNEL_TIME) == 0;
    for (size_t i = 0; i < count; i++)
        values[i] = is_time ? chosen[i].time - chosen->time : tm_channel_at(&reader, &chosen[i]);
}

static bool add_path(trk_track *track, const fix_list *fixes, const fix *chosen, size_t count,
                     trk_error *error) {
    const fix_source *source = &fixes->sources[chosen[count / 2].source];
    trk_path_desc desc = trk_path_describe(trk_track_path(source->track, source->path));
    trk_path_details details = trk_track_details(source->track, source->path);
    trk_knot *knots = tm_allocate(fixes->allocator, count, sizeof *knots);
    trk_channel *channels = tm_allocate(fixes->allocator, details.channel_count, sizeof *channels);
    double *values = tm_allocate(fixes->allocator, details.channel_count, count * sizeof *values);
    bool done = (knots && channels && values) || fail_memory(error);
    for (size_t i = 0; done && i < count; i++)
        knots[i] = tm_knot_at(fixes, &chosen[i]);
    for (size_t c = 0; done && c < details.channel_count; c++) {
        channels[c] = (trk_channel){details.channels[c].name, &values[c * count]};
        fill_channel(fixes, chosen, count, channels[c].name, &values[c * count]);
    }
    desc.knots = knots;
    desc.knot_count = count;
    desc.closed = false;
    details.channels = channels;
    done = done && trk_track_insert_path(track, track->path_count, &desc, &details, error);
    tm_release(fixes->allocator, knots);
    tm_release(fixes->allocator, channels);
    tm_release(fixes->allocator, values);
    return done;
}

trk_track *tm_laps_copy(const trk_laps *laps, size_t lap, bool for_loop, trk_error *error) {
    if (!tm_laps_check_index(laps, lap, error))
        return NULL;
    const stretch *part = &laps->stretches.at[lap];
    fix *chosen = tm_allocate(&laps->allocator, part->last - part->first + 1, sizeof *chosen);
    if (!chosen) {
        fail_memory(error);
        return NULL;
    }
    size_t count = (for_loop ? choose_for_loop : choose_all)(&laps->fixes, part, chosen);
    trk_track *track = tm_track_create_like(laps->fixes.sources[chosen->source].track, error);
    bool done = track && add_path(track, &laps->fixes, chosen, count, error);
    tm_release(&laps->allocator, chosen);
    if (done)
        return track;
    trk_track_destroy(track);
    return NULL;
}

trk_track *trk_laps_extract(const trk_laps *laps, size_t lap, trk_error *error) {
    return tm_laps_copy(laps, lap, false, error);
}

trk_track *trk_laps_extract_log(const trk_laps *laps, size_t log, trk_error *error) {
    const fix_list *fixes = &laps->fixes;
    const fix *first = fixes->at, *end = fixes->at + fixes->count;
    while (first < end && fixes->sources[first->source].log != log)
        first++;
    if (first == end) {
        set_error(error, TRK_ERROR_INPUT, "there is no log %zu", log + 1);
        return NULL;
    }
    trk_track *track = tm_track_create_like(fixes->sources[first->source].track, error);
    for (const fix *next; track && first < end && fixes->sources[first->source].log == log;
         first = next) {
        for (next = first + 1; next < end && !next->starts_drive && next->source == first->source;)
            next++;
        if (!add_path(track, fixes, first, (size_t)(next - first), error)) {
            trk_track_destroy(track);
            return NULL;
        }
    }
    return track;
}
