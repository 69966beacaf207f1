/* Locating a line's points on a track, and gathering its channels. */
#include "render/lap.h"

#include <strings.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

static const char MARGIN[] = "margin";
static const char *const speed_names[] = {"speed", "vx_mps", "speed_mps", "speed_kmh", "velocity"};

/* A closed path's first knot is its last point too. */
static size_t count_points(const trk_path_desc *path) {
    return path->knot_count + (path->closed && path->knot_count);
}

/* From the end, so that the computed margin goes before a file's own. */
const lap_channel *lap_find_channel(const lap *line, const char *name) {
    for (size_t i = line->channel_count; i-- > 0;)
        if (strcasecmp(line->channels[i].name, name) == 0)
            return &line->channels[i];
    return NULL;
}

/* Adds a channel with no values yet. There must be room for it. */
static bool add_channel(lap *line, const char *name) {
    char *copy = strdup(name);
    double *values = malloc((line->point_count + 1) * sizeof *values);
    line->channels[line->channel_count++] = (lap_channel){.name = copy, .values = values};
    for (size_t i = 0; values && i < line->point_count; i++)
        values[i] = NAN;
    return copy && values;
}

static bool copy_channels(lap *line, const trk_path_details *details, const trk_path_desc *path,
                          size_t first) {
    for (size_t i = 0; i < details->channel_count; i++) {
        const trk_channel *source = &details->channels[i];
        if (!lap_find_channel(line, source->name) && !add_channel(line, source->name))
            return false;
        double *values = lap_find_channel(line, source->name)->values + first;
        for (size_t point = 0; point < count_points(path); point++)
            values[point] = source->values[point % path->knot_count];
    }
    return true;
}

/* Each point goes to the mesh that it is furthest inside, or least outside. */
static bool locate(lap_point *points, size_t count, trk_mesh *const *meshes, size_t mesh_count) {
    double *xy = malloc((count + 1) * 2 * sizeof *xy);
    trk_location *places = malloc((count + 1) * sizeof *places);
    bool allocated = xy && places;
    for (size_t i = 0; allocated && i < count; i++) {
        xy[2 * i] = points[i].position.x;
        xy[2 * i + 1] = points[i].position.y;
    }
    for (size_t path = 0; allocated && path < mesh_count; path++) {
        trk_mesh_locate_points(meshes[path], xy, count, &(trk_locate_desc){.follow = true}, places);
        for (size_t i = 0; i < count; i++) {
            const trk_location *place = &places[i];
            if (!isnan(place->margin) && !(place->margin <= points[i].margin))
                points[i] = (lap_point){{place->x, place->y, place->z},
                                        path,
                                        place->s,
                                        place->d,
                                        place->margin,
                                        .outside = (place->margin < 0),
                                        .joined = (i > 0)};
        }
    }
    free(xy);
    free(places);
    return allocated;
}

static bool add_paths(lap *line, const trk_track *source, trk_mesh *const *meshes,
                      size_t mesh_count) {
    size_t first = 0;
    for (size_t index = 0; index < trk_track_describe(source).path_count; index++) {
        trk_path_desc path = trk_path_describe(trk_track_path(source, index));
        trk_path_details details = trk_track_details(source, index);
        lap_point *points = line->points + first;
        size_t count = count_points(&path);
        for (size_t i = 0; i < count; i++)
            points[i] = (lap_point){.position = path.knots[i % path.knot_count].position,
                                    .s = NAN,
                                    .d = NAN,
                                    .margin = NAN,
                                    .joined = i > 0};
        if (!locate(points, count, meshes, mesh_count) ||
            !copy_channels(line, &details, &path, first))
            return false;
        for (size_t i = 0; i < path.knot_count; i++)
            line->outside_count += points[i].outside;
        first += count;
    }
    return true;
}

static value_range range_of(const double *values, size_t count) {
    value_range range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++)
        range = (value_range){lesser(values[i], range.low), greater(values[i], range.high)};
    return range_tidied(range);
}

static bool finish_channels(lap *line) {
    line->default_channel = line->channel_count;
    for (size_t i = COUNT_OF(speed_names); i--;) {
        const lap_channel *speed = lap_find_channel(line, speed_names[i]);
        if (speed)
            line->default_channel = (size_t)(speed - line->channels);
    }
    if (!add_channel(line, MARGIN))
        return false;
    for (size_t i = 0; i < line->point_count; i++)
        line->channels[line->channel_count - 1].values[i] = line->points[i].margin;
    for (size_t i = 0; i < line->channel_count; i++)
        line->channels[i].range = range_of(line->channels[i].values, line->point_count);
    return true;
}

static bool allocate(lap *line, const trk_track *source) {
    size_t most_channels = 1;
    for (size_t index = 0; index < trk_track_describe(source).path_count; index++) {
        trk_path_desc path = trk_path_describe(trk_track_path(source, index));
        line->point_count += count_points(&path);
        most_channels += trk_track_details(source, index).channel_count;
    }
    line->points = calloc(line->point_count + 1, sizeof *line->points);
    line->channels = calloc(most_channels, sizeof *line->channels);
    return line->points && line->channels;
}

lap *lap_create(const trk_track *line, trk_mesh *const *meshes, size_t mesh_count,
                trk_error *error) {
    lap *made = calloc(1, sizeof *made);
    if (made && allocate(made, line) && add_paths(made, line, meshes, mesh_count) &&
        finish_channels(made))
        return made;
    lap_destroy(made);
    fail_memory(error);
    return NULL;
}

void lap_destroy(lap *line) {
    if (!line)
        return;
    for (size_t i = 0; i < line->channel_count; i++) {
        free(line->channels[i].name);
        free(line->channels[i].values);
    }
    free(line->channels);
    free(line->points);
    free(line);
}
