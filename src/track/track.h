/* The inside of a track. */
#ifndef TRACK_TRACK_H
#define TRACK_TRACK_H

#include <trackmesh/io.h>

/* Channels that own their names and values. Starts as zeros. */
typedef struct channel_set {
    trk_channel *channels;
    size_t count, capacity;
    size_t room; /* for values, in every channel */
} channel_set;

/* Adds a channel with `value_count` values, copied or, from NULL, all NaN. */
bool tm_channels_add(channel_set *set, const char *name, const double *values, size_t value_count);
bool tm_channels_reserve(channel_set *set, size_t value_count);
void tm_channels_remove(channel_set *set, size_t index);
void tm_channels_free(channel_set *set);

/* The index of the channel of this name, or `count`. */
size_t tm_channels_find(const channel_set *set, const char *name);

static inline double *channel_values(const channel_set *set, size_t index) {
    return (double *)set->channels[index].values;
}

typedef struct track_path {
    trk_path *path;
    char *name;
    trk_profile *profile;
    channel_set channels;
} track_path;

struct trk_track {
    track_path *paths;
    size_t path_count, path_capacity;
    bool placed;
    trk_origin origin;
    char **notices;
    size_t notice_count, notice_capacity;
    double guessed_width;
};

/* Adds a notice, unless the track has it already. */
__attribute__((format(printf, 3, 4))) bool tm_track_notice(trk_track *track, trk_error *error,
                                                           const char *format, ...);

#endif
