/* Tracks: named paths with their profiles and channels, and changes to them. */
#include "track/track.h"

#include "base/array.h"
#include "base/fail.h"
#include "track/geo.h"
#include "track/profile.h"
#include "track/text.h"

enum { MAX_NOTICES = 100 };

trk_track *trk_track_create(const trk_origin *origin, trk_error *error) {
    if (origin && !tm_geo_valid(*origin)) {
        set_error(error, TRK_ERROR_INPUT, "the origin is off the globe: " GEO_RANGE_TEXT);
        return NULL;
    }
    trk_track *track = calloc(1, sizeof *track);
    if (!track)
        fail_memory(error);
    else if (origin)
        *track = (trk_track){.placed = true, .origin = *origin};
    return track;
}

static void free_path(track_path *entry) {
    trk_path_destroy(entry->path);
    free(entry->name);
    trk_profile_destroy(entry->profile);
    tm_channels_free(&entry->channels);
}

void trk_track_destroy(trk_track *track) {
    if (!track)
        return;
    for (size_t i = 0; i < track->path_count; i++)
        free_path(&track->paths[i]);
    for (size_t i = 0; i < track->notice_count; i++)
        free(track->notices[i]);
    free(track->paths);
    free(track->notices);
    free(track);
}

bool tm_track_notice(trk_track *track, trk_error *error, const char *format, ...) {
    char text[TRK_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < track->notice_count; i++)
        if (i + 1 == MAX_NOTICES || strcmp(track->notices[i], text) == 0)
            return true;
    if (!ARRAY_RESERVE(track->notices, track->notice_capacity, track->notice_count + 1))
        return fail_memory(error);
    char *copy = tm_text_copy(text);
    if (!copy)
        return fail_memory(error);
    track->notices[track->notice_count++] = copy;
    return true;
}

trk_track_info trk_track_describe(const trk_track *track) {
    return (trk_track_info){.path_count = track->path_count,
                            .origin = track->placed ? &track->origin : NULL,
                            .notices = (const char *const *)track->notices,
                            .notice_count = track->notice_count,
                            .guessed_width = track->guessed_width};
}

trk_path *trk_track_path(const trk_track *track, size_t index) {
    return track->paths[index].path;
}

trk_path_details trk_track_details(const trk_track *track, size_t index) {
    const track_path *entry = &track->paths[index];
    return (trk_path_details){.name = entry->name,
                              .profile = *entry->profile,
                              .channels = entry->channels.channels,
                              .channel_count = entry->channels.count};
}

static bool copy_channels(channel_set *set, const trk_path_details *details, size_t knot_count,
                          trk_error *error) {
    if (details->channel_count > TRK_MAX_COLUMNS)
        return FAIL(error, TRK_ERROR_LIMIT, "a path may have at most %d channels", TRK_MAX_COLUMNS);
    for (size_t i = 0; i < details->channel_count; i++) {
        const trk_channel *channel = &details->channels[i];
        if (channel->name && !tm_channels_add(set, channel->name, channel->values, knot_count))
            return fail_memory(error);
        if (!channel->name || tm_channels_find(set, set->channels[i].name) != i)
            return FAIL(error, TRK_ERROR_INPUT, "channel %zu needs a name of its own", i);
    }
    return true;
}

static bool fill_path(track_path *entry, const trk_path_desc *desc, const trk_path_details *details,
                      trk_error *error) {
    entry->path = trk_path_create(desc, error);
    if (!entry->path)
        return false;
    entry->name = tm_text_copy(details->name ? details->name : "");
    if (!entry->name)
        return fail_memory(error);
    entry->profile = tm_profile_copy(&details->profile, error);
    return entry->profile && copy_channels(&entry->channels, details, desc->knot_count, error);
}

bool trk_track_insert_path(trk_track *track, size_t index, const trk_path_desc *desc,
                           const trk_path_details *details, trk_error *error) {
    if (index > track->path_count)
        return FAIL(error, TRK_ERROR_INPUT, "cannot insert path %zu into a track of %zu", index,
                    track->path_count);
    if (track->path_count == TRK_MAX_PATHS)
        return FAIL(error, TRK_ERROR_LIMIT, "a track may have at most %d paths", TRK_MAX_PATHS);
    if (!ARRAY_RESERVE(track->paths, track->path_capacity, track->path_count + 1))
        return fail_memory(error);
    track_path entry = {0};
    if (!fill_path(&entry, desc, details ? details : &(trk_path_details){0}, error)) {
        free_path(&entry);
        return false;
    }
    track_path *place = &track->paths[index];
    memmove(place + 1, place, (track->path_count++ - index) * sizeof *place);
    *place = entry;
    return true;
}

void trk_track_remove_path(trk_track *track, size_t index) {
    track_path *gone = &track->paths[index];
    free_path(gone);
    memmove(gone, gone + 1, (--track->path_count - index) * sizeof *gone);
}

/* Sets values[from] to values[to - 1] on the line between their neighbours. */
static void interpolate(double *values, size_t from, size_t to, size_t count) {
    bool between = from > 0 && to < count;
    for (size_t i = from; i < to; i++) {
        double share = (double)(i - from + 1) / (double)(to - from + 1);
        values[i] = between ? values[from - 1] + share * (values[to] - values[from - 1]) : NAN;
    }
}

bool trk_track_splice(trk_track *track, size_t index, size_t first, size_t remove_count,
                      const trk_knot *knots, size_t knot_count, const double *values,
                      trk_error *error) {
    trk_path *path = track->paths[index].path;
    channel_set *set = &track->paths[index].channels;
    size_t old_count = trk_path_describe(path).knot_count;
    /* Room comes first, as a splice cannot be taken back. The path refuses a larger count. */
    if (knot_count > remove_count && knot_count <= TRK_MAX_KNOTS &&
        !tm_channels_reserve(set, old_count + knot_count - remove_count))
        return fail_memory(error);
    if (!trk_path_splice(path, first, remove_count, knots, knot_count, error))
        return false;

    size_t tail = old_count - first - remove_count;
    for (size_t c = 0; c < set->count; c++) {
        double *own = channel_values(set, c);
        if (knot_count != remove_count)
            memmove(own + first + knot_count, own + first + remove_count, tail * sizeof *own);
        if (!values)
            interpolate(own, first + remove_count, first + knot_count, first + knot_count + tail);
        for (size_t i = 0; values && i < knot_count; i++)
            own[first + i] = values[i * set->count + c];
    }
    return true;
}
