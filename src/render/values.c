/* Sampling a quantity along the chunks of a mesh. */
#include "render/values.h"

#include <stdlib.h>
#include <trackmesh/sweep.h>

#include "base/fail.h"
#include "base/vec3.h"

/* One hairpin would leave the rest of a circuit in one colour, so curvature's range ends this many
 * standard deviations above its mean. */
static const double CURVATURE_DEVIATIONS = 3;

static size_t slot_sections(const survey *map) {
    return map->info.slot_vertices / map->info.column_count;
}

static void add_tally(value_tally *total, const value_tally *part) {
    total->extremes.low = lesser(part->extremes.low, total->extremes.low);
    total->extremes.high = greater(part->extremes.high, total->extremes.high);
    total->length += part->length;
    total->sum += part->sum;
    total->square_sum += part->square_sum;
}

static bool start_over(value_table *table, const survey *map, quantity kind) {
    free(table->slots);
    table->slots = calloc(map->capacity, sizeof *table->slots);
    table->slot_count = table->slots ? map->capacity : 0;
    table->kind = kind;
    if (!table->buffer) {
        glGenBuffers(1, &table->buffer);
        glGenTextures(1, &table->texture);
    }
    glBindBuffer(GL_TEXTURE_BUFFER, table->buffer);
    glBufferData(GL_TEXTURE_BUFFER,
                 (GLsizeiptr)(table->slot_count * slot_sections(map) * sizeof(float)), NULL,
                 GL_DYNAMIC_DRAW);
    glBindTexture(GL_TEXTURE_BUFFER, table->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, table->buffer);
    return table->slots != NULL;
}

static value_tally send_chunk(survey *map, uint32_t id, quantity kind) {
    const chunk_summary *chunk = &map->chunks[id];
    size_t floats = survey_read_sections(map, id);
    float *values = map->sections; /* each overwrites sections that have been read */
    value_tally tally = VALUE_TALLY_EMPTY;
    double last_v = 0;
    size_t count = 0;
    for (; count <= chunk->steps; count++) {
        double v = map->sections[count * floats + TRK_SECTION_V];
        /* At a loop's very end, s would wrap to its start, where the bank may be another turn. */
        double s = lesser(chunk->s + v, nextafter(map->info.length, 0));
        trk_sample sample = trk_mesh_sample(map->mesh, s);
        double value = quantity_at(kind, &sample);
        double run = v - last_v;
        add_tally(&tally, &(value_tally){{value, value}, run, run * value, run * value * value});
        values[count] = (float)value;
        last_v = v;
    }
    if (chunk->start_cap)
        values[count++] = values[0];
    if (chunk->end_cap)
        values[count++] = values[chunk->steps];
    glBufferSubData(GL_TEXTURE_BUFFER, (GLintptr)(id * slot_sections(map) * sizeof(float)),
                    (GLsizeiptr)(count * sizeof(float)), values);
    return tally;
}

bool values_update(value_table *table, survey *map, quantity kind, value_tally *tally,
                   trk_error *error) {
    if ((kind != table->kind || table->slot_count < map->info.slot_count) &&
        !start_over(table, map, kind))
        return fail_memory(error);
    glBindBuffer(GL_TEXTURE_BUFFER, table->buffer);
    for (uint32_t id = 0; id < map->info.slot_count; id++) {
        uint64_t revision = map->chunks[id].revision;
        if (!revision)
            continue;
        if (table->slots[id].revision != revision)
            table->slots[id] = (slot_values){revision, send_chunk(map, id, kind)};
        add_tally(tally, &table->slots[id].tally);
    }
    return true;
}

value_range values_range(const value_tally *tally, quantity kind) {
    value_range range = tally->extremes;
    if (kind == QUANTITY_CURVATURE && tally->length > 0) {
        double mean = tally->sum / tally->length;
        double deviation = sqrt(greater(tally->square_sum / tally->length - mean * mean, 0));
        range = (value_range){0, lesser(mean + CURVATURE_DEVIATIONS * deviation, range.high)};
    }
    return range_tidied(range);
}

void values_free(value_table *table) {
    glDeleteBuffers(1, &table->buffer);
    glDeleteTextures(1, &table->texture);
    free(table->slots);
}
