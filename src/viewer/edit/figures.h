/* Laying knots on a straight line or a circle.
 *
 * The first and last knots stay. The others keep their share of the distance, with their widths,
 * banks and values. An end's outer handle turns to meet the figure, so the track has no kink. */
#ifndef VIEWER_EDIT_FIGURES_H
#define VIEWER_EDIT_FIGURES_H

#include "viewer/edit/knot_list.h"

/* Errors: INPUT if the ends are at one place. */
bool lay_straight(knot_list *list, trk_error *error);

/* The arc that also passes `middle`. One that lies nearer to level than to upright is a circle in
 * plan, and climbs evenly. Knots are added so that no span turns more than a right angle. */
bool lay_arc(knot_list *list, trk_vec3 middle, trk_error *error);

/* For a list that ends with a repeat of its first knot, which is dropped: the circle through that
 * knot and two further points. */
bool lay_circle(knot_list *list, const trk_vec3 through[2], trk_error *error);

#endif
