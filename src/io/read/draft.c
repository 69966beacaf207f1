/* Gathering paths from a file, within the limits. */
#include "base/fail.h"
#include "io/read/reading.h"
#include "io/values/timestamp.h"
#include "track/user_keys.h"

draft *tm_draft_start(reading *from, const char *name) {
    if (from->draft_count == TRK_MAX_PATHS) {
        set_error(from->error, TRK_ERROR_LIMIT, "over the limit of %d paths", TRK_MAX_PATHS);
        return NULL;
    }
    if (!RESERVE(from->allocator, from->drafts, from->draft_capacity, from->draft_count + 1)) {
        fail_memory(from->error);
        return NULL;
    }
    from->drafts[from->draft_count++] =
        (draft){.curve = TRK_CURVE_SMOOTH, .channels.allocator = from->allocator};
    return !name || tm_drafts_name(from, from->draft_count - 1, name) ? last_draft(from) : NULL;
}

void tm_draft_free(const reading *from, draft *path) {
    tm_release(from->allocator, path->name);
    tm_release(from->allocator, path->knots);
    tm_release(from->allocator, path->row_numbers);
    tm_channels_free(&path->channels);
    tm_release(from->allocator, path->profile);
    tm_release(from->allocator, path->props);
    tm_path_keys_free(path->user_keys, from->allocator);
    *path = (draft){0};
}

bool tm_drafts_name(reading *from, size_t first, const char *name) {
    for (draft *path = from->drafts + first; path < from->drafts + from->draft_count; path++) {
        tm_release(from->allocator, path->name);
        path->name = tm_text_copy_with(from->allocator, name);
        if (!path->name)
            return fail_memory(from->error);
    }
    return true;
}

size_t tm_drafts_drop_second_choices(reading *from) {
    bool has_better = false;
    for (size_t i = 0; i < from->draft_count; i++)
        has_better |= !from->drafts[i].second_choice && from->drafts[i].knot_count > 1;
    size_t kept = 0;
    for (size_t i = 0; i < from->draft_count; i++) {
        if (has_better && from->drafts[i].second_choice)
            tm_draft_free(from, &from->drafts[i]);
        else
            from->drafts[kept++] = from->drafts[i];
    }
    size_t dropped = from->draft_count - kept;
    from->draft_count = kept;
    return dropped;
}

static bool check_value_count(size_t channel_count, size_t knot_count, trk_error *error) {
    return channel_count * knot_count <= TRK_MAX_VALUES ||
           FAIL(error, TRK_ERROR_LIMIT, "over the limit of %d values in a path's channels",
                TRK_MAX_VALUES);
}

/* A large file is mostly one path. Room for all that it seems to hold saves moving the knots, and
 * costs nothing until it is used. */
static size_t likely_count(const reading *from, const draft *path) {
    const double least_count = 4096, most_growth = 128, margin = 1.1;
    const source *input = from->input;
    double count = (double)path->knot_count;
    if (count < least_count || from->draft_count > 1 || !input || input->offset >= input->total)
        return path->knot_count + 1;
    double growth = margin * (double)input->total / (double)input->offset;
    return (size_t)lesser(count * lesser(growth, most_growth), TRK_MAX_KNOTS);
}

bool tm_draft_add_to(reading *from, draft *path, const trk_knot *knot) {
    if (from->knot_total++ == TRK_MAX_KNOTS)
        return FAIL(from->error, TRK_ERROR_LIMIT, "over the limit of %d knots", TRK_MAX_KNOTS);
    if (path->knot_count == path->knot_capacity &&
        (!RESERVE(from->allocator, path->knots, path->knot_capacity, likely_count(from, path)) ||
         !tm_channels_reserve(&path->channels, path->knot_capacity)))
        return fail_memory(from->error);
    for (size_t c = 0; c < path->channels.count; c++)
        channel_values(&path->channels, c)[path->knot_count] = NAN;
    if (from->desc->rate > 0) {
        if (!RESERVE(from->allocator, path->row_numbers, path->row_capacity, path->knot_capacity))
            return fail_memory(from->error);
        path->row_numbers[path->knot_count] = path->knot_count + from->rows_without_fix;
    }
    path->knots[path->knot_count++] = *knot;
    return check_value_count(path->channels.count, path->knot_count, from->error);
}

bool tm_draft_add(reading *from, const trk_knot *knot) {
    return tm_draft_add_to(from, last_draft(from), knot);
}

bool tm_draft_add_place(reading *from, trk_origin place, double elevation) {
    trk_knot knot = {.position = {NAN, NAN, NAN}, .width_left = NAN, .width_right = NAN};
    last_draft(from)->in_degrees = true;
    if (isnan(place.latitude_deg + place.longitude_deg))
        return tm_draft_add(from, &knot);
    knot.position = (trk_vec3){place.longitude_deg, place.latitude_deg, elevation};
    return tm_geo_check(place, from->error) && validate_knot(&knot, from->error) &&
           tm_draft_add(from, &knot);
}

bool tm_draft_channel(reading *from, const char *channel, size_t *index) {
    draft *path = last_draft(from);
    *index = tm_channels_find(&path->channels, channel);
    if (*index < path->channels.count)
        return true;
    if (*index == TRK_MAX_COLUMNS)
        return FAIL(from->error, TRK_ERROR_LIMIT, "over the limit of %d channels", TRK_MAX_COLUMNS);
    return check_value_count(*index + 1, path->knot_count, from->error) &&
           (tm_channels_add(&path->channels, channel, NULL, path->knot_count) ||
            fail_memory(from->error));
}

bool tm_draft_set_unit(reading *from, const char *channel, const char *unit) {
    size_t index;
    return tm_draft_channel(from, channel, &index) &&
           (tm_channels_set_meaning(&last_draft(from)->channels, index,
                                    &(trk_channel_meaning){.unit = unit}) ||
            fail_memory(from->error));
}

bool tm_draft_set(reading *from, const char *channel, size_t knot, double value) {
    size_t index;
    if (!tm_draft_channel(from, channel, &index))
        return false;
    channel_values(&last_draft(from)->channels, index)[knot] = value;
    return true;
}

double tm_read_time(reading *from, const char *text) {
    double seconds;
    if (tm_parse_number(text, &seconds))
        return tm_epoch_seconds(seconds);
    if (tm_parse_timestamp(text, &from->first_date, &seconds))
        return seconds;
    from->unread_times += *text != '\0';
    return NAN;
}

bool tm_tell_count(const reading *from, trk_notice_kind kind, size_t count, const char *thing,
                   const char *rest) {
    return count == 0 || TELL(from, kind, "%zu %s%s %s", count, thing, count == 1 ? "" : "s", rest);
}
