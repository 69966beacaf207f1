/* Storage for the channels of a path. */
#include <math.h>

#include "base/array.h"
#include "track/text.h"
#include "track/track.h"

bool tm_channels_reserve(channel_set *set, size_t value_count) {
    if (value_count <= set->room)
        return true;
    size_t room = value_count;
    for (size_t i = 0; i < set->count; i++) {
        double *values = channel_values(set, i);
        room = set->room;
        if (!ARRAY_RESERVE(values, room, value_count))
            return false;
        set->channels[i].values = values;
    }
    set->room = room;
    return true;
}

bool tm_channels_add(channel_set *set, const char *name, const double *values, size_t value_count) {
    if (!tm_channels_reserve(set, value_count + 1) ||
        !ARRAY_RESERVE(set->channels, set->capacity, set->count + 1))
        return false;
    char *own_name = tm_text_copy(name);
    double *own_values = malloc(set->room * sizeof *own_values);
    if (!own_name || !own_values) {
        free(own_name);
        free(own_values);
        return false;
    }
    for (size_t i = 0; i < value_count; i++)
        own_values[i] = values ? values[i] : NAN;
    set->channels[set->count++] = (trk_channel){own_name, own_values};
    return true;
}

size_t tm_channels_find(const channel_set *set, const char *name) {
    size_t index = 0;
    while (index < set->count && strcmp(set->channels[index].name, name) != 0)
        index++;
    return index;
}

void tm_channels_remove(channel_set *set, size_t index) {
    trk_channel *gone = &set->channels[index];
    free((char *)gone->name);
    free(channel_values(set, index));
    memmove(gone, gone + 1, (--set->count - index) * sizeof *gone);
}

void tm_channels_free(channel_set *set) {
    while (set->count > 0)
        tm_channels_remove(set, set->count - 1);
    free(set->channels);
    *set = (channel_set){0};
}
