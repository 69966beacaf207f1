/* Locating a line's points on a track, and gathering its channels. */
#include "study/lap.h"

#include <strings.h>
#include <trackmesh/laps.h>

#include "base/array.h"
#include "base/fail.h"
#include "study/colour_range.h"

static const char MARGIN[] = "margin";

/* Shares of a loop, within which a line counts as one lap from the start line. */
static const double START_SLACK = 0.03;

enum { ADDED_CHANNELS = 4 }; /* the speed, two accelerations and the margin */

/* A closed path's first knot is its last point too. */
static size_t count_points(const trk_path_desc *path) {
    return path->knot_count + (path->closed && path->knot_count);
}

/* From the end, so that the computed margin goes before a file's own. */
static lap_channel *find_by_name(const lap *line, const char *name) {
    for (size_t i = line->channel_count; i-- > 0;)
        if (strcasecmp(line->channels[i].name, name) == 0)
            return &line->channels[i];
    return NULL;
}

static const lap_channel *find_speed(const lap *line) {
    for (size_t i = 0; i < line->channel_count; i++)
        if (line->channels[i].is_speed)
            return &line->channels[i];
    return NULL;
}

const lap_channel *lap_find_channel(const lap *line, const char *name) {
    const lap_channel *found = find_by_name(line, name);
    return found || strcasecmp(name, "speed") != 0 ? found : find_speed(line);
}

void lap_channel_title(const lap_channel *channel, char *title, size_t size) {
    const char *bracket = strpbrk(channel->name, "([");
    if (channel->is_converted)
        snprintf(title, size, "speed (%s)", channel->unit);
    else if (!*channel->unit || bracket)
        snprintf(title, size, "%s", channel->name);
    else
        snprintf(title, size, "%s (%s)", channel->name, channel->unit);
}

/* Adds a channel with no values yet, or returns NULL. There must be room for it. */
static lap_channel *add_channel(lap *line, const char *name, const trk_channel_meaning *meaning) {
    lap_channel *channel = &line->channels[line->channel_count++];
    *channel = (lap_channel){.name = strdup(name),
                             .unit = strdup(meaning->unit),
                             .to_si = meaning->to_si,
                             .is_speed = meaning->role == TRK_ROLE_SPEED,
                             .values = malloc((line->point_count + 1) * sizeof(double))};
    for (size_t i = 0; channel->values && i < line->point_count; i++)
        channel->values[i] = NAN;
    return channel->name && channel->unit && channel->values ? channel : NULL;
}

static bool copy_path(lap *line, const trk_track *source, size_t index, size_t first) {
    trk_path_desc path = trk_path_describe(trk_track_path(source, index));
    trk_path_details details = trk_track_details(source, index);
    size_t count = count_points(&path);
    for (size_t i = 0; i < count; i++)
        line->points[first + i] =
            (lap_point){.position = path.knots[i % path.knot_count].position, .joined = i > 0};
    for (size_t i = 0; i < details.channel_count; i++) {
        const trk_channel *from = &details.channels[i];
        lap_channel *to = find_by_name(line, from->name);
        if (!to && !(to = add_channel(line, from->name, &details.meanings[i])))
            return false;
        for (size_t point = 0; point < count; point++)
            to->values[first + point] = from->values[point % path.knot_count];
    }
    return true;
}

static bool copy_paths(lap *line, const trk_track *source) {
    size_t path_count = trk_track_describe(source).path_count;
    size_t most_channels = ADDED_CHANNELS;
    for (size_t index = 0; index < path_count; index++) {
        trk_path_desc path = trk_path_describe(trk_track_path(source, index));
        line->point_count += count_points(&path);
        most_channels += trk_track_details(source, index).channel_count;
    }
    line->points = calloc(line->point_count + 1, sizeof *line->points);
    line->channels = calloc(most_channels, sizeof *line->channels);
    if (!line->points || !line->channels)
        return false;
    for (size_t index = 0, first = 0; index < path_count; index++) {
        trk_path_desc path = trk_path_describe(trk_track_path(source, index));
        if (!copy_path(line, source, index, first))
            return false;
        first += count_points(&path);
    }
    return true;
}

/* A missing time, a step back and a gap between paths each take no time. */
static void wind_clock(lap *line, const double *times) {
    lap_point *points = line->points;
    double last = times ? times[0] : NAN;
    for (size_t i = 1; i < line->point_count; i++) {
        double step =
            times ? times[i] - last : v3_distance(points[i - 1].position, points[i].position);
        points[i].clock = points[i - 1].clock + (points[i].joined && step > 0 ? step : 0);
        if (times && !isnan(times[i]))
            last = times[i];
    }
}

static void set_clock(lap *line) {
    const lap_channel *times = find_by_name(line, TRK_CHANNEL_TIME);
    if (times && line->point_count > 0) {
        wind_clock(line, times->values);
        line->timed = lap_end(line) > 0;
    }
    if (!line->timed)
        wind_clock(line, NULL);
}

static double loop_length(const trk_meshed *track, size_t path) {
    const trk_track *source = trk_meshed_describe(track).track;
    return trk_path_describe(trk_track_path(source, path)).closed
               ? trk_mesh_describe(trk_meshed_mesh(track, path)).length
               : 0;
}

static void take_location(lap_point *point, const trk_location *place, const trk_meshed *track) {
    point->s = point->along = place->s;
    point->d = place->d;
    point->margin = place->margin;
    if (isnan(place->s))
        return;
    point->position.z = place->z;
    point->path = place->path;
    point->outside = place->margin < 0;
    point->loop_length = point->joined && point[-1].path == place->path && !isnan(point[-1].s)
                             ? point[-1].loop_length
                             : loop_length(track, place->path);
}

/* Each path of the line is a journey of its own. */
static void locate(lap *line, const trk_meshed *track) {
    enum { BATCH = 256 };
    double xy[2 * BATCH];
    trk_location places[BATCH];
    trk_location previous = {0};
    for (size_t first = 0, count; first < line->point_count; first += count) {
        lap_point *points = line->points + first;
        for (count = 0; count < BATCH && first + count < line->point_count; count++) {
            if (count > 0 && !points[count].joined)
                break;
            xy[2 * count] = points[count].position.x;
            xy[2 * count + 1] = points[count].position.y;
        }
        trk_locate_desc journey = {.follow = true, .previous = points->joined ? &previous : NULL};
        trk_meshed_locate_points(track, xy, count, &journey, places);
        for (size_t i = 0; i < count; i++)
            take_location(&points[i], &places[i], track);
        previous = places[count - 1];
    }
}

/* Boyer and Moore's vote finds the path that has most of the points, if one has. */
static size_t find_main_path(const lap *line) {
    size_t leader = 0;
    for (size_t i = 0, lead = 0; i < line->point_count; i++) {
        if (lead == 0)
            leader = line->points[i].path;
        lead = line->points[i].path == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

/* Sets `along` by counting on across the start line, and returns whether that made one lap. */
static bool unwrap(lap *line) {
    const lap_point *last = NULL;
    for (lap_point *point = line->points; point < line->points + line->point_count; point++) {
        double length = point->loop_length;
        if (point->path != line->main_path || !(length > 0))
            continue;
        point->along = last ? last->along + remainder(point->s - last->s, length)
                            : remainder(point->s, length);
        if (fabs(point->along / length - 0.5) > 0.5 + START_SLACK)
            return false;
        last = point;
    }
    return true;
}

static void set_along(lap *line) {
    bool is_one_lap = unwrap(line);
    for (lap_point *point = line->points; point < line->points + line->point_count; point++)
        point->along = is_one_lap && point->loop_length > 0
                           ? clamp(point->along, 0, point->loop_length)
                           : point->s;
}

static size_t count_outside(const lap *line, const trk_track *source) {
    size_t count = 0;
    const lap_point *points = line->points;
    for (size_t index = 0; index < trk_track_describe(source).path_count; index++) {
        trk_path_desc path = trk_path_describe(trk_track_path(source, index));
        for (size_t i = 0; i < path.knot_count; i++)
            count += points[i].outside;
        points += count_points(&path);
    }
    return count;
}

bool lap_convert_speed(lap *line, speed_unit unit) {
    for (lap_channel *c = line->channels; c < line->channels + line->channel_count; c++) {
        if (!c->is_speed || !*c->unit)
            continue;
        char *symbol = strdup(unit.symbol);
        if (!symbol)
            return false;
        double factor = c->to_si / unit.to_si;
        for (size_t i = 0; i < line->point_count; i++)
            c->values[i] *= factor;
        c->range = (value_range){c->range.low * factor, c->range.high * factor};
        free(c->unit);
        c->unit = symbol;
        c->to_si = unit.to_si;
        c->is_converted = true;
    }
    return true;
}

/* `motions` has one for each point. */
static bool add_motions(lap *line, const trk_motion *motions) {
    static const trk_channel_meaning speeds = {"km/h", TRK_ROLE_SPEED, .to_si = 1 / 3.6};
    static const trk_channel_meaning accelerations = {"m/s²", .to_si = 1};
    bool has_speed = lap_find_channel(line, "speed") != NULL;
    lap_channel *speed = has_speed ? NULL : add_channel(line, "speed", &speeds);
    lap_channel *along = add_channel(line, "acceleration along", &accelerations);
    lap_channel *across = add_channel(line, "acceleration across", &accelerations);
    if ((!has_speed && !speed) || !along || !across)
        return false;
    for (size_t i = 0; i < line->point_count; i++) {
        if (speed)
            speed->values[i] = motions[i].speed / speeds.to_si;
        along->values[i] = motions[i].along;
        across->values[i] = motions[i].across;
    }
    return true;
}

static bool derive_motion(lap *line) {
    size_t count = line->point_count;
    double *times = calloc(count, sizeof *times);
    trk_vec3 *positions = calloc(count, sizeof *positions);
    trk_motion *motions = calloc(count, sizeof *motions);
    bool done = times && positions && motions;
    for (size_t i = 0, first = 0; done && i < count; i++) {
        times[i] = line->points[i].clock;
        positions[i] = line->points[i].position;
        if (i + 1 < count && line->points[i + 1].joined)
            continue;
        trk_derive_motion(times + first, positions + first, i + 1 - first, motions + first);
        first = i + 1;
    }
    done = done && add_motions(line, motions);
    free(times);
    free(positions);
    free(motions);
    return done;
}

static bool finish_channels(lap *line, const trk_meshed *track) {
    /* NMEA gives every speed in knots, which nobody on a track reads. */
    const lap_channel *logged = find_speed(line);
    if ((logged && strcmp(logged->unit, "kn") == 0 && strcmp(logged->name, "speed") == 0 &&
         !lap_convert_speed(line, (speed_unit){"km/h", 1 / 3.6})) ||
        (line->timed && !derive_motion(line)))
        return false;
    const lap_channel *speed = find_speed(line);
    speed = speed ? speed : find_by_name(line, "speed");
    line->default_channel = speed ? (size_t)(speed - line->channels) : line->channel_count;
    lap_channel *margin = add_channel(line, MARGIN, &(trk_channel_meaning){"m", .to_si = 1});
    if (!margin)
        return false;
    for (size_t i = 0; i < line->point_count; i++)
        margin->values[i] = line->points[i].margin;
    double width = line->main_path < trk_meshed_describe(track).path_count
                       ? trk_mesh_describe(trk_meshed_mesh(track, line->main_path)).typical_width
                       : 0;
    set_colour_ranges(line, width);
    return true;
}

lap *lap_create(const trk_track *line, const trk_meshed *track, trk_error *error) {
    lap *made = calloc(1, sizeof *made);
    if (made && copy_paths(made, line)) {
        set_clock(made);
        locate(made, track);
        made->main_path = find_main_path(made);
        made->outside_count = count_outside(made, line);
        set_along(made);
        if (finish_channels(made, track))
            return made;
    }
    lap_destroy(made);
    fail_memory(error);
    return NULL;
}

void lap_destroy(lap *line) {
    if (!line)
        return;
    for (size_t i = 0; i < line->channel_count; i++) {
        free(line->channels[i].name);
        free(line->channels[i].unit);
        free(line->channels[i].values);
    }
    free(line->channels);
    free(line->points);
    free(line);
}
