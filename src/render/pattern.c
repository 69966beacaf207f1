/* Stretching the indices of one step to every level of detail. */
#include "render/pattern.h"

#include <stdlib.h>
#include <trackmesh/emit.h>
#include <trackmesh/sweep.h>

#include "base/vec3.h"

enum { SPINE_INDICES = 4 };

typedef struct writer {
    uint16_t *indices;
    size_t count;
    size_t columns;
    size_t max_steps;
} writer;

/* `step` joins sections 0 and 1. */
static void write_step(writer *out, const uint16_t *step, size_t count, size_t from, size_t to) {
    for (size_t i = 0; i < count; i++) {
        size_t section = step[i] < out->columns ? from : to;
        out->indices[out->count++] = (uint16_t)(section * out->columns + step[i] % out->columns);
    }
}

static pattern write_pattern(writer *out, const uint16_t *step, size_t count) {
    pattern written = {.step_indices = count};
    for (size_t level = 0, stride = 1; level < LEVEL_COUNT; level++, stride *= 2) {
        written.levels[level] = out->count;
        for (size_t from = 0; from + stride <= out->max_steps; from += stride)
            write_step(out, step, count, from, from + stride);
    }
    written.short_steps = out->count;
    for (size_t to = 1; to <= out->max_steps; to++)
        write_step(out, step, count, 0, to);
    return written;
}

/* Writes the spine's step, and returns the profile's overhang. */
static double find_outermost(const trk_mesh *mesh, uint16_t step[SPINE_INDICES]) {
    static const double anchor_shares[] = {[TRK_ANCHOR_LEFT] = 0.5, [TRK_ANCHOR_RIGHT] = -0.5};
    trk_mesh_info info = trk_mesh_describe(mesh);
    const trk_column *columns = trk_mesh_columns(mesh);
    double leftmost = -INFINITY;
    double rightmost = INFINITY;
    double overhang = 0;
    step[0] = 0;
    step[1] = 1;
    for (uint16_t i = 0; columns && i < info.column_count; i++) {
        const trk_column *column = &columns[i];
        double across = column->across +
                        (anchor_shares[column->anchor] + column->across_share) * info.typical_width;
        if (across > leftmost) {
            leftmost = across;
            step[0] = i;
        }
        if (across < rightmost) {
            rightmost = across;
            step[1] = i;
        }
        overhang = greater(overhang, 2 * hypotf(column->across, column->up));
    }
    step[2] = (uint16_t)(step[0] + info.column_count);
    step[3] = (uint16_t)(step[1] + info.column_count);
    return overhang;
}

uint16_t *pattern_build(const trk_mesh *mesh, pattern_set *set) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    trk_chunk first;
    trk_mesh_chunk(mesh, info.first_chunk, &first);
    size_t step_indices = (first.index_count - first.cap_index_count) / (first.section_count - 1);
    size_t cap_room = 2 * (size_t)first.cap_index_count; /* one chunk may have both caps */

    /* The levels hold under twice the steps of the first, and the short steps as many again. */
    writer out = {.columns = info.column_count,
                  .max_steps = info.slot_vertices / info.column_count - 1};
    out.indices =
        calloc(3 * out.max_steps * (step_indices + SPINE_INDICES) + 2 * cap_room, sizeof(uint16_t));
    uint16_t *surface_step = malloc(info.slot_indices * sizeof *surface_step);
    if (!out.indices || !surface_step) {
        free(out.indices);
        free(surface_step);
        return NULL;
    }
    trk_mesh_emit_indices(mesh, info.first_chunk, 1, surface_step);
    uint16_t spine_step[SPINE_INDICES];
    *set = (pattern_set){.overhang = find_outermost(mesh, spine_step), .cap_room = cap_room};
    set->surface = write_pattern(&out, surface_step, step_indices);
    set->spine = write_pattern(&out, spine_step, SPINE_INDICES);
    set->caps = out.count;
    set->index_count = out.count + 2 * cap_room;
    free(surface_step);
    return out.indices;
}
