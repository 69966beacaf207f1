/* trackmesh laps: lap and sector times, and the delta between two laps. */
#include <stdlib.h>
#include <string.h>

#include "base/vec3.h"
#include "cli/input.h"
#include "cli/json_output.h"
#include "cli/report.h"

#define MIN_STEP 1e-6

/* For each trk_gate_source: its name in JSON, and in words. */
static const struct {
    const char *name, *words;
} sources[] = {
    {"none", ""},
    {"option", "as given"},
    {"track", "the start of the track"},
    {"file", "as the log states"},
    {"lap_number", "where the log's lap number changes"},
    {"automatic", "a fast place that every lap passes"},
};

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
           !strcmp(name, "gate");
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
                                       .columns = shape->read.columns},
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

/* Among the laps of the others, a log from another circuit would be missed without a word. */
static void tell_logs_without_laps(const session *opened) {
    trk_laps_info info = trk_laps_describe(opened->laps);
    for (size_t log = 0, lap = 0; log < opened->log_count && info.lap_count > 0; log++) {
        size_t first = lap;
        while (lap < info.lap_count && info.laps[lap].log == log)
            lap++;
        if (lap == first)
            report_notice("%s has no whole lap at this gate", opened->names[log]);
    }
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
                                                      .sector_count = sectors},
                                     error);
    if (opened->laps)
        tell_logs_without_laps(opened);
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

/* ---- The list of laps ------------------------------------------------------------------------ */

/* A file's name need not be UTF-8, as JSON must be. */
static json_t *name_json(const char *name) {
    json_t *text = json_string(name);
    char *plain = text ? NULL : strdup(name);
    for (char *at = plain; at && *at; at++)
        if ((unsigned char)*at > '~')
            *at = '?';
    text = plain ? json_string(plain) : text;
    free(plain);
    return text;
}

static json_t *gate_json(const trk_gate *gate) {
    if (!gate->source)
        return json_null();
    return json_pack("{sf sf ss s[ff]}", "x", gate->x, "y", gate->y, "source",
                     sources[gate->source].name, "forward", gate->forward_x, gate->forward_y);
}

static int print_json(const session *opened) {
    trk_laps_info info = trk_laps_describe(opened->laps);
    json_t *laps = json_array();
    for (size_t i = 0; i < info.lap_count; i++) {
        const trk_lap *lap = &info.laps[i];
        json_t *sectors = json_array();
        for (size_t sector = 0; sector < info.sector_count; sector++)
            sectors = json_output_append(sectors, json_real(lap->sectors[sector]));
        laps =
            json_output_append(laps, json_pack("{sI so sf sf sf sf so}", "lap", (json_int_t)i + 1,
                                               "file", name_json(opened->names[lap->log]), "start",
                                               lap->start, "time", lap->time, "length", lap->length,
                                               "top_speed", lap->top_speed, "sectors", sectors));
    }
    return json_output_print(json_pack(
        "{so so so so}", "laps", laps, "best",
        info.lap_count ? json_integer((json_int_t)info.best + 1) : json_null(), "ideal",
        info.lap_count ? json_real(info.ideal) : json_null(), "gate", gate_json(&info.gate)));
}

typedef struct clock_text {
    char text[32];
} clock_text;

/* As on a timing screen: 58.120, or 1:16.329. */
static clock_text on_clock(double seconds) {
    clock_text shown;
    double rounded = round(seconds * 1000) / 1000;
    if (rounded < 60)
        snprintf(shown.text, sizeof shown.text, "%.3f", rounded);
    else
        snprintf(shown.text, sizeof shown.text, "%.0f:%06.3f", floor(rounded / 60),
                 fmod(rounded, 60));
    return shown;
}

static void print_lap(const session *opened, const trk_laps_info *info, size_t index) {
    const trk_lap *lap = &info->laps[index];
    printf("%4zu %10s", index + 1, on_clock(lap->time).text);
    if (index == info->best)
        printf(" %9s", "best");
    else
        printf(" %+9.3f", lap->time - info->laps[info->best].time);
    for (size_t sector = 0; sector < info->sector_count; sector++)
        printf(" %9s", on_clock(lap->sectors[sector]).text);
    printf(" %9.1f %9.1f", lap->length, 3.6 * lap->top_speed);
    if (opened->log_count > 1)
        printf("  %s", opened->names[lap->log]);
    putchar('\n');
}

static int print_table(const session *opened) {
    trk_laps_info info = trk_laps_describe(opened->laps);
    if (info.lap_count == 0) {
        printf("no whole lap: %s\n",
               info.gate.source ? "the gate is not crossed twice" : "no place is passed twice");
    } else {
        printf("%4s %10s %9s", "lap", "time", "gap");
        for (size_t sector = 1; sector <= info.sector_count; sector++)
            printf(" %*s%zu", 9 - snprintf(NULL, 0, "%zu", sector), "S", sector);
        printf(" %9s %9s%s\n", "length m", "top km/h", opened->log_count > 1 ? "  file" : "");
        for (size_t i = 0; i < info.lap_count; i++)
            print_lap(opened, &info, i);
        printf("best   %s, lap %zu\n", on_clock(info.laps[info.best].time).text, info.best + 1);
        printf("ideal  %s\n", on_clock(info.ideal).text);
    }
    if (info.gate.source)
        printf("gate   x %.1f, y %.1f, %s\n", round(info.gate.x * 10) / 10 + 0.0,
               round(info.gate.y * 10) / 10 + 0.0, sources[info.gate.source].words);
    return STATUS_DONE;
}

/* ---- The delta ------------------------------------------------------------------------------- */

/* A cell of the header. A spreadsheet would run a name that starts as a formula does. */
static void print_channel_name(const char *name, char lap) {
    bool quoted = name[strcspn(name, ",\"\r\n")] != '\0';
    printf(",%s%s", quoted ? "\"" : "", *name && strchr("=+-@\t\r", *name) ? "'" : "");
    for (; *name; name++) {
        if (*name == '"')
            putchar('"');
        putchar(*name);
    }
    printf("_%c%s", lap, quoted ? "\"" : "");
}

static void print_comparison(const trk_comparison *table) {
    const trk_lap_trace *traces = table->traces;
    printf("s,time_a,time_b,delta");
    for (int lap = 0; lap < 2; lap++)
        for (size_t c = 0; c < traces[lap].channel_count; c++)
            print_channel_name(traces[lap].channels[c].name, "ab"[lap]);
    putchar('\n');
    for (size_t row = 0; row < table->row_count; row++) {
        printf("%.3f,%.4f,%.4f,%.4f", table->s[row], traces[0].time[row], traces[1].time[row],
               round(traces[1].delta[row] * 1e4) / 1e4 + 0.0);
        for (int lap = 0; lap < 2; lap++) {
            for (size_t c = 0; c < traces[lap].channel_count; c++) {
                double value = traces[lap].channels[c].values[row];
                putchar(',');
                if (isfinite(value))
                    printf("%.*g", fabs(value) < 1e6 ? 8 : 14, value + 0.0);
            }
        }
        putchar('\n');
    }
}

static bool parse_delta(const char *text, size_t laps[2], trk_error *error) {
    const char *comma = strchr(text, ',');
    return (comma && shape_scan_lap(text, ',', &laps[0]) &&
            shape_scan_lap(comma + 1, '\0', &laps[1])) ||
           FAIL(error, TRK_ERROR_INPUT,
                "--delta must be two laps, such as 3,5 or best,2, not \"%s\"", text);
}

static int print_delta(const session *opened, const size_t numbers[2], double step) {
    trk_error error;
    size_t indices[2];
    for (int i = 0; i < 2; i++)
        indices[i] =
            numbers[i] == TRK_BEST_LAP ? trk_laps_describe(opened->laps).best : numbers[i] - 1;
    trk_comparison *table = trk_laps_compare(opened->laps, indices, 2, step, &error);
    if (!table)
        return report_error(&error);
    print_comparison(table);
    trk_comparison_destroy(table);
    return STATUS_DONE;
}

static bool parse_output(const arguments *args, size_t pair[2], double *step, trk_error *error) {
    const char *delta = option_text(args, "delta");
    if (!delta)
        return !option_given(args, "step") ||
               FAIL(error, TRK_ERROR_INPUT, "--step spaces the rows of --delta, so it needs that");
    if (option_given(args, "json"))
        return FAIL(error, TRK_ERROR_INPUT, "give --delta or --json, not both");
    return parse_delta(delta, pair, error) &&
           option_number(args, "step", MIN_STEP, TRK_MAX_COORDINATE, step, error);
}

static int run_laps(const arguments *args) {
    trk_error error;
    session opened = {0};
    size_t pair[2] = {0};
    double step = 0;
    int status = !parse_output(args, pair, &step, &error) || !open_session(args, &opened, &error)
                     ? report_error(&error)
                 : pair[0]                    ? print_delta(&opened, pair, step)
                 : option_given(args, "json") ? print_json(&opened)
                                              : print_table(&opened);
    close_session(&opened);
    return status;
}

const command laps_command = {
    .name = "laps",
    .usage = "LOG... [--track FILE] [--gate A,B] [--sectors N] [--delta A,B] [--json]",
    .summary = "Time the laps of logs, or show where one gained on another",
    .example = "laps examples/circuit-session.csv",
    .options =
        (const command_option[]){
            {"track", "FILE", "the circuit: laps start at its s = 0, and are compared along it"},
            {"sectors", "N", "how many equal parts of a lap to time (default: 3)"},
            {"delta", "A,B", "print CSV that compares these two laps at equal places"},
            {"step", "M", "the distance between its rows (default: 1, less on a small track)"},
            {"json", NULL, "print JSON"},
            {0},
        },
    .reads_tracks = true,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_laps,
};
