/* Writing the centre line as CSV, at an even step. */
#include <trackmesh/query.h>

#include "base/csv_name.h"
#include "base/fail.h"
#include "io/write/printer.h"
#include "track/surface/meshed.h"
#include "track/text.h"
#include "track/track.h"

#define STEPS_PER_WIDTH 10.0 /* by default, or else the next if that gives more rows */
#define STEPS_PER_TRACK 100.0
#define MAX_DEFAULT_ROWS 1e7
#define SHORTEST_LAST_STEP 1e-3 /* as a share of the step */
#define LEVEL_TOLERANCE 1e-6

enum { DIGITS_OF_STEP = 5, DECIMALS = 6, MAX_DECIMALS = 17, BATCH = 64, ROW_BYTES = 110 };

typedef struct csv_layout {
    double step;
    int decimals; /* of lengths */
    bool with_up;
    trk_path_details columns; /* whose channels are written */
} csv_layout;

static double length_of(const writing *to, size_t path) {
    return trk_mesh_describe(writing_mesh(to, path)).length;
}

bool tm_writing_step(const writing *to, double *step) {
    double total = 0;
    double width = INFINITY;
    for (size_t i = 0; i < to->path_count; i++) {
        trk_mesh_info info = trk_mesh_describe(writing_mesh(to, i));
        total += info.length;
        if (info.length > 0 && info.typical_width > 0)
            width = lesser(width, info.typical_width);
    }
    *step = to->desc->step;
    if (*step == 0)
        *step = tm_round_figure(greater(lesser(width / STEPS_PER_WIDTH, total / STEPS_PER_TRACK),
                                        total / MAX_DEFAULT_ROWS));
    if (!(*step > 0 && isfinite(*step)))
        return FAIL(to->error, TRK_ERROR_INPUT, "the step must be a positive length");
    return total / *step <= TRK_MAX_KNOTS ||
           FAIL(to->error, TRK_ERROR_LIMIT, "a step of %g m gives over the limit of %d rows", *step,
                TRK_MAX_KNOTS);
}

/* The last row is at the end of the path, however short that leaves the last step. */
static size_t row_count(double length, double step) {
    return length > 0 ? 1 + (size_t)greater(ceil(length / step - SHORTEST_LAST_STEP), 1) : 0;
}

/* Whether the bank alone fails to say which way is up, as in a loop. A span has one kind of frame,
 * so two places of each tell. */
static bool needs_up(const writing *to) {
    for (size_t i = 0; i < to->path_count; i++) {
        const trk_mesh *mesh = writing_mesh(to, i);
        size_t count = trk_path_describe(trk_track_path(to->track, i)).knot_count;
        for (size_t half = 0; half < 2 * count; half++) {
            if (tm_span_is_level(mesh, half / 2))
                continue;
            trk_sample at = trk_mesh_sample_span(mesh, half / 2, half % 2 ? 0.75 : 0.25);
            trk_vec3 up = up_before_bank(&at);
            if (up.z < 0 || fabs(v3_cross(up, at.tangent).z) > LEVEL_TOLERANCE)
                return true;
        }
    }
    return false;
}

static bool has_columns(const trk_path_details *path, const trk_path_details *columns) {
    bool same = path->channel_count == columns->channel_count;
    for (size_t c = 0; same && c < path->channel_count; c++)
        same = strcmp(path->channels[c].name, columns->channels[c].name) == 0 &&
               strcmp(path->meanings[c].unit, columns->meanings[c].unit) == 0;
    return same;
}

static bool choose_channels(const writing *to, trk_path_details *columns) {
    for (size_t i = 0; to->desc->keep_channels && i < to->path_count; i++) {
        trk_path_details path = trk_track_details(to->track, i);
        if (columns->channel_count == 0)
            *columns = path;
        else if (path.channel_count > 0 && !has_columns(&path, columns))
            return FAIL(to->error, TRK_ERROR_INPUT,
                        "path %zu has other channels than those before it; track.json holds that",
                        i);
    }
    return true;
}

/* Between two knots, a lap's number or flag holds, and so does the time where a loop closes. */
static double channel_at(const trk_path_details *path, size_t channel, size_t knot_count,
                         const trk_sample *at) {
    const double *values = path->channels[channel].values;
    trk_channel_role role = path->meanings[channel].role;
    size_t next = (at->span + 1) % knot_count;
    bool holds =
        role == TRK_ROLE_TIME ? next == 0 : role != TRK_ROLE_NONE && role != TRK_ROLE_SPEED;
    return values[at->span] + (holds || at->t == 0 ? 0 : at->t * (values[next] - values[at->span]));
}

static void print_channels(text_block *block, const csv_layout *plan, const trk_path_details *path,
                           size_t knot_count, const trk_sample *at) {
    for (size_t c = 0; c < plan->columns.channel_count; c++) {
        double value = path->channel_count ? channel_at(path, c, knot_count, at) : NAN;
        keep_put(block, (isfinite(value) ? tm_put_exact(block->end, value) : block->end) + 1,
                 c + 1 < plan->columns.channel_count ? ',' : '\n');
    }
}

/* With a comma at its end. */
static char *put_row(char *text, const csv_layout *plan, const trk_sample *at) {
    int n = plan->decimals;
    char *end = put_each(text, (double[]){at->s, at->position.x, at->position.y, at->position.z}, 4,
                         n, ',');
    end = put_each(end, &(double){atan2(at->tangent.y, at->tangent.x) / RADIANS_PER_DEGREE}, 1,
                   DECIMALS, ',');
    end = PUT_LITERAL(put_general(end, at->plan_curvature), ",");
    end = put_each(end, &(double){at->bank / RADIANS_PER_DEGREE}, 1, DECIMALS, ',');
    end = put_each(end, (double[]){at->width_left, at->width_right}, 2, n, ',');
    if (plan->with_up) {
        trk_vec3 up = up_before_bank(at);
        end = put_each(end, (double[]){up.x, up.y, up.z}, 3, DECIMALS, ',');
    }
    return end;
}

typedef struct csv_path {
    const writing *to;
    const csv_layout *plan;
    size_t index, row_count;
} csv_path;

static void print_rows(const void *context, size_t row, size_t end_row, text_block *block) {
    const csv_path *path = context;
    const writing *to = path->to;
    const csv_layout *plan = path->plan;
    trk_path_details details = trk_track_details(to->track, path->index);
    size_t knot_count = trk_path_describe(trk_track_path(to->track, path->index)).knot_count;
    double length = length_of(to, path->index), s[BATCH];
    trk_sample samples[BATCH];
    while (row < end_row) {
        size_t size = 0;
        /* On a loop, the full length would wrap round to the first knot's bank. */
        for (; size < BATCH && row < end_row; row++)
            s[size++] = row + 1 < path->row_count ? (double)row * plan->step : nextafter(length, 0);
        trk_mesh_sample_points(writing_mesh(to, path->index), s, size, samples);
        for (const trk_sample *at = samples; at < samples + size; at++) {
            char *end = put_row(block->end, plan, at);
            end = to->path_count > 1 ? put_whole(end, path->index) + 1 : end;
            keep_put(block, end, plan->columns.channel_count ? ',' : '\n');
            print_channels(block, plan, &details, knot_count, at);
        }
    }
}

bool tm_write_csv(const writing *to) {
    csv_layout plan = {0};
    if (!tm_writing_step(to, &plan.step) || !choose_channels(to, &plan.columns))
        return false;
    plan.decimals = (int)clamp(DIGITS_OF_STEP - floor(log10(plan.step)), DECIMALS, MAX_DECIMALS);
    plan.with_up = needs_up(to);
    const trk_origin *origin = trk_track_describe(to->track).origin;
    if (origin && to->desc->keep_origin) {
        fputs("# origin: ", to->stream);
        tm_print_exact(to->stream, origin->latitude_deg);
        fputs(", ", to->stream);
        tm_print_exact(to->stream, origin->longitude_deg);
        fputc('\n', to->stream);
    }
    fprintf(to->stream, "s,x,y,z,heading_deg,curvature,bank_deg,width_left,width_right%s%s",
            plan.with_up ? ",up_x,up_y,up_z" : "", to->path_count > 1 ? ",path" : "");
    for (size_t c = 0; c < plan.columns.channel_count; c++)
        print_csv_name(to->stream, plan.columns.channels[c].name, plan.columns.meanings[c].unit,
                       "");
    fputc('\n', to->stream);
    for (size_t i = 0; i < to->path_count; i++) {
        csv_path path = {to, &plan, i, row_count(length_of(to, i), plan.step)};
        if (!tm_print_items(to, (print_job){print_rows, &path, path.row_count, ROW_BYTES, (double)i,
                                            (double)i + 1}))
            return false;
    }
    return true;
}
