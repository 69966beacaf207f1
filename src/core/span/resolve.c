/* The handles of one knot of a path, as its meshes have them. */
#include "core/kernel/kernel.h"
#include "core/path/path.h"

static struct points points_of(const trk_path *path) {
    const char *knots = (const char *)path->knots;
    return (struct points){.first_x = knots + offsetof(trk_knot, position),
                           .first_flags = knots + offsetof(trk_knot, flags),
                           .first_in = knots + offsetof(trk_knot, in),
                           .first_out = knots + offsetof(trk_knot, out),
                           .knot_bytes = sizeof(trk_knot),
                           .axis_bytes = sizeof(double),
                           .flag_bytes = sizeof(trk_knot),
                           .count = path->knot_count,
                           .closed = path->closed,
                           .curve = path->curve,
                           .heights = path->heights};
}

/* The chord keeps its full precision, as in load.c. */
static trk_vec3 smooth_handle(const struct window *window, const struct points *points, bool out) {
    size_t chord = WINDOW_BODY - !out, span = window->spans[chord];
    if (span == NO_CHORD)
        return (trk_vec3){0};
    double lead[3];
    for (size_t axis = 0, i = chord; axis < 3; axis++, i += WINDOW_ROW)
        lead[axis] = window->velocities[!out][i] - window->chords[i];
    return v3_scale(v3_add(chord_vector(points, span), (trk_vec3){lead[0], lead[1], lead[2]}),
                    out ? 1.0 / 3 : -1.0 / 3);
}

trk_knot trk_path_resolve_knot(const trk_path *path, size_t index) {
    const struct points points = points_of(path);
    trk_knot knot = path->knots[index];
    if (path->curve == TRK_CURVE_SMOOTH && !(knot.flags & BOTH_HANDLES)) {
        struct window window;
        tm_window_gather(&window, &points, index, index + 1);
        tm_window_complete(&window, &points, WINDOW_BODY, WINDOW_BODY + window.count, index);
        tm_kernel_for(TRK_ISA_BEST)->shape(&window);
        knot.in = smooth_handle(&window, &points, false);
        knot.out = smooth_handle(&window, &points, true);
        return knot;
    }
    struct chord before = chord_beside(&points, index, false);
    struct chord after = chord_of(chord_vector(&points, index));
    if (after.length == 0)
        after = chord_beside(&points, index, true);
    if (knot.flags & BOTH_HANDLES) {
        knot.in = given_handle(&points, index, v3_scale(before.direction, before.length), false);
        knot.out = given_handle(&points, index, v3_scale(after.direction, after.length), true);
    } else {
        knot.in = automatic_handle(&points, before, after, false);
        knot.out = automatic_handle(&points, after, before, true);
    }
    return knot;
}
