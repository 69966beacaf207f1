/* trackmesh export: a track as a mesh, a centre line or a track file. */
#include "base/fail.h"
#include "cli/input.h"
#include "cli/report.h"

#define MIN_STEP 1e-9

static bool parse_options(const arguments *args, trk_write_desc *desc, trk_error *error) {
    static const char *const axes[] = {"y-up", "z-up", NULL};
    int z_up = 0;
    if (!option_given(args, "output"))
        return FAIL(error, TRK_ERROR_INPUT, "export needs the file to write: -o OUT");
    if (!option_choice(args, "axes", axes, &z_up, error))
        return false;
    *desc = (trk_write_desc){.format = option_text(args, "format"), .z_up = z_up};
    return option_number(args, "step", MIN_STEP, TRK_MAX_COORDINATE, &desc->step, error);
}

static bool export_track(const arguments *args, const shape_options *shape, trk_error *error) {
    trk_write_desc desc;
    if (!parse_options(args, &desc, error))
        return false;
    trk_track *track = input_read_track(args->operands[0], shape, NULL, error);
    if (!track)
        return false;
    progress_meter meter;
    desc.mesh = shape->mesh;
    desc.progress = progress_start(&meter, "writing");
    bool written = trk_track_write(track, option_text(args, "output"), &desc, error);
    progress_finish(&meter);
    trk_track_destroy(track);
    return written;
}

static int run_export(const arguments *args) {
    trk_error error;
    shape_options shape;
    bool done = shape_parse(args, &shape, &error) && export_track(args, &shape, &error);
    shape_free(&shape);
    return done ? STATUS_DONE : report_error(&error);
}

const command export_command = {
    .name = "export",
    .usage = "FILE -o OUT",
    .summary = "Write the track as .obj, .glb, .csv or .track.json",
    .example = "export examples/circuit.track.json --profile road -o circuit.glb",
    .options =
        (const command_option[]){
            {"output", "OUT", "the file to write; its extension gives the format"},
            {"format", "NAME", "obj, glb, csv or track.json, whatever the extension; for -o -"},
            {"axes", "y-up|z-up", "the axes of OBJ and GLB (default: y-up)"},
            {"step", "M", "the distance between rows of CSV (default: about width / 10)"},
            {0},
        },
    .reads_tracks = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run_export,
};
