/* trackmesh info: what was read, and the mesh's figures. */
#include "base/vec3.h"
#include "cli/input.h"
#include "cli/json_output.h"
#include "cli/report.h"

typedef struct figures {
    trk_meshed_info mesh;
    trk_measures measures;
    trk_weld_counts counts;
    trk_isa isa;
} figures;

/* The counts are those of the welded surface, with its junctions and without absent parts. */
static bool add_up(const opened_track *opened, figures *sum, trk_error *error) {
    *sum = (figures){trk_meshed_describe(opened->meshed), trk_meshed_measure(opened->meshed),
                     .isa = trk_mesh_describe(trk_meshed_mesh(opened->meshed, 0)).isa};
    trk_weld_desc desc = {.origin = v3_lerp(sum->mesh.min, sum->mesh.max, 0.5)};
    return trk_meshed_weld_counts(opened->meshed, &desc, &sum->counts, error);
}

static json_t *path_json(const opened_track *opened, size_t index) {
    trk_path_desc path = trk_path_describe(trk_track_path(opened->track, index));
    trk_path_details details = trk_track_details(opened->track, index);
    trk_mesh_info mesh = trk_mesh_describe(trk_meshed_mesh(opened->meshed, index));
    json_t *channels = json_array(), *units = json_array();
    for (size_t c = 0; c < details.channel_count; c++) {
        channels = json_output_append(channels, json_string(details.channels[c].name));
        units = json_output_append(units, json_string(details.meanings[c].unit));
    }
    return json_pack("{ss sb sI sf sf so so}", "name", details.name, "closed", path.closed, "knots",
                     (json_int_t)path.knot_count, "length", mesh.length, "width",
                     mesh.typical_width, "channels", channels, "units", units);
}

static int print_json(const opened_track *opened, figures sum) {
    trk_track_info info = trk_track_describe(opened->track);
    json_t *paths = json_array();
    for (size_t i = 0; i < info.path_count; i++)
        paths = json_output_append(paths, path_json(opened, i));
    json_t *notices = json_array();
    for (size_t i = 0; i < info.notice_count; i++)
        notices = json_output_append(notices, json_string(in_command_words(info.notices[i]).text));
    json_t *origin = info.origin ? json_pack("{sf sf}", "lat", info.origin->latitude_deg, "lon",
                                             info.origin->longitude_deg)
                                 : json_null();
    trk_vec3 min = sum.measures.min;
    trk_vec3 max = sum.measures.max;
    return json_output_print(json_pack(
        "{sf sf sf sI sI s{s[fff] s[fff]} so so so ss si}", "length", sum.mesh.length,
        "plan_length", sum.measures.plan_length, "area", sum.measures.area, "vertices",
        (json_int_t)sum.counts.vertex_count, "triangles", (json_int_t)sum.counts.triangle_count,
        "bounds", "min", min.x, min.y, min.z, "max", max.x, max.y, max.z, "paths", paths, "origin",
        origin, "notices", notices, "isa", isa_names[sum.isa], "threads", (int)sum.mesh.threads));
}

/* Control characters from a file must not reach the terminal. */
static void print_between(const char *before, const char *text, char after) {
    fputs(before, stdout);
    for (; *text; text++)
        putchar((unsigned char)*text < ' ' || *text == '\x7f' ? ' ' : *text);
    putchar(after);
}

static void print_path(const opened_track *opened, size_t index) {
    trk_path_desc path = trk_path_describe(trk_track_path(opened->track, index));
    trk_path_details details = trk_track_details(opened->track, index);
    trk_mesh_info mesh = trk_mesh_describe(trk_meshed_mesh(opened->meshed, index));
    printf("path %-6zu %s, %zu knots, %.3f m long, %.4g m wide", index,
           path.closed ? "closed" : "open", path.knot_count, mesh.length, mesh.typical_width);
    if (*details.name)
        print_between(", named \"", details.name, '"');
    for (size_t c = 0; c < details.channel_count; c++) {
        print_between(c ? ", \"" : ", with channels \"", details.channels[c].name, '"');
        if (*details.meanings[c].unit)
            print_between(" (", details.meanings[c].unit, ')');
    }
    putchar('\n');
}

static int print_text(const opened_track *opened, figures sum) {
    trk_track_info info = trk_track_describe(opened->track);
    trk_vec3 min = sum.measures.min;
    trk_vec3 max = sum.measures.max;
    printf("length      %.3f m (%.3f m in plan)\n", sum.mesh.length, sum.measures.plan_length);
    printf("area        %.3f m2\n", sum.measures.area);
    printf("bounds      x %.3f to %.3f, y %.3f to %.3f, z %.3f to %.3f\n", min.x, max.x, min.y,
           max.y, min.z, max.z);
    if (info.origin)
        printf("origin      latitude %.7f, longitude %.7f\n", info.origin->latitude_deg,
               info.origin->longitude_deg);
    printf("mesh        %zu vertices, %zu triangles (%s, %u thread%s)\n", sum.counts.vertex_count,
           sum.counts.triangle_count, isa_names[sum.isa], sum.mesh.threads,
           sum.mesh.threads == 1 ? "" : "s");
    for (size_t i = 0; i < info.path_count; i++)
        print_path(opened, i);
    for (size_t i = 0; i < info.notice_count; i++)
        printf("notice      %s\n", in_command_words(info.notices[i]).text);
    return STATUS_DONE;
}

static int run_info(const arguments *args) {
    trk_error error;
    opened_track opened;
    if (!input_open(args, args->operands[0], &opened, &error))
        return report_error(&error);
    figures sum;
    int status = !add_up(&opened, &sum, &error) ? report_error(&error)
                 : option_given(args, "json")   ? print_json(&opened, sum)
                                                : print_text(&opened, sum);
    input_close(&opened);
    return status;
}

const command info_command = {
    .name = "info",
    .usage = "FILE [--json]",
    .summary = "Show what was read, and the mesh's figures",
    .example = "info examples/circuit.track.json",
    .options = (const command_option[]){{"json", NULL, "print JSON"}, {0}},
    .reads_tracks = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run_info,
};
