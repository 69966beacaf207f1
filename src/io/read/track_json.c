/* Reading .track.json. */
#include <limits.h>

#include "base/fail.h"
#include "io/json/profile.h"
#include "io/read/reading.h"
#include "track/text.h"

static const char *const root_keys[] = {"format", "version", "origin", "paths", NULL};
static const char *const path_keys[] = {"name",    "closed", "curve",    "frame",
                                        "profile", "knots",  "channels", NULL};
static const char *const knot_keys[] = {"position", "in", "out", "up", "width", "bank_deg", NULL};

static bool check_object(const reading *from, json_t *object, const char *const *keys) {
    if (!json_is_object(object))
        return FAIL(from->error, TRK_ERROR_INPUT, "it must be an object, in { }");
    const char *key = tm_json_unknown_key(object, keys);
    return !key || tm_track_notice(from->track, from->error, "the unknown key \"%s\" is ignored",
                                   tm_excerpt(key).text);
}

static bool is_number_list(const json_t *list, size_t min, size_t max) {
    size_t size = json_array_size(list);
    for (size_t i = 0; i < size; i++)
        if (!json_is_real(json_array_get(list, i)))
            return false;
    return size >= min && size <= max;
}

static double number_at(const json_t *list, size_t index) {
    return json_real_value(json_array_get(list, index)); /* 0 past the end */
}

/* Adds `flag` to the knot if the key is there. */
static bool read_vector(const reading *from, const json_t *object, const char *key,
                        trk_vec3 *vector, uint32_t flag, trk_knot *knot) {
    const json_t *list = tm_json_get(object, key);
    if (!list && flag)
        return true;
    if (!is_number_list(list, 2, 3))
        return FAIL(from->error, TRK_ERROR_INPUT, "\"%s\" must be [x, y] or [x, y, z], in numbers",
                    key);
    *vector = (trk_vec3){number_at(list, 0), number_at(list, 1), number_at(list, 2)};
    if (from->desc->up == TRK_UP_Y)
        *vector = from_y_up(*vector);
    knot->flags |= flag;
    return true;
}

static bool read_widths(const json_t *width, trk_knot *knot, trk_error *error) {
    if (json_is_real(width)) {
        knot->width_left = knot->width_right = json_real_value(width) / 2;
    } else if (is_number_list(width, 2, 2)) {
        knot->width_left = number_at(width, 0);
        knot->width_right = number_at(width, 1);
    } else if (width) {
        return FAIL(error, TRK_ERROR_INPUT, "\"width\" must be a number or [left, right]");
    }
    return true;
}

static trk_vec3 moved_point(const projection *own, projection *shared, trk_vec3 point) {
    tm_geo_project(shared, tm_geo_unproject(own, point), &point);
    return point;
}

/* From the file's frame to that of the files that it is opened with. */
static void move_knot(const projection *own, projection *shared, trk_knot *knot) {
    trk_vec3 old = knot->position;
    knot->position = moved_point(own, shared, old);
    trk_vec3 *vectors[] = {&knot->in, &knot->out, &knot->up};
    for (size_t i = 0; i < 3; i++)
        *vectors[i] = v3_sub(moved_point(own, shared, v3_add(old, *vectors[i])), knot->position);
}

static bool read_knot(reading *from, json_t *object, const projection *own) {
    trk_knot knot = {.width_left = NAN, .width_right = NAN};
    if (!check_object(from, object, knot_keys) ||
        !read_vector(from, object, "position", &knot.position, 0, &knot) ||
        !read_vector(from, object, "in", &knot.in, TRK_KNOT_IN, &knot) ||
        !read_vector(from, object, "out", &knot.out, TRK_KNOT_OUT, &knot) ||
        !read_vector(from, object, "up", &knot.up, TRK_KNOT_UP, &knot) ||
        !read_widths(tm_json_get(object, "width"), &knot, from->error) ||
        !tm_json_number(object, "bank_deg", &knot.bank, from->error))
        return false;
    knot.bank *= RADIANS_PER_DEGREE;
    if (!tm_validate_knot(&knot, from->error))
        return false;
    if (own->placed)
        move_knot(own, &from->map, &knot);
    return tm_draft_add(from, &knot);
}

static bool read_channel(reading *from, const char *name, const json_t *list) {
    size_t knot_count = last_draft(from)->knot_count;
    bool valid = json_is_array(list) && json_array_size(list) == knot_count;
    for (size_t i = 0; valid && i < knot_count; i++) {
        const json_t *value = json_array_get(list, i);
        valid = json_is_real(value) || json_is_null(value);
        if (!tm_draft_set(from, name, i, json_is_real(value) ? json_real_value(value) : NAN))
            return false;
    }
    return valid || FAIL(from->error, TRK_ERROR_INPUT,
                         "the channel \"%s\" must list a number or null for each of the %zu knots",
                         tm_excerpt(name).text, knot_count);
}

static bool read_channels(reading *from, json_t *object) {
    if (object && !json_is_object(object))
        return FAIL(from->error, TRK_ERROR_INPUT, "\"channels\" must be an object, in { }");
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (!read_channel(from, json_object_iter_key(at), json_object_iter_value(at)))
            return false;
    return true;
}

/* A file is looked for beside the track's. */
static trk_profile *read_named_profile(const reading *from, const char *name) {
    if (tm_name_index(tm_profile_names, name) >= 0)
        return trk_profile_read(name, from->error);
    if (!from->input->file) {
        set_error(from->error, TRK_ERROR_INPUT, "a track in memory cannot name a profile file");
        return NULL;
    }
    const char *slash = strrchr(from->input->name, '/');
    const char *folder = slash ? from->input->name : "./";
    int folder_length = *name == '/' ? 0 : slash ? (int)(slash - folder) + 1 : 2;
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%.*s%s", folder_length, folder, name);
    return trk_profile_read(file, from->error);
}

static bool read_profile(const reading *from, json_t *value, draft *path) {
    if (!value || from->desc->profile)
        return true;
    path->profile = json_is_string(value) ? read_named_profile(from, json_string_value(value))
                                          : tm_profile_from_json(value, from->error);
    return path->profile || FAIL_AT(from->error, "profile");
}

static bool read_options(const reading *from, const json_t *object, draft *path) {
    bool closed = false;
    int curve = TRK_CURVE_SPLINE;
    int frame = TRK_FRAME_AUTO;
    if (!tm_json_flag(object, "closed", &closed, from->error) ||
        !tm_json_choice(object, "curve", tm_curve_names, &curve, from->error) ||
        !tm_json_choice(object, "frame", tm_frame_names, &frame, from->error))
        return false;
    if (tm_json_get(object, "closed"))
        path->closure = closed ? TRK_CLOSURE_CLOSED : TRK_CLOSURE_OPEN;
    path->curve = (trk_curve)curve;
    path->frame = (trk_frame)frame;
    path->authored = true;
    return read_profile(from, tm_json_get(object, "profile"), path);
}

static bool read_path(reading *from, json_t *object, const projection *own) {
    if (!check_object(from, object, path_keys))
        return false;
    const json_t *name = tm_json_get(object, "name");
    const json_t *knots = tm_json_get(object, "knots");
    if (name && !json_is_string(name))
        return FAIL(from->error, TRK_ERROR_INPUT, "\"name\" must be a text");
    if (!json_is_array(knots))
        return FAIL(from->error, TRK_ERROR_INPUT, "a path needs a list of \"knots\"");
    draft *path = tm_draft_start(from, json_string_value(name));
    if (!path || !read_options(from, object, path))
        return false;
    for (size_t i = 0; i < json_array_size(knots); i++)
        if (!read_knot(from, json_array_get(knots, i), own))
            return FAIL_AT(from->error, "knots[%zu]", i);
    return read_channels(from, tm_json_get(object, "channels"));
}

/* Places `own` only if the knots must be moved out of that frame. */
static bool read_origin(reading *from, const json_t *object, projection *own) {
    if (!object)
        return true;
    trk_origin origin = {NAN, NAN};
    if (!tm_json_number(object, "lat", &origin.latitude_deg, NULL) ||
        !tm_json_number(object, "lon", &origin.longitude_deg, NULL) || !tm_geo_valid(origin))
        return FAIL(from->error, TRK_ERROR_INPUT,
                    "\"origin\" needs a \"lat\" and a \"lon\": " GEO_RANGE_TEXT);
    from->geographic = true;
    if (!from->map.placed)
        from->map = tm_geo_start(&origin);
    if (origin.latitude_deg != from->map.origin.latitude_deg ||
        origin.longitude_deg != from->map.origin.longitude_deg)
        *own = tm_geo_start(&origin);
    return true;
}

bool tm_read_track_json(reading *from, json_t *root) {
    const json_t *paths = json_object_get(root, "paths");
    projection own = {0};
    if (!tm_json_check_format(root, "trackmesh", from->error))
        return false;
    if (!json_is_array(paths))
        return FAIL(from->error, TRK_ERROR_INPUT,
                    "JSON needs a list of \"paths\" to be a track, or a \"type\" to be GeoJSON");
    if (!check_object(from, root, root_keys) ||
        !read_origin(from, tm_json_get(root, "origin"), &own))
        return false;
    for (size_t i = 0; i < json_array_size(paths); i++)
        if (!read_path(from, json_array_get(paths, i), &own))
            return FAIL_AT(from->error, "paths[%zu]", i);
    return true;
}
