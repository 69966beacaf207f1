/* Laps side by side, at equal places. */
#include <string.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/laps/corners.h"
#include "track/laps/laps.h"
#include "track/laps/rows.h"

#define ROWS_PER_GRAIN 4.0 /* by default, which gives a row a metre on a real circuit */
#define MAX_USUAL_ROWS 1e5
#define MOST_HEAD_START 0.5 /* seconds */

/* Every block of a comparison is on one list, so that one loop releases them all. */
typedef struct owned_comparison {
    trk_comparison public;
    trk_allocator allocator;
    void **blocks;
    size_t block_count, block_capacity;
} owned_comparison;

static void *add_block(owned_comparison *owner, size_t count, size_t item_size) {
    if (!RESERVE(&owner->allocator, owner->blocks, owner->block_capacity, owner->block_count + 1))
        return NULL;
    return owner->blocks[owner->block_count++] = tm_allocate(&owner->allocator, count, item_size);
}

static const char *add_text(owned_comparison *owner, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = add_block(owner, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

/* The first lap's channel that measures the same as another lap's, in another unit; or NULL. */
static const trk_channel *counterpart(const trk_lap_trace *first, const char *name,
                                      const trk_channel_meaning *meaning) {
    for (size_t c = 0; c < first->channel_count && *meaning->unit; c++) {
        const trk_channel_meaning *other = &first->meanings[c];
        bool is_same = meaning->role == TRK_ROLE_SPEED
                           ? other->role == TRK_ROLE_SPEED
                           : !other->role && strcmp(first->channels[c].name, name) == 0;
        if (is_same && *other->unit && other->to_si != meaning->to_si)
            return &first->channels[c];
    }
    return NULL;
}

static bool add_channels(owned_comparison *owner, const fix_list *fixes, const fix *rows,
                         const trk_lap_trace *first, trk_lap_trace *trace) {
    size_t row_count = owner->public.row_count;
    const fix_source *source = &fixes->sources[rows[row_count / 2].source];
    trk_path_details details = trk_track_details(source->track, source->path);
    trk_channel *channels = add_block(owner, details.channel_count, sizeof *channels);
    trk_channel_meaning *meanings = add_block(owner, details.channel_count, sizeof *meanings);
    if (!channels || !meanings)
        return false;
    trace->channels = channels;
    trace->meanings = meanings;
    for (size_t c = 0; c < details.channel_count; c++) {
        if (strcmp(details.channels[c].name, TRK_CHANNEL_TIME) == 0)
            continue;
        channel_reader reader = {.fixes = fixes, .name = add_text(owner, details.channels[c].name)};
        double *values = add_block(owner, row_count, sizeof *values);
        trk_channel_meaning meaning = details.meanings[c];
        meaning.unit = add_text(owner, meaning.unit);
        if (!reader.name || !values || !meaning.unit)
            return false;
        const trk_channel *same = first == trace ? NULL : counterpart(first, reader.name, &meaning);
        meanings[trace->channel_count] = same ? first->meanings[same - first->channels] : meaning;
        double factor = meaning.to_si / meanings[trace->channel_count].to_si;
        for (size_t row = 0; row < row_count; row++)
            values[row] = factor * tm_channel_at(&reader, &rows[row]);
        channels[trace->channel_count++] = (trk_channel){same ? same->name : reader.name, values};
    }
    return true;
}

/* The log's own speed, and where it has none, what its fixes tell. */
static bool add_speeds(owned_comparison *owner, trk_lap_trace *trace) {
    size_t row_count = owner->public.row_count;
    double *speeds = add_block(owner, row_count, sizeof *speeds);
    trk_motion *motions = tm_allocate(&owner->allocator, row_count, sizeof *motions);
    if (speeds && motions) {
        trk_derive_motion(trace->time, trace->positions, row_count, motions);
        size_t c = 0;
        while (c < trace->channel_count && trace->meanings[c].role != TRK_ROLE_SPEED)
            c++;
        for (size_t row = 0; row < row_count; row++) {
            double logged = c < trace->channel_count
                                ? trace->channels[c].values[row] * trace->meanings[c].to_si
                                : NAN;
            speeds[row] = isnan(logged) ? motions[row].speed : logged;
        }
        trace->speed = speeds;
    }
    tm_release(&owner->allocator, motions);
    return trace->speed != NULL;
}

static bool add_corners(owned_comparison *owner, const course *way, trk_lap_trace *traces) {
    trk_comparison *table = &owner->public;
    trk_corner *corners = add_block(owner, way->count / 4 + 1, sizeof *corners);
    size_t count = corners ? tm_find_corners(way, &owner->allocator, corners) : SIZE_MAX;
    trk_corner_pass *passes =
        count == SIZE_MAX ? NULL : add_block(owner, count * table->trace_count + 1, sizeof *passes);
    if (!passes)
        return false;
    table->corners = corners;
    table->corner_count = count;
    for (size_t i = 0; i < table->trace_count; i++)
        traces[i].passes = passes + i * count;
    tm_measure_corners(table, corners, passes);
    return true;
}

/* How far a lap must be moved to lie as the first does. */
static trk_vec3 drift_of(const trk_laps *laps, const course *way, const stretch *a,
                         const stretch *b) {
    if (!laps->aligns || a->first == b->first)
        return (trk_vec3){0};
    trk_vec3 drift = v3_sub(tm_find_shift(&laps->fixes, b->first, b->last + 1, way),
                            tm_find_shift(&laps->fixes, a->first, a->last + 1, way));
    return isnan(drift.x) ? (trk_vec3){0} : drift;
}

/* How much sooner a car that is moved by `shift` is at the line, from the step that it crosses it
 * in. */
static double head_start(const fix *step, trk_vec3 forward, trk_vec3 shift) {
    double speed = v3_dot(v3_sub(fix_position(step + 1), fix_position(step)), forward) /
                   (step[1].time - step->time);
    return speed > 0 ? clamp(v3_dot(shift, forward) / speed, -MOST_HEAD_START, MOST_HEAD_START) : 0;
}

/* Of the part `index`. `rows` is room to work in. */
static bool fill_trace(owned_comparison *owner, const trk_laps *laps, const course *way, fix *rows,
                       const stretch *parts, trk_lap_trace *first, size_t index) {
    size_t row_count = owner->public.row_count;
    const stretch *lap = &parts[index];
    trk_lap_trace *trace = &first[index];
    double *times = add_block(owner, row_count, sizeof *times);
    double *deltas = add_block(owner, row_count, sizeof *deltas);
    trk_vec3 *positions = add_block(owner, row_count, sizeof *positions);
    if (!times || !deltas || !positions)
        return false;
    trace->time = times;
    trace->delta = deltas;
    trace->positions = positions;
    trk_vec3 drift = drift_of(laps, way, parts, lap);
    double early = head_start(&laps->fixes.at[lap->first], way->stations->forward, drift);
    double late =
        head_start(&laps->fixes.at[lap->last - 1], way->stations[way->count - 1].forward, drift);
    /* The moved lap is timed from its own crossings of the line. */
    const stretch moved = {lap->first, lap->last, lap->start - early, .end = lap->end - late};
    tm_course_times(way, &laps->fixes, &moved, drift, owner->public.s, row_count, times);
    size_t step = lap->first;
    for (size_t row = 0; row < row_count; row++) {
        rows[row] = tm_fix_at_time(&laps->fixes, lap, times[row], &step);
        positions[row] = v3_add(tm_knot_at(&laps->fixes, &rows[row]).position, drift);
        /* The lap's own time stands, so that the delta ends at the gap. */
        times[row] =
            (times[row] - moved.start) * ((lap->end - lap->start) / (moved.end - moved.start));
        deltas[row] = times[row] - first->time[row];
    }
    return add_channels(owner, &laps->fixes, rows, first, trace) && add_speeds(owner, trace);
}

static bool fill(owned_comparison *owner, const trk_laps *laps, const course *way,
                 const stretch *parts, double step, trk_error *error) {
    trk_comparison *result = &owner->public;
    if (step == 0)
        step = greater(way->grain / ROWS_PER_GRAIN, way->length / MAX_USUAL_ROWS);
    double steps = greater(round(way->length / step), 1);
    if (steps > TRK_MAX_KNOTS)
        return FAIL(error, TRK_ERROR_LIMIT, "the step gives over the limit of %d rows",
                    TRK_MAX_KNOTS);
    result->row_count = (size_t)steps + 1;
    double *s = add_block(owner, result->row_count, sizeof *s);
    trk_lap_trace *traces = add_block(owner, result->trace_count, sizeof *traces);
    fix *rows = tm_allocate(&owner->allocator, result->row_count, sizeof *rows);
    bool done = s && traces && rows;
    result->s = s;
    result->traces = traces;
    for (size_t row = 0; done && row < result->row_count; row++)
        s[row] = way->length * (double)row / steps;
    for (size_t i = 0; done && i < result->trace_count; i++) {
        traces[i] = (trk_lap_trace){0};
        done = fill_trace(owner, laps, way, rows, parts, traces, i);
    }
    tm_release(&owner->allocator, rows);
    return (done && add_corners(owner, way, traces)) || fail_memory(error);
}

static bool check_arguments(const trk_laps *laps, const size_t *indices, size_t count, double step,
                            trk_error *error) {
    if (count == 0 || !indices)
        return FAIL(error, TRK_ERROR_INPUT, "there are no laps to compare");
    for (size_t i = 0; i < count; i++) {
        if (!tm_laps_check_index(laps, indices[i], error))
            return false;
        if (laps->laps[indices[i]].reversed != laps->laps[indices[0]].reversed)
            return FAIL(
                error, TRK_ERROR_INPUT,
                "laps %zu and %zu go round in opposite directions, so they cannot be compared",
                indices[0] + 1, indices[i] + 1);
    }
    return (step >= 0 && isfinite(step)) ||
           FAIL(error, TRK_ERROR_INPUT, "the step must be a positive length");
}

/* `way` is NULL if memory has run out. */
static trk_comparison *compare_parts(const trk_laps *laps, const course *way, const stretch *parts,
                                     const size_t *indices, size_t count, double step,
                                     trk_error *error) {
    owned_comparison *owner = way ? tm_allocate(&laps->allocator, 1, sizeof *owner) : NULL;
    if (!owner) {
        fail_memory(error);
        return NULL;
    }
    *owner = (owned_comparison){.public = {.trace_count = count}, .allocator = laps->allocator};
    if (!fill(owner, laps, way, parts, step, error)) {
        trk_comparison_destroy(&owner->public);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        trk_lap_trace *trace = (trk_lap_trace *)&owner->public.traces[i];
        trace->lap = indices[i];
        trace->start = parts[i].start - tm_laps_drive(laps, indices[i]).start;
    }
    return &owner->public;
}

trk_comparison *trk_laps_compare(const trk_laps *laps, const size_t *indices, size_t count,
                                 double step, trk_error *error) {
    if (!check_arguments(laps, indices, count, step, error))
        return NULL;
    stretch *parts = tm_allocate(&laps->allocator, count, sizeof *parts);
    for (size_t i = 0; parts && i < count; i++)
        parts[i] = laps->stretches.at[indices[i]];
    course own = {0};
    const course *way = parts ? tm_laps_course(laps, indices[0], &own) : NULL;
    trk_comparison *table = compare_parts(laps, way, parts, indices, count, step, error);
    tm_release(&laps->allocator, own.stations);
    tm_release(&laps->allocator, parts);
    return table;
}

trk_comparison *trk_laps_compare_shared(const trk_laps *laps, size_t a, size_t b,
                                        trk_error *error) {
    stretch parts[] = {tm_laps_drive(laps, a), tm_laps_drive(laps, b)};
    course way = {0};
    trk_comparison *table = NULL;
    if (tm_narrow_to_shared(&laps->fixes, parts, &way, error))
        table = compare_parts(laps, &way, parts, (size_t[]){a, b}, 2, 0, error);
    tm_release(&laps->allocator, way.stations);
    return table;
}

void trk_comparison_destroy(trk_comparison *comparison) {
    if (!comparison)
        return;
    owned_comparison *owner = (owned_comparison *)comparison;
    trk_allocator allocator = owner->allocator;
    for (size_t i = 0; i < owner->block_count; i++)
        tm_release(&allocator, owner->blocks[i]);
    tm_release(&allocator, owner->blocks);
    tm_release(&allocator, owner);
}
