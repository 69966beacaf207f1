/* Roads that end on a road, and so follow it when it is reshaped.
 *
 * An end keeps its place on its road: the same share of the same span, and as far to the side. That
 * moves its own road, so those that end on that one follow in turn. Dragging just an end takes
 * nothing along, which is how two roads are parted. */
#ifndef VIEWER_EDIT_FOLLOWERS_H
#define VIEWER_EDIT_FOLLOWERS_H

#include "viewer/edit/editor.h"

typedef struct attached_end {
    size_t path, knot;
    size_t host, span; /* the path that it ends on, and where */
    double t, d;
    trk_vec3 offset; /* from that place to the knot */
} attached_end;

/* Zero is empty. */
typedef struct follower_list {
    attached_end *items; /* each after any that moves its host */
    size_t count, capacity;
    selection ends; /* their knots */
} follower_list;

/* Lists those that moving these knots takes along; without junctions there are none. */
bool followers_find(follower_list *list, const editor *ed, const selection *moved,
                    trk_error *error);
void followers_free(follower_list *list);

/* Brings each to its place. No knot may have been added or removed since they were found. */
bool followers_follow(const follower_list *list, editor *ed, trk_error *error);

#endif
