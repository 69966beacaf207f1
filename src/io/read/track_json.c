/* Reading .track.json. */
#include "base/fail.h"
#include "io/json/file_names.h"
#include "io/json/profile.h"
#include "io/read/json.h"
#include "track/props.h"
#include "track/text.h"
#include "track/user_keys.h"

#define DEFAULT_OPACITY 0.6

static bool read_user_keys(const reading *from, const json_value *object, object_kind kind,
                           const char **text) {
    return tm_read_user_keys(from->keys, object, kind, text, from->error);
}

/* The last draft's, which are made if it has none; or NULL. */
static trk_path_keys *path_keys(const reading *from) {
    trk_path_keys **keys = &last_draft(from)->user_keys;
    return tm_path_keys_start(keys, from->allocator, from->error) ? *keys : NULL;
}

/* For the knot that was added last. */
static bool keep_knot_keys(const reading *from, const char *text) {
    trk_path_keys *keys = path_keys(from);
    knot_keys item = {
        .knot = last_draft(from)->knot_count - 1, .serial = from->knot_total, .text = (char *)text};
    return keys && tm_path_keys_add(keys, &item, from->allocator, from->error);
}

/* Each of the texts may be NULL. */
static bool keep_path_keys(const reading *from, const char *own, const char *profile,
                           const char *lost) {
    if (!own && !profile && !lost)
        return true;
    trk_path_keys *keys = path_keys(from);
    return keys && tm_keys_text_fill(&keys->own, own, from->allocator, from->error) &&
           tm_keys_text_fill(&keys->profile, profile, from->allocator, from->error) &&
           tm_keys_text_fill(&keys->lost, lost, from->allocator, from->error);
}

static double number_at(const json_value *list, size_t index) {
    return json_as_number(json_item(list, index)); /* 0 past the end */
}

/* Adds `flag` to the knot if the key is there. */
static bool read_vector(const reading *from, const json_value *object, const char *key,
                        trk_vec3 *vector, uint32_t flag, trk_knot *knot) {
    const json_value *list = tm_json_get(object, key);
    if (!list && flag)
        return true;
    if (!tm_json_is_numbers(list, 2, 3))
        return FAIL(from->error, TRK_ERROR_INPUT, "\"%s\" must be [x, y] or [x, y, z], in numbers",
                    key);
    *vector = (trk_vec3){number_at(list, 0), number_at(list, 1), number_at(list, 2)};
    if (from->desc->up == TRK_UP_Y)
        *vector = from_y_up(*vector);
    knot->flags |= flag;
    return true;
}

static bool read_widths(const json_value *width, trk_knot *knot, trk_error *error) {
    if (json_is(width, KIND_NUMBER)) {
        knot->width_left = knot->width_right = json_as_number(width) / 2;
    } else if (tm_json_is_numbers(width, 2, 2)) {
        knot->width_left = number_at(width, 0);
        knot->width_right = number_at(width, 1);
    } else if (width) {
        return FAIL(error, TRK_ERROR_INPUT, "\"width\" must be a number or [left, right]");
    }
    return true;
}

/* The parts of a path's profile, in a list that ends with NULL. */
typedef const char *part_names[TRK_MAX_PROFILE_PARTS + 1];

/* A profile that is given in place of the file's need not have the same parts. */
static bool read_absent_parts(const reading *from, const json_value *list, const part_names parts,
                              trk_knot *knot) {
    bool valid = !list || json_is(list, KIND_LIST);
    for (size_t i = 0; valid && i < json_length(list); i++) {
        const char *name = json_as_text(json_item(list, i));
        size_t number = 0;
        valid = name != NULL;
        while (name && parts[number] && strcmp(parts[number], name) != 0)
            number++;
        if (parts[number])
            knot->absent_parts |= 1U << number;
        else if (name && !from->desc->profile)
            return FAIL(from->error, TRK_ERROR_INPUT, "\"absent\": the profile has no part \"%s\"",
                        tm_excerpt(name).text);
    }
    return valid || FAIL(from->error, TRK_ERROR_INPUT, "\"absent\" must list the names of parts");
}

static bool read_knot(reading *from, const json_value *object, const part_names parts,
                      const projection *own) {
    trk_knot knot = {.width_left = NAN, .width_right = NAN};
    const char *keys;
    if (!read_user_keys(from, object, OBJECT_KNOT, &keys) ||
        !read_vector(from, object, "position", &knot.position, 0, &knot) ||
        !read_vector(from, object, "in", &knot.in, TRK_KNOT_IN, &knot) ||
        !read_vector(from, object, "out", &knot.out, TRK_KNOT_OUT, &knot) ||
        !read_vector(from, object, "up", &knot.up, TRK_KNOT_UP, &knot) ||
        !read_widths(tm_json_get(object, "width"), &knot, from->error) ||
        !tm_json_number(object, "bank_deg", &knot.bank, from->error) ||
        !read_absent_parts(from, tm_json_get(object, "absent"), parts, &knot))
        return false;
    knot.flags |= json_is(tm_json_get(object, "raised"), KIND_TRUE) ? TRK_KNOT_RAISED : 0;
    knot.bank *= RADIANS_PER_DEGREE;
    return validate_knot(&knot, from->error) &&
           (!own->placed || tm_geo_move(own, &from->map, &knot, from->error)) &&
           tm_draft_add(from, &knot) && (!keys || keep_knot_keys(from, keys));
}

static bool read_knots(reading *from, const json_value *list, const projection *own) {
    const trk_profile *profile =
        from->desc->profile ? from->desc->profile : last_draft(from)->profile;
    part_names parts = {0};
    if (profile && !trk_profile_check(profile, from->error))
        return false;
    for (size_t i = 0; profile && (parts[i] = trk_profile_part(profile, i)); i++)
        continue;
    for (size_t i = 0; i < json_length(list); i++)
        if (!read_knot(from, json_item(list, i), parts, own))
            return FAIL_AT(from->error, "knots[%zu]", i);
    return true;
}

static bool read_channel(reading *from, const char *name, const json_value *list) {
    size_t knot_count = last_draft(from)->knot_count;
    bool valid = json_is(list, KIND_LIST) && json_length(list) == knot_count;
    for (size_t i = 0; valid && i < knot_count; i++) {
        const json_value *value = json_item(list, i);
        valid = json_is(value, KIND_NUMBER) || json_is(value, KIND_NULL);
        if (!tm_draft_set(from, name, i, json_is(value, KIND_NUMBER) ? json_as_number(value) : NAN))
            return false;
    }
    return valid || FAIL(from->error, TRK_ERROR_INPUT,
                         "the channel \"%s\" must list a number or null for each of the %zu knots",
                         tm_excerpt(name).text, knot_count);
}

static bool read_channels(reading *from, const json_value *object) {
    if (object && !json_is(object, KIND_OBJECT))
        return FAIL(from->error, TRK_ERROR_INPUT, "\"channels\" must be an object, in { }");
    for (const json_value *at = json_next_member(object, NULL); at;
         at = json_next_member(object, at))
        if (!read_channel(from, at->key, at))
            return false;
    return true;
}

static bool read_units(reading *from, const json_value *object, const json_value *channels) {
    if (object && !json_is(object, KIND_OBJECT))
        return FAIL(from->error, TRK_ERROR_INPUT, "\"units\" must be an object, in { }");
    for (const json_value *at = json_next_member(object, NULL); at;
         at = json_next_member(object, at)) {
        const char *name = at->key, *unit = json_as_text(at);
        if (!unit || !json_member(channels, name))
            return FAIL(from->error, TRK_ERROR_INPUT,
                        "\"units\": \"%s\" must be a channel, and its unit a text",
                        tm_excerpt(name).text);
        if (!tm_draft_set_unit(from, name, unit))
            return false;
    }
    return true;
}

static bool check_profile_file(const reading *from, const char *name, const char *file) {
    if (tm_file_is_outside(file, regular_holder_of(from->input)) &&
        !tm_file_is_under(file, from->desc->textures_from))
        return FAIL(from->error, TRK_ERROR_INPUT, "%s: " OUTSIDE_TEXT, tm_excerpt(name).text);
    if (is_special_file(file))
        return FAIL(from->error, TRK_ERROR_INPUT, "%s: " SPECIAL_FILE_TEXT, tm_excerpt(name).text);
    return tm_note_source(from, file, tm_file_facts(file));
}

/* A file is looked for beside the track's. Its textures may lie wherever the track's own may. */
static trk_profile *read_named_profile(const reading *from, const char *name) {
    file_name file;
    if (tm_profile_kind_named(name) != TRK_PROFILE_CUSTOM)
        return tm_profile_read(name, from->allocator, from->error);
    if (!holder_of(from->input)) {
        set_error(from->error, TRK_ERROR_INPUT, "a track in memory cannot name a profile file");
        return NULL;
    }
    if (!tm_file_name_resolve(holder_of(from->input), name, &file, from->error) ||
        !check_profile_file(from, name, file.text))
        return NULL;
    trk_profile *profile = tm_profile_read(file.text, from->allocator, from->error);
    for (size_t i = 0; profile && i < profile->material_count; i++) {
        trk_material *material = (trk_material *)&profile->materials[i];
        material->texture_is_outside =
            material->texture &&
            tm_file_is_outside(material->texture, regular_holder_of(from->input));
    }
    return profile;
}

/* A profile that is given in place of the file's has no room for the user's keys in that one. Nor
 * may an export replace the profile file that the track file still names. */
static bool skip_profile(const reading *from, const json_value *value) {
    const char *lost = NULL, *name = json_as_text(value);
    file_name file;
    if (name && holder_of(from->input) && tm_profile_kind_named(name) == TRK_PROFILE_CUSTOM &&
        tm_file_name_resolve(holder_of(from->input), name, &file, NULL))
        return tm_note_source(from, file.text, tm_file_facts(file.text));
    if (json_is(value, KIND_OBJECT) && !read_user_keys(from, value, OBJECT_PROFILE, &lost))
        return false;
    const json_value *materials = json_member(value, "materials");
    for (const json_value *at = json_next_member(materials, NULL); at && !lost;
         at = json_next_member(materials, at)) {
        const json_value *material = at;
        if (json_is(material, KIND_OBJECT) &&
            !read_user_keys(from, material, OBJECT_MATERIAL, &lost))
            return false;
    }
    return keep_path_keys(from, NULL, NULL, lost);
}

static bool read_profile(const reading *from, const json_value *value, draft *path) {
    if (!value || from->desc->profile)
        return skip_profile(from, value);
    const char *keys = NULL;
    path->profile = json_is(value, KIND_TEXT)
                        ? read_named_profile(from, json_as_text(value))
                        : tm_profile_from_json(value, from->input, from->keys, from->error);
    if (!path->profile)
        return FAIL_AT(from->error, "profile");
    return json_is(value, KIND_TEXT) || (read_user_keys(from, value, OBJECT_PROFILE, &keys) &&
                                         keep_path_keys(from, NULL, keys, NULL));
}

/* A row with no name is named after its model. */
static bool read_model(const json_value *object, trk_prop_row *row, trk_error *error) {
    const json_value *model = tm_known_member(object, OBJECT_PROP_ROW, "model");
    row->model = model ? tm_json_model(model) : TRK_MODEL_NONE;
    row->scale = json_as_number(tm_known_member(object, OBJECT_PROP_ROW, "scale"));
    row->scatter = json_as_number(tm_known_member(object, OBJECT_PROP_ROW, "scatter"));
    if (row->name)
        return true;
    const char *names[TRK_MODEL_KINDS + 1];
    for (int i = 0; i <= TRK_MODEL_KINDS; i++)
        names[i] = trk_model_name((trk_model_kind)i);
    row->name = row->model == TRK_MODEL_NONE ? NULL : names[row->model];
    return tm_json_choice(object, "model", names, &(int){0}, error);
}

static bool read_prop_row(const reading *from, const json_value *object, trk_prop_row *row) {
    trk_error *error = from->error;
    bool done = read_user_keys(from, object, OBJECT_PROP_ROW, &row->user_keys) &&
                tm_json_text(object, "name", &row->name, error) &&
                tm_json_number(object, "spacing", &row->spacing, error) &&
                tm_json_number(object, "from", &row->from, error) &&
                tm_json_number(object, "to", &row->to, error) &&
                tm_json_anchor(object, &row->anchor, error) &&
                tm_json_number(object, "across", &row->across, error) &&
                tm_json_number(object, "up", &row->up, error) &&
                tm_json_number(object, "turn_deg", &row->turn, error) &&
                tm_json_flag(object, "upright", &row->upright, error) &&
                read_model(object, row, error);
    row->turn *= RADIANS_PER_DEGREE;
    return done;
}

static bool read_props(const reading *from, const json_value *list, draft *path) {
    if (!list)
        return true;
    if (!json_is(list, KIND_LIST))
        return FAIL(from->error, TRK_ERROR_INPUT, "\"props\" must be a list, in [ ]");
    path->prop_count = json_length(list);
    trk_prop_row *rows = tm_allocate_zeroed(from->allocator, path->prop_count, sizeof *rows);
    bool done = rows || fail_memory(from->error);
    for (size_t i = 0; done && i < path->prop_count; i++)
        done = read_prop_row(from, json_item(list, i), &rows[i]) ||
               FAIL_AT(from->error, "props[%zu]", i);
    done =
        done && tm_props_clone(&path->props, rows, path->prop_count, from->allocator, from->error);
    tm_release(from->allocator, rows);
    return done;
}

static bool read_options(const reading *from, const json_value *object, draft *path) {
    bool closed = false;
    int curve = TRK_CURVE_SPLINE;
    int frame = TRK_FRAME_AUTO;
    int heights = TRK_HEIGHTS_SPLINE;
    if (!tm_json_flag(object, "closed", &closed, from->error) ||
        !tm_json_choice(object, "curve", tm_curve_names, &curve, from->error) ||
        !tm_json_choice(object, "frame", tm_frame_names, &frame, from->error) ||
        !tm_json_choice(object, "heights", tm_heights_names, &heights, from->error))
        return false;
    if (tm_json_get(object, "closed"))
        path->closure = closed ? TRK_CLOSURE_CLOSED : TRK_CLOSURE_OPEN;
    path->curve = (trk_curve)curve;
    path->frame = (trk_frame)frame;
    path->heights = (trk_heights)heights;
    path->authored = true;
    return read_profile(from, tm_json_get(object, "profile"), path) &&
           read_props(from, tm_json_get(object, "props"), path);
}

static bool read_path(reading *from, const json_value *object, const projection *own) {
    const char *name = NULL, *keys;
    if (!read_user_keys(from, object, OBJECT_PATH, &keys))
        return false;
    const json_value *knots = tm_json_get(object, "knots");
    if (!tm_json_text(object, "name", &name, from->error))
        return false;
    if (!json_is(knots, KIND_LIST))
        return FAIL(from->error, TRK_ERROR_INPUT, "a path needs a list of \"knots\"");
    draft *path = tm_draft_start(from, name);
    const json_value *channels = tm_json_get(object, "channels");
    return path && keep_path_keys(from, keys, NULL, NULL) && read_options(from, object, path) &&
           read_knots(from, knots, own) && read_channels(from, channels) &&
           read_units(from, tm_json_get(object, "units"), channels);
}

/* Places `own` only if the knots must be moved out of that frame. */
static bool read_origin(reading *from, const json_value *object, projection *own) {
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

/* A place that is no knot's. `angle`, which may be NULL, turns with the frame. */
static bool read_place(reading *from, const json_value *object, const char *key,
                       const projection *own, trk_vec3 *place, double *angle) {
    trk_knot knot = {.out = {1, 0, 0}, .flags = TRK_KNOT_OUT};
    if (!read_vector(from, object, key, &knot.position, 0, &knot) ||
        !validate_knot(&knot, from->error) ||
        (own->placed && !tm_geo_move(own, &from->map, &knot, from->error)))
        return false;
    *place = knot.position;
    if (angle)
        *angle += atan2(knot.out.y, knot.out.x);
    return true;
}

static bool read_picture(reading *from, const json_value *object, const projection *own,
                         trk_picture *picture, file_name *file) {
    const char *name = "";
    *picture = (trk_picture){.file = file->text, .opacity = DEFAULT_OPACITY};
    if (!read_user_keys(from, object, OBJECT_PICTURE, &picture->user_keys) ||
        !tm_json_text(object, "file", &name, from->error) ||
        !tm_json_number(object, "width", &picture->width, from->error) ||
        !tm_json_number(object, "angle_deg", &picture->angle, from->error) ||
        !tm_json_number(object, "opacity", &picture->opacity, from->error))
        return false;
    if (!*name || !(picture->width > 0))
        return FAIL(from->error, TRK_ERROR_INPUT, "it needs a \"file\", and a \"width\" above 0");
    picture->angle *= RADIANS_PER_DEGREE;
    return (!tm_json_get(object, "centre") ||
            read_place(from, object, "centre", own, &picture->centre, &picture->angle)) &&
           tm_file_name_resolve(holder_of(from->input), name, file, from->error);
}

static bool read_settings(reading *from, const json_value *root, const projection *own) {
    trk_track_settings settings = trk_track_get_settings(from->track);
    const json_value *origin = tm_json_get(root, "origin");
    trk_vec3 gate, splits[TRK_MAX_SPLITS];
    trk_picture picture;
    file_name file;
    if (!read_user_keys(from, root, OBJECT_TRACK, &settings.user_keys) ||
        (origin && !read_user_keys(from, origin, OBJECT_ORIGIN, &settings.origin_user_keys)))
        return false;
    if (tm_json_get(root, "gate")) {
        settings.gate = &gate;
        if (!read_place(from, root, "gate", own, &gate, NULL))
            return false;
    }
    const json_value *ends = tm_json_get(root, "sector_ends");
    if (ends && (!json_is(ends, KIND_LIST) || json_length(ends) > TRK_MAX_SPLITS))
        return FAIL(from->error, TRK_ERROR_INPUT, "\"sector_ends\" must be a list of at most %d",
                    TRK_MAX_SPLITS);
    settings.splits = splits;
    for (size_t *i = &settings.split_count; *i < json_length(ends); ++*i) {
        const json_value *end = json_item(ends, *i);
        if (json_key_count(end) != 1 || !tm_json_get(end, "position"))
            return FAIL(from->error, TRK_ERROR_INPUT,
                        "each of \"sector_ends\" must have a \"position\", and no more");
        if (!read_place(from, end, "position", own, &splits[*i], NULL))
            return FAIL_AT(from->error, "sector_ends");
    }
    if (tm_json_get(root, "picture")) {
        settings.picture = &picture;
        if (!read_picture(from, tm_json_get(root, "picture"), own, &picture, &file))
            return FAIL_AT(from->error, "picture");
        picture.is_outside = tm_file_is_outside(picture.file, regular_holder_of(from->input));
    }
    if (json_is_flag(tm_json_get(root, "ground")))
        settings.ground =
            json_is(tm_json_get(root, "ground"), KIND_TRUE) ? TRK_GROUND_ON : TRK_GROUND_OFF;
    return tm_json_flag(root, "junctions", &settings.junctions, from->error) &&
           tm_json_number(root, "junction_radius", &settings.junction_radius, from->error) &&
           trk_track_set_settings(from->track, &settings, from->error);
}

static bool read_root(reading *from, const json_value *root) {
    const json_value *paths = json_member(root, "paths");
    projection own = {0};
    if (!tm_json_check_format(root, "trackmesh", from->error))
        return false;
    if (!json_is(paths, KIND_LIST))
        return FAIL(from->error, TRK_ERROR_INPUT,
                    "JSON needs a list of \"paths\" to be a track, or a \"type\" to be GeoJSON");
    if (!read_origin(from, tm_json_get(root, "origin"), &own) || !read_settings(from, root, &own))
        return false;
    for (size_t i = 0; i < json_length(paths); i++)
        if (!read_path(from, json_item(paths, i), &own))
            return FAIL_AT(from->error, "paths[%zu]", i);
    return true;
}

bool tm_read_track_json(reading *from, const json_value *root) {
    key_reader keys = {.track = from->track};
    if (from->track->source_count > 0)
        from->track->sources->is_track_file = true;
    from->keys = &keys;
    bool done = read_root(from, root);
    from->keys = NULL;
    tm_key_reader_free(&keys);
    return done;
}
