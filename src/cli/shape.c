/* The shape options. */
#include "cli/shape.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"

#define MIN_LENGTH 1e-9 /* of a width or an error bound */
#define MAX_SCALE 1e9

const command_option shape_option_table[] = {
    {"width", "M", "the full width (default: the file's, or one that suits the track)"},
    {"curve", "smooth|spline|polyline", "how knots without handles are joined (default: smooth)"},
    {"closed", NULL, "make every path a loop"},
    {"open", NULL, "make no path a loop"},
    {"subdivisions", "N", "cut every span into N steps"},
    {"max-error", "M", "keep the mesh within M of the true surface (default: width / 1000)"},
    {"frame", "auto|fixed|transport", "which way is sideways (default: auto)"},
    {"profile", "NAME|FILE", "ribbon (default), road, circuit, tube, rails, or a file"},
    {"up", "z|y", "the input's up axis (default: the format's own)"},
    {"columns", "NAMES", "names for the columns of CSV, such as time,lat,lon; - skips one"},
    {"rate", "HZ", "rows a second, for a log that has no times"},
    {"scale", "F", "multiply the file's lengths by F"},
    {"lap", "N|best", "keep only this whole lap of a log, as a loop"},
    {"gate", "A,B", "a point of the start and finish line: LAT,LON or X,Y, as the log has"},
    {"join", NULL, "make one path of paths that meet end to end"},
    {"flat", NULL, "make every height and bank 0"},
    {"fit", "M", "use few knots, with continuous curvature, within M of every point"},
    {"reverse", NULL, "drive the same surface the other way"},
    {"start", "S", "start the loop at this distance along it"},
    {"junctions", NULL, "join paths that meet at one level"},
    {"junction-radius", "M", "join them, and round the inner corners to this radius"},
    {"ground", NULL, "give it a landscape and supports, in exports too"},
    {"no-ground", NULL, "give it none, not even in pictures"},
    {"heights", "spline|monotone", "monotone keeps heights between those of the knots"},
    {"threads", "N", "how many threads mesh and write (default: one for each core)"},
    {"isa", "baseline|avx2|avx512", "the instruction set (default: the best supported)"},
    {0},
};

const char *const isa_names[] = {"best", "baseline", "avx2", "avx512", NULL};

static bool check_not_both(const arguments *args, const char *one, const char *other,
                           trk_error *error) {
    return !option_given(args, one) || !option_given(args, other) ||
           FAIL(error, TRK_ERROR_INPUT, "give --%s or --%s, not both", one, other);
}

static bool parse_read_options(const arguments *args, shape_options *shape, trk_error *error) {
    static const char *const curves[] = {"spline", "polyline", "smooth", NULL};
    static const char *const frames[] = {"auto", "fixed", "transport", NULL};
    static const char *const axes[] = {"z", "y", NULL};
    trk_read_desc *read = &shape->read;
    int curve = -1;
    int frame = -1;
    int up = -1;
    if (!option_number(args, "width", MIN_LENGTH, TRK_MAX_COORDINATE, &read->width, error) ||
        !option_number(args, "rate", 1 / MAX_SCALE, MAX_SCALE, &read->rate, error) ||
        !option_choice(args, "curve", curves, &curve, error) ||
        !option_choice(args, "frame", frames, &frame, error) ||
        !option_choice(args, "up", axes, &up, error) ||
        !check_not_both(args, "closed", "open", error))
        return false;
    if (curve >= 0) {
        shape->curve = (trk_curve)curve;
        read->curve = &shape->curve;
    }
    if (frame >= 0) {
        shape->frame = (trk_frame)frame;
        read->frame = &shape->frame;
    }
    read->up = (trk_up_axis)(TRK_UP_Z + up);
    read->closure = option_given(args, "closed") ? TRK_CLOSURE_CLOSED
                    : option_given(args, "open") ? TRK_CLOSURE_OPEN
                                                 : TRK_CLOSURE_AUTO;
    read->columns = option_text(args, "columns");
    const char *profile = option_text(args, "profile");
    read->profile = shape->profile = profile ? trk_profile_read(profile, error) : NULL;
    return !profile || shape->profile;
}

static bool parse_mesh_options(const arguments *args, trk_mesh_desc *mesh, trk_error *error) {
    uint64_t subdivisions = 0;
    uint64_t threads = 0;
    int isa = TRK_ISA_BEST;
    if (!option_integer(args, "subdivisions", 1, TRK_MAX_VERTICES / 2, &subdivisions, error) ||
        !option_number(args, "max-error", MIN_LENGTH, TRK_MAX_COORDINATE, &mesh->max_error,
                       error) ||
        !check_not_both(args, "subdivisions", "max-error", error) ||
        !option_integer(args, "threads", 1, TRK_MAX_THREADS, &threads, error) ||
        !option_choice(args, "isa", isa_names, &isa, error))
        return false;
    mesh->subdivisions = (uint32_t)subdivisions;
    mesh->threads = (uint32_t)threads;
    mesh->isa = (trk_isa)isa;
    return trk_isa_supported(mesh->isa) ||
           FAIL(error, TRK_ERROR_INPUT, "--isa %s: this processor cannot run it", isa_names[isa]);
}

bool shape_scan_lap(const char *text, char end, size_t *lap) {
    static const char best[] = "best";
    text += strspn(text, " ");
    size_t length = strspn(text, "0123456789");
    if (length > 0 && length < 10) {
        *lap = strtoul(text, NULL, 10);
    } else {
        length = sizeof best - 1;
        *lap = strncasecmp(text, best, length) == 0 ? TRK_BEST_LAP : 0;
    }
    return *lap > 0 && text[length + strspn(text + length, " ")] == end;
}

static bool parse_reshaping(const arguments *args, shape_options *shape, trk_error *error) {
    static const char *const height_rules[] = {"spline", "monotone", NULL};
    trk_shape_desc *reshape = &shape->reshape;
    const char *lap = option_text(args, "lap");
    int heights = 0;
    if (lap && !shape_scan_lap(lap, '\0', &reshape->lap))
        return FAIL(error, TRK_ERROR_INPUT, "--lap must be a number from 1, or best, not \"%s\"",
                    lap);
    if (!option_number(args, "scale", 1 / MAX_SCALE, MAX_SCALE, &reshape->scale, error) ||
        !option_pair(args, "gate", shape->gate, error) ||
        !option_number(args, "fit", 0, TRK_MAX_COORDINATE, &shape->fit, error) ||
        !option_number(args, "start", -TRK_MAX_COORDINATE, TRK_MAX_COORDINATE, &reshape->start,
                       error) ||
        !option_number(args, "junction-radius", 0, TRK_MAX_COORDINATE, &shape->junction_radius,
                       error) ||
        !option_choice(args, "heights", height_rules, &heights, error) ||
        !check_not_both(args, "ground", "no-ground", error) ||
        !check_not_both(args, "lap", "open", error))
        return false;
    shape->heights = (trk_heights)heights;
    reshape->gate = option_given(args, "gate") ? shape->gate : NULL;
    reshape->join = option_given(args, "join");
    reshape->flat = option_given(args, "flat");
    reshape->fit = option_given(args, "fit") ? &shape->fit : NULL;
    reshape->reverse = option_given(args, "reverse");
    reshape->junctions = option_given(args, "junctions");
    reshape->junction_radius =
        option_given(args, "junction-radius") ? &shape->junction_radius : NULL;
    reshape->heights = option_given(args, "heights") ? &shape->heights : NULL;
    reshape->ground = option_given(args, "ground")      ? TRK_GROUND_ON
                      : option_given(args, "no-ground") ? TRK_GROUND_OFF
                                                        : TRK_GROUND_AUTO;
    reshape->read = &shape->read;
    return true;
}

bool shape_changes_form(const trk_shape_desc *steps) {
    return steps->lap || steps->join || steps->flat || steps->fit || steps->reverse ||
           steps->start != 0 || steps->junctions || steps->junction_radius || steps->heights;
}

bool shape_parse(const arguments *args, shape_options *shape, trk_error *error) {
    *shape = (shape_options){0};
    return parse_mesh_options(args, &shape->mesh, error) && parse_reshaping(args, shape, error) &&
           parse_read_options(args, shape, error);
}

void shape_free(shape_options *shape) {
    trk_profile_destroy(shape->profile);
}

bool shape_apply(trk_track *track, const shape_options *shape, trk_error *error) {
    return trk_track_shape(track, &shape->reshape, error);
}
