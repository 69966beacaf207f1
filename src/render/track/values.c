/* Sampling a quantity along the chunks of a mesh. */
#include "render/track/values.h"

#include <stdlib.h>
#include <trackmesh/sweep.h>

/* One hairpin would leave the rest of a circuit in one colour, so curvature's range ends this many
 * standard deviations above its mean. */
static const double CURVATURE_DEVIATIONS = 3;

void tally_add(value_tally *total, const value_tally *part) {
    total->extremes = range_union(total->extremes, part->extremes);
    total->length += part->length;
    total->sum += part->sum;
    total->square_sum += part->square_sum;
}

value_range tally_range(const value_tally *tally, quantity kind) {
    value_range range = tally->extremes;
    if (kind == QUANTITY_CURVATURE && tally->length > 0) {
        double mean = tally->sum / tally->length;
        double deviation = sqrt(greater(tally->square_sum / tally->length - mean * mean, 0));
        range = (value_range){0, lesser(mean + CURVATURE_DEVIATIONS * deviation, range.high)};
    }
    return range_tidied(range);
}

/* Leaves the values of the chunk's sections, and then of its caps, in reader->sections. */
static value_tally sample_chunk(const mesh_summary *summary, uint32_t id, quantity kind,
                                chunk_reader *reader) {
    const chunk_summary *chunk = &summary->chunks[id];
    size_t floats = summary_read_sections(summary, reader, id);
    float *values = reader->sections; /* each overwrites sections that have been read */
    value_tally tally = VALUE_TALLY_EMPTY;
    double last_v = 0;
    size_t count = 0;
    for (; count <= chunk->steps; count++) {
        double v = reader->sections[count * floats + TRK_SECTION_V];
        /* At a loop's very end, s would wrap to its start, where the bank may be another turn. */
        double s = lesser(chunk->s + v, nextafter(summary->info.length, 0));
        trk_sample sample = trk_mesh_sample(summary->mesh, s);
        double value = quantity_at(kind, &sample);
        double run = v - last_v;
        tally_add(&tally, &(value_tally){{value, value}, run, run * value, run * value * value});
        values[count] = (float)value;
        last_v = v;
    }
    if (chunk->start_cap)
        values[count++] = values[0];
    if (chunk->end_cap)
        values[count] = values[chunk->steps];
    return tally;
}

static bool make_room(path_values *values, size_t count) {
    if (count <= values->count)
        return true;
    chunk_values *chunks = realloc(values->chunks, count * sizeof *chunks);
    if (!chunks)
        return false;
    values->chunks = chunks;
    while (values->count < count)
        chunks[values->count++] = (chunk_values){0};
    return true;
}

bool values_update(path_values *values, const mesh_summary *summary, quantity kind,
                   chunk_reader *reader, mirror *table, size_t first) {
    if (kind != values->kind)
        values_free(values);
    if (!make_room(values, summary->info.slot_count))
        return false;
    values->kind = kind;
    values->tally = VALUE_TALLY_EMPTY;
    size_t slot_sections = summary->info.slot_vertices / summary->info.column_count;
    for (uint32_t id = 0; id < summary->info.slot_count; id++) {
        const chunk_summary *chunk = &summary->chunks[id];
        if (!chunk->revision)
            continue;
        if (values->chunks[id].revision != chunk->revision) {
            values->chunks[id] =
                (chunk_values){chunk->revision, sample_chunk(summary, id, kind, reader)};
            size_t count = chunk->steps + 1U + chunk->start_cap + chunk->end_cap;
            mirror_write(table, (first + id * slot_sections) * sizeof(float), reader->sections,
                         count * sizeof(float));
        }
        tally_add(&values->tally, &values->chunks[id].tally);
    }
    return true;
}

void values_free(path_values *values) {
    free(values->chunks);
    values->chunks = NULL;
    values->count = 0;
}
