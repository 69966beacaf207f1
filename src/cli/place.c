/* trackmesh place: the points at given track coordinates, or evenly along a path. */
#include "base/quaternion.h"
#include "cli/points.h"
#include "cli/report.h"

#define POSITION_COLUMNS "s,d,x,y,z"
#define MIN_SPACING 1e-6

typedef struct placer {
    const trk_meshed *meshed;
    size_t path;
    bool orient;
} placer;

/* The rotation takes the x, y and z axes to forwards, left and up. */
static char *put_orientation(char *end, const trk_mesh *mesh, double s) {
    trk_sample at = trk_mesh_sample(mesh, s);
    quaternion q = quaternion_of_axes(at.tangent, v3_cross(at.normal, at.tangent), at.normal);
    return put_length(put_length(put_length(put_length(end, q.x), q.y), q.z), q.w);
}

static char *put_place(void *context, const double sd[2], char text[ANSWER_BYTES]) {
    const placer *places = context;
    trk_vec3 point = trk_meshed_place(places->meshed, places->path, sd[0], sd[1]);
    char *end = put_length(put_length(text, sd[0]), sd[1]);
    end = put_length(put_length(put_length(end, point.x), point.y), point.z);
    return places->orient
               ? put_orientation(end, trk_meshed_mesh(places->meshed, places->path), sd[0])
               : end;
}

/* They stand where a row of props with this spacing would. */
static bool place_evenly(const arguments *args, const point_task *task, trk_error *error) {
    const placer *places = task->context;
    trk_prop_row row = {.name = "place"};
    if (!option_number(args, "every", MIN_SPACING, TRK_MAX_COORDINATE, &row.spacing, error) ||
        !option_number(args, "offset", -TRK_MAX_COORDINATE, TRK_MAX_COORDINATE, &row.across, error))
        return false;
    size_t count = trk_props_place(trk_meshed_mesh(places->meshed, places->path), &row, NULL, 0);
    if (count > TRK_MAX_PROPS)
        return FAIL(error, TRK_ERROR_LIMIT, "--every %g gives over the limit of %d places",
                    row.spacing, TRK_MAX_PROPS);
    puts(task->columns);
    for (size_t i = 0; i < count && !ferror(stdout); i++) {
        char text[ANSWER_BYTES];
        const double sd[2] = {(double)i * row.spacing, row.across};
        points_print_row(text, put_place(task->context, sd, text));
    }
    return true;
}

static bool check_options(const arguments *args, trk_error *error) {
    if (!option_needs(args, "offset", "every", error))
        return false;
    if (option_given(args, "every"))
        return option_excludes(args, "every", "at", error) &&
               option_excludes(args, "every", "points", error) &&
               option_needs(args, "point-columns", "points", error) &&
               option_needs(args, "keep-columns", "points", error);
    if (!option_given(args, "at") && !option_given(args, "points"))
        return FAIL(error, TRK_ERROR_INPUT, "give either --at or --points, or --every");
    return points_check_options(args, error);
}

static int run_place(const arguments *args) {
    trk_error error;
    opened_track opened;
    if (!check_options(args, &error) || !input_open(args, args->operands[0], &opened, &error))
        return report_error(&error);
    uint64_t path = 0, last_path = trk_meshed_describe(opened.meshed).path_count - 1;
    bool done = option_integer(args, "path", 0, last_path, &path, &error);
    placer places = {opened.meshed, (size_t)path, option_given(args, "orient")};
    point_task task = {.columns =
                           places.orient ? POSITION_COLUMNS ",qx,qy,qz,qw" : POSITION_COLUMNS,
                       .put_answer = put_place,
                       .context = &places,
                       .track_coordinates = true};
    done = done && (option_given(args, "every") ? place_evenly(args, &task, &error)
                                                : points_answer(args, &task, &error));
    input_close(&opened);
    return done ? STATUS_DONE : report_error(&error);
}

const command place_command = {
    .name = "place",
    .usage = "FILE (--at S,D | --points CSV | --every M [--offset D]) [--orient]",
    .summary = "Find the points at distances s along the track and d to its left",
    .example = "place examples/circuit.track.json --every 100 --offset 8 --orient",
    .options =
        (const command_option[]){
            {"at", "S,D", "one place"},
            {"points", "CSV", "a file of places, with s and d"},
            {"point-columns", "NAMES", "names for the columns of that file"},
            {"keep-columns", NULL, "print each row's own columns after the answer"},
            {"every", "M", "a place every M metres, from s = 0"},
            {"offset", "D", "their distance to the left of the centre line (default: 0)"},
            {"orient", NULL, "add the rotation from x, y, z to forwards, left, up"},
            {"path", "N", "the path, counted from 0 (default: 0)"},
            {0},
        },
    .reads_tracks = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run_place,
};
