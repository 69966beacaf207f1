/* See run.h. */
#include "core/sweep/run.h"

/* Where |axis × velocity| is below this share of the span's reach, floats cannot give a frame. */
#define UNSURE 1e-3

static void set_vector(float *to, trk_vec3 value) {
    to[0] = (float)value.x;
    to[1] = (float)value.y;
    to[2] = (float)value.z;
}

/* Lengths are multiplied by `scale`. */
static void set_curve(float run[RUN_FIELDS], const struct span *span, double t, double scale) {
    set_vector(run + RUN_C1, v3_scale(span_velocity(span, t), scale));
    set_vector(run + RUN_C2, v3_scale(span_acceleration(span, t), scale / 2));
    set_vector(run + RUN_C3, v3_scale(span->c[3], scale));
    run[RUN_LEFT] = (float)(linear_at(span->left, t) * scale);
    run[RUN_LEFT + 1] = (float)(span->left.change * scale);
    run[RUN_RIGHT] = (float)(linear_at(span->right, t) * scale);
    run[RUN_RIGHT + 1] = (float)(span->right.change * scale);
    double roll = linear_at(span->roll, t), unsure = UNSURE * span->reach * scale;
    run[RUN_ROLL] = (float)(roll - 2 * PI * nearest_whole(roll * (0.5 / PI)));
    run[RUN_ROLL + 1] = (float)span->roll.change;
    set_vector(run + RUN_AXIS, span->axis);
    run[RUN_UNSURE] = (float)(unsure * unsure);
}

void tm_run_in_metres(float run[RUN_FIELDS], const struct span *span, double t, double dt) {
    set_curve(run, span, t, 1);
    set_vector(run + RUN_C0, (trk_vec3){0});
    run[RUN_DT] = (float)dt;
}

/* Fitted to the rest of the span. The kernel sums v in another way where a span is not gentle. */
static void set_v_terms(float terms[4], const struct span *span, double t) {
    double rest = 1 - t, sums[4] = {0}, scale = 1;
    for (int k = 0; k < GAUSS_POINTS && span->panels == 1; k++) {
        double speed = v3_length(span_velocity(span, t + rest * gauss_nodes[k]));
        for (int i = 0; i < 4; i++)
            sums[i] += speed * v_weights[k][i];
    }
    for (int i = 0; i < 4; i++) {
        terms[i] = (float)(sums[i] * scale);
        scale = rest > 0 ? scale / rest : 0;
    }
}

void tm_run_on_lattice(float run[RUN_FIELDS], const struct span *span, double t, double dt,
                       const struct sections *sections) {
    double scale = 1 / sections->step;
    trk_vec3 start = span_position(span, t), anchor = on_lattice(start, sections->step);
    set_curve(run, span, t, scale);
    set_vector(run + RUN_ANCHOR, v3_sub(anchor, sections->origin));
    set_vector(run + RUN_C0, v3_scale(v3_sub(start, anchor), scale));
    set_v_terms(run + RUN_V + 1, span, t);
    run[RUN_DT] = (float)dt;
}
