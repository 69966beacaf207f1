/* The steps that move knots and keep their order: scale, flat and heights. */
#include <trackmesh/read.h>

#include "track/models/models.h"
#include "track/profile.h"
#include "track/shape/steps.h"
#include "track/text.h"

#define WIDTH_PER_ROOT_SIZE 0.2 /* gives a 2.5 km circuit 10 m, and a 100 m model of it 2 m */
#define MAX_WIDTH_PER_SIZE 0.1

double tm_guess_width(double diagonal) {
    return tm_round_figure(
        lesser(WIDTH_PER_ROOT_SIZE * sqrt(diagonal), MAX_WIDTH_PER_SIZE * diagonal));
}

bool tm_scale_path(path_draft *draft) {
    const trk_read_desc *read = draft->wanted->read;
    const shape_tally *tally = draft->tally;
    double factor = draft->wanted->scale > 0 ? draft->wanted->scale : 1;
    double widening = read && read->width > 0 ? 1 : factor;
    for (trk_knot *knot = draft->knots; knot < draft->knots + draft->desc.knot_count; knot++) {
        bool guessed = tally->old_guess > 0 && 2 * knot->width_left == tally->old_guess &&
                       2 * knot->width_right == tally->old_guess;
        knot->position = v3_scale(knot->position, factor);
        knot->in = v3_scale(knot->in, factor);
        knot->out = v3_scale(knot->out, factor);
        knot->width_left = guessed ? tally->new_guess / 2 : knot->width_left * widening;
        knot->width_right = guessed ? tally->new_guess / 2 : knot->width_right * widening;
    }
    for (trk_prop_row *row = draft->props; row < draft->props + draft->details.prop_count; row++) {
        double *lengths[] = {&row->spacing, &row->from, &row->to,
                             &row->across,  &row->up,   &row->scatter};
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
            *lengths[i] *= factor;
        if (row->model != TRK_MODEL_NONE && tm_model_habits(row->model).road_width == 0)
            row->scale = factor * (row->scale > 0 ? row->scale : 1);
    }
    uint8_t parts[TRK_MAX_PROFILE_PARTS];
    draft->profile =
        tm_profile_transform(&draft->details.profile, read && read->profile ? 1 : factor, false,
                             parts, draft->allocator, draft->error);
    return draft->profile != NULL;
}

bool tm_flatten_path(path_draft *draft) {
    for (trk_knot *knot = draft->knots; knot < draft->knots + draft->desc.knot_count; knot++) {
        knot->position.z = knot->in.z = knot->out.z = knot->bank = 0;
        knot->up = (trk_vec3){0};
        knot->flags &= ~(uint32_t)TRK_KNOT_UP;
    }
    return true;
}

/* How much of its climb a handle can keep, on a span that climbs by `rise` from its knot. */
static double share_allowed(double climb, double rise) {
    return climb == 0 ? 1 : clamp(rise / climb, 0, 1);
}

/* Both handles of a knot keep the same share, so they stay in line. */
void tm_keep_heights_between(trk_knot *knots, size_t count, bool closed) {
    for (size_t i = 0; i < count; i++) {
        trk_knot *knot = &knots[i];
        double share = 1;
        if (knot->flags & TRK_KNOT_IN && (closed || i > 0))
            share = share_allowed(knot->in.z,
                                  knots[(i + count - 1) % count].position.z - knot->position.z);
        if (knot->flags & TRK_KNOT_OUT && (closed || i + 1 < count))
            share = lesser(share, share_allowed(knot->out.z, knots[(i + 1) % count].position.z -
                                                                 knot->position.z));
        knot->in.z *= share;
        knot->out.z *= share;
    }
}

/* The core sees to the knots without handles. A lone handle's mirror image must be limited too. */
bool tm_set_heights(path_draft *draft) {
    draft->desc.heights = *draft->wanted->heights;
    if (draft->desc.heights != TRK_HEIGHTS_MONOTONE)
        return true;
    for (size_t i = 0; i < draft->desc.knot_count; i++)
        if (draft->knots[i].flags & BOTH_HANDLES)
            draft->knots[i] = tm_knot_frozen(draft->old, i);
    tm_keep_heights_between(draft->knots, draft->desc.knot_count, draft->desc.closed);
    return true;
}
