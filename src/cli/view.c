/* trackmesh view: the window. */
#include "base/fail.h"
#include "cli/pick_row.h"
#include "cli/picture.h"
#include "cli/report.h"
#include "cli/shape.h"
#include "viewer/viewer.h"

static void print_pick(size_t path, const trk_location *location) {
    pick_print_row(path, location);
    fflush(stdout);
}

static void print_notice(const char *text) {
    report_notice("%s", text);
}

static bool describe(const arguments *args, const shape_options *shape,
                     const picture_options *picture, viewer_desc *desc, trk_error *error) {
    bool sized = option_given(args, "size");
    *desc = (viewer_desc){.files = args->operands,
                          .file_count = args->operand_count,
                          .live = option_given(args, "live"),
                          .read = &shape->read,
                          .mesh = shape->mesh,
                          .line = picture->line,
                          .mark = picture->marked ? picture->mark : NULL,
                          .width = sized ? picture->width : 0,
                          .height = sized ? picture->height : 0,
                          .view = picture->view,
                          .look = picture->look,
                          .strategy = picture->strategy,
                          .on_click = option_given(args, "print-picks") ? print_pick : NULL,
                          .on_notice = print_notice};
    if (desc->live && desc->file_count != 1)
        return FAIL(error, TRK_ERROR_INPUT, "--live follows one file, or - for standard input");
    return option_integer(args, "frames", 1, UINT32_MAX, &desc->frames, error);
}

static bool show(viewer *v, const viewer_desc *desc, const picture_options *picture,
                 trk_error *error) {
    size_t channel;
    if (viewer_lap(v)) {
        if (!picture_channel(picture, viewer_lap(v), &channel, error))
            return false;
        viewer_show_channel(v, channel);
    }
    if (!viewer_open_window(v, error))
        return false;
    if (desc->on_click) {
        pick_print_header();
        fflush(stdout);
    }
    return viewer_run(v, error);
}

static int run(const arguments *args) {
    trk_error error;
    shape_options shape;
    picture_options picture;
    viewer_desc desc;
    viewer *v = NULL;
    bool done = shape_parse(args, &shape, &error) && picture_parse(args, &picture, &error) &&
                describe(args, &shape, &picture, &desc, &error) &&
                (v = viewer_create(&desc, &error)) && show(v, &desc, &picture, &error);
    viewer_destroy(v);
    shape_free(&shape);
    return done ? STATUS_DONE : report_error(&error);
}

static const command_option options[] = {
    PICTURE_OPTIONS,
    {"live", NULL, "keep reading rows of CSV as they arrive"},
    {"print-picks", NULL, "print a row as `pick` does for every click"},
    {"frames", "N", "draw N frames and exit"},
    {0},
};

const command view_command = {
    .name = "view",
    .usage = "[FILE...]",
    .summary = "Show and edit tracks in a window; with no file, a demo",
    .example = "view track.csv --line lap.csv --view top",
    .options = options,
    .reads_tracks = true,
    .max_operands = SIZE_MAX,
    .run = run,
};
