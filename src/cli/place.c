/* trackmesh place: the points at given track coordinates. */
#include <trackmesh/query.h>

#include "cli/points.h"
#include "cli/report.h"

static void print_header(void) {
    puts("s,d,x,y,z");
}

static void print_place(void *mesh, const double sd[2]) {
    trk_vec3 point = trk_mesh_place(mesh, sd[0], sd[1]);
    points_print_length(sd[0], ',');
    points_print_length(sd[1], ',');
    points_print_length(point.x, ',');
    points_print_length(point.y, ',');
    points_print_length(point.z, '\n');
}

static int run_place(const arguments *args) {
    trk_error error;
    opened_track opened;
    if (!points_check_options(args, &error) ||
        !input_open(args, args->operands[0], &opened, &error))
        return report_error(&error);
    uint64_t path = 0;
    bool done = option_integer(args, "path", 0, trk_meshed_describe(opened.meshed).path_count - 1,
                               &path, &error);
    point_task task = {print_header, print_place, trk_meshed_mesh(opened.meshed, path),
                       .track_coordinates = true};
    done = done && points_answer(args, &task, &error);
    input_close(&opened);
    return done ? STATUS_DONE : report_error(&error);
}

const command place_command = {
    .name = "place",
    .usage = "FILE (--at S,D | --points CSV)",
    .summary = "Find the points at distances s along the track and d to its left",
    .example = "place examples/circuit.track.json --at 250,-2",
    .options =
        (const command_option[]){
            {"at", "S,D", "one place"},
            {"points", "CSV", "a file of places, with s and d"},
            {"point-columns", "NAMES", "names for the columns of that file"},
            {"path", "N", "the path, counted from 0 (default: 0)"},
            {0},
        },
    .reads_tracks = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run_place,
};
