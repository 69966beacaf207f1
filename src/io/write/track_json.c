/* Writing .track.json, with a line for each knot so that it reads and compares well. */
#include <float.h>

#include "io/json/profile.h"
#include "io/write/writing.h"
#include "track/text.h"

/* JSON has no NaN or infinity. */
static void print_list(FILE *stream, const double *values, size_t count) {
    fputc('[', stream);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", stream);
        if (isfinite(values[i]))
            tm_print_exact(stream, values[i]);
        else
            fputs("null", stream);
    }
    fputc(']', stream);
}

static void print_vector(FILE *stream, const char *lead, trk_vec3 v) {
    fputs(lead, stream);
    print_list(stream, (double[]){v.x, v.y, v.z}, 3);
}

static void print_number(FILE *stream, const char *lead, double value) {
    fputs(lead, stream);
    tm_print_exact(stream, value);
}

static void print_knot(FILE *stream, const trk_knot *knot) {
    print_vector(stream, "\n        {\"position\": ", knot->position);
    if (knot->flags & TRK_KNOT_IN)
        print_vector(stream, ", \"in\": ", knot->in);
    if (knot->flags & TRK_KNOT_OUT)
        print_vector(stream, ", \"out\": ", knot->out);
    if (knot->flags & TRK_KNOT_UP)
        print_vector(stream, ", \"up\": ", knot->up);
    fputs(", \"width\": ", stream);
    if (knot->width_left == knot->width_right)
        tm_print_exact(stream, 2 * knot->width_left);
    else
        print_list(stream, (double[]){knot->width_left, knot->width_right}, 2);
    /* These many digits survive the trip to radians and back. */
    if (fabs(knot->bank) > DBL_MIN)
        fprintf(stream, ", \"bank_deg\": %.*g", DBL_DIG, knot->bank / RADIANS_PER_DEGREE);
    fputc('}', stream);
}

static void print_outline(FILE *stream, const trk_outline *outline) {
    fprintf(stream, "\n        {\"closed\": %s, \"points\": [", outline->closed ? "true" : "false");
    for (size_t i = 0; i < outline->point_count; i++) {
        const trk_profile_point *point = &outline->points[i];
        fprintf(stream, "%s\n          {\"anchor\": \"%s\"", i ? "," : "",
                tm_anchor_names[point->anchor]);
        print_number(stream, ", \"across\": ", point->across);
        print_number(stream, ", \"up\": ", point->up);
        fputs(point->smooth ? ", \"smooth\": true}" : "}", stream);
    }
    fputs("\n        ]}", stream);
}

static void print_profile(FILE *stream, const trk_profile *profile) {
    if (profile->kind != TRK_PROFILE_CUSTOM) {
        fprintf(stream, "\"%s\"", tm_profile_names[profile->kind]);
        return;
    }
    fputs("{\"outlines\": [", stream);
    for (size_t i = 0; i < profile->outline_count; i++) {
        fputs(i ? "," : "", stream);
        print_outline(stream, &profile->outlines[i]);
    }
    fputs("\n      ]}", stream);
}

static bool print_channels(const writing *to, const trk_path_details *details, size_t knot_count) {
    if (details->channel_count == 0 || knot_count == 0)
        return true;
    fputs(",\n      \"channels\": {", to->stream);
    for (size_t c = 0; c < details->channel_count; c++) {
        fputs(c ? ",\n        " : "\n        ", to->stream);
        if (!tm_json_print_text(to->stream, details->channels[c].name, to->error))
            return false;
        fputs(": ", to->stream);
        print_list(to->stream, details->channels[c].values, knot_count);
    }
    fputs("\n      }", to->stream);
    return true;
}

static bool print_path(const writing *to, size_t index) {
    FILE *stream = to->stream;
    trk_path_desc path = trk_path_describe(trk_track_path(to->track, index));
    trk_path_details details = trk_track_details(to->track, index);
    fprintf(stream, "%s\n    {\n      \"name\": ", index ? "," : "");
    if (!tm_json_print_text(stream, details.name, to->error))
        return false;
    fprintf(stream,
            ",\n      \"closed\": %s,\n      \"curve\": \"%s\",\n      \"frame\": \"%s\","
            "\n      \"profile\": ",
            path.closed ? "true" : "false", tm_curve_names[path.curve], tm_frame_names[path.frame]);
    print_profile(stream, &details.profile);
    fputs(",\n      \"knots\": [", stream);
    for (size_t i = 0; i < path.knot_count && tm_writing_continues(to, index, i, path.knot_count);
         i++) {
        fputs(i ? "," : "", stream);
        print_knot(stream, &path.knots[i]);
    }
    fputs("\n      ]", stream);
    if (!print_channels(to, &details, path.knot_count))
        return false;
    fputs("\n    }", stream);
    return true;
}

bool tm_write_track_json(const writing *to) {
    const trk_origin *origin = trk_track_describe(to->track).origin;
    fputs("{\n  \"format\": \"trackmesh\",\n  \"version\": 1,\n", to->stream);
    if (origin) {
        print_number(to->stream, "  \"origin\": {\"lat\": ", origin->latitude_deg);
        print_number(to->stream, ", \"lon\": ", origin->longitude_deg);
        fputs("},\n", to->stream);
    }
    fputs("  \"paths\": [", to->stream);
    for (size_t i = 0; i < to->path_count; i++)
        if (!print_path(to, i))
            return false;
    fputs("\n  ]\n}\n", to->stream);
    return true;
}
