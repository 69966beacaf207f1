/* trackmesh pick: where points lie on the track. */
#include <math.h>

#include "cli/pick_row.h"
#include "cli/points.h"
#include "cli/report.h"

#define SAME_HEIGHT 1e-3 /* metres */

typedef struct picker {
    meshed_track opened;
    trk_locate_desc desc;
    bool started;
    size_t path; /* of the last point */
    trk_location last;
} picker;

/* Between paths as within one: a hit, then the higher surface, then the smaller |d|. A point on a
 * surface goes before one that is only within the tolerance. */
static bool is_better(const trk_location *a, const trk_location *b) {
    if (a->hit != b->hit)
        return a->hit;
    if (!a->hit || (a->margin < 0) != (b->margin < 0))
        return a->margin > b->margin || isnan(b->margin);
    return fabs(a->z - b->z) > SAME_HEIGHT ? a->z > b->z : fabs(a->d) < fabs(b->d);
}

static void print_pick(void *context, const double point[2]) {
    picker *picks = context;
    trk_location best = {.margin = NAN};
    size_t best_path = 0;
    for (size_t path = 0; path < picks->opened.path_count; path++) {
        trk_locate_desc desc = picks->desc;
        bool stays = desc.follow && picks->started && path == picks->path;
        desc.previous = stays ? &picks->last : NULL;
        trk_location location;
        trk_mesh_locate_points(picks->opened.meshes[path], point, 1, &desc, &location);
        if ((stays && location.hit) || is_better(&location, &best)) {
            best = location;
            best_path = path;
        }
        if (stays && location.hit)
            break;
    }
    picks->started = true;
    picks->path = best_path;
    picks->last = best;
    pick_print_row(best_path, &best);
}

static int run_pick(const arguments *args) {
    trk_error error;
    picker picks = {.desc.follow = option_given(args, "follow")};
    if (!points_check_options(args, &error) ||
        !option_number(args, "tolerance", 0, TRK_MAX_COORDINATE, &picks.desc.tolerance, &error) ||
        !input_open(args, args->operands[0], &picks.opened, &error))
        return report_error(&error);
    point_task task = {pick_print_header, print_pick, &picks,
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
            {"tolerance", "M", "also accept points within M of the surface (default: 0)"},
            {"follow", NULL, "take the points as one journey, which keeps to its branch"},
            {0},
        },
    .reads_tracks = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run_pick,
};
