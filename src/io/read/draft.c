/* Gathering paths from a file. */
#include "base/array.h"
#include "base/fail.h"
#include "io/csv/timestamp.h"
#include "io/read/reading.h"
#include "track/text.h"

bool tm_validate_read_desc(const trk_read_desc *desc, trk_error *error) {
    if (!(desc->width >= 0 && desc->width <= TRK_MAX_COORDINATE))
        return FAIL(error, TRK_ERROR_INPUT, "the width must be from 0 to %g m", TRK_MAX_COORDINATE);
    if ((unsigned)desc->closure > TRK_CLOSURE_CLOSED || (unsigned)desc->up > TRK_UP_Y)
        return FAIL(error, TRK_ERROR_INPUT, "unknown closure or up axis");
    return !desc->origin || tm_geo_valid(*desc->origin) ||
           FAIL(error, TRK_ERROR_INPUT, "the origin is off the globe: " GEO_RANGE_TEXT);
}

static double largest_part(trk_vec3 v) {
    return greater(fabs(v.x), greater(fabs(v.y), greater(fabs(v.z), 0)));
}

bool tm_validate_knot(const trk_knot *knot, trk_error *error) {
    trk_vec3 sizes = {knot->width_left, knot->width_right, knot->bank};
    double largest = greater(largest_part(knot->position), largest_part(sizes));
    if (knot->flags)
        largest = greater(greater(largest, largest_part(knot->up)),
                          greater(largest_part(knot->in), largest_part(knot->out)));
    if (largest > TRK_MAX_COORDINATE)
        return FAIL(error, TRK_ERROR_LIMIT, "%g is too large: the limit is %g", largest,
                    TRK_MAX_COORDINATE);
    if (knot->width_left < 0 || knot->width_right < 0)
        return FAIL(error, TRK_ERROR_INPUT, "a width cannot be negative");
    if ((knot->flags & TRK_KNOT_UP) && v3_length(knot->up) == 0)
        return FAIL(error, TRK_ERROR_INPUT, "the up vector cannot be zero");
    return true;
}

draft *tm_draft_start(reading *from, const char *name) {
    if (from->draft_count == TRK_MAX_PATHS) {
        set_error(from->error, TRK_ERROR_LIMIT, "over the limit of %d paths", TRK_MAX_PATHS);
        return NULL;
    }
    draft path = {.name = name ? tm_text_copy(name) : NULL};
    if ((name && !path.name) ||
        !ARRAY_RESERVE(from->drafts, from->draft_capacity, from->draft_count + 1)) {
        free(path.name);
        fail_memory(from->error);
        return NULL;
    }
    from->drafts[from->draft_count++] = path;
    return last_draft(from);
}

void tm_draft_free(draft *path) {
    free(path->name);
    free(path->knots);
    tm_channels_free(&path->channels);
    trk_profile_destroy(path->profile);
    *path = (draft){0};
}

static bool check_value_count(const reading *from, size_t channel_count) {
    return channel_count * last_draft(from)->knot_count <= TRK_MAX_VALUES ||
           FAIL(from->error, TRK_ERROR_LIMIT, "over the limit of %d values in a path's channels",
                TRK_MAX_VALUES);
}

bool tm_draft_add(reading *from, const trk_knot *knot) {
    draft *path = last_draft(from);
    if (from->knot_total++ == TRK_MAX_KNOTS)
        return FAIL(from->error, TRK_ERROR_LIMIT, "over the limit of %d knots", TRK_MAX_KNOTS);
    if (!ARRAY_RESERVE(path->knots, path->knot_capacity, path->knot_count + 1) ||
        !tm_channels_reserve(&path->channels, path->knot_capacity))
        return fail_memory(from->error);
    for (size_t c = 0; c < path->channels.count; c++)
        channel_values(&path->channels, c)[path->knot_count] = NAN;
    path->knots[path->knot_count++] = *knot;
    return check_value_count(from, path->channels.count);
}

bool tm_draft_add_place(reading *from, trk_origin place, double elevation) {
    trk_knot knot = {.position.z = elevation, .width_left = NAN, .width_right = NAN};
    from->geographic = true;
    last_draft(from)->frame = TRK_FRAME_FIXED; /* noisy elevations are not loops */
    return tm_geo_place(&from->map, place, &knot.position, from->error) &&
           tm_validate_knot(&knot, from->error) && tm_draft_add(from, &knot);
}

bool tm_draft_set(reading *from, const char *channel, size_t knot, double value) {
    draft *path = last_draft(from);
    size_t index = tm_channels_find(&path->channels, channel);
    if (index == TRK_MAX_COLUMNS)
        return FAIL(from->error, TRK_ERROR_LIMIT, "over the limit of %d channels", TRK_MAX_COLUMNS);
    if (index == path->channels.count) {
        if (!check_value_count(from, index + 1))
            return false;
        if (!tm_channels_add(&path->channels, channel, NULL, path->knot_count))
            return fail_memory(from->error);
    }
    channel_values(&path->channels, index)[knot] = value;
    return true;
}

bool tm_draft_set_time(reading *from, size_t knot, const char *text) {
    double seconds;
    if (tm_parse_number(text, &seconds) || tm_parse_timestamp(text, &seconds))
        return tm_draft_set(from, TRK_CHANNEL_TIME, knot, seconds);
    from->unread_times += *text != '\0';
    return true;
}
