/* Copying knots and their values out of paths and into them. */
#include "viewer/edit/knot_list.h"

#include <assert.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

void knot_list_free(knot_list *list) {
    free(list->knots);
    free(list->values);
    *list = (knot_list){0};
}

bool knot_list_resize(knot_list *list, size_t count, trk_error *error) {
    if (!ARRAY_RESERVE(list->knots, list->knot_capacity, count) ||
        !ARRAY_RESERVE(list->values, list->value_capacity, count * list->channel_count))
        return fail_memory(error);
    list->count = count;
    return true;
}

bool knot_list_read(knot_list *list, const trk_track *track, size_t path, size_t first,
                    size_t count, trk_error *error) {
    trk_path_desc desc = trk_path_describe(trk_track_path(track, path));
    trk_path_details details = trk_track_details(track, path);
    list->channel_count = details.channel_count;
    if (!knot_list_resize(list, count, error))
        return false;
    for (size_t i = 0, from = first; i < count; i++, from++) {
        from = from < desc.knot_count ? from : 0;
        list->knots[i] = desc.knots[from];
        for (size_t c = 0; c < details.channel_count; c++)
            list->values[i * details.channel_count + c] = details.channels[c].values[from];
    }
    return true;
}

static double lerp(double a, double b, double share) {
    return a + share * (b - a);
}

bool knot_list_insert_between(knot_list *list, size_t index, double share, trk_error *error) {
    assert(index + 1 < list->count);
    size_t moved = list->count - index;
    if (!knot_list_resize(list, list->count + 1, error))
        return false;
    memmove(list->knots + index + 1, list->knots + index, moved * sizeof *list->knots);
    trk_knot *knot = &list->knots[index + 1];
    const trk_knot *next = knot + 1;
    knot->position = v3_lerp(knot->position, next->position, share);
    knot->width_left = lerp(knot->width_left, next->width_left, share);
    knot->width_right = lerp(knot->width_right, next->width_right, share);
    knot->bank = lerp(knot->bank, next->bank, share);
    knot->flags &= ~(uint32_t)(TRK_KNOT_IN | TRK_KNOT_OUT | TRK_KNOT_UP);

    size_t channels = list->channel_count;
    double *values = knot_list_values(list, index + 1);
    if (!values)
        return true;
    memmove(values, values - channels, moved * channels * sizeof *values);
    for (size_t c = 0; c < channels; c++)
        values[c] = lerp(values[c], values[channels + c], share);
    return true;
}

bool knot_list_to_path(const knot_list *list, trk_track *to, trk_path_desc style,
                       trk_path_details details, trk_error *error) {
    assert(list->count == 0 || details.channel_count == list->channel_count);
    trk_channel empty[TRK_MAX_COLUMNS];
    for (size_t c = 0; c < details.channel_count; c++)
        empty[c] = (trk_channel){.name = details.channels[c].name};
    details.channels = empty;
    style.knots = NULL;
    style.knot_count = 0;
    size_t path = trk_track_describe(to).path_count;
    if (!trk_track_insert_path(to, path, &style, &details, error))
        return false;
    if (trk_track_splice(to, path, 0, 0, list->knots, list->count, knot_list_values(list, 0),
                         error))
        return true;
    trk_track_remove_path(to, path);
    return false;
}
