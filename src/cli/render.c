/* `trackmesh render`: the viewer's picture, as a PNG, with no display. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "cli/input.h"
#include "cli/picture.h"
#include "cli/report.h"
#include "gpu/headless.h"
#include "render/demo.h"
#include "render/image/legend.h"
#include "render/image/offscreen.h"
#include "viewer/model.h"

typedef struct job {
    const char *output;
    picture_options picture;
    bool angled;
    double angle[2]; /* degrees: the heading and the pitch */
    shape_options shape;
    trk_origin first_origin;
    const trk_origin *origin; /* the one above, or NULL */
    model subject;
    lap *line; /* NULL without --line */
    size_t channel;
    image result;
    value_range colour_range;
} job;

/* The first file that has a place on the Earth sets the frame for the rest. */
static trk_track *read_file(job *work, const char *file, trk_error *error) {
    trk_track *track = input_read_track(file, &work->shape, work->origin, error);
    if (track && !work->origin && trk_track_describe(track).origin) {
        work->first_origin = *trk_track_describe(track).origin;
        work->origin = &work->first_origin;
    }
    return track;
}

static bool add_file(job *work, trk_track *track, const char *file, trk_error *error) {
    trk_track *more = read_file(work, file, error);
    bool added = more != NULL;
    for (size_t path = 0; added && path < trk_track_describe(more).path_count; path++)
        added = copy_path(track, more, path, error);
    trk_track_destroy(more);
    return added;
}

static bool read_tracks(job *work, const arguments *args, trk_error *error) {
    trk_track *track = args->operand_count ? read_file(work, args->operands[0], error)
                                           : demo_create(&work->shape.read, error);
    for (size_t i = 1; track && i < args->operand_count; i++) {
        if (!add_file(work, track, args->operands[i], error)) {
            trk_track_destroy(track);
            return false;
        }
    }
    return track && model_open(&work->subject, track, &work->shape.mesh, error);
}

static bool read_line(job *work, trk_error *error) {
    if (!work->picture.line)
        return true;
    const model *subject = &work->subject;
    trk_track *source = input_read_line(work->picture.line, work->origin, error);
    work->line = source ? lap_create(source, subject->meshed, error) : NULL;
    trk_track_destroy(source);
    return work->line && picture_channel(&work->picture, work->line, &work->channel, error);
}

static bool draw_scene(job *work, scene *world, viewport port, trk_error *error) {
    const picture_options *picture = &work->picture;
    const model *subject = &work->subject;
    const lap_channel *channel = work->line ? &work->line->channels[work->channel] : NULL;
    shown_line line = {work->line, .channel = channel, channel ? channel->range : EMPTY_RANGE,
                       true};
    if (!scene_set_track(world, subject->meshed, error) ||
        !scene_set_laps(world, &(shown_laps){&line, .line_count = work->line != NULL}, error) ||
        !scene_upload(world, error))
        return false;

    scene_look look = picture->look;
    track_pick pick;
    trk_vec3 missed = {picture->mark[0], picture->mark[1], 0};
    if (picture->marked) {
        pick = track_pick_at(subject->meshed, missed.x, missed.y);
        missed.z = pick.location.z;
        look.highlight = pick.location.hit ? &pick.hit : NULL;
        look.miss = pick.location.hit ? NULL : &missed;
        if (look.miss)
            report_notice("the mark at %g,%g is off the track", missed.x, missed.y);
    }
    if (work->line || look.colour_by)
        port.bottom = legend_height(picture->width, picture->height);
    camera cam = camera_make(picture->view, port);
    if (work->angled) {
        cam.yaw = -work->angle[0] * (PI / 180);
        cam.pitch = work->angle[1] * (PI / 180);
    }
    scene_fit(world, &cam);
    bool drawn = scene_draw(world, &cam, &look, error);
    work->colour_range = scene_statistics(world).colour_range;
    return drawn;
}

static bool draw(job *work, trk_error *error) {
    gpu_headless context;
    if (!gpu_headless_open(&context, NULL, error))
        return false;
    offscreen target;
    scene *world = NULL;
    if (offscreen_open(&target, &context.driver, work->picture.width, work->picture.height, error))
        world = scene_create(&context.driver, work->picture.strategy, error);
    bool drawn = world && draw_scene(work, world, target.port, error) &&
                 offscreen_read(&target, &work->result, error);
    scene_destroy(world);
    offscreen_close(&target);
    gpu_headless_close(&context);
    return drawn;
}

static bool add_legends(job *work, trk_error *error) {
    legend legends[2];
    size_t count = 0;
    char title[TRK_MESSAGE_SIZE];
    if (work->line) {
        const lap_channel *channel = &work->line->channels[work->channel];
        snprintf(title, sizeof title, "line: %s", channel->name);
        legends[count++] = (legend){title, channel->range, work->line->outside_count > 0};
    }
    quantity kind = work->picture.look.colour_by;
    if (kind)
        legends[count++] = (legend){quantity_labels[kind], work->colour_range, false};
    return legend_paint(&work->result, legends, count, error);
}

/* Another extension is most likely a track's, which a slip must not overwrite. */
static bool check_output(const char *file, trk_error *error) {
    if (!file)
        return FAIL(error, TRK_ERROR_INPUT, "render needs a file to write: add -o OUT.png");
    const char *extension = strrchr(file, '.');
    if (extension && !strchr(extension, '/') && strcasecmp(extension, ".png") != 0)
        return FAIL(error, TRK_ERROR_INPUT, "%s: render writes PNG, so end the name with .png",
                    file);
    return true;
}

static bool parse_angle(job *work, const arguments *args, trk_error *error) {
    work->angled = option_given(args, "angle");
    if (!option_pair(args, "angle", work->angle, error))
        return false;
    if (work->angled && work->picture.view == CAMERA_TOP)
        return FAIL(error, TRK_ERROR_INPUT, "--angle turns the orbit view, not the top view");
    return (work->angle[1] >= 0 && work->angle[1] <= 90) ||
           FAIL(error, TRK_ERROR_INPUT, "--angle needs a pitch from 0 to 90 degrees");
}

static int run_render(const arguments *args) {
    job work = {.output = option_text(args, "output")};
    trk_error error;
    bool done = shape_parse(args, &work.shape, &error) &&
                picture_parse(args, &work.picture, &error) && parse_angle(&work, args, &error) &&
                check_output(work.output, &error) && read_tracks(&work, args, &error) &&
                read_line(&work, &error) && draw(&work, &error) && add_legends(&work, &error) &&
                image_write_png(&work.result, work.output, &error);
    free(work.result.pixels);
    lap_destroy(work.line);
    model_close(&work.subject);
    shape_free(&work.shape);
    return done ? STATUS_DONE : report_error(&error);
}

static const command_option options[] = {
    {"output", "OUT.png", "the file to write; - is standard output"},
    PICTURE_OPTIONS,
    {"angle", "H,P", "look H degrees clockwise from Y, and P degrees down"},
    {0},
};

const command render_command = {
    .name = "render",
    .usage = "[FILE...] -o OUT.png",
    .summary = "Draw tracks into a PNG file, with no display",
    .example = "render circuit.csv --view top --color curvature -o circuit.png",
    .options = options,
    .reads_tracks = true,
    .max_operands = SIZE_MAX,
    .run = run_render,
};
