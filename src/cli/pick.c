/* trackmesh pick: where points lie on the track. */
#include <math.h>

#include "cli/pick_row.h"
#include "cli/points.h"
#include "cli/report.h"

typedef struct pick_session {
    opened_track opened;
    trk_locate_desc desc;
    trk_location last; /* of the journey */
} pick_session;

static char *put_pick(void *context, const double point[2], char text[ANSWER_BYTES]) {
    pick_session *picks = context;
    trk_location location;
    trk_meshed_locate_points(picks->opened.meshed, point, 1, &picks->desc, &location);
    if (!isnan(location.s)) {
        picks->last = location;
        picks->desc.previous = &picks->last;
    }
    return pick_put_fields(text, location.path, &location);
}

static int run_pick(const arguments *args) {
    trk_error error;
    pick_session picks = {.desc.follow = option_given(args, "follow")};
    if (!points_check_options(args, &error) ||
        !option_number(args, "tolerance", 0, TRK_MAX_COORDINATE, &picks.desc.tolerance, &error) ||
        !input_open(args, args->operands[0], &picks.opened, &error))
        return report_error(&error);
    if (picks.desc.follow && !option_given(args, "points"))
        report_notice("--follow is ignored: it applies only to --points");
    point_task task = {PICK_COLUMNS, put_pick, &picks,
                       .origin = trk_track_describe(picks.opened.track).origin};
    bool done = points_answer(args, &task, &error);
    input_close(&picks.opened);
    return done ? STATUS_DONE : report_error(&error);
}

const command pick_command = {
    .name = "pick",
    .usage = "FILE (--at X,Y | --points CSV)",
    .summary = "Find where points lie on the track: s, d, height and margin",
    .example = "pick examples/circuit.track.json --points examples/circuit-lap.csv --follow",
    .options =
        (const command_option[]){
            {"at", "X,Y", "one point"},
            {"points", "CSV", "a file of points, with x and y or lat and lon"},
            {"point-columns", "NAMES", "names for the columns of that file"},
            {"keep-columns", NULL, "print each row's own columns after the answer"},
            {"tolerance", "M", "also accept points within M of the surface (default: 0)"},
            {"follow", NULL, "take the points as one journey, which keeps to its branch"},
            {0},
        },
    .reads_tracks = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run_pick,
};
