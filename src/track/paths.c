/* A track's paths: inserting, removing and splicing them, with what is kept beside their knots. */
#include <assert.h>

#include "base/fail.h"
#include "core/path/path.h"
#include "platform/memory.h"
#include "track/profile.h"
#include "track/props.h"
#include "track/text.h"
#include "track/track.h"
#include "track/user_keys.h"

trk_path *trk_track_path(const trk_track *track, size_t index) {
    assert(index < track->path_count);
    return track->paths[index].path;
}

trk_path_details trk_track_details(const trk_track *track, size_t index) {
    assert(index < track->path_count);
    const track_path *entry = &track->paths[index];
    return (trk_path_details){.name = entry->name,
                              .profile = *entry->profile,
                              .channels = entry->channels.channels,
                              .channel_count = entry->channels.count,
                              .meanings = entry->channels.meanings,
                              .props = entry->props,
                              .prop_count = entry->prop_count,
                              .user_keys = entry->user_keys};
}

/* ---- One path's own data --------------------------------------------------------------------- */

static bool copy_channels(channel_set *set, const trk_path_details *details, size_t knot_count,
                          trk_error *error) {
    if (details->channel_count > TRK_MAX_COLUMNS)
        return FAIL(error, TRK_ERROR_LIMIT, "a path may have at most %d channels", TRK_MAX_COLUMNS);
    if (details->channel_count > 0 && !details->channels)
        return FAIL(error, TRK_ERROR_INPUT, "the channels are missing");
    for (size_t i = 0; i < details->channel_count; i++) {
        const trk_channel *channel = &details->channels[i];
        const trk_channel_meaning *meaning = details->meanings ? &details->meanings[i] : NULL;
        if (channel->name && !tm_channels_add(set, channel->name, channel->values, knot_count))
            return fail_memory(error);
        if (!channel->name || tm_channels_find(set, set->channels[i].name) != i)
            return FAIL(error, TRK_ERROR_INPUT, "channel %zu needs a name of its own", i);
        if (meaning && ((unsigned)meaning->role > TRK_ROLE_LAP_VALID || !isfinite(meaning->to_si)))
            return FAIL(error, TRK_ERROR_INPUT, "channel %zu has a bad role or factor", i);
        if (meaning && !tm_channels_set_meaning(set, i, meaning))
            return fail_memory(error);
    }
    return true;
}

static bool fill_path(track_path *entry, const trk_host *host, trk_path_desc desc, trk_knot **taken,
                      const trk_path_details *details, trk_error *error) {
    size_t knot_count = desc.knot_count;
    desc.host = host;
    desc.knot_count = taken ? 0 : knot_count;
    entry->channels.allocator = &host->allocator;
    entry->path = trk_path_create(&desc, error);
    if (!entry->path || (taken && !tm_path_take_knots(entry->path, taken, knot_count, error)))
        return false;
    entry->name = tm_text_copy_with(&host->allocator, details->name ? details->name : "");
    if (!entry->name)
        return fail_memory(error);
    entry->profile = tm_profile_clone(&details->profile, &host->allocator, error);
    entry->prop_count = details->prop_count;
    return entry->profile &&
           tm_props_clone(&entry->props, details->props, details->prop_count, &host->allocator,
                          error) &&
           copy_channels(&entry->channels, details, knot_count, error) &&
           tm_path_keys_clone(&entry->user_keys, details->user_keys, entry->path, &host->allocator,
                              error);
}

static void free_path(track_path *entry, const trk_allocator *allocator) {
    trk_path_destroy(entry->path);
    tm_release(allocator, entry->name);
    tm_release(allocator, entry->profile);
    tm_release(allocator, entry->props);
    tm_channels_free(&entry->channels);
    tm_path_keys_free(entry->user_keys, allocator);
}

bool trk_track_rename_path(trk_track *track, size_t index, const char *name, trk_error *error) {
    assert(index < track->path_count);
    char *copy = tm_text_copy_with(&track->host.allocator, name ? name : "");
    if (!copy)
        return fail_memory(error);
    tm_release(&track->host.allocator, track->paths[index].name);
    track->paths[index].name = copy;
    return true;
}

/* ---- The order of the paths ------------------------------------------------------------------ */

static void note_change(trk_track *track, uint32_t id) {
    tm_change_log_note(&track->changes, id, track->changes.revision + 1);
}

static void renumber_from(trk_track *track, size_t first) {
    for (size_t index = first; index < track->path_count; index++)
        track->id_uses[track->paths[index].id].index = (uint32_t)index;
}

/* Unused ids are taken first, so a track never has more ids than it has had paths at one time. */
static bool reserve_paths(trk_track *track, size_t count) {
    const trk_allocator *allocator = &track->host.allocator;
    return RESERVE(allocator, track->paths, track->path_capacity, count) &&
           RESERVE(allocator, track->id_uses, track->id_capacity, count) &&
           tm_change_log_reserve(&track->changes, allocator, count);
}

/* There must be room for it. */
static void put_path(trk_track *track, size_t index, track_path entry) {
    entry.id = track->first_unused_id;
    if (entry.id == NO_ID)
        entry.id = (uint32_t)track->id_count++;
    else
        track->first_unused_id = track->id_uses[entry.id].next_unused;
    note_change(track, entry.id);
    entry.inserted = track->changes.revision;
    track_path *place = &track->paths[index];
    memmove(place + 1, place, (track->path_count++ - index) * sizeof *place);
    *place = entry;
    renumber_from(track, index);
}

static track_path take_path(trk_track *track, size_t index) {
    assert(index < track->path_count);
    track_path *place = &track->paths[index], entry = *place;
    memmove(place, place + 1, (--track->path_count - index) * sizeof *place);
    renumber_from(track, index);
    track->id_uses[entry.id] = (id_use){NO_ID, track->first_unused_id};
    track->first_unused_id = entry.id;
    note_change(track, entry.id);
    return entry;
}

bool tm_track_insert_path(trk_track *track, size_t index, const trk_path_desc *desc,
                          trk_knot **taken, const trk_path_details *details, trk_error *error) {
    if (index > track->path_count)
        return FAIL(error, TRK_ERROR_INPUT, "cannot insert path %zu into a track of %zu", index,
                    track->path_count);
    if (track->path_count == TRK_MAX_PATHS)
        return FAIL(error, TRK_ERROR_LIMIT, "a track may have at most %d paths", TRK_MAX_PATHS);
    if (!reserve_paths(track, track->path_count + 1))
        return fail_memory(error);
    track_path entry = {0};
    if (!fill_path(&entry, &track->host, *desc, taken, details ? details : &(trk_path_details){0},
                   error)) {
        free_path(&entry, &track->host.allocator);
        return false;
    }
    put_path(track, index, entry);
    return true;
}

bool trk_track_insert_path(trk_track *track, size_t index, const trk_path_desc *desc,
                           const trk_path_details *details, trk_error *error) {
    return tm_track_insert_path(track, index, desc, NULL, details, error);
}

bool trk_track_set_start(trk_track *track, size_t index, double s, trk_error *error) {
    assert(index < track->path_count);
    track_path *own = &track->paths[index];
    if (!(s >= 0 && isfinite(s)) || trk_path_describe(own->path).closed)
        return FAIL(error, TRK_ERROR_INPUT, "only an open path has a start, whose s is 0 or more");
    own->start = s;
    tm_change_log_note(&track->changes, own->id, track->changes.revision + 1);
    return true;
}

void trk_track_remove_path(trk_track *track, size_t index) {
    track_path gone = take_path(track, index);
    free_path(&gone, &track->host.allocator);
}

bool tm_track_take_paths(trk_track *track, trk_track *donor, trk_error *error) {
    assert(track->host.allocator.allocate == donor->host.allocator.allocate &&
           track->host.allocator.context == donor->host.allocator.context);
    if (!reserve_paths(track, donor->path_count))
        return fail_memory(error);
    while (track->path_count > 0)
        trk_track_remove_path(track, track->path_count - 1);
    for (size_t index = 0; index < donor->path_count; index++) {
        put_path(track, index, donor->paths[index]);
        track->paths[index].channels.allocator = &track->host.allocator;
    }
    while (donor->path_count > 0)
        take_path(donor, donor->path_count - 1);
    return true;
}

/* ---- Splices --------------------------------------------------------------------------------- */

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
    trk_path *path = trk_track_path(track, index);
    channel_set *set = &track->paths[index].channels;
    size_t old_count = trk_path_describe(path).knot_count;
    /* Room comes first, as a splice cannot be taken back. The path refuses a larger count. */
    if (knot_count > remove_count && knot_count <= TRK_MAX_KNOTS &&
        !tm_channels_reserve(set, old_count + knot_count - remove_count))
        return fail_memory(error);
    tm_path_keys_before_splice(track->paths[index].user_keys, first, remove_count);
    if (!trk_path_splice(path, first, remove_count, knots, knot_count, error))
        return false;
    tm_path_keys_after_splice(track->paths[index].user_keys, first, remove_count, knot_count);
    note_change(track, track->paths[index].id);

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
