/* Writing the first path as TU Munich's racing-line optimisers read it: evenly spaced points in
 * plan, with the width to either side. They close a loop themselves. */
#include <trackmesh/query.h>

#include "base/digits.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "io/write/writing.h"

enum { MIN_STEPS = 3 };

bool tm_write_tum(const writing *to) {
    double step;
    if (!tm_writing_step(to, &step))
        return false;
    const trk_mesh *mesh = writing_mesh(to, 0);
    double length = trk_mesh_describe(mesh).length;
    if (!(length > 0))
        return FAIL(to->error, TRK_ERROR_INPUT, "tum holds the first path, and that is empty");
    bool closed = trk_path_describe(trk_track_path(to->track, 0)).closed;
    double steps = greater(round(length / step), closed ? MIN_STEPS : 1);
    size_t count = (size_t)steps + !closed;
    fputs("# x_m,y_m,w_tr_right_m,w_tr_left_m\n", to->stream);
    text_block block;
    start_block(&block, to->stream);
    for (size_t row = 0; row < count && writing_continues(to, 0, row, count); row++) {
        trk_sample at = trk_mesh_sample(mesh, length * (double)row / steps);
        double from_above = hypot(at.side.x, at.side.y);
        double values[] = {at.position.x, at.position.y, at.width_right * from_above,
                           at.width_left * from_above};
        keep_put(&block, put_each(block.end, values, 4, 6, ','), '\n');
    }
    flush_block(&block);
    return true;
}
