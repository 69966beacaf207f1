/* trackmesh check: the problems of a track, or of a line driven on it. */
#include <math.h>
#include <strings.h>

#include "base/array.h"
#include "base/fail.h"
#include "cli/input.h"
#include "cli/json_output.h"
#include "cli/report.h"

static const char *const kind_names[] = {"fold", "crossing", "kink", "jump", "outside"};

typedef struct checker {
    bool allowed[TRK_PROBLEM_OUTSIDE];
    double vehicle_width;
    opened_track opened;
    trk_mesh **meshes;
    size_t mesh_count;
    trk_report *track;
    bool has_line;
    trk_report line;        /* summed over the line's paths, without problems or margins */
    trk_problem *stretches; /* likewise */
    size_t stretch_count, stretch_capacity;
} checker;

static bool allow_kinds(checker *check, const char *list, trk_error *error) {
    for (const char *word = list;; word += strcspn(word, ",") + 1) {
        size_t length = strcspn(word, ",");
        size_t kind = 0;
        while (kind < TRK_PROBLEM_OUTSIDE && (strlen(kind_names[kind]) != length ||
                                              strncasecmp(kind_names[kind], word, length) != 0))
            kind++;
        if (kind == TRK_PROBLEM_OUTSIDE)
            return FAIL(error, TRK_ERROR_INPUT,
                        "--allow must be fold, crossing, kink or jump, not \"%.*s\"", (int)length,
                        word);
        check->allowed[kind] = true;
        if (word[length] == '\0')
            return true;
    }
}

static bool parse_options(const arguments *args, checker *check, trk_error *error) {
    for (size_t i = 0; i < args->option_count; i++)
        if (strcmp(args->options[i].name, "allow") == 0 &&
            !allow_kinds(check, args->options[i].value, error))
            return false;
    check->has_line = option_given(args, "line");
    if (!check->has_line && option_given(args, "vehicle-width"))
        return FAIL(error, TRK_ERROR_INPUT, "--vehicle-width needs a --line");
    return option_number(args, "vehicle-width", 0, TRK_MAX_COORDINATE, &check->vehicle_width,
                         error);
}

static bool check_line_path(checker *check, const trk_path *path, trk_error *error) {
    trk_report *report =
        trk_check_line(check->meshes, check->mesh_count, path, check->vehicle_width, error);
    if (!report)
        return false;
    bool roomy = ARRAY_RESERVE(check->stretches, check->stretch_capacity,
                               check->stretch_count + report->problem_count);
    for (size_t i = 0; roomy && i < report->problem_count; i++)
        check->stretches[check->stretch_count++] = report->problems[i];
    check->line.point_count += report->point_count;
    check->line.outside_count += report->outside_count;
    check->line.min_margin = fmin(check->line.min_margin, report->min_margin);
    trk_report_destroy(report);
    return roomy || fail_memory(error);
}

static bool find_problems(checker *check, const char *line_file, trk_error *error) {
    const trk_track *track = check->opened.track;
    check->mesh_count = trk_track_describe(track).path_count;
    check->meshes = calloc(check->mesh_count, sizeof *check->meshes);
    if (!check->meshes)
        return fail_memory(error);
    for (size_t i = 0; i < check->mesh_count; i++)
        check->meshes[i] = trk_meshed_mesh(check->opened.meshed, i);
    trk_track *line = NULL;
    if (line_file) {
        line = input_read_line(line_file, trk_track_describe(track).origin, error);
        if (!line)
            return false;
    }
    progress_meter meter;
    progress_start(&meter, "checking");
    check->track = trk_check_track(track, check->meshes, error);
    bool done = check->track != NULL;
    for (size_t i = 0; done && line && i < trk_track_describe(line).path_count; i++)
        done = check_line_path(check, trk_track_path(line, i), error);
    progress_finish(&meter);
    trk_track_destroy(line);
    return done;
}

static json_t *problems_json(const trk_problem *problems, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const trk_problem *p = &problems[i];
        list = json_output_append(
            list,
            json_pack("{ss sI sf sf sf s[fff] ss}", "kind", kind_names[p->kind], "path",
                      (json_int_t)p->path, "s", p->s, "s_end", p->s_end, "amount",
                      p->kind == TRK_PROBLEM_KINK ? p->amount * 180 / M_PI : p->amount, "position",
                      p->position.x, p->position.y, p->position.z, "message", p->message));
    }
    return list;
}

static int print_json(const checker *check) {
    json_t *problems = problems_json(check->track->problems, check->track->problem_count);
    if (!check->has_line)
        return json_output_print(json_pack("{so}", "problems", problems));
    return json_output_print(json_pack("{so s{sI sI sf so}}", "problems", problems, "line",
                                       "points", (json_int_t)check->line.point_count, "outside",
                                       (json_int_t)check->line.outside_count, "min_margin",
                                       check->line.min_margin, "stretches",
                                       problems_json(check->stretches, check->stretch_count)));
}

static void print_problems(const checker *check, const trk_problem *problems, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const trk_problem *p = &problems[i];
        bool allowed = p->kind != TRK_PROBLEM_OUTSIDE && check->allowed[p->kind];
        printf("path %zu %9.1f m  %-8s  %s%s\n", p->path, p->s, kind_names[p->kind], p->message,
               allowed ? " (allowed)" : "");
    }
}

static int print_text(const checker *check) {
    size_t count = check->track->problem_count;
    print_problems(check, check->track->problems, count);
    printf("track: %zu problem%s\n", count, count == 1 ? "" : "s");
    print_problems(check, check->stretches, check->stretch_count);
    if (check->has_line)
        printf("line: %zu of %zu points outside, least margin %.3f m\n", check->line.outside_count,
               check->line.point_count, check->line.min_margin);
    return STATUS_DONE;
}

static bool has_fault(const checker *check) {
    if (check->has_line)
        return check->line.outside_count > 0;
    for (size_t i = 0; i < check->track->problem_count; i++)
        if (!check->allowed[check->track->problems[i].kind])
            return true;
    return false;
}

static int run_check(const arguments *args) {
    trk_error error;
    checker check = {.line.min_margin = NAN};
    if (!parse_options(args, &check, &error) ||
        !input_open(args, args->operands[0], &check.opened, &error))
        return report_error(&error);
    int status = !find_problems(&check, option_text(args, "line"), &error) ? report_error(&error)
                 : option_given(args, "json")                              ? print_json(&check)
                                                                           : print_text(&check);
    if (status == STATUS_DONE && has_fault(&check))
        status = STATUS_FAULT;
    free(check.stretches);
    free(check.meshes);
    trk_report_destroy(check.track);
    input_close(&check.opened);
    return status;
}

const command check_command = {
    .name = "check",
    .usage = "FILE [--line FILE] [--vehicle-width M] [--allow KIND] [--json]",
    .summary = "List the problems of a track, or of a line driven on it",
    .example = "check examples/circuit.track.json --line examples/circuit-lap.csv",
    .options =
        (const command_option[]){
            {"line", "FILE", "a racing line or a logged lap; it alone then sets the exit status"},
            {"vehicle-width", "M", "keep half of this inside each edge (default: 0)"},
            {"allow", "KIND", "fold, crossing, kink or jump is no fault; may be repeated"},
            {"json", NULL, "print JSON"},
            {0},
        },
    .reads_tracks = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run_check,
};
