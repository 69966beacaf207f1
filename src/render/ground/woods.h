/* The woods of a landscape, well clear of its roads. They are scenery, as the clouds are: no part
 * of the track, and not exported.
 *
 * The world is divided into plots, and whether one has a tree depends only on its place and on the
 * ground there. So an edit moves no tree that is far from it. It makes no GL call. */
#ifndef RENDER_GROUND_WOODS_H
#define RENDER_GROUND_WOODS_H

#include <trackmesh/ground.h>

#include "render/objects/placed_model.h"

#define TREE_CLEARANCE 38.0 /* metres from any road */

/* Fills an empty list. Returns false if memory runs out. */
bool woods_plant(model_list *woods, const trk_ground *ground);

#endif
