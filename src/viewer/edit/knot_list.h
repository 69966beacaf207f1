/* Knots outside any path, with the values of their channels. */
#ifndef VIEWER_EDIT_KNOT_LIST_H
#define VIEWER_EDIT_KNOT_LIST_H

#include <trackmesh/track.h>

/* Zero is empty. */
typedef struct knot_list {
    trk_knot *knots;
    double *values; /* channel_count for each knot in turn, as trk_track_splice takes them */
    size_t count, channel_count;
    size_t knot_capacity, value_capacity;
} knot_list;

void knot_list_free(knot_list *list);

/* Sets `count`. Added knots and values are left for the caller to fill in. */
bool knot_list_resize(knot_list *list, size_t count, trk_error *error);

/* Makes the list a copy of `count` knots of a path. After its last knot comes its first. */
bool knot_list_read(knot_list *list, const trk_track *track, size_t path, size_t first,
                    size_t count, trk_error *error);

/* Adds a knot after the one at `index`, a `share` of the way to the next in position, widths, bank
 * and values. */
bool knot_list_insert_between(knot_list *list, size_t index, double share, trk_error *error);

/* Adds the list to the end of `to`, as a path with the options of `style` and the name, profile
 * and channel names of `details`. */
bool knot_list_to_path(const knot_list *list, trk_track *to, trk_path_desc style,
                       trk_path_details details, trk_error *error);

/* The values of the knots from `index` on, or NULL if there are no channels. */
static inline double *knot_list_values(const knot_list *list, size_t index) {
    return list->values && list->channel_count ? list->values + index * list->channel_count : NULL;
}

#endif
