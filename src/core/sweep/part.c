/* See part.h. */
#include "core/sweep/part.h"

void tm_load_spaced_span(struct spaced_span *loaded, const struct mesh_settings *settings,
                         const struct span_store *store, size_t index, bool spaced) {
    tm_store_load_span(store, index, &loaded->span);
    loaded->spacing = NULL;
    if (!spaced || !(loaded->span.flags & SPAN_UNEVEN))
        return;
    const struct step_rule rule = settings_step_rule(settings);
    settings->kernel->space(store, index, &rule, &loaded->own_spacing);
    loaded->spacing = &loaded->own_spacing;
}

double tm_step_parameter(const struct spaced_span *loaded, uint32_t step) {
    const struct spacing *spacing = loaded->spacing;
    double share = (double)step / loaded->span.steps;
    if (!spacing)
        return share;
    uint32_t i = 0;
    while (i + 1 < spacing->count && spacing->steps_before[i + 1] <= share * spacing->steps)
        i++;
    return (float)(spacing->starts[i] +
                   (share * spacing->steps - spacing->steps_before[i]) * spacing->strides[i]);
}

/* The polynomial about t, times `scale`, but for its first term. */
static void set_easing(float terms[4], struct easing value, double t, double scale) {
    double cube = value.lead + value.trail, square = -cube - value.lead;
    terms[1] = (float)(scale * (value.change + value.lead + t * (2 * square + 3 * cube * t)));
    terms[2] = (float)(scale * (square + 3 * cube * t));
    terms[3] = (float)(scale * cube);
}

/* Fitted to the rest of the span. The kernel sums v in another way where a span is not gentle. */
static void set_v_terms(float terms[4], const struct span *span, double t) {
    double rest = 1 - t, per_rest = 1 / rest, sums[4] = {0}, scale = 1;
    for (int k = 0; k < GAUSS_POINTS; k++) {
        double speed = v3_length(span_velocity(span, t + rest * gauss_nodes[k]));
        for (int i = 0; i < 4; i++)
            sums[i] += speed * v_weights[k][i];
    }
    for (int i = 0; i < 4; i++) {
        terms[i] = (float)(sums[i] * scale);
        scale *= per_rest;
    }
}

void tm_make_part(struct span_part *part, const struct spaced_span *loaded, double t,
                  const struct sections *sections) {
    const struct span *span = &loaded->span;
    float *run = part->run;
    double scale = 1 / sections->step, roll = easing_at(span->roll, t);
    trk_vec3 start = span_position(span, t), anchor = on_lattice(start, sections->step);
    v3_to_floats(v3_sub(anchor, sections->origin), run + RUN_ANCHOR);
    v3_to_floats(v3_scale(v3_sub(start, anchor), scale), run + RUN_C0);
    v3_to_floats(v3_scale(span_velocity(span, t), scale), run + RUN_C1);
    v3_to_floats(v3_scale(span_acceleration(span, t), scale / 2), run + RUN_C2);
    v3_to_floats(v3_scale(span->c[3], scale), run + RUN_C3);
    v3_to_floats(span->axis, run + RUN_AXIS);
    run[RUN_LEFT] = (float)(easing_at(span->left, t) * scale);
    run[RUN_RIGHT] = (float)(easing_at(span->right, t) * scale);
    run[RUN_ROLL] = (float)(roll - 2 * PI * nearest_whole(roll * (0.5 / PI)));
    set_easing(run + RUN_LEFT, span->left, t, scale);
    set_easing(run + RUN_RIGHT, span->right, t, scale);
    set_easing(run + RUN_ROLL, span->roll, t, 1);
    memset(run + RUN_V + 1, 0, 4 * sizeof *run);
    if (span->panels == 1 && part->end_section > part->first_section + 1)
        set_v_terms(run + RUN_V + 1, span, t);
    uint32_t joint = part->first_step < 0 ? (uint32_t)-part->first_step : 0;
    run[RUN_FIRST] = loaded->spacing ? 0 : (float)(part->first_section + joint);
    run[RUN_DT] = loaded->spacing ? 1 : 1 / (float)span->steps;
    part->spacing = loaded->spacing;
    part->flags = span->flags & ~(uint32_t)SPAN_LEVEL_MITRE; /* such a span starts in a block */
    part->steps = span->steps;
    part->t = (float)t;
}

uint32_t tm_steps_per_chunk(const struct mesh_settings *settings, const struct span_store *store,
                            size_t index) {
    struct spaced_span loaded;
    tm_load_spaced_span(&loaded, settings, store, index, true);
    double longest = loaded.spacing ? 0 : 1;
    for (uint32_t i = 0; loaded.spacing && i < loaded.spacing->count; i++)
        longest = greater(longest, loaded.spacing->strides[i] * loaded.spacing->steps);
    double extent = settings_step_rule(settings).extent;
    return (uint32_t)clamp(extent * loaded.span.steps / (loaded.span.reach * longest), 1,
                           CHUNK_QUADS);
}
