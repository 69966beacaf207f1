/* Reading GeoJSON (RFC 7946): one document, or a sequence of them. Each line and each ring is a
 * path. Points are the fixes of one path, in their order, if the file has nothing else. */
#include "base/array.h"
#include "base/fail.h"
#include "io/read/json.h"
#include "io/values/names.h"
#include "io/values/systems.h"
#include "io/values/timestamp.h"

#define MERCATOR_RADIUS 6378137.0

typedef struct geojson_reader {
    reading *from;
    coordinate_system system;
    size_t point_features, lines;
} geojson_reader;

static const struct geometry {
    const char *type;
    int depth; /* how many lists lie around each list of positions */
    bool ring;
} geometries[] = {
    {"LineString", 0, false},
    {"MultiLineString", 1, false},
    {"Polygon", 1, true},
    {"MultiPolygon", 2, true},
};

static const struct collection {
    const char *type, *key;
} collections[] = {{"FeatureCollection", "features"}, {"GeometryCollection", "geometries"}};

/* What a feature's properties say about its geometry. */
typedef struct feature {
    const json_value *properties;
    const char *name;
    double width;            /* or NaN */
    bool is_outline;         /* of a centre line that the file has too, as our own export writes */
    const json_value *times; /* nested like the coordinates, as converters from GPX write them */
} feature;

static bool set_time(reading *from, const json_value *time) {
    double seconds = json_is(time, KIND_NUMBER) ? tm_epoch_seconds(json_as_number(time))
                     : json_is(time, KIND_TEXT) ? tm_read_time(from, json_as_text(time))
                                                : NAN;
    return isnan(seconds) ||
           tm_draft_set(from, TRK_CHANNEL_TIME, last_draft(from)->knot_count - 1, seconds);
}

static bool add_knot(const geojson_reader *reader, trk_vec3 point, double width) {
    reading *from = reader->from;
    trk_knot knot = {.position = point, .width_left = width / 2, .width_right = width / 2};
    if (reader->system == METRES && !isnan(point.x))
        return validate_knot(&knot, from->error) && tm_draft_add(from, &knot);
    if (reader->system == METRES)
        return ++from->rows_without_fix;
    trk_origin place = place_of(point);
    if (reader->system == WEB_MERCATOR)
        place = (trk_origin){atan(sinh(point.y / MERCATOR_RADIUS)) / RADIANS_PER_DEGREE,
                             point.x / MERCATOR_RADIUS / RADIANS_PER_DEGREE};
    if (!tm_draft_add_place(from, place, point.z))
        return false;
    trk_knot *added = &last_draft(from)->knots[last_draft(from)->knot_count - 1];
    added->width_left = added->width_right = width / 2;
    return !(width > 0) || isnan(point.x) || validate_knot(added, from->error);
}

static bool is_left_out(const json_value *value) {
    return !value || json_is(value, KIND_NULL);
}

/* `added` is false for a position without a fix that has left no knot. */
static bool read_position(const geojson_reader *reader, const json_value *position, feature about,
                          bool *added) {
    const json_value *x = json_item(position, 0);
    const json_value *y = json_item(position, 1);
    const json_value *z = json_item(position, 2);
    trk_vec3 point = {json_as_number(x), json_as_number(y),
                      json_is(z, KIND_NUMBER) ? json_as_number(z) : NAN};
    if (json_is(position, KIND_NULL) ||
        (json_is(position, KIND_LIST) && is_left_out(x) && is_left_out(y)))
        point.x = point.y = NAN;
    else if (!json_is(x, KIND_NUMBER) || !json_is(y, KIND_NUMBER) ||
             !(is_left_out(z) || json_is(z, KIND_NUMBER)))
        return FAIL(reader->from->error, TRK_ERROR_INPUT,
                    "a position must be [longitude, latitude] or [longitude, latitude, height], "
                    "in numbers");
    *added = reader->system != METRES || !isnan(point.x);
    return add_knot(reader, point, about.width) && (!*added || set_time(reader->from, about.times));
}

static bool read_lines(geojson_reader *reader, const json_value *list, int depth, bool ring,
                       feature about) {
    reading *from = reader->from;
    if (!json_is(list, KIND_LIST))
        return FAIL(from->error, TRK_ERROR_INPUT, "\"coordinates\" must hold lists of positions");
    if (depth == 0) {
        draft *path = tm_draft_start(from, about.name);
        if (!path)
            return false;
        path->closure = ring ? TRK_CLOSURE_CLOSED : TRK_CLOSURE_AUTO;
        path->second_choice = about.is_outline;
        reader->lines++;
    }
    for (size_t i = 0; i < json_length(list); i++) {
        const json_value *item = json_item(list, i);
        feature part = about;
        part.times = json_item(about.times, i);
        if (depth > 0 ? !read_lines(reader, item, depth - 1, ring, part)
                      : !read_position(reader, item, part, &(bool){false}))
            return FAIL_AT(from->error, "%s %zu", depth > 0 ? "part" : "position", i);
    }
    return true;
}

/* A point's own properties are its time and its channels. */
static bool read_point_values(reading *from, const json_value *properties) {
    static const char *const time_keys[] = {"time", "timestamp", "datetime", "t", NULL};
    for (const json_value *at = json_next_member(properties, NULL); at;
         at = json_next_member(properties, at)) {
        const char *key = at->key;
        const json_value *value = at;
        if (tm_name_index(time_keys, key) >= 0
                ? !set_time(from, value)
                : json_is(value, KIND_NUMBER) &&
                      !tm_draft_set(from, key, last_draft(from)->knot_count - 1,
                                    json_as_number(value)))
            return false;
    }
    return true;
}

static bool read_points(geojson_reader *reader, const json_value *coordinates, bool several,
                        feature about) {
    reading *from = reader->from;
    reader->point_features++;
    if (reader->lines > 0 || !coordinates)
        return true;
    if (from->draft_count == 0 && !tm_draft_start(from, NULL))
        return false;
    last_draft(from)->second_choice = true;
    bool added = false;
    if (!several)
        return read_position(reader, coordinates, about, &added) &&
               (!added || read_point_values(from, about.properties));
    const json_value *times = about.times;
    for (size_t i = 0; i < json_length(coordinates); i++) {
        about.times = json_item(times, i);
        if (!read_position(reader, json_item(coordinates, i), about, &added))
            return FAIL_AT(from->error, "position %zu", i);
    }
    return true;
}

/* A number, or a text such as "6.5" or "21 ft", as OpenStreetMap has. Anything else is NaN. */
static double read_width(const json_value *value) {
    double width = json_as_number(value);
    if (json_is(value, KIND_TEXT)) {
        const char *rest = tm_scan_number(json_as_text(value), &width);
        const known_unit *unit = rest ? tm_unit_find(*rest ? rest : "m", QUANTITY_LENGTH) : NULL;
        width = unit ? width * unit->to_si : NAN;
    }
    return width > 0 ? width : NAN;
}

static feature read_properties(const json_value *properties) {
    static const char *const name_keys[] = {"name", "Name", "NAME", "title"};
    static const char *const width_keys[] = {"width", "Width", "WIDTH", "width_m"};
    feature about = {
        .properties = properties, .width = NAN, .times = json_member(properties, "coordTimes")};
    const char *role = json_as_text(json_member(properties, "role"));
    about.is_outline = role && strcmp(role, "outline") == 0;
    if (!about.times)
        about.times = json_member(json_member(properties, "coordinateProperties"), "times");
    for (size_t i = 0; i < COUNT_OF(name_keys) && !about.name; i++)
        about.name = json_as_text(json_member(properties, name_keys[i]));
    for (size_t i = 0; i < COUNT_OF(width_keys) && isnan(about.width); i++)
        about.width = read_width(json_member(properties, width_keys[i]));
    return about;
}

/* Before RFC 7946, a file could name its system. */
static bool read_system(geojson_reader *reader, const json_value *crs) {
    if (is_left_out(crs))
        return true;
    const char *name = json_as_text(json_member(json_member(crs, "properties"), "name"));
    coordinate_system system = name ? tm_coordinate_system(name) : UNKNOWN_SYSTEM;
    excerpt code = tm_excerpt(!name ? "" : strstr(name, "EPSG") ? strstr(name, "EPSG") : name);
    char *colons = strstr(code.text, "::");
    if (colons)
        memmove(colons, colons + 1, strlen(colons));
    if (system == UNKNOWN_SYSTEM)
        return FAIL(reader->from->error, TRK_ERROR_INPUT,
                    "the coordinate system \"%s\" is not known; convert the file with "
                    "ogr2ogr -t_srs EPSG:4326",
                    code.text);
    if ((system == METRES) != (reader->system == METRES) && reader->from->knot_total > 0)
        return FAIL(reader->from->error, TRK_ERROR_INPUT, "the \"crs\" changes within the file");
    reader->system = system;
    return system != METRES || TELL(reader->from, TRK_NOTICE_OTHER,
                                    "the coordinates are in %s: they are taken as metres, "
                                    "with no place on the Earth",
                                    code.text);
}

static bool read_object(geojson_reader *reader, const json_value *object, feature about);

static bool read_list(geojson_reader *reader, const json_value *list, const char *key,
                      feature about) {
    if (!json_is(list, KIND_LIST))
        return FAIL(reader->from->error, TRK_ERROR_INPUT, "a collection needs a list of \"%s\"",
                    key);
    for (size_t i = 0; i < json_length(list); i++)
        if (!read_object(reader, json_item(list, i), about))
            return FAIL_AT(reader->from->error, "%s[%zu]", key, i);
    return true;
}

static bool read_object(geojson_reader *reader, const json_value *object, feature about) {
    const char *type = json_as_text(json_member(object, "type"));
    const json_value *coordinates = json_member(object, "coordinates");
    if (!type)
        return FAIL(reader->from->error, TRK_ERROR_INPUT, "a GeoJSON object needs a \"type\"");
    if (!read_system(reader, json_member(object, "crs")))
        return false;
    for (const struct geometry *g = geometries; g < geometries + COUNT_OF(geometries); g++)
        if (strcasecmp(type, g->type) == 0)
            return read_lines(reader, coordinates, g->depth, g->ring, about);
    for (const struct collection *c = collections; c < collections + COUNT_OF(collections); c++)
        if (strcasecmp(type, c->type) == 0)
            return read_list(reader, json_member(object, c->key), c->key, about);
    if (strcasecmp(type, "Feature") == 0) {
        const json_value *geometry = tm_json_get(object, "geometry");
        reader->from->rows_without_fix += !geometry;
        return !geometry ||
               read_object(reader, geometry, read_properties(json_member(object, "properties")));
    }
    if (strcasecmp(type, "Point") == 0 || strcasecmp(type, "MultiPoint") == 0)
        return read_points(reader, coordinates, to_lower(*type) == 'm', about);
    return FAIL(reader->from->error, TRK_ERROR_INPUT, "\"%s\" is not a type of GeoJSON",
                tm_excerpt(type).text);
}

static bool read_document(geojson_reader *reader, const json_value *root) {
    const feature bare = {.width = NAN};
    return json_is(root, KIND_LIST) ? read_list(reader, root, "features", bare)
                                    : read_object(reader, root, bare);
}

static bool finish(const geojson_reader *reader) {
    reading *from = reader->from;
    bool has_points = reader->point_features > 0;
    size_t outlines = 0;
    for (size_t i = 0; i < from->draft_count; i++)
        outlines += from->drafts[i].second_choice && from->drafts[i].closure == TRK_CLOSURE_CLOSED;
    if (tm_drafts_drop_second_choices(from) == 0)
        outlines = 0;
    if (reader->lines > 0)
        return tm_tell_count(from, TRK_NOTICE_SKIPPED, outlines, "ring", "of outlines skipped") &&
               tm_tell_count(from, TRK_NOTICE_SKIPPED, reader->point_features, "point feature",
                             "skipped");
    if (from->knot_total < 2)
        return FAIL(from->error, TRK_ERROR_INPUT, "it holds no line or polygon%s",
                    has_points ? ", only points, and too few to join" : "");
    return TELL(from, TRK_NOTICE_OTHER, "it holds only points: they are joined in their order");
}

bool tm_read_geojson(reading *from, const json_value *root) {
    geojson_reader reader = {.from = from};
    return read_document(&reader, root) && finish(&reader);
}

static bool read_sequence(reading *from) {
    geojson_reader reader = {.from = from};
    json_reader documents = {.input = from->input, .error = from->error, .lenient = true};
    bool done = true;
    for (size_t number = 1; done && tm_json_has_more(&documents); number++) {
        const json_value *root = tm_json_next(&documents);
        done = (root && read_document(&reader, root)) ||
               (number > 1 && FAIL_AT(from->error, "object %zu of the sequence", number));
    }
    tm_json_free(&documents);
    return done && finish(&reader);
}

static bool recognises(const source *input) {
    return tm_json_opens(input) && tm_source_holds(input, "\"type\"") &&
           !tm_source_holds(input, "\"paths\"");
}

const format_reader tm_geojson_reader = {
    .recognises = recognises, .read = read_sequence, .needs_utf8 = true};
