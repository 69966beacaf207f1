/* trackmesh check: the problems of a track, or of lines driven on it. */
#include <math.h>
#include <strings.h>

#include "base/array.h"
#include "cli/check_output.h"
#include "cli/input.h"
#include "cli/report.h"

static bool allow_kinds(bool allowed[PROBLEM_KIND_COUNT], const char *list, trk_error *error) {
    for (const char *word = list;; word += strcspn(word, ",") + 1) {
        size_t length = strcspn(word, ",");
        size_t kind = 0;
        while (kind < PROBLEM_KIND_COUNT &&
               (strlen(problem_kind_names[kind]) != length ||
                strncasecmp(problem_kind_names[kind], word, length) != 0))
            kind++;
        if (kind == PROBLEM_KIND_COUNT || kind == TRK_PROBLEM_OUTSIDE)
            return FAIL(
                error, TRK_ERROR_INPUT,
                "--allow must be fold, crossing, kink, jump, overlap, gap or ramp, not \"%.*s\"",
                (int)length, word);
        allowed[kind] = true;
        if (kind == TRK_PROBLEM_CROSSING) /* paths that may cross may also come close to it */
            allowed[TRK_PROBLEM_OVERLAP] = true;
        if (word[length] == '\0')
            return true;
    }
}

typedef struct check_options {
    trk_check_desc desc;
    double vehicle_width;
} check_options;

static bool parse_options(const arguments *args, check_options *options, check_result *result,
                          trk_error *error) {
    const char *list;
    for (size_t place = 0; (list = option_next(args, "allow", &place));)
        if (!allow_kinds(result->allowed, list, error))
            return false;
    uint64_t max_listed = 0;
    bool valid =
        option_needs(args, "vehicle-width", "line", error) &&
        option_needs(args, "line-columns", "line", error) &&
        option_number(args, "vehicle-width", 0, TRK_MAX_COORDINATE, &options->vehicle_width,
                      error) &&
        option_number(args, "clearance", 0, TRK_MAX_COORDINATE, &options->desc.clearance, error) &&
        option_integer(args, "list", 1, TRK_MAX_PROBLEMS, &max_listed, error);
    options->desc.accepts_bridges = !option_given(args, "clearance");
    options->desc.max_listed = (size_t)max_listed;
    return valid;
}

static void note_least_margin(checked_line *line, const trk_meshed *meshed,
                              const trk_report *report, const trk_path_details *path) {
    const trk_location *at = &report->min_location;
    trk_sample section = trk_mesh_sample(trk_meshed_mesh(meshed, at->path), at->s);
    line->min_margin = report->min_margin;
    line->min_location = *at;
    line->is_nearer_left = section.width_left - at->d < section.width_right + at->d;
    line->min_point = line->point_count + report->min_point;
    line->min_time = NAN;
    for (size_t c = 0; c < path->channel_count; c++)
        if (strcmp(path->channels[c].name, TRK_CHANNEL_TIME) == 0)
            line->min_time = path->channels[c].values[report->min_point];
}

/* Adds the report on one of the line's paths. */
static bool add_to_line(checked_line *line, const trk_meshed *meshed, const trk_report *report,
                        const trk_path_details *path) {
    if (!ARRAY_RESERVE(line->stretches, line->stretch_capacity,
                       line->stretch_count + report->problem_count))
        return false;
    for (size_t i = 0; i < report->problem_count; i++)
        line->stretches[line->stretch_count++] = report->problems[i];
    if (report->point_count > 0 &&
        (line->point_count == 0 || report->min_margin < line->min_margin))
        note_least_margin(line, meshed, report, path);
    line->point_count += report->point_count;
    line->outside_count += report->outside_count;
    return true;
}

static bool check_line(const trk_meshed *meshed, const trk_track *source, double vehicle_width,
                       checked_line *line, trk_error *error) {
    if (trk_track_describe(source).origin &&
        !trk_track_describe(trk_meshed_describe(meshed).track).origin)
        return FAIL(error, TRK_ERROR_INPUT,
                    "%s: the line is in latitude and longitude, but the track has no place on the "
                    "Earth; save the track as .track.json, or export its CSV with --keep-origin",
                    line->file);
    for (size_t i = 0; i < trk_track_describe(source).path_count; i++) {
        trk_report *report =
            trk_meshed_check_line(meshed, trk_track_path(source, i), vehicle_width, error);
        if (!report)
            return false;
        trk_path_details details = trk_track_details(source, i);
        bool added = add_to_line(line, meshed, report, &details);
        trk_report_destroy(report);
        if (!added)
            return fail_memory(error);
    }
    return true;
}

static bool check_lines(const arguments *args, const opened_track *opened, double vehicle_width,
                        check_result *result, trk_error *error) {
    result->lines = calloc(args->option_count + 1, sizeof *result->lines);
    if (!result->lines)
        return fail_memory(error);
    const char *file;
    for (size_t place = 0; (file = option_next(args, "line", &place));) {
        checked_line *line = &result->lines[result->line_count++];
        line->file = input_name(file);
        trk_track *source = input_read_points(file, option_text(args, "line-columns"),
                                              trk_track_describe(opened->track).origin, error);
        bool checked = source && check_line(opened->meshed, source, vehicle_width, line, error);
        trk_track_destroy(source);
        if (!checked)
            return false;
    }
    return true;
}

static bool check_track(const trk_meshed *meshed, const trk_check_desc *desc, check_result *result,
                        trk_error *error) {
    progress_meter meter;
    progress_start(&meter, "checking");
    result->track = trk_meshed_check(meshed, desc, error);
    progress_finish(&meter);
    return result->track != NULL;
}

static bool has_fault(const check_result *result) {
    for (size_t i = 0; i < result->line_count; i++)
        if (result->lines[i].outside_count > 0)
            return true;
    for (size_t i = 0; result->line_count == 0 && i < result->track->problem_count; i++)
        if (!result->allowed[result->track->problems[i].kind])
            return true;
    return false;
}

static int run_check(const arguments *args) {
    trk_error error;
    check_options options = {0};
    check_result result = {0};
    opened_track opened;
    if (!parse_options(args, &options, &result, &error) ||
        !input_open(args, args->operands[0], &opened, &error))
        return report_error(&error);
    bool checked = check_lines(args, &opened, options.vehicle_width, &result, &error) &&
                   check_track(opened.meshed, &options.desc, &result, &error);
    int status = !checked                     ? report_error(&error)
                 : option_given(args, "json") ? check_print_json(&result)
                                              : check_print_text(&result);
    if (checked && status == STATUS_DONE && has_fault(&result))
        status = STATUS_FAULT;
    for (size_t i = 0; i < result.line_count; i++)
        free(result.lines[i].stretches);
    free(result.lines);
    trk_report_destroy(result.track);
    input_close(&opened);
    return status;
}

const command check_command = {
    .name = "check",
    .usage = "FILE [--line FILE]... [--allow KIND]... [--clearance M] [--json]",
    .summary = "List the problems of a track, or of a line driven on it",
    .example = "check examples/circuit.track.json --line examples/circuit-lap.csv",
    .options =
        (const command_option[]){
            {"line", "FILE", "a racing line or a lap; lines alone then set the exit status"},
            {"line-columns", "NAMES", "names for the columns of those files"},
            {"vehicle-width", "M", "keep half of this inside each edge (default: 0)"},
            {"allow", "KIND", "fold, crossing, kink, jump, overlap, gap or ramp is no fault"},
            {"clearance", "M", "the room that a bridge needs (default: 5 m, or half a width)"},
            {"list", "N", "list the first N problems of each kind, and count the rest"},
            {"json", NULL, "print JSON"},
            {0},
        },
    .reads_tracks = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run_check,
};
