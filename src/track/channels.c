/* Storage for the channels of a path. */
#include "track/channels.h"

#include <math.h>

#include "platform/memory.h"
#include "track/text.h"

bool tm_channels_reserve(channel_set *set, size_t value_count) {
    if (value_count <= set->room)
        return true;
    size_t room = value_count;
    for (size_t i = 0; i < set->count; i++) {
        double *values = channel_values(set, i);
        room = set->room;
        if (!RESERVE(set->allocator, values, room, value_count))
            return false;
        set->channels[i].values = values;
    }
    set->room = room;
    return true;
}

bool tm_channels_add(channel_set *set, const char *name, const double *values, size_t value_count) {
    if (!tm_channels_reserve(set, value_count + 1) ||
        !RESERVE(set->allocator, set->channels, set->channel_capacity, set->count + 1) ||
        !RESERVE(set->allocator, set->meanings, set->meaning_capacity, set->count + 1))
        return false;
    char *own_name = tm_text_copy_with(set->allocator, name);
    double *own_values = tm_allocate(set->allocator, set->room, sizeof *own_values);
    if (!own_name || !own_values) {
        tm_release(set->allocator, own_name);
        tm_release(set->allocator, own_values);
        return false;
    }
    for (size_t i = 0; i < value_count; i++)
        own_values[i] = values ? values[i] : NAN;
    set->meanings[set->count] = (trk_channel_meaning){.unit = "", .to_si = 1};
    set->channels[set->count++] = (trk_channel){own_name, own_values};
    return true;
}

/* An empty unit is a constant. */
static void release_unit(const channel_set *set, size_t index) {
    if (*set->meanings[index].unit)
        tm_release(set->allocator, (char *)set->meanings[index].unit);
}

bool tm_channels_set_meaning(channel_set *set, size_t index, const trk_channel_meaning *meaning) {
    const char *unit =
        meaning->unit && *meaning->unit ? tm_text_copy_with(set->allocator, meaning->unit) : "";
    if (!unit)
        return false;
    release_unit(set, index);
    set->meanings[index] = (trk_channel_meaning){
        .unit = unit, .role = meaning->role, .to_si = meaning->to_si != 0 ? meaning->to_si : 1};
    return true;
}

size_t tm_channels_find(const channel_set *set, const char *name) {
    size_t index = 0;
    while (index < set->count && strcmp(set->channels[index].name, name) != 0)
        index++;
    return index;
}

void tm_channels_remove(channel_set *set, size_t index) {
    tm_release(set->allocator, (char *)set->channels[index].name);
    tm_release(set->allocator, channel_values(set, index));
    release_unit(set, index);
    size_t after = --set->count - index;
    memmove(&set->channels[index], &set->channels[index + 1], after * sizeof *set->channels);
    memmove(&set->meanings[index], &set->meanings[index + 1], after * sizeof *set->meanings);
}

void tm_channels_free(channel_set *set) {
    while (set->count > 0)
        tm_channels_remove(set, set->count - 1);
    tm_release(set->allocator, set->channels);
    tm_release(set->allocator, set->meanings);
    *set = (channel_set){.allocator = set->allocator};
}
