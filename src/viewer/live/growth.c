/* Rows become knots. */
#include "viewer/live/growth.h"

#include <string.h>

static const double DEFAULT_WIDTH = 4; /* the track's size is not known in time to suit it */

typedef struct growth {
    editor *ed;
    size_t path; /* of the last row, which is nearly always that of the next */
    bool grown;
} growth;

static bool add_path(trk_track *track, const feed *from, const char *name, trk_error *error) {
    trk_rows_info info = trk_rows_describe(from->reader);
    const trk_read_desc *options = &from->options;
    trk_frame usual_frame = info.origin ? TRK_FRAME_FIXED : TRK_FRAME_AUTO;
    trk_path_desc desc = {.closed = options->closure == TRK_CLOSURE_CLOSED,
                          .curve = options->curve ? *options->curve : TRK_CURVE_SMOOTH,
                          .frame = options->frame ? *options->frame : usual_frame};
    trk_channel channels[TRK_MAX_COLUMNS];
    for (size_t i = 0; i < info.channel_count; i++)
        channels[i] = (trk_channel){.name = info.channel_names[i]};
    trk_path_details details = {.name = name,
                                .channels = channels,
                                .channel_count = info.channel_count,
                                .meanings = info.meanings};
    if (options->profile)
        details.profile = *options->profile;
    return trk_track_insert_path(track, trk_track_describe(track).path_count, &desc, &details,
                                 error);
}

/* Searches onwards from the last row's path. */
static bool find_path(growth *g, const feed *from, const char *name, trk_error *error) {
    trk_track *track = g->ed->model.track;
    size_t count = trk_track_describe(track).path_count;
    for (size_t i = 0; i < count; i++) {
        size_t path = (g->path + i) % count;
        if (strcmp(trk_track_details(track, path).name, name) == 0) {
            g->path = path;
            return true;
        }
    }
    g->path = count;
    return add_path(track, from, name, error);
}

static bool start_track(editor *ed, const feed *from, trk_error *error) {
    trk_track *track = trk_track_create(trk_rows_describe(from->reader).origin, error);
    return track && editor_open(ed, track, &ed->model.options, error);
}

static trk_row_result take_row(void *context, const feed *from, const trk_row *row,
                               trk_error *error) {
    growth *g = context;
    if ((from->row_count == 0 && !start_track(g->ed, from, error)) ||
        !find_path(g, from, row->path, error))
        return TRK_ROW_FAILED;
    trk_knot knot = row->knot;
    if (!row->has_width)
        knot.width_left = knot.width_right = DEFAULT_WIDTH / 2;
    trk_track *track = g->ed->model.track;
    size_t end = trk_path_describe(trk_track_path(track, g->path)).knot_count;
    g->grown = true;
    return trk_track_splice(track, g->path, end, 0, &knot, 1, row->values, error) ? TRK_ROW_READY
                                                                                  : TRK_ROW_FAILED;
}

bool grow_track(feed *from, editor *ed, double seconds, trk_error *error) {
    growth g = {.ed = ed};
    bool read = feed_poll(from, take_row, &g, seconds, error);
    /* The rows before a failure are shown too. */
    if (g.grown && !model_refresh_unlogged(&ed->model, read ? error : NULL)) {
        feed_stop(from);
        return false;
    }
    return read;
}
