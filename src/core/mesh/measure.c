/* The figures of a mesh that take a pass over all of it. */
#include "core/mesh/mesh.h"

static double plan_length(const struct span_store *spans, size_t index) {
    if (!(spans->flags[index] & SPAN_TILTED))
        return store_values(spans, VALUE_LENGTH)[index];
    struct span flat;
    tm_store_load_span(spans, index, &flat);
    for (int i = 1; i < 4; i++)
        flat.c[i].z = 0;
    if (flat.flags & SPAN_STEEP) /* seen from above, it may stop and turn back */
        flat.panels = UINT8_MAX;
    return span_distance(&flat, 1);
}

trk_measures trk_mesh_measure(const trk_mesh *mesh) {
    trk_measures measures = {0};
    for (size_t i = 0; i < mesh->spans.count; i++)
        if (mesh->spans.steps[i])
            measures.plan_length += plan_length(&mesh->spans, i);

    for (const struct chunk *chunk = mesh->tree.first; chunk; chunk = chunk->next) {
        const float *low = chunk->box.min, *high = chunk->box.max;
        trk_vec3 min = v3_add(chunk->origin, (trk_vec3){low[0], low[1], low[2]});
        trk_vec3 max = v3_add(chunk->origin, (trk_vec3){high[0], high[1], high[2]});
        measures.min = chunk->previous ? v3_min(measures.min, min) : min;
        measures.max = chunk->previous ? v3_max(measures.max, max) : max;
        for (uint32_t triangle = 0; triangle < 2 * chunk->content.quad_count; triangle++) {
            trk_vec3 at[3];
            chunk_triangle(chunk, triangle, at);
            measures.area += v3_length(v3_cross(v3_sub(at[1], at[0]), v3_sub(at[2], at[0]))) / 2;
        }
    }
    return measures;
}
