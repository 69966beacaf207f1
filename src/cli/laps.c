/* trackmesh laps: lap and sector times, and where one lap gained on another. */
#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "cli/laps_output.h"
#include "cli/report.h"

#define MIN_STEP 1e-6

/* ---- Opening the logs ------------------------------------------------------------------------ */

typedef struct session {
    trk_track *track; /* NULL without --track */
    trk_mesh *mesh;   /* of its first path */
    trk_track **logs;
    const char **names;
    size_t log_count;
    trk_laps *laps;
} session;

/* These tell how to read the logs. The other shape options are for the track. */
static bool is_log_option(const char *name) {
    return !strcmp(name, "columns") || !strcmp(name, "up") || !strcmp(name, "scale") ||
           !strcmp(name, "gate") || !strcmp(name, "rate");
}

static bool open_track(const arguments *args, const shape_options *shape, session *opened,
                       trk_error *error) {
    const char *file = option_text(args, "track");
    for (const command_option *option = shape_option_table; !file && option->name; option++)
        if (option_given(args, option->name) && !is_log_option(option->name))
            return FAIL(error, TRK_ERROR_INPUT, "--%s shapes a track, so it needs --track",
                        option->name);
    if (!file)
        return true;
    shape_options for_track = *shape;
    for_track.read.columns = NULL;
    for_track.read.rate = 0;
    for_track.read.up = TRK_UP_AUTO;
    opened->track = input_read_track(file, &for_track, NULL, error);
    if (opened->track && trk_track_describe(opened->track).path_count == 0)
        return FAIL(error, TRK_ERROR_INPUT, "%s: the track has no path", input_name(file));
    opened->mesh = opened->track
                       ? trk_mesh_create(trk_track_path(opened->track, 0), &shape->mesh, error)
                       : NULL;
    return opened->mesh != NULL;
}

static bool open_logs(const arguments *args, const shape_options *shape, session *opened,
                      trk_error *error) {
    /* A log's width and ends do not matter, so nothing is guessed about them. */
    shape_options for_logs = {.read = {.width = 1,
                                       .closure = TRK_CLOSURE_OPEN,
                                       .up = shape->read.up,
                                       .columns = shape->read.columns,
                                       .rate = shape->read.rate},
                              .reshape = {.scale = shape->reshape.scale}};
    opened->logs = calloc(args->operand_count, sizeof *opened->logs);
    opened->names = calloc(args->operand_count, sizeof *opened->names);
    if (!opened->logs || !opened->names)
        return fail_memory(error);
    const trk_origin *origin = opened->track ? trk_track_describe(opened->track).origin : NULL;
    for (size_t i = 0; i < args->operand_count; i++) {
        trk_track *log = input_read_track(args->operands[i], &for_logs, origin, error);
        if (!log)
            return false;
        opened->logs[opened->log_count++] = log;
        opened->names[i] = input_name(args->operands[i]);
        if (opened->track && !origin && trk_track_describe(log).origin)
            return FAIL(error, TRK_ERROR_INPUT,
                        "%s is in degrees, but the track has no origin, so its place on the Earth "
                        "is unknown; leave out --track, or make the track from a log",
                        opened->names[i]);
        origin = origin ? origin : trk_track_describe(log).origin;
    }
    return true;
}

static bool open_session(const arguments *args, session *opened, trk_error *error) {
    shape_options shape;
    uint64_t sectors = 0;
    if (input_parse_options(args, &shape, error) &&
        option_integer(args, "sectors", 1, TRK_MAX_SECTORS, &sectors, error) &&
        open_track(args, &shape, opened, error) && open_logs(args, &shape, opened, error))
        opened->laps = trk_laps_find(&(trk_laps_desc){.logs = (const trk_track **)opened->logs,
                                                      .log_count = opened->log_count,
                                                      .names = opened->names,
                                                      .track = opened->mesh,
                                                      .gate = shape.reshape.gate,
                                                      .sector_count = sectors,
                                                      .no_align = option_given(args, "no-align")},
                                     error);
    trk_laps_info info = opened->laps ? trk_laps_describe(opened->laps) : (trk_laps_info){0};
    for (size_t i = 0; i < info.notice_count; i++)
        report_notice("%s", in_command_words(info.notices[i]).text);
    shape_free(&shape);
    return opened->laps != NULL;
}

static void close_session(session *opened) {
    trk_laps_destroy(opened->laps);
    for (size_t i = 0; i < opened->log_count; i++)
        trk_track_destroy(opened->logs[i]);
    free(opened->logs);
    free(opened->names);
    trk_mesh_destroy(opened->mesh);
    trk_track_destroy(opened->track);
}

/* ---- What is asked for ----------------------------------------------------------------------- */

typedef struct laps_request {
    const char *option; /* "delta" or "corners", which names two laps; or NULL */
    size_t numbers[2];
    double step;
} laps_request;

static bool parse_request(const arguments *args, laps_request *asked, trk_error *error) {
    bool delta = option_given(args, "delta"), corners = option_given(args, "corners");
    if (delta + corners + option_given(args, "json") > 1)
        return FAIL(error, TRK_ERROR_INPUT, "give only one of --delta, --corners and --json");
    if (!delta && option_given(args, "step"))
        return FAIL(error, TRK_ERROR_INPUT, "--step spaces the rows of --delta, so it needs that");
    asked->option = delta ? "delta" : corners ? "corners" : NULL;
    if (!asked->option)
        return true;
    const char *text = option_text(args, asked->option), *comma = strchr(text, ',');
    if (!comma || !shape_scan_lap(text, ',', &asked->numbers[0]) ||
        !shape_scan_lap(comma + 1, '\0', &asked->numbers[1]))
        return FAIL(error, TRK_ERROR_INPUT,
                    "--%s must be two laps, such as 3,5 or best,2, not \"%s\"", asked->option,
                    text);
    return option_number(args, "step", MIN_STEP, TRK_MAX_COORDINATE, &asked->step, error);
}

/* The fastest of another driver or, if there is none, the second fastest; or `lap_count`. */
static size_t closest_rival(const trk_laps_info *info) {
    const trk_lap *best = &info->laps[info->best], *rival = NULL;
    for (const trk_lap *lap = info->laps; lap < info->laps + info->lap_count; lap++) {
        if (lap == best || !lap->valid || lap->reversed != best->reversed)
            continue;
        int further = rival ? (lap->driver != best->driver) - (rival->driver != best->driver) : 1;
        rival = further > 0 || (further == 0 && lap->time < rival->time) ? lap : rival;
    }
    return rival ? (size_t)(rival - info->laps) : info->lap_count;
}

static bool choose_pair(const trk_laps_info *info, const laps_request *asked, size_t pair[2],
                        trk_error *error) {
    for (int i = 0; i < 2; i++) {
        bool is_best = asked->option ? asked->numbers[i] == TRK_BEST_LAP : true;
        if (is_best && info->lap_count > 0 && info->valid_count == 0)
            return FAIL(error, TRK_ERROR_INPUT, "no lap is valid, so none is the best");
        pair[i] = is_best ? info->best : asked->numbers[i] - 1;
    }
    if (asked->option || info->lap_count == 0)
        return true;
    pair[1] = closest_rival(info);
    return pair[1] < info->lap_count ||
           FAIL(error, TRK_ERROR_INPUT,
                "a report compares two valid laps in one direction, and there is only one");
}

static int answer(const session *opened, const arguments *args, const laps_request *asked) {
    trk_error error;
    trk_laps_info info = trk_laps_describe(opened->laps);
    const char *report = option_text(args, "report");
    size_t pair[2] = {0};
    if (((asked->option || report) && !choose_pair(&info, asked, pair, &error)) ||
        (report &&
         !trk_laps_write_report(opened->laps, pair[0], pair[1], opened->names, report, &error)))
        return report_error(&error);
    if (report && strcmp(report, "-") == 0)
        return STATUS_DONE;
    if (option_given(args, "json"))
        return print_laps_json(&info, opened->names);
    if (!asked->option) {
        print_laps_table(&info, opened->names, opened->log_count,
                         trk_track_describe(opened->logs[0]).origin != NULL);
        return STATUS_DONE;
    }
    trk_comparison *table = trk_laps_compare(opened->laps, pair, 2, asked->step, &error);
    if (!table)
        return report_error(&error);
    if (option_given(args, "corners"))
        print_corners(table);
    else
        print_delta(table, info.laps[pair[0]].log != info.laps[pair[1]].log);
    trk_comparison_destroy(table);
    return STATUS_DONE;
}

static int run_laps(const arguments *args) {
    trk_error error;
    session opened = {0};
    laps_request asked = {0};
    int status = parse_request(args, &asked, &error) && open_session(args, &opened, &error)
                     ? answer(&opened, args, &asked)
                     : report_error(&error);
    close_session(&opened);
    return status;
}

const command laps_command = {
    .name = "laps",
    .usage = "LOG... [--track FILE] [--gate A,B] [--corners A,B] [--delta A,B] [--report FILE]",
    .summary = "Time the laps of logs, or show where one gained on another",
    .example = "laps examples/circuit-session.csv",
    .options =
        (const command_option[]){
            {"track", "FILE", "the circuit, whose s = 0 is the gate; or an open course, for runs"},
            {"sectors", "N", "how many equal parts of a lap to time (default: the log's, or 3)"},
            {"corners", "A,B", "print CSV that compares these two laps corner by corner"},
            {"report", "FILE", "write a page on those two laps, or on the best and its rival"},
            {"delta", "A,B", "print CSV that compares these two laps at equal places"},
            {"step", "M", "the distance between its rows (default: 1, less on a small track)"},
            {"no-align", NULL, "leave each geographic log where its GPS put it"},
            {"json", NULL, "print JSON"},
            {0},
        },
    .reads_tracks = true,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_laps,
};
