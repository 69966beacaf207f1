/* `trackmesh render`: the viewer's picture, as a PNG, with no display. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "cli/input.h"
#include "cli/picture.h"
#include "cli/report.h"
#include "gpu/headless.h"
#include "render/demo.h"
#include "render/image/canvas.h"
#include "render/image/offscreen.h"
#include "render/image/report.h"
#include "viewer/edit/model.h"

/* A larger picture than this has thicker lines, as it has larger letters. */
static const double PLAIN_WIDTH = 1280, PLAIN_HEIGHT = 720;
static const double TALL_ASPECT = 2.6; /* a track that is less wide stands beside the cards */

/* Files that are read into one frame: the first that has a place on the Earth sets it. */
typedef struct file_set {
    trk_track **tracks;
    size_t count;
    bool has_origin;
    trk_origin origin;
} file_set;

typedef struct job {
    const char *output;
    picture_options picture;
    bool angled;
    double angle[2]; /* degrees: the heading and the pitch */
    double ride_s;
    shape_options shape;

    opened_track subject;
    comparison *laps; /* NULL without a line or a log */
    chart graph;
    image result;
    painter brush; /* zero if there is nothing to paint */
} job;

/* ---- What to draw ---------------------------------------------------------------------------- */

static const trk_origin *origin_of(const file_set *files) {
    return files->has_origin ? &files->origin : NULL;
}

/* There must be room for it. NULL is a failure to read. */
static bool keep_file(file_set *files, trk_track *track) {
    if (!track)
        return false;
    files->tracks[files->count++] = track;
    if (!files->has_origin && trk_track_describe(track).origin) {
        files->origin = *trk_track_describe(track).origin;
        files->has_origin = true;
    }
    return true;
}

static void drop_files(file_set *files) {
    while (files->count > 0)
        trk_track_destroy(files->tracks[--files->count]);
}

/* Takes the files. */
static bool compare(job *work, file_set *files, const char *const *names, trk_error *error) {
    comparison_desc desc = {files->tracks, names, files->count, work->subject.meshed,
                            work->shape.reshape.gate};
    files->count = 0;
    work->laps = comparison_create(&desc, error);
    return work->laps != NULL;
}

static bool may_be_logs(const job *work, const file_set *files) {
    for (size_t i = 0; i < files->count; i++)
        if (!may_be_log(files->tracks[i]))
            return false;
    return picture_may_show_laps(&work->picture, &work->shape);
}

/* Makes a track from the files' best lap, or else leaves them as they are. */
static bool try_as_logs(job *work, file_set *files, const char *const *names, trk_error *error) {
    size_t count = files->count;
    if (!compare(work, files, names, error))
        return false;
    if (comparison_has_subject(work->laps)) {
        work->subject.track = comparison_make_track(work->laps, error);
        return work->subject.track != NULL;
    }
    for (; files->count < count; files->count++)
        files->tracks[files->count] = comparison_release_log(work->laps, files->count);
    comparison_destroy(work->laps);
    work->laps = NULL;
    return true;
}

static void tell_outside(const char *file) {
    report_notice("%s is not drawn: it is outside the track's folder and the working folder; "
                  "--textures-from allows another",
                  file);
}

/* A rendered picture is handed on as an export is, so it must not show more of the user's files. */
static bool drop_outside_textures(trk_track *track, size_t index, trk_error *error) {
    trk_path_details details = trk_track_details(track, index);
    trk_material materials[TRK_MAX_MATERIALS];
    bool dropped = false;
    for (size_t i = 0; i < details.profile.material_count; i++) {
        materials[i] = details.profile.materials[i];
        if (materials[i].texture_is_outside) {
            tell_outside(materials[i].texture);
            materials[i].texture = NULL;
            dropped = true;
        }
    }
    if (!dropped)
        return true;
    details.profile.materials = materials;
    trk_path_desc path = trk_path_describe(trk_track_path(track, index));
    if (!trk_track_insert_path(track, index, &path, &details, error))
        return false;
    trk_track_remove_path(track, index + 1);
    return true;
}

/* The first file takes in the paths of the rest. */
static bool merge(job *work, file_set *files, trk_error *error) {
    trk_track *track = work->subject.track = files->tracks[0];
    files->tracks[0] = NULL;
    for (size_t i = 1; i < files->count; i++)
        for (size_t path = 0; path < trk_track_describe(files->tracks[i]).path_count; path++)
            if (!copy_path(track, files->tracks[i], path, error))
                return false;
    return true;
}

static bool open_track(job *work, const arguments *args, file_set *files, trk_error *error) {
    const char *const *names = (const char *const *)args->operands;
    for (size_t i = 0; i < args->operand_count; i++)
        if (!keep_file(files, input_read_track(names[i], &work->shape, origin_of(files), error)) ||
            !trk_track_may_overwrite(files->tracks[i], work->output, error))
            return false;
    if (!files->count) {
        work->subject.track = demo_create(&work->shape.read, error);
        if (!work->subject.track || !shape_apply(work->subject.track, &work->shape, error))
            return false;
    } else if (may_be_logs(work, files) && !try_as_logs(work, files, names, error)) {
        return false;
    }
    if (files->count && !merge(work, files, error))
        return false;
    drop_files(files);
    if (!trk_track_may_overwrite(work->subject.track, work->output, error))
        return false;
    for (size_t i = 0; i < trk_track_describe(work->subject.track).path_count; i++)
        if (!drop_outside_textures(work->subject.track, i, error))
            return false;
    work->subject.meshed = input_mesh(args->operand_count ? names[0] : "the demo",
                                      work->subject.track, &work->shape, error);
    return work->subject.meshed != NULL;
}

static bool open_lines(job *work, file_set *files, trk_error *error) {
    const picture_options *picture = &work->picture;
    bool track_has_origin = files->has_origin;
    for (size_t i = 0; i < picture->line_count; i++)
        if (!keep_file(files, input_read_points(picture->lines[i], picture->line_columns,
                                                origin_of(files), error)))
            return false;
    if (files->has_origin && !track_has_origin)
        report_notice("%s: the track has no place on the Earth, so the line starts at (0, 0)",
                      input_name(picture->lines[0]));
    return !picture->line_count || compare(work, files, picture->lines, error);
}

static bool open_files(job *work, const arguments *args, trk_error *error) {
    file_set files = {.tracks = calloc(args->operand_count + MAX_LINES, sizeof *files.tracks)};
    bool opened = (files.tracks || fail_memory(error)) && open_track(work, args, &files, error) &&
                  open_lines(work, &files, error);
    drop_files(&files);
    free(files.tracks);
    return opened;
}

/* Among laps, a whole file is a surprise: it may be of another circuit. */
static void tell_of_whole_files(const comparison *laps) {
    for (size_t i = 0; i < laps->chosen_count; i++) {
        const lap_entry *entry = &laps->entries[laps->chosen[i].entry];
        if (!entry->timing && (laps->made_track || laps->timing.lap_count))
            report_notice("%s has no whole lap here, so all of it is shown",
                          input_name(laps->files[entry->log]));
    }
}

/* One line on a given track is drawn whole, and has no chart unless that is asked for. */
static bool choose_laps(job *work, trk_error *error) {
    picture_options picture = work->picture;
    comparison *laps = work->laps;
    if (!laps && ((picture.laps && !picture_wants_no_laps(&picture)) || picture.channel))
        return FAIL(error, TRK_ERROR_INPUT,
                    "--%s needs --line FILE, or a log in place of the track",
                    picture.channel ? "channel" : "laps");
    bool is_plain = laps && picture.line_count == 1 && !picture.laps;
    if (is_plain && laps->timing.lap_count > 1)
        report_notice("%s has %zu whole laps; --laps best,1 would compare two",
                      input_name(picture.lines[0]), laps->timing.lap_count);
    picture.laps = is_plain ? "none" : picture.laps;
    picture.chart = is_plain && !picture.chart ? "none" : picture.chart;
    if (laps && !picture_choose_laps(&picture, laps, work->subject.meshed, error))
        return false;
    if (laps && !picture.laps)
        tell_of_whole_files(laps);
    return picture_choose_rows(&picture, laps, &work->graph, error) &&
           chart_refresh(&work->graph, laps, work->subject.meshed, error);
}

/* ---- Drawing it ------------------------------------------------------------------------------ */

static bool fill_scene(job *work, scene *world, trk_error *error) {
    const trk_picture *plan = trk_track_get_settings(work->subject.track).picture;
    shown_laps shown = work->laps ? comparison_show(work->laps) : (shown_laps){0};
    trk_error cause;
    if (!scene_set_track(world, work->subject.meshed, error) ||
        !scene_set_laps(world, &shown, error) || !scene_upload(world, error))
        return false;
    if (plan && plan->is_outside)
        tell_outside(plan->file);
    else if (plan && !scene_set_picture(world, plan, plan->file, &cause))
        report_notice("%s", cause.message);
    const char *notice = scene_take_notice(world);
    if (notice)
        report_notice("%s", notice);
    return true;
}

/* Along the first path. */
static void ride(camera *cam, const trk_meshed *meshed, double s) {
    trk_meshed_info info = trk_meshed_describe(meshed);
    trk_meshed_path path;
    if (info.path_count && trk_meshed_find(meshed, trk_meshed_id(meshed, 0), &path))
        camera_ride(cam, path.mesh, trk_track_details(info.track, 0).profile.kind, s - path.start);
}

static camera aim(const job *work, const scene *world, const report *page, viewport port) {
    const picture_options *picture = &work->picture;
    bool is_map = work->laps && work->laps->made_track && !picture->has_view && !work->angled;
    camera_mode mode = is_map ? CAMERA_TOP : picture->view;
    trk_vec3 size = v3_sub(scene_bounds(world).max, scene_bounds(world).min);
    if (work->brush.context)
        port = report_scene_area(page, &work->brush, port,
                                 mode != CAMERA_SIDE && size.x < TALL_ASPECT * size.y);
    port.line_scale = greater(lesser(port.width / PLAIN_WIDTH, port.height / PLAIN_HEIGHT), 1);
    camera cam = camera_make(mode, port);
    if (work->angled || mode == CAMERA_SIDE) {
        cam.yaw = -work->angle[0] * (PI / 180);
        cam.pitch = work->angle[1] * (PI / 180);
    }
    scene_fit(world, &cam);
    if (mode == CAMERA_RIDE)
        ride(&cam, work->subject.meshed, work->ride_s);
    return cam;
}

static bool draw_scene(const job *work, scene *world, const camera *cam, trk_error *error) {
    const picture_options *picture = &work->picture;
    scene_look look = picture->look;
    track_pick pick;
    trk_vec3 missed = {picture->mark[0], picture->mark[1], 0};
    if (picture->marked) {
        pick = track_pick_at(work->subject.meshed, missed.x, missed.y);
        missed.z = pick.location.z;
        look.highlight = pick.location.hit ? &pick.hit : NULL;
        look.miss = pick.location.hit ? NULL : &missed;
        if (look.miss)
            report_notice("the mark at %g,%g is off the track", missed.x, missed.y);
    }
    return scene_draw(world, cam, &look, error);
}

static bool draw_page(job *work, scene *world, const offscreen *target, trk_error *error) {
    report page = {work->subject.meshed, work->laps, &work->graph,
                   .colour_by = work->picture.look.colour_by};
    work->result = (image){work->picture.width, work->picture.height, NULL};
    if (!fill_scene(work, world, error) ||
        (!report_is_blank(&page) && !canvas_open(&work->brush, &work->result, error)))
        return false;
    camera cam = aim(work, world, &page, target->port);
    if (!draw_scene(work, world, &cam, error) || !offscreen_read(target, &work->result, error))
        return false;
    page.colour_range = scene_statistics(world).colour_range;
    if (work->brush.context)
        report_paint(&page, &work->brush, &cam);
    return true;
}

static bool draw(job *work, trk_error *error) {
    gpu_headless context;
    if (!gpu_headless_open(&context, NULL, error))
        return false;
    /* One frame has no use for the spare copies that the default strategy keeps. */
    const gpu_strategy *strategy =
        work->picture.strategy ? work->picture.strategy : gpu_strategy_find("sub-data", NULL);
    offscreen target;
    scene *world = NULL;
    if (offscreen_open(&target, &context.driver, work->picture.width, work->picture.height, error))
        world = scene_create(&context.driver, strategy, error);
    bool drawn = world && draw_page(work, world, &target, error);
    scene_destroy(world);
    offscreen_close(&target);
    gpu_headless_close(&context);
    return drawn;
}

/* ---- The command ----------------------------------------------------------------------------- */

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
    if (work->angled && (work->picture.view == CAMERA_TOP || work->picture.view == CAMERA_RIDE))
        return FAIL(error, TRK_ERROR_INPUT, "--angle turns the orbit view, not the %s view",
                    work->picture.view == CAMERA_TOP ? "top" : "ride");
    if (work->picture.view == CAMERA_SIDE && work->angle[1] != 0)
        return FAIL(error, TRK_ERROR_INPUT,
                    "the side view is level, so --angle needs a pitch of 0");
    return (work->angle[1] >= 0 && work->angle[1] <= 90) ||
           FAIL(error, TRK_ERROR_INPUT, "--angle needs a pitch from 0 to 90 degrees");
}

static bool parse_ride(job *work, const arguments *args, trk_error *error) {
    if (option_given(args, "at") && work->picture.view != CAMERA_RIDE)
        return FAIL(error, TRK_ERROR_INPUT, "--at needs --view ride");
    return option_number(args, "at", 0, TRK_MAX_COORDINATE, &work->ride_s, error);
}

static int run_render(const arguments *args) {
    job work = {.output = option_text(args, "output")};
    trk_error error;
    bool done = input_parse_options(args, &work.shape, &error) &&
                picture_parse(args, &work.picture, &error) && parse_angle(&work, args, &error) &&
                parse_ride(&work, args, &error) && check_output(work.output, &error) &&
                open_files(&work, args, &error) && choose_laps(&work, &error) &&
                draw(&work, &error) && image_write_png(&work.result, work.output, &error);
    canvas_close(&work.brush);
    free(work.result.pixels);
    chart_free(&work.graph);
    comparison_destroy(work.laps);
    input_close(&work.subject);
    shape_free(&work.shape);
    return done ? STATUS_DONE : report_error(&error);
}

static const command_option options[] = {
    {"output", "OUT.png", "the file to write; - is standard output"},
    PICTURE_OPTIONS,
    {"angle", "H,P", "look H degrees clockwise from Y, and P degrees down"},
    {"at", "S", "with --view ride: the metres along the first path (default 0)"},
    {0},
};

const command render_command = {
    .name = "render",
    .usage = "[FILE...] -o OUT.png",
    .summary = "Draw tracks, or the laps of logs, into a PNG file, with no display",
    .example = "render circuit.csv --view top --color curvature -o circuit.png",
    .options = options,
    .reads_tracks = true,
    .max_operands = SIZE_MAX,
    .run = run_render,
};
