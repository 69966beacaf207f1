/* trackmesh view: the window. */
#include <string.h>
#include <trackmesh/formats.h>

#include "base/fail.h"
#include "cli/input.h"
#include "cli/pick_row.h"
#include "cli/picture.h"
#include "cli/report.h"
#include "cli/shape.h"
#include "platform/file.h"
#include "viewer/viewer.h"

static void print_pick(size_t path, const trk_location *location) {
    pick_print_row(path, location);
    fflush(stdout);
}

static void print_notice(const char *text) {
    report_notice("%s", in_command_words(text).text);
}

static bool choose(const void *context, comparison *laps, const trk_meshed *track, chart *graph,
                   trk_error *error) {
    const picture_options *picture = context;
    if (!laps && (picture->channel || (picture->laps && !picture_wants_no_laps(picture))))
        return FAIL(error, TRK_ERROR_INPUT, "--%s needs a log, or a line from --line",
                    picture->channel ? "channel" : "laps");
    return (!laps || picture_choose_laps(picture, laps, track, error)) &&
           picture_choose_rows(picture, laps, graph, error);
}

static bool is_stream(const char *file) {
    return strcmp(file, "-") == 0 || kind_of_file(file) == KIND_PIPE;
}

/* A file whose name tells no format is taken for CSV. */
static bool cannot_grow(const char *file) {
    const trk_format *format = trk_format_find(TRK_FORMAT_READ, NULL, file);
    return format && !(format->traits & TRK_FORMAT_GROWS);
}

/* --live follows the last line if that is a pipe or if the track cannot grow; else the track. */
static bool choose_what_to_follow(viewer_desc *desc, trk_error *error) {
    const char *line = desc->line_count > 0 ? desc->lines[desc->line_count - 1] : NULL;
    if (line && desc->file_count > 0 && !is_stream(desc->files[0]) &&
        (is_stream(line) || cannot_grow(desc->files[0]))) {
        desc->live_cars = line;
        desc->line_count--;
        return true;
    }
    if (desc->file_count != 1)
        return FAIL(error, TRK_ERROR_INPUT,
                    "--live follows one file, or - for standard input; "
                    "for cars on a track, give TRACK --line - --live");
    if (desc->shape->scale != 0 || shape_changes_form(desc->shape))
        return FAIL(error, TRK_ERROR_INPUT,
                    "--live cannot scale, fit or otherwise reshape a track that is still arriving");
    desc->live_track = desc->files[0];
    desc->file_count = 0;
    return true;
}

static bool describe(const arguments *args, const shape_options *shape,
                     const picture_options *picture, const trk_read_desc *line_read,
                     viewer_desc *desc, trk_error *error) {
    bool sized = option_given(args, "size");
    *desc = (viewer_desc){.files = args->operands,
                          .file_count = args->operand_count,
                          .read = &shape->read,
                          .shape = &shape->reshape,
                          .mesh = shape->mesh,
                          .lines = picture->lines,
                          .line_count = picture->line_count,
                          .line_read = line_read,
                          .choose = choose,
                          .context = picture,
                          .names_laps = picture->laps != NULL,
                          .mark = picture->marked ? picture->mark : NULL,
                          .width = sized ? picture->width : 0,
                          .height = sized ? picture->height : 0,
                          .view = picture->view,
                          .has_view = picture->has_view,
                          .look = picture->look,
                          .has_quality = picture->has_quality,
                          .strategy = picture->strategy,
                          .controls_file = option_text(args, "list-controls"),
                          .on_click = option_given(args, "print-picks") ? print_pick : NULL,
                          .on_notice = print_notice};
    if (option_given(args, "live") && !choose_what_to_follow(desc, error))
        return false;
    picture_options fixed = *picture; /* live cars are no line */
    fixed.line_count = desc->line_count;
    desc->finds_laps = picture_may_show_laps(&fixed, shape);
    return option_integer(args, "frames", 1, UINT32_MAX, &desc->frames, error);
}

static bool show(viewer *v, const viewer_desc *desc, trk_error *error) {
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
    bool done = input_parse_options(args, &shape, &error) && picture_parse(args, &picture, &error);
    trk_read_desc line_read = {.columns = done ? picture.line_columns : NULL, .is_line = true};
    done = done && describe(args, &shape, &picture, &line_read, &desc, &error) &&
           (v = viewer_create(&desc, &error)) && show(v, &desc, &error);
    viewer_destroy(v);
    shape_free(&shape);
    return done ? STATUS_DONE : report_error(&error);
}

static const command_option options[] = {
    PICTURE_OPTIONS,
    {"live", NULL, "keep reading CSV as it arrives: the track, or cars from --line -"},
    {"print-picks", NULL, "print a row as `pick` does for every click"},
    {"list-controls", "FILE", "keep a list of the controls' names and places in FILE"},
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
