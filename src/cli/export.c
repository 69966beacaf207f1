/* trackmesh export: a track as a mesh, a centre line or a track file. */
#include "base/array.h"
#include "base/fail.h"
#include "cli/input.h"
#include "cli/report.h"
#include "platform/file.h"

#define MIN_STEP 1e-9
#define MIN_TILE 1e-6

enum { MAX_LINES = 256 };

/* The options that only some formats have a use for. */
static const struct {
    const char *name;
    trk_format_trait trait;
    const char *remark;
} special_options[] = {
    {"step", TRK_FORMAT_STEPPED, "; --fit M changes the knots, and --max-error M the mesh"},
    {"axes", TRK_FORMAT_TRIANGLES, ""},
    {"tile", TRK_FORMAT_TRIANGLES, ""},
    {"collider", TRK_FORMAT_SCENE, ""},
    {"line", TRK_FORMAT_SCENE, ""},
    {"keep-origin", TRK_FORMAT_COLUMNS, "; track.json always keeps the origin"},
    {"keep-channels", TRK_FORMAT_COLUMNS, "; track.json always keeps the channels"},
};

/* NULL if the arguments name none. */
static const trk_format *format_of(const arguments *args) {
    return trk_format_find(TRK_FORMAT_WRITTEN, option_text(args, "format"),
                           option_text(args, "output"));
}

static bool is_format(const arguments *args, const char *name) {
    return format_of(args) && strcmp(format_of(args)->name, name) == 0;
}

static bool has_channels(const trk_track *track) {
    size_t count = 0, path_count = trk_track_describe(track).path_count;
    for (size_t i = 0; i < path_count; i++)
        count += trk_track_details(track, i).channel_count;
    return count > 0;
}

static void tell_unused(const arguments *args, const trk_track *track) {
    for (size_t i = 0; i < COUNT_OF(special_options); i++)
        if (option_given(args, special_options[i].name) &&
            !(format_of(args)->traits & special_options[i].trait))
            report_notice(
                "--%s has no effect on this format: it is for %s%s", special_options[i].name,
                trk_formats_listed(special_options[i].trait).names, special_options[i].remark);
    bool placed = trk_track_describe(track).origin, kept = option_given(args, "keep-origin");
    if (placed && ((is_format(args, "csv") && !kept) || is_format(args, "tum")))
        report_notice("this file does not hold the track's place on the Earth, so GPS laps cannot "
                      "be laid on it; track.json keeps that, and so does csv with --keep-origin");
    if (is_format(args, "tum") && trk_track_describe(track).path_count > 1)
        report_notice("tum holds one path, so only the first is written");
    if (has_channels(track) && ((is_format(args, "csv") && !option_given(args, "keep-channels")) ||
                                is_format(args, "tum")))
        report_notice("this file does not hold the track's channels; track.json keeps them, and so "
                      "does csv with --keep-channels");
    if (!placed && kept && is_format(args, "csv"))
        report_notice("--keep-origin has no effect: the track has no place on the Earth");
}

static bool parse_options(const arguments *args, trk_write_desc *desc, trk_error *error) {
    static const char *const axes[] = {"y-up", "z-up", NULL};
    int z_up = 0;
    if (!option_given(args, "output"))
        return FAIL(error, TRK_ERROR_INPUT, "export needs the file to write: -o OUT");
    if (!option_choice(args, "axes", axes, &z_up, error))
        return false;
    *desc = (trk_write_desc){.format = option_text(args, "format"),
                             .z_up = z_up,
                             .collider = option_given(args, "collider"),
                             .keep_origin = option_given(args, "keep-origin"),
                             .keep_channels = option_given(args, "keep-channels")};
    return option_number(args, "step", MIN_STEP, TRK_MAX_COORDINATE, &desc->step, error) &&
           option_number(args, "tile", MIN_TILE, TRK_MAX_COORDINATE, &desc->tile, error) &&
           option_needs(args, "line-columns", "line", error) &&
           option_needs(args, "gate", "lap", error);
}

/* `count` tells how many there are to destroy, whatever the result. */
static bool read_lines(const arguments *args, const trk_track *track, trk_track **lines,
                       size_t *count, trk_error *error) {
    const char *file, *columns = option_text(args, "line-columns");
    for (size_t place = 0; (file = option_next(args, "line", &place)); ++*count) {
        if (*count == MAX_LINES)
            return FAIL(error, TRK_ERROR_LIMIT, "export takes at most %d lines", MAX_LINES);
        lines[*count] = input_read_points(file, columns, trk_track_describe(track).origin, error);
        if (!lines[*count])
            return false;
        if (trk_track_describe(lines[*count]).origin && !trk_track_describe(track).origin) {
            ++*count;
            return FAIL(error, TRK_ERROR_INPUT,
                        "%s: it has latitudes, but the track has no place on the Earth",
                        input_name(file));
        }
    }
    return true;
}

/* Sets `*has_kerbs` if the path's profile has any. */
static bool put_kerbs_on_bends(trk_track *track, size_t index, const trk_mesh *mesh,
                               bool *has_kerbs, trk_error *error) {
    trk_path_desc path = trk_path_describe(trk_track_path(track, index));
    trk_profile profile = trk_track_details(track, index).profile;
    if (path.knot_count == 0)
        return true;
    trk_knot *knots = malloc(path.knot_count * sizeof *knots);
    if (!knots)
        return fail_memory(error);
    memcpy(knots, path.knots, path.knot_count * sizeof *knots);
    *has_kerbs |= trk_kerbs_on_bends(mesh, &profile, 0, knots, path.knot_count);
    bool done =
        trk_track_splice(track, index, 0, path.knot_count, knots, path.knot_count, NULL, error);
    free(knots);
    return done;
}

static bool choose_kerbs(const arguments *args, const shape_options *shape, trk_track *track,
                         trk_error *error) {
    if (!option_given(args, "kerbs-on-bends"))
        return true;
    trk_meshed *meshed = input_mesh(args->operands[0], track, shape, error);
    bool done = meshed != NULL, has_kerbs = false;
    for (size_t i = 0; done && i < trk_track_describe(track).path_count; i++)
        done = put_kerbs_on_bends(track, i, trk_meshed_mesh(meshed, i), &has_kerbs, error);
    trk_meshed_destroy(meshed);
    return done && (has_kerbs ||
                    FAIL(error, TRK_ERROR_INPUT,
                         "--kerbs-on-bends needs a profile with kerbs, such as --profile road"));
}

/* The input still has them, as the library does not let it be replaced then. */
static void tell_lost_keys(const arguments *args, const trk_track *track) {
    trk_error loss;
    if (is_format(args, "track.json") &&
        trk_track_may_overwrite(track, option_text(args, "output"), NULL) &&
        !trk_track_keeps_user_keys(track, &loss))
        report_notice("%s", loss.message);
}

/* As a notice if the picture itself may be on standard output. */
static void tell_place(const trk_height_map *map, const char *file) {
    char text[TRK_MESSAGE_SIZE];
    snprintf(text, sizeof text,
             "%zu x %zu pixels over %.12g m each way, from x = %.12g, y = %.12g at the bottom "
             "left; black is z = %.3f and white z = %.3f",
             map->side, map->side, map->max.x - map->min.x, map->min.x, map->min.y, map->min.z,
             map->max.z);
    if (strcmp(file, "-") != 0 && kind_of_file(file) == KIND_REGULAR)
        puts(text);
    else
        report_notice("%s", text);
}

static bool write_track(trk_track *track, const char *file, trk_write_desc desc, trk_error *error) {
    progress_meter meter;
    desc.progress = progress_start(&meter, "writing");
    trk_height_map map = {0};
    desc.height_map = &map;
    bool written = trk_track_write(track, file, &desc, error);
    progress_finish(&meter);
    if (written && map.side > 0)
        tell_place(&map, file);
    return written;
}

static bool export_track(const arguments *args, const shape_options *shape, trk_error *error) {
    trk_write_desc desc;
    if (!parse_options(args, &desc, error))
        return false;
    trk_track *track = input_read_track(args->operands[0], shape, NULL, error),
              *lines[MAX_LINES] = {0};
    if (!track)
        return false;
    desc.mesh = shape->mesh;
    desc.textures_from = shape->read.textures_from;
    desc.lines = (const trk_track *const *)lines;
    bool drops_data =
        option_given(args, "fit") || option_given(args, "lap") || option_given(args, "flat");
    const char *keep[] = {args->operands[0], input_profile_file(args), NULL};
    desc.keep = drops_data ? keep : keep + 1; /* otherwise a track file may replace itself */
    tell_lost_keys(args, track);
    bool written = choose_kerbs(args, shape, track, error) &&
                   read_lines(args, track, lines, &desc.line_count, error) &&
                   write_track(track, option_text(args, "output"), desc, error);
    if (written)
        tell_unused(args, track);
    for (size_t i = 0; i < desc.line_count; i++)
        trk_track_destroy(lines[i]);
    trk_track_destroy(track);
    return written;
}

static int run_export(const arguments *args) {
    trk_error error;
    shape_options shape;
    bool done = input_parse_options(args, &shape, &error) && export_track(args, &shape, &error);
    shape_free(&shape);
    return done ? STATUS_DONE : report_error(&error);
}

const command export_command = {
    .name = "export",
    .usage = "FILE -o OUT",
    .summary = "Write the track as a mesh, a centre line, a map or a track file",
    .example = "export examples/circuit.track.json --profile road -o circuit.glb",
    .options =
        (const command_option[]){
            {"output", "OUT", "the file to write; its extension gives the format"},
            {"format", "NAME", ", whatever the extension" /* after the list of them */},
            {"axes", "y-up|z-up", "the axes of OBJ and GLB (default: y-up)"},
            {"step", "M", "between rows of CSV (default: about width / 10), or height map pixels"},
            {"tile", "M", "textures repeat about every M metres, a whole number round a loop"},
            {"kerbs-on-bends", NULL, "keep the profile's kerbs on the bends only"},
            {"collider", NULL, "add to a GLB a coarser node NAME-colonly for each path"},
            {"line", "FILE", "add a racing line to a GLB; may be repeated"},
            {"line-columns", "NAMES", "--columns for the lines"},
            {"keep-origin", NULL, "start a CSV file with a comment that gives the origin"},
            {"keep-channels", NULL, "add to a CSV file a column for each channel, such as a speed"},
            {0},
        },
    .reads_tracks = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run_export,
};
