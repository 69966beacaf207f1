/* Writing the first path as TU Munich's racing-line optimisers read it: evenly spaced points in
 * plan, with the width to either side. They close a loop themselves. */
#include <trackmesh/query.h>

#include "base/fail.h"
#include "geom/plan.h"
#include "io/write/printer.h"

enum { MIN_STEPS = 3, BATCH = 64, ROW_BYTES = 48 };

typedef struct even_steps {
    const trk_mesh *mesh;
    double length, count;
} even_steps;

static void print_rows(const void *context, size_t row, size_t end, text_block *block) {
    const even_steps *steps = context;
    double s[BATCH];
    trk_sample samples[BATCH];
    while (row < end) {
        size_t size = 0;
        while (size < BATCH && row < end)
            s[size++] = steps->length * (double)row++ / steps->count;
        trk_mesh_sample_points(steps->mesh, s, size, samples);
        for (const trk_sample *at = samples; at < samples + size; at++) {
            double from_above = sqrt(plan_dot(at->side, at->side));
            double values[] = {at->position.x, at->position.y, at->width_right * from_above,
                               at->width_left * from_above};
            keep_put(block, put_each(block->end, values, 4, 6, ','), '\n');
        }
    }
}

bool tm_write_tum(const writing *to) {
    double step;
    if (!tm_writing_step(to, &step))
        return false;
    const trk_mesh *mesh = writing_mesh(to, 0);
    double length = trk_mesh_describe(mesh).length;
    if (!(length > 0))
        return FAIL(to->error, TRK_ERROR_INPUT, "tum holds the first path, and that is empty");
    bool closed = trk_path_describe(trk_track_path(to->track, 0)).closed;
    even_steps steps = {mesh, length, greater(round(length / step), closed ? MIN_STEPS : 1)};
    fputs("# x_m,y_m,w_tr_right_m,w_tr_left_m\n", to->stream);
    return tm_print_items(to, (print_job){print_rows, &steps, (size_t)steps.count + !closed,
                                          ROW_BYTES, 0, (double)to->path_count});
}
