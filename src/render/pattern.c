/* Taking the pattern of a step from a mesh. */
#include "render/pattern.h"

#include <stdlib.h>
#include <trackmesh/emit.h>
#include <trackmesh/sweep.h>

#include "base/vec3.h"

static void find_outermost(const trk_mesh *mesh, uint16_t step[SPINE_INDICES]) {
    static const double anchor_shares[] = {[TRK_ANCHOR_LEFT] = 0.5, [TRK_ANCHOR_RIGHT] = -0.5};
    trk_mesh_info info = trk_mesh_describe(mesh);
    const trk_column *columns = trk_mesh_columns(mesh);
    double leftmost = -INFINITY;
    double rightmost = INFINITY;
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
    }
    step[2] = (uint16_t)(step[0] + info.column_count);
    step[3] = (uint16_t)(step[1] + info.column_count);
}

bool pattern_create(pattern *step, const trk_mesh *mesh) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    step->surface = malloc(info.slot_indices * sizeof *step->surface);
    if (!step->surface)
        return false;
    trk_chunk first;
    trk_mesh_chunk(mesh, info.first_chunk, &first);
    trk_mesh_emit_indices(mesh, info.first_chunk, 1, step->surface);
    step->surface_count = (first.index_count - first.cap_index_count) / (first.section_count - 1);
    find_outermost(mesh, step->spine);
    return true;
}
