/* Laps side by side, at equal places. */
#include <string.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/laps/laps.h"
#include "track/laps/rows.h"

#define ROWS_PER_GRAIN 4.0 /* by default, which gives a row a metre on a real circuit */
#define MAX_USUAL_ROWS 1e5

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

static bool add_channels(owned_comparison *owner, const fix_list *fixes, const fix *rows,
                         trk_lap_trace *trace) {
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
        for (size_t row = 0; row < row_count; row++)
            values[row] = tm_channel_at(&reader, &rows[row]);
        meanings[trace->channel_count] = meaning;
        channels[trace->channel_count++] = (trk_channel){reader.name, values};
    }
    return true;
}

/* `rows` is room to work in. `first` may be `trace` itself. */
static bool fill_trace(owned_comparison *owner, const trk_laps *laps, const course *way, fix *rows,
                       const trk_lap_trace *first, trk_lap_trace *trace) {
    size_t row_count = owner->public.row_count;
    const stretch *lap = &laps->stretches.at[trace->lap];
    double *times = add_block(owner, row_count, sizeof *times);
    double *deltas = add_block(owner, row_count, sizeof *deltas);
    trk_vec3 *positions = add_block(owner, row_count, sizeof *positions);
    if (!times || !deltas || !positions)
        return false;
    trace->time = times;
    trace->delta = deltas;
    trace->positions = positions;
    tm_course_times(way, &laps->fixes, lap, row_count - 1, times);
    size_t step = lap->first;
    for (size_t row = 0; row < row_count; row++) {
        rows[row] = tm_fix_at_time(&laps->fixes, lap, times[row], &step);
        positions[row] = tm_knot_at(&laps->fixes, &rows[row]).position;
        times[row] -= lap->start;
        deltas[row] = times[row] - first->time[row];
    }
    return add_channels(owner, &laps->fixes, rows, trace);
}

static bool fill(owned_comparison *owner, const trk_laps *laps, const course *way,
                 const size_t *indices, double step, trk_error *error) {
    trk_comparison *result = &owner->public;
    if (step == 0)
        step = greater(way->grain / ROWS_PER_GRAIN, way->length / MAX_USUAL_ROWS);
    double parts = greater(round(way->length / step), 1);
    if (parts > TRK_MAX_KNOTS)
        return FAIL(error, TRK_ERROR_LIMIT, "the step gives over the limit of %d rows",
                    TRK_MAX_KNOTS);
    result->row_count = (size_t)parts + 1;
    double *s = add_block(owner, result->row_count, sizeof *s);
    trk_lap_trace *traces = add_block(owner, result->trace_count, sizeof *traces);
    fix *rows = tm_allocate(&owner->allocator, result->row_count, sizeof *rows);
    bool done = s && traces && rows;
    for (size_t row = 0; done && row < result->row_count; row++)
        s[row] = way->length * (double)row / parts;
    for (size_t i = 0; done && i < result->trace_count; i++) {
        traces[i] = (trk_lap_trace){.lap = indices[i]};
        done = fill_trace(owner, laps, way, rows, traces, &traces[i]);
    }
    result->s = s;
    result->traces = traces;
    tm_release(&owner->allocator, rows);
    return done || fail_memory(error);
}

static bool check_arguments(const trk_laps *laps, const size_t *indices, size_t count, double step,
                            trk_error *error) {
    if (count == 0 || !indices)
        return FAIL(error, TRK_ERROR_INPUT, "there are no laps to compare");
    for (size_t i = 0; i < count; i++)
        if (!tm_laps_check_index(laps, indices[i], error))
            return false;
    return (step >= 0 && isfinite(step)) ||
           FAIL(error, TRK_ERROR_INPUT, "the step must be a positive length");
}

trk_comparison *trk_laps_compare(const trk_laps *laps, const size_t *indices, size_t count,
                                 double step, trk_error *error) {
    if (!check_arguments(laps, indices, count, step, error))
        return NULL;
    owned_comparison *owner = tm_allocate(&laps->allocator, 1, sizeof *owner);
    if (!owner) {
        fail_memory(error);
        return NULL;
    }
    *owner = (owned_comparison){.public = {.trace_count = count}, .allocator = laps->allocator};
    course first = {0};
    bool done = laps->track.stations ||
                tm_course_of_lap(&first, &laps->fixes, &laps->stretches.at[indices[0]]) ||
                fail_memory(error);
    done = done && fill(owner, laps, first.stations ? &first : &laps->track, indices, step, error);
    tm_release(&laps->allocator, first.stations);
    if (done)
        return &owner->public;
    trk_comparison_destroy(&owner->public);
    return NULL;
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
