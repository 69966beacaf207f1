/* Storage for the channels of a path. */
#ifndef TRACK_CHANNELS_H
#define TRACK_CHANNELS_H

#include <trackmesh/track.h>

/* Channels that own their names, units and values. Starts as zeros, but for the allocator. */
typedef struct channel_set {
    const trk_allocator *allocator; /* NULL is the C library's */
    trk_channel *channels;
    trk_channel_meaning *meanings;
    size_t count, channel_capacity, meaning_capacity;
    size_t room; /* for values, in every channel */
} channel_set;

/* Adds a channel of no known meaning, with `value_count` values, copied or, from NULL, all NaN. */
bool tm_channels_add(channel_set *set, const char *name, const double *values, size_t value_count);
bool tm_channels_set_meaning(channel_set *set, size_t index, const trk_channel_meaning *meaning);
bool tm_channels_reserve(channel_set *set, size_t value_count);
void tm_channels_remove(channel_set *set, size_t index);
void tm_channels_free(channel_set *set);

/* The index of the channel of this name, or `count`. */
size_t tm_channels_find(const channel_set *set, const char *name);

static inline double *channel_values(const channel_set *set, size_t index) {
    return (double *)set->channels[index].values;
}

#endif
