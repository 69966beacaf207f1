/* Reading the lines and polygon rings of GeoJSON (RFC 7946). */
#include "base/array.h"
#include "base/fail.h"
#include "io/read/reading.h"
#include "track/text.h"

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

/* What a feature's properties say about its lines. */
typedef struct feature {
    const char *name;
    const json_t *times; /* nested like the coordinates, as converters from GPX write them */
} feature;

static bool read_position(reading *from, const json_t *position, const json_t *time) {
    const json_t *longitude = json_array_get(position, 0);
    const json_t *latitude = json_array_get(position, 1);
    const json_t *height = json_array_get(position, 2);
    if (!json_is_real(longitude) || !json_is_real(latitude) ||
        (height && !json_is_real(height) && !json_is_null(height)))
        return FAIL(from->error, TRK_ERROR_INPUT,
                    "a position must be [longitude, latitude] or [longitude, latitude, height], "
                    "in numbers");
    trk_origin place = {json_real_value(latitude), json_real_value(longitude)};
    if (!tm_draft_add_place(from, place, json_is_real(height) ? json_real_value(height) : NAN))
        return false;
    if (json_is_real(time))
        return tm_draft_set(from, TRK_CHANNEL_TIME, last_draft(from)->knot_count - 1,
                            json_real_value(time));
    return !json_is_string(time) ||
           tm_draft_set_time(from, last_draft(from)->knot_count - 1, json_string_value(time));
}

static bool read_lines(reading *from, const json_t *list, int depth, bool ring, feature about) {
    if (!json_is_array(list))
        return FAIL(from->error, TRK_ERROR_INPUT, "\"coordinates\" must hold lists of positions");
    if (depth == 0) {
        draft *path = tm_draft_start(from, about.name);
        if (!path)
            return false;
        path->closure = ring ? TRK_CLOSURE_CLOSED : TRK_CLOSURE_AUTO;
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        feature part = {about.name, json_array_get(about.times, i)};
        if (depth > 0 ? !read_lines(from, item, depth - 1, ring, part)
                      : !read_position(from, item, part.times))
            return FAIL_AT(from->error, "%s %zu", depth > 0 ? "part" : "position", i);
    }
    return true;
}

static feature read_properties(const json_t *properties) {
    static const char *const name_keys[] = {"name", "Name", "NAME", "title"};
    feature about = {.times = json_object_get(properties, "coordTimes")};
    if (!about.times)
        about.times = json_object_get(json_object_get(properties, "coordinateProperties"), "times");
    for (size_t i = 0; i < COUNT_OF(name_keys) && !about.name; i++)
        about.name = json_string_value(json_object_get(properties, name_keys[i]));
    return about;
}

static bool read_object(reading *from, const json_t *object, feature about, size_t *point_count);

static bool read_collection(reading *from, const json_t *list, const char *key, feature about,
                            size_t *point_count) {
    if (!json_is_array(list))
        return FAIL(from->error, TRK_ERROR_INPUT, "a collection needs a list of \"%s\"", key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_object(from, json_array_get(list, i), about, point_count))
            return FAIL_AT(from->error, "%s[%zu]", key, i);
    return true;
}

static bool read_object(reading *from, const json_t *object, feature about, size_t *point_count) {
    const char *type = json_string_value(json_object_get(object, "type"));
    if (!type)
        return FAIL(from->error, TRK_ERROR_INPUT, "a GeoJSON object needs a \"type\"");
    for (const struct geometry *g = geometries; g < geometries + COUNT_OF(geometries); g++)
        if (strcasecmp(type, g->type) == 0)
            return read_lines(from, json_object_get(object, "coordinates"), g->depth, g->ring,
                              about);
    for (const struct collection *c = collections; c < collections + COUNT_OF(collections); c++)
        if (strcasecmp(type, c->type) == 0)
            return read_collection(from, json_object_get(object, c->key), c->key, about,
                                   point_count);
    if (strcasecmp(type, "Feature") == 0) {
        const json_t *geometry = tm_json_get(object, "geometry");
        about = read_properties(json_object_get(object, "properties"));
        return !geometry || read_object(from, geometry, about, point_count);
    }
    ++*point_count;
    return strcasecmp(type, "Point") == 0 || strcasecmp(type, "MultiPoint") == 0 ||
           FAIL(from->error, TRK_ERROR_INPUT, "\"%s\" is not a type of GeoJSON",
                tm_excerpt(type).text);
}

bool tm_read_geojson(reading *from, json_t *root) {
    size_t point_count = 0;
    if (!read_object(from, root, (feature){0}, &point_count))
        return false;
    if (from->draft_count == 0)
        return FAIL(from->error, TRK_ERROR_INPUT, "it holds no line or polygon%s",
                    point_count ? ", only points" : "");
    return tm_tell_count(from, point_count, "point feature", "skipped");
}
