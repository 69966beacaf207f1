/* Writing .track.json, with a line for each knot so that it reads and compares well. A key that
 * version 1 did not have at first is written only if it says something. */
#include "io/json/profile.h"
#include "io/write/json_printing.h"
#include "io/write/printer.h"
#include "track/text.h"
#include "track/user_keys.h"

enum { KNOT_BYTES = 100, VALUE_BYTES = 16 };

static void print_vector(FILE *stream, const char *lead, trk_vec3 v) {
    tm_print_numbers(stream, lead, (double[]){v.x, v.y, v.z}, 3);
}

static bool print_absent_parts(const writing *to, uint32_t absent, const char *const *parts) {
    bool any = false;
    for (uint32_t i = 0; absent && i < TRK_MAX_PROFILE_PARTS && parts[i]; i++)
        if (absent >> i & 1) {
            if (!tm_print_text(to, any ? ", " : ", \"absent\": [", parts[i]))
                return false;
            any = true;
        }
    fputs(any ? "]" : "", to->stream);
    return true;
}

static bool print_flag(const writing *to, const char *lead, const char *key, bool value,
                       const char *user_keys) {
    bool is_free = tm_print_later_key(to->stream, lead, key, user_keys, to->error);
    fputs(value ? "true" : "false", to->stream);
    return is_free;
}

static char *put_vector(char *at, const char *lead, trk_vec3 v) {
    return PUT_LITERAL(tm_put_numbers(stpcpy(at, lead), (double[]){v.x, v.y, v.z}, 3), "]");
}

static char *put_knot_shape(char *at, const trk_knot *knot) {
    at = put_vector(at, "\n        {\"position\": [", knot->position);
    if (knot->flags & TRK_KNOT_IN)
        at = put_vector(at, ", \"in\": [", knot->in);
    if (knot->flags & TRK_KNOT_OUT)
        at = put_vector(at, ", \"out\": [", knot->out);
    if (knot->flags & TRK_KNOT_UP)
        at = put_vector(at, ", \"up\": [", knot->up);
    at = PUT_LITERAL(at, ", \"width\": ");
    if (knot->width_left == knot->width_right) {
        at = tm_put_exact(at, 2 * knot->width_left);
    } else {
        at = tm_put_numbers(PUT_LITERAL(at, "["), (double[]){knot->width_left, knot->width_right},
                            2);
        *at++ = ']';
    }
    return tm_put_degrees(at, ", \"bank_deg\": ", knot->bank);
}

/* The context is the first of a run of knots. The last is left open, as it may have more to say. */
static void print_knot_shapes(const void *context, size_t first, size_t end, text_block *block) {
    for (const trk_knot *knots = context; first < end; first++)
        keep_text(block, put_knot_shape(first ? PUT_LITERAL(block->end, "},") : block->end,
                                        &knots[first]));
}

static bool print_knots(const writing *to, size_t index, const trk_path_desc *path,
                        const trk_profile *profile, const trk_path_keys *keys) {
    const char *parts[TRK_MAX_PROFILE_PARTS + 1] = {0};
    for (size_t i = 0; (parts[i] = trk_profile_part(profile, i)); i++)
        continue;
    fputs(",\n      \"knots\": [", to->stream);
    size_t count = path->knot_count, next_key = 0;
    for (size_t first = 0, last; first < count && !writing_has_stopped(to); first = last + 1) {
        size_t keyed = next_key < keys->count ? keys->items[next_key].knot : count;
        const trk_knot *knot = &path->knots[last = first];
        for (; last + 1 < count && last != keyed && !knot->absent_parts &&
               !(knot->flags & TRK_KNOT_RAISED);
             knot++)
            last++;
        const char *own = last == keyed ? keys->items[next_key++].text : NULL;
        print_job run = {print_knot_shapes,
                         path->knots + first,
                         last + 1 - first,
                         KNOT_BYTES,
                         (double)index + (double)first / (double)count,
                         (double)index + (double)last / (double)count};
        if (!tm_print_items(to, run) || !print_absent_parts(to, knot->absent_parts, parts) ||
            (knot->flags & TRK_KNOT_RAISED && !print_flag(to, ", ", "raised", true, own)) ||
            !tm_print_user_keys(to->stream, ", ", own, OBJECT_KNOT, to->error))
            return false;
        fputs(last + 1 < count ? "}," : "}", to->stream);
    }
    fputs("\n      ]", to->stream);
    return true;
}

static void print_values(const void *context, size_t first, size_t end, text_block *block) {
    for (const double *values = context; first < end; first++)
        keep_text(block, tm_put_numbers(first ? PUT_LITERAL(block->end, ", ") : block->end,
                                        &values[first], 1));
}

static bool print_channels(const writing *to, const trk_path_details *details, size_t knot_count) {
    for (size_t c = 0; c < details->channel_count; c++) {
        const trk_channel *channel = &details->channels[c];
        fputs(c ? "," : ",\n      \"channels\": {", to->stream);
        if (!tm_print_text(to, "\n        ", channel->name))
            return false;
        fputs(": [", to->stream);
        if (!tm_print_items(to, (print_job){print_values, channel->values, knot_count,
                                            .item_bytes = VALUE_BYTES}))
            return false;
        fputc(']', to->stream);
    }
    fputs(details->channel_count ? "\n      }" : "", to->stream);
    return true;
}

/* Time is always in seconds. */
static bool print_units(const writing *to, const trk_path_details *details) {
    bool any = false;
    for (size_t c = 0; c < details->channel_count; c++) {
        const char *name = details->channels[c].name, *unit = details->meanings[c].unit;
        if (!*unit || strcmp(name, TRK_CHANNEL_TIME) == 0)
            continue;
        if (!tm_print_text(to, any ? ", " : ",\n      \"units\": {", name) ||
            !tm_print_text(to, ": ", unit))
            return false;
        any = true;
    }
    fputs(any ? "}" : "", to->stream);
    return true;
}

static bool print_size(const writing *to, const trk_prop_row *row, const char *key, double size) {
    if (size != 0 && !tm_print_later_key(to->stream, ", ", key, row->user_keys, to->error))
        return false;
    if (size != 0)
        tm_print_exact(to->stream, size);
    return true;
}

static bool print_model(const writing *to, const trk_prop_row *row) {
    return (row->model == TRK_MODEL_NONE ||
            (tm_print_later_key(to->stream, ", ", "model", row->user_keys, to->error) &&
             tm_print_text(to, "", trk_model_name(row->model)))) &&
           print_size(to, row, "scale", row->scale) && print_size(to, row, "scatter", row->scatter);
}

static bool print_props(const writing *to, const trk_path_details *details) {
    FILE *stream = to->stream;
    for (size_t i = 0; i < details->prop_count; i++) {
        const trk_prop_row *row = &details->props[i];
        const struct {
            const char *lead;
            double value;
        } numbers[] = {{", \"spacing\": ", row->spacing},
                       {", \"from\": ", row->from},
                       {", \"to\": ", row->to},
                       {", \"across\": ", row->across},
                       {", \"up\": ", row->up}};
        fputs(i ? "," : ",\n      \"props\": [", stream);
        if (!tm_print_text(to, "\n        {\"name\": ", row->name))
            return false;
        if (!print_model(to, row))
            return false;
        fprintf(stream, ", \"anchor\": \"%s\"", tm_anchor_names[row->anchor]);
        for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
            if (numbers[k].value != 0)
                tm_print_number(stream, numbers[k].lead, numbers[k].value);
        tm_print_degrees(stream, ", \"turn_deg\": ", row->turn);
        fputs(row->upright ? ", \"upright\": true" : "", stream);
        if (!tm_print_user_keys(stream, ", ", row->user_keys, OBJECT_PROP_ROW, to->error))
            return false;
        fputc('}', stream);
    }
    fputs(details->prop_count ? "\n      ]" : "", stream);
    return true;
}

static bool print_path(const writing *to, size_t index) {
    FILE *stream = to->stream;
    trk_path_desc path = trk_path_describe(trk_track_path(to->track, index));
    trk_path_details details = trk_track_details(to->track, index);
    const trk_path_keys none = {0}, *keys = details.user_keys ? details.user_keys : &none;
    fputs(index ? "," : "", stream);
    if (!tm_print_text(to, "\n    {\n      \"name\": ", details.name) ||
        !tm_print_user_keys(stream, ",\n      ", keys->own, OBJECT_PATH, to->error))
        return false;
    fprintf(stream, ",\n      \"closed\": %s,\n      \"curve\": \"%s\",\n      \"frame\": \"%s\",",
            path.closed ? "true" : "false", tm_curve_names[path.curve], tm_frame_names[path.frame]);
    if (path.heights != TRK_HEIGHTS_SPLINE)
        fprintf(stream, "\n      \"heights\": \"%s\",", tm_heights_names[path.heights]);
    fputs("\n      \"profile\": ", stream);
    bool done = tm_print_profile(to, &details.profile, keys->profile) &&
                print_props(to, &details) &&
                print_knots(to, index, &path, &details.profile, keys) &&
                (path.knot_count == 0 ||
                 (print_channels(to, &details, path.knot_count) && print_units(to, &details)));
    fputs("\n    }", stream);
    return done;
}

static bool print_picture(const writing *to, const trk_picture *picture) {
    if (!tm_print_file_name(to, "  \"picture\": {\"file\": ", picture->file))
        return false;
    print_vector(to->stream, ", \"centre\": ", picture->centre);
    tm_print_number(to->stream, ", \"width\": ", picture->width);
    tm_print_degrees(to->stream, ", \"angle_deg\": ", picture->angle);
    tm_print_number(to->stream, ", \"opacity\": ", picture->opacity);
    if (!tm_print_user_keys(to->stream, ", ", picture->user_keys, OBJECT_PICTURE, to->error))
        return false;
    fputs("},\n", to->stream);
    return true;
}

static bool print_settings(const writing *to) {
    trk_track_settings settings = trk_track_get_settings(to->track);
    if (!tm_print_user_keys(to->stream, ",\n  ", settings.user_keys, OBJECT_TRACK, to->error))
        return false;
    fputs(",\n", to->stream);
    if (settings.origin) {
        tm_print_number(to->stream, "  \"origin\": {\"lat\": ", settings.origin->latitude_deg);
        tm_print_number(to->stream, ", \"lon\": ", settings.origin->longitude_deg);
        if (!tm_print_user_keys(to->stream, ", ", settings.origin_user_keys, OBJECT_ORIGIN,
                                to->error))
            return false;
        fputs("},\n", to->stream);
    }
    if (settings.gate) {
        print_vector(to->stream, "  \"gate\": ", *settings.gate);
        fputs(",\n", to->stream);
    }
    for (size_t i = 0; i < settings.split_count; i++) {
        print_vector(to->stream, i ? ", {\"position\": " : "  \"sector_ends\": [{\"position\": ",
                     settings.splits[i]);
        fputs(i + 1 < settings.split_count ? "}" : "}],\n", to->stream);
    }
    fputs(settings.junctions ? "  \"junctions\": true,\n" : "", to->stream);
    if (settings.junction_radius > 0) {
        tm_print_number(to->stream, "  \"junction_radius\": ", settings.junction_radius);
        fputs(",\n", to->stream);
    }
    if (settings.ground != TRK_GROUND_AUTO) {
        if (!print_flag(to, "  ", "ground", settings.ground == TRK_GROUND_ON, settings.user_keys))
            return false;
        fputs(",\n", to->stream);
    }
    return !settings.picture || print_picture(to, settings.picture);
}

bool tm_write_track_json(const writing *to) {
    fputs("{\n  \"format\": \"trackmesh\",\n  \"version\": 1", to->stream);
    if (!print_settings(to))
        return false;
    fputs("  \"paths\": [", to->stream);
    for (size_t i = 0; i < to->path_count && !writing_has_stopped(to); i++)
        if (!print_path(to, i))
            return false;
    fputs("\n  ]\n}\n", to->stream);
    return true;
}
