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
#include "render/image/page.h"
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

typedef struct render_task {
    const char *output;
    picture_options picture;
    bool angled;
    double angle[2]; /* degrees: the heading and the pitch */
    double ride_s;
    bool asks_for_ground;
    shape_options shape;

    opened_track subject;
    comparison *laps; /* NULL without a line or a log */
    chart graph;
    image result;
    painter brush; /* zero if there is nothing to paint */
} render_task;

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
static bool compare(render_task *task, file_set *files, const char *const *names,
                    trk_error *error) {
    comparison_desc desc = {files->tracks, names, files->count, task->subject.meshed,
                            task->shape.reshape.gate};
    files->count = 0;
    task->laps = comparison_create(&desc, error);
    return task->laps != NULL;
}

static bool may_be_logs(const render_task *task, const file_set *files) {
    for (size_t i = 0; i < files->count; i++)
        if (!may_be_log(files->tracks[i]))
            return false;
    return picture_may_show_laps(&task->picture, &task->shape);
}

/* Makes a track from the files' best lap, or else leaves them as they are. */
static bool try_as_logs(render_task *task, file_set *files, const char *const *names,
                        trk_error *error) {
    size_t count = files->count;
    if (!compare(task, files, names, error))
        return false;
    if (comparison_has_subject(task->laps)) {
        task->subject.track = comparison_make_track(task->laps, error);
        return task->subject.track != NULL;
    }
    for (; files->count < count; files->count++)
        files->tracks[files->count] = comparison_release_log(task->laps, files->count);
    comparison_destroy(task->laps);
    task->laps = NULL;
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
static bool merge(render_task *task, file_set *files, trk_error *error) {
    trk_track *track = task->subject.track = files->tracks[0];
    files->tracks[0] = NULL;
    for (size_t i = 1; i < files->count; i++)
        for (size_t path = 0; path < trk_track_describe(files->tracks[i]).path_count; path++)
            if (!copy_path(track, files->tracks[i], path, error))
                return false;
    return true;
}

static bool open_track(render_task *task, const arguments *args, file_set *files,
                       trk_error *error) {
    const char *const *names = (const char *const *)args->operands;
    for (size_t i = 0; i < args->operand_count; i++)
        if (!keep_file(files, input_read_track(names[i], &task->shape, origin_of(files), error)) ||
            !trk_track_may_overwrite(files->tracks[i], task->output, error))
            return false;
    if (!files->count) {
        task->subject.track = demo_create(&task->shape.read, error);
        if (!task->subject.track || !shape_apply(task->subject.track, &task->shape, error))
            return false;
    } else if (may_be_logs(task, files) && !try_as_logs(task, files, names, error)) {
        return false;
    }
    if (files->count && !merge(task, files, error))
        return false;
    drop_files(files);
    if (!trk_track_may_overwrite(task->subject.track, task->output, error))
        return false;
    for (size_t i = 0; i < trk_track_describe(task->subject.track).path_count; i++)
        if (!drop_outside_textures(task->subject.track, i, error))
            return false;
    task->subject.meshed = input_mesh(args->operand_count ? names[0] : "the demo",
                                      task->subject.track, &task->shape, error);
    return task->subject.meshed != NULL;
}

static bool open_lines(render_task *task, file_set *files, trk_error *error) {
    const picture_options *picture = &task->picture;
    bool track_has_origin = files->has_origin;
    for (size_t i = 0; i < picture->line_count; i++)
        if (!keep_file(files, input_read_points(picture->lines[i], picture->line_columns,
                                                origin_of(files), error)))
            return false;
    if (files->has_origin && !track_has_origin)
        report_notice("%s: the track has no place on the Earth, so the line starts at (0, 0)",
                      input_name(picture->lines[0]));
    return !picture->line_count || compare(task, files, picture->lines, error);
}

static bool open_files(render_task *task, const arguments *args, trk_error *error) {
    file_set files = {.tracks = calloc(args->operand_count + MAX_LINES, sizeof *files.tracks)};
    bool opened = (files.tracks || fail_memory(error)) && open_track(task, args, &files, error) &&
                  open_lines(task, &files, error);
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
static bool choose_laps(render_task *task, trk_error *error) {
    picture_options picture = task->picture;
    comparison *laps = task->laps;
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
    if (laps && !picture_choose_laps(&picture, laps, task->subject.meshed, error))
        return false;
    if (laps && !picture.laps)
        tell_of_whole_files(laps);
    return picture_choose_rows(&picture, laps, &task->graph, error) &&
           chart_refresh(&task->graph, laps, task->subject.meshed, error);
}

/* ---- Drawing it ------------------------------------------------------------------------------ */

/* The colours and labels of compared laps need a calm background, and a track that is made from
 * laps has no real heights. */
static bool draws_map(const render_task *task) {
    return task->laps && (task->laps->made_track || task->graph.row_count > 0) &&
           task->picture.view != CAMERA_RIDE && !task->asks_for_ground;
}

/* A track that is too large for a ground is still worth drawing. */
static bool add_landscape(const render_task *task, scene *world, trk_error *error) {
    if (trk_track_get_settings(task->subject.track).ground == TRK_GROUND_OFF)
        return true;
    trk_error cause;
    trk_ground *ground = trk_ground_create(task->subject.meshed, NULL, &cause);
    if (!ground && cause.status == TRK_ERROR_MEMORY)
        return fail_memory(error);
    if (!ground) {
        report_notice("there is no ground: %s", cause.message);
        return true;
    }
    landscape *land = landscape_create(ground, error);
    scene_set_landscape(world, land);
    return land != NULL;
}

static bool fill_scene(render_task *task, scene *world, trk_error *error) {
    const trk_picture *plan = trk_track_get_settings(task->subject.track).picture;
    shown_laps shown = task->laps ? comparison_show(task->laps) : (shown_laps){0};
    trk_error cause;
    if (!scene_set_track(world, task->subject.meshed, error) ||
        !scene_set_laps(world, &shown, error) || !scene_upload(world, error))
        return false;
    if (!draws_map(task) && !add_landscape(task, world, error))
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

/* On the first path. */
static void ride(camera *cam, const trk_meshed *meshed, double along) {
    trk_meshed_info info = trk_meshed_describe(meshed);
    if (info.path_count)
        camera_ride(cam, trk_meshed_mesh(meshed, 0), trk_track_details(info.track, 0).profile.kind,
                    along);
}

static camera aim(const render_task *task, const scene *world, const picture_page *page,
                  viewport port) {
    const picture_options *picture = &task->picture;
    bool is_plan = task->laps && task->laps->made_track && !picture->has_view && !task->angled;
    camera_mode mode = is_plan ? CAMERA_TOP : picture->view;
    trk_vec3 size = v3_sub(scene_bounds(world).max, scene_bounds(world).min);
    if (task->brush.context)
        port = page_scene_area(page, &task->brush, port,
                               mode != CAMERA_SIDE && size.x < TALL_ASPECT * size.y);
    port.line_scale = greater(lesser(port.width / PLAIN_WIDTH, port.height / PLAIN_HEIGHT), 1);
    camera cam = camera_make(mode, port);
    if (task->angled || mode == CAMERA_SIDE) {
        cam.yaw = -task->angle[0] * (PI / 180);
        cam.pitch = task->angle[1] * (PI / 180);
    }
    scene_fit(world, &cam);
    if (mode == CAMERA_RIDE)
        ride(&cam, task->subject.meshed, task->ride_s);
    return cam;
}

static bool draw_scene(const render_task *task, scene *world, const camera *cam, trk_error *error) {
    const picture_options *picture = &task->picture;
    scene_look look = picture->look;
    look.is_map = draws_map(task);
    track_pick pick;
    trk_vec3 missed = {picture->mark[0], picture->mark[1], 0};
    if (picture->marked) {
        pick = track_pick_at(task->subject.meshed, missed.x, missed.y);
        missed.z = pick.location.z;
        look.highlight = pick.location.hit ? &pick.hit : NULL;
        look.miss = pick.location.hit ? NULL : &missed;
        if (look.miss)
            report_notice("the mark at %g,%g is off the track", missed.x, missed.y);
    }
    return scene_draw(world, cam, &look, error);
}

static bool draw_page(render_task *task, scene *world, const offscreen *target, trk_error *error) {
    picture_page page = {task->subject.meshed, task->laps, &task->graph,
                         .colour_by = task->picture.look.colour_by};
    task->result = (image){task->picture.width, task->picture.height, NULL};
    if (!fill_scene(task, world, error) ||
        (!page_is_blank(&page) && !canvas_open(&task->brush, &task->result, error)))
        return false;
    camera cam = aim(task, world, &page, target->port);
    if (!draw_scene(task, world, &cam, error) || !offscreen_read(target, &task->result, error))
        return false;
    page.colour_range = scene_statistics(world).colour_range;
    if (task->brush.context)
        page_paint(&page, &task->brush, &cam);
    return true;
}

static bool draw(render_task *task, trk_error *error) {
    gpu_headless context;
    if (!gpu_headless_open(&context, NULL, error))
        return false;
    /* One frame has no use for the spare copies that the default strategy keeps. */
    const gpu_strategy *strategy =
        task->picture.strategy ? task->picture.strategy : gpu_strategy_find("sub-data", NULL);
    offscreen target;
    scene *world = NULL;
    if (offscreen_open(&target, &context.driver, task->picture.width, task->picture.height, error))
        world = scene_create(&context.driver, strategy, error);
    bool drawn = world && draw_page(task, world, &target, error);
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

static bool parse_angle(render_task *task, const arguments *args, trk_error *error) {
    task->angled = option_given(args, "angle");
    if (!option_pair(args, "angle", task->angle, error))
        return false;
    if (task->angled && (task->picture.view == CAMERA_TOP || task->picture.view == CAMERA_RIDE))
        return FAIL(error, TRK_ERROR_INPUT, "--angle turns the orbit view, not the %s view",
                    task->picture.view == CAMERA_TOP ? "top" : "ride");
    if (task->picture.view == CAMERA_SIDE && task->angle[1] != 0)
        return FAIL(error, TRK_ERROR_INPUT,
                    "the side view is level, so --angle needs a pitch of 0");
    return (task->angle[1] >= 0 && task->angle[1] <= 90) ||
           FAIL(error, TRK_ERROR_INPUT, "--angle needs a pitch from 0 to 90 degrees");
}

static bool parse_ride(render_task *task, const arguments *args, trk_error *error) {
    if (option_given(args, "at") && task->picture.view != CAMERA_RIDE)
        return FAIL(error, TRK_ERROR_INPUT, "--at needs --view ride");
    return option_number(args, "at", 0, TRK_MAX_COORDINATE, &task->ride_s, error);
}

static bool check_ride(const render_task *task, trk_error *error) {
    const trk_meshed *meshed = task->subject.meshed;
    bool has_path = trk_meshed_describe(meshed).path_count > 0;
    double length = has_path ? trk_mesh_describe(trk_meshed_mesh(meshed, 0)).length : 0;
    return task->ride_s <= length ||
           FAIL(error, TRK_ERROR_INPUT,
                "--at is past the end of the first path, which is %g m long", length);
}

static int run_render(const arguments *args) {
    render_task task = {.output = option_text(args, "output"),
                        .asks_for_ground = option_given(args, "ground")};
    trk_error error;
    bool done = input_parse_options(args, &task.shape, &error) &&
                picture_parse(args, &task.picture, &error) && parse_angle(&task, args, &error) &&
                parse_ride(&task, args, &error) && check_output(task.output, &error) &&
                open_files(&task, args, &error) && check_ride(&task, &error) &&
                choose_laps(&task, &error) && draw(&task, &error) &&
                image_write_png(&task.result, task.output, &error);
    canvas_close(&task.brush);
    free(task.result.pixels);
    chart_free(&task.graph);
    comparison_destroy(task.laps);
    input_close(&task.subject);
    shape_free(&task.shape);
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
