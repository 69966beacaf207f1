/* Making tracks: from arrays, by the readers' own last steps, and from other tracks. */
#include "base/fail.h"
#include "io/read/cone_map.h"
#include "io/read/make_track.h"
#include "native.h"
#include "platform/memory.h"

static bool add_knots(reading *from, const trk_knot *knots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!validate_knot(&knots[i], from->error))
            return FAIL_AT(from->error, "point %zu", i);
        if (!tm_draft_add(from, &knots[i]))
            return false;
    }
    return true;
}

static bool add_channels(reading *from, const trk_channel *channels, size_t count) {
    for (size_t c = 0; c < count; c++) {
        size_t index;
        if (!tm_draft_channel(from, channels[c].name, &index))
            return false;
        draft *path = last_draft(from);
        for (size_t i = 0; i < path->knot_count; i++)
            channel_values(&path->channels, index)[i] =
                isfinite(channels[c].values[i]) ? channels[c].values[i] : NAN;
    }
    return true;
}

static bool start_reading(reading *from, const trk_read_desc *desc, trk_error *error) {
    *from = (reading){.desc = desc, .error = error};
    if (!tm_validate_read_desc(desc, error) || !(from->track = trk_track_create(NULL, error)))
        return false;
    from->allocator = &from->track->host.allocator;
    return true;
}

/* Makes the track if its drafts are `filled`, and releases the rest. */
static trk_track *finish_reading(reading *from, bool filled) {
    locale_t locale = tm_locale_enter();
    bool done = filled && tm_make_track(from);
    tm_locale_leave(locale);
    if (done) {
        trk_track_settings settings = trk_track_get_settings(from->track);
        settings.origin = from->desc->origin;
        done = trk_track_set_settings(from->track, &settings, from->error);
    }
    for (size_t i = 0; i < from->draft_count; i++)
        tm_draft_free(from, &from->drafts[i]);
    tm_release(from->allocator, from->drafts);
    if (done)
        return from->track;
    trk_track_destroy(from->track);
    return NULL;
}

trk_track *tm_py_track_from(const trk_knot *knots, size_t count, const char *name,
                            const trk_channel *channels, size_t channel_count,
                            const trk_read_desc *desc, trk_error *error) {
    reading from;
    return finish_reading(&from, start_reading(&from, desc, error) && tm_draft_start(&from, name) &&
                                     add_knots(&from, knots, count) &&
                                     add_channels(&from, channels, channel_count));
}

trk_track *tm_py_track_between(const trk_vec3 *left, size_t left_count, const trk_vec3 *right,
                               size_t right_count, const trk_read_desc *desc, trk_error *error) {
    const trk_vec3 missing = {NAN, NAN, NAN};
    reading from;
    cone_map map = {0};
    bool filled = start_reading(&from, desc, error);
    for (size_t i = 0; filled && (i < left_count || i < right_count); i++)
        filled = tm_cone_map_add_pair(&from, &map, i < left_count ? left[i] : missing,
                                      i < right_count ? right[i] : missing);
    if (filled && (map.sides.counts[LEFT_SIDE] < 2 || map.sides.counts[RIGHT_SIDE] < 2))
        filled = FAIL(error, TRK_ERROR_INPUT, "each boundary needs two points");
    map.half_pairs = 0; /* there are no rows */
    filled = filled && tm_cone_map_replace_drafts(&from, &map, false);
    tm_cone_map_free(&from, &map);
    return finish_reading(&from, filled);
}

trk_track *tm_py_track_copy(const trk_track *track, trk_error *error) {
    trk_track *copy = tm_track_create_like(track, error);
    for (size_t i = 0; copy && i < track->path_count; i++) {
        trk_path_desc desc = trk_path_describe(trk_track_path(track, i));
        trk_path_details details = trk_track_details(track, i);
        if (!trk_track_insert_path(copy, i, &desc, &details, error)) {
            trk_track_destroy(copy);
            return NULL;
        }
    }
    if (copy)
        copy->guessed_width = track->guessed_width;
    return copy;
}
