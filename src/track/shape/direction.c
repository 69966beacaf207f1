/* Driving the same surface the other way, or from another start. */
#include <trackmesh/query.h>

#include "base/fail.h"
#include "platform/memory.h"
#include "track/profile.h"
#include "track/shape/steps.h"

#define SAME_NORMAL 1e-4
#define AT_KNOT 1e-6    /* of a span: a start this near to a knot is that knot */
#define PROP_SLACK 1e-3 /* of a row's spacing, past its last prop */

trk_mesh *tm_rough_mesh(trk_path *path, trk_error *error) {
    return trk_mesh_create(path, &(trk_mesh_desc){.subdivisions = 1, .threads = 1}, error);
}

static bool start_places(path_draft *draft) {
    draft->places =
        tm_allocate(draft->allocator, draft->desc.knot_count + 1, sizeof *draft->places);
    return draft->places || fail_memory(draft->error);
}

/* ---- Frames ---------------------------------------------------------------------------------- */

static bool is_level(const trk_knot *knots, size_t count) {
    for (const trk_knot *knot = knots; knot < knots + count; knot++)
        if (knot->position.z != knots->position.z || knot->flags & TRK_KNOT_UP ||
            (knot->flags & BOTH_HANDLES && (knot->in.z != 0 || knot->out.z != 0)))
            return false;
    return true;
}

static trk_sample sample_place(const trk_mesh *mesh, double place) {
    return trk_mesh_sample_span(mesh, (size_t)place, place - floor(place));
}

/* The last knot of an open path starts no span. */
static trk_sample sample_knot(const trk_mesh *mesh, const trk_path_desc *desc, double place) {
    return !desc->closed && place + 1 == (double)desc->knot_count
               ? trk_mesh_sample_span(mesh, desc->knot_count - 2, 1)
               : sample_place(mesh, place);
}

/* Sets `*turned` to whether the draft's surface faces another way than the old one, at any knot. */
static bool compare_frames(path_draft *draft, const trk_mesh *old, bool *turned) {
    trk_path_desc old_desc = trk_path_describe(draft->old);
    draft->desc.knots = draft->knots;
    trk_path *path = trk_path_create(&draft->desc, draft->error);
    trk_mesh *mesh = path ? tm_rough_mesh(path, draft->error) : NULL;
    *turned = false;
    for (size_t i = 0; mesh && !*turned && i < draft->desc.knot_count; i++) {
        trk_sample was = sample_knot(old, &old_desc, draft->places[i]);
        trk_sample is = sample_knot(mesh, &draft->desc, (double)i);
        bool on_corner = 1 - fabs(v3_dot(was.tangent, is.tangent)) > SAME_NORMAL * SAME_NORMAL;
        *turned =
            !on_corner && v3_distance(up_before_bank(&was), up_before_bank(&is)) > SAME_NORMAL;
    }
    bool done = mesh != NULL;
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
    return done;
}

/* A transported frame depends on where it starts. If that has turned the surface, the first knot is
 * pinned as it was, and if that is not enough, all are. */
static bool keep_frames(path_draft *draft, const trk_mesh *old) {
    trk_path_desc old_desc = trk_path_describe(draft->old);
    bool turned =
        old_desc.frame != TRK_FRAME_FIXED && !is_level(old_desc.knots, old_desc.knot_count);
    for (int all = 0; turned && all < 2; all++) {
        if (!compare_frames(draft, old, &turned))
            return false;
        for (size_t i = 0; turned && i < (all ? draft->desc.knot_count : 1); i++) {
            trk_sample was = sample_knot(old, &old_desc, draft->places[i]);
            draft->knots[i].up = up_before_bank(&was);
            draft->knots[i].flags |= TRK_KNOT_UP;
        }
    }
    return true;
}

/* ---- Props ----------------------------------------------------------------------------------- */

/* Makes each row name the places where its props now stand, with s counted from the old `start`,
 * forwards if `sense` is 1 and backwards if it is -1. */
static void keep_props(path_draft *draft, const trk_mesh *old, double start, double sense) {
    double length = trk_mesh_describe(old).length;
    for (trk_prop_row *row = draft->props; row < draft->props + draft->details.prop_count; row++) {
        trk_prop first;
        size_t count = trk_props_place(old, row, &first, 1);
        if (count == 0)
            continue;
        double extent = (double)(count - 1) * row->spacing;
        double from = sense > 0 ? first.s - start : start - first.s - extent;
        row->from = draft->desc.closed ? from - floor(from / length) * length : greater(from, 0);
        row->to = row->spacing > 0 ? row->from + extent + PROP_SLACK * row->spacing : 0;
        if (draft->desc.closed && row->to > length)
            row->to -= length;
        if (sense < 0) {
            row->anchor = row->anchor == TRK_ANCHOR_LEFT    ? TRK_ANCHOR_RIGHT
                          : row->anchor == TRK_ANCHOR_RIGHT ? TRK_ANCHOR_LEFT
                                                            : TRK_ANCHOR_CENTRE;
            row->across = 0 - row->across;
            row->turn = remainder(row->turn + PI, 2 * PI);
        }
    }
}

/* ---- Reversing ------------------------------------------------------------------------------- */

/* Mirroring numbers the profile's parts anew. */
static bool mirror_profile(path_draft *draft) {
    uint8_t numbers[TRK_MAX_PROFILE_PARTS];
    draft->profile = tm_profile_transform(&draft->details.profile, 1, true, numbers,
                                          draft->allocator, draft->error);
    if (!draft->profile)
        return false;
    size_t part_count = 0;
    while (part_count < TRK_MAX_PROFILE_PARTS && trk_profile_part(draft->profile, part_count))
        part_count++;
    for (trk_knot *knot = draft->knots; knot < draft->knots + draft->desc.knot_count; knot++) {
        uint32_t absent = knot->absent_parts;
        knot->absent_parts = 0;
        for (size_t part = 0; part < part_count; part++)
            knot->absent_parts |= (absent >> part & 1) << numbers[part];
    }
    return true;
}

/* A loop keeps its start. If its last knot repeats the first, that one now leads. */
bool tm_reverse_path(path_draft *draft) {
    const trk_knot *old = trk_path_describe(draft->old).knots;
    size_t count = draft->desc.knot_count;
    if (count < 2)
        return true;
    if (!start_places(draft))
        return false;
    size_t leader = draft->desc.closed && !is_same_place(old, &old[count - 1]) ? count : count - 1;
    for (size_t i = 0; i < count; i++) {
        size_t index = (leader - i) % count;
        draft->knots[i] = turned_round(old[index]);
        copy_span_details(&draft->knots[i], &old[(index + count - 1) % count]);
        draft->places[i] = (double)index;
    }
    draft->mirror_time = true;
    trk_mesh *mesh = tm_rough_mesh(draft->old, draft->error);
    bool done = mesh && mirror_profile(draft) && keep_frames(draft, mesh);
    if (done)
        keep_props(draft, mesh, trk_mesh_describe(mesh).length, -1);
    trk_mesh_destroy(mesh);
    return done;
}

/* ---- Another start --------------------------------------------------------------------------- */

/* Freezes the knot `index` of the draft, and those that repeat it on the side `step`. On a smooth
 * curve, each that is frozen would move the next a little, so all are. */
static void freeze(path_draft *draft, size_t index, ptrdiff_t step) {
    const trk_knot *first = &draft->knots[index];
    bool all = draft->desc.curve == TRK_CURVE_SMOOTH;
    for (; index > 0 && index < draft->desc.knot_count &&
           (all || is_same_place(first, &draft->knots[index]));
         index += (size_t)step)
        draft->knots[index] = tm_knot_frozen(draft->old, (size_t)draft->places[index]);
}

/* The draft's knot 0 is to cut the span from its last knot to knot 1, without changing its shape.
 */
static void cut_span(path_draft *draft, trk_sample start) {
    double t = start.t;
    size_t last = draft->desc.knot_count - 1;
    freeze(draft, 1, 1);
    freeze(draft, last, -1);
    trk_knot *from = &draft->knots[last];
    trk_knot *to = &draft->knots[1];
    bezier curve = bezier_between(from, to);
    bezier_cut cut = cut_bezier(&curve, t);
    trk_knot *knot = draft->knots;
    *knot = tm_knot_between(from, to, t);
    knot->width_left = start.width_left;
    knot->width_right = start.width_right;
    knot->bank = start.bank;
    knot->position = cut.point;
    knot->in = v3_sub(cut.before, cut.point);
    knot->out = v3_sub(cut.after, cut.point);
    knot->flags = BOTH_HANDLES | (from->flags & TRK_KNOT_RAISED);
    from->out = v3_scale(from->out, t);
    to->in = v3_scale(to->in, 1 - t);
    draft->places[0] = (double)start.span + t;
}

static void start_at(path_draft *draft, trk_sample start) {
    const trk_knot *old = trk_path_describe(draft->old).knots;
    size_t count = draft->desc.knot_count;
    bool cuts = start.t > AT_KNOT && start.t < 1 - AT_KNOT;
    size_t first = start.span + (start.t > AT_KNOT);
    for (size_t i = 0; i < count; i++) {
        draft->knots[i + cuts] = old[(first + i) % count];
        draft->places[i + cuts] = (double)((first + i) % count);
    }
    draft->desc.knot_count += cuts;
    if (cuts)
        cut_span(draft, start);
}

bool tm_restart_path(path_draft *draft) {
    if (draft->index > 0)
        return true;
    if (!draft->desc.closed)
        return FAIL(draft->error, TRK_ERROR_INPUT,
                    "the option `start` needs a loop, and the first path is open; the option "
                    "`closed` makes it one");
    trk_mesh *mesh = tm_rough_mesh(draft->old, draft->error);
    bool done = mesh != NULL;
    if (done && trk_mesh_describe(mesh).length > 0) {
        trk_sample start = trk_mesh_sample(mesh, draft->wanted->start);
        done = start_places(draft);
        if (done) {
            start_at(draft, start);
            keep_props(draft, mesh, start.s, 1);
            done = keep_frames(draft, mesh);
        }
    }
    trk_mesh_destroy(mesh);
    return done;
}
