/* Paths: chains of cubic Bézier spans through knots. A splice is the only way to change one. */
#ifndef TRACKMESH_PATH_H
#define TRACKMESH_PATH_H

#include <trackmesh/host.h>

#define TRK_MAX_KNOTS 32000000
#define TRK_MAX_COORDINATE 1e9 /* bounds the size of every number in a knot */

/* A knot's flags. The first three say which of its optional vectors are given. */
enum {
    TRK_KNOT_IN = 1,
    TRK_KNOT_OUT = 2,
    TRK_KNOT_UP = 4,
    TRK_KNOT_RAISED = 8 /* the span that starts here stands on supports; see ground.h */
};

typedef struct trk_knot {
    trk_vec3 position;
    trk_vec3 in, out; /* Bézier handles, relative to the position; automatic unless flagged */
    trk_vec3 up;      /* pins the frame, before the bank, if flagged */
    double width_left, width_right;
    double bank; /* positive lifts the left edge; never wrapped */
    uint32_t flags;
    /* Bit i leaves the profile's part i out of the span that starts here. A meshed track applies
     * it; a mesh alone has every part. */
    uint32_t absent_parts;
} trk_knot;

/* How knots without handles are joined. */
typedef enum trk_curve {
    TRK_CURVE_SPLINE, /* centripetal Catmull-Rom */
    TRK_CURVE_POLYLINE,
    TRK_CURVE_SMOOTH /* as a road runs: curvature, width and bank pass the knots without a jolt */
} trk_curve;

/* Which way is sideways, before the bank. */
typedef enum trk_frame {
    TRK_FRAME_AUTO,     /* level, but transported near the vertical and between pinned knots */
    TRK_FRAME_FIXED,    /* level, and never upside down */
    TRK_FRAME_TRANSPORT /* rotation-minimising */
} trk_frame;

/* How height runs between knots without handles. */
typedef enum trk_heights {
    TRK_HEIGHTS_SPLINE,  /* as x and y do, so a crest can rise above its knots */
    TRK_HEIGHTS_MONOTONE /* it stays between the heights of a span's two knots */
} trk_heights;

typedef struct trk_path_desc {
    const trk_knot *knots;
    size_t knot_count; /* may be 0 */
    bool closed;
    trk_curve curve;
    trk_frame frame;
    const trk_host *host; /* optional */
    trk_heights heights;
} trk_path_desc;

typedef struct trk_path trk_path;

/* Whether a path would take these knots. The message counts them from `first_number`. Errors: INPUT
 * for a number that is not finite, a negative width or a zero up vector; LIMIT. */
TRK_API bool trk_knots_check(const trk_knot *knots, size_t count, size_t first_number,
                             trk_error *error);

/* Errors: those of trk_knots_check; INPUT for a bad option; MEMORY. */
TRK_API trk_path *trk_path_create(const trk_path_desc *desc, trk_error *error);

/* Accepts NULL. The path's meshes stay usable, as they were at their last update. */
TRK_API void trk_path_destroy(trk_path *path);

/* What would create this path again. Its `knots` are valid until the next splice, and its `host` as
 * long as the path. */
TRK_API trk_path_desc trk_path_describe(const trk_path *path);

/* Replaces `remove_count` knots from `first` with `knot_count` new ones, which must not lie in the
 * path's own array. Each mesh of the path notes the change for its next update, so none may be
 * updating meanwhile. Errors: those of trk_path_create, and INPUT for a range past the end. */
TRK_API bool trk_path_splice(trk_path *path, size_t first, size_t remove_count,
                             const trk_knot *knots, size_t knot_count, trk_error *error);

/* The knot at `index`, which must exist, with `in` and `out` set to the handles in use, whether
 * given or automatic. Its flags are unchanged. */
TRK_API trk_knot trk_path_resolve_knot(const trk_path *path, size_t index);

#endif
