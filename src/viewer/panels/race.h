/* A live race: the cars on the track, and their order in the side panel. */
#ifndef VIEWER_PANELS_RACE_H
#define VIEWER_PANELS_RACE_H

#include "viewer/live/race.h"
#include "viewer/scene/view.h"

scene_car race_car_model(const race *r, const car *c, const trk_meshed *circuit);

/* Each car's trail, its name and lap time where they fit, and a disc with its place in it if its
 * model is too small to make out. */
void paint_race(const scene_view *view, const race *r, const trk_meshed *circuit);

/* Returns the car whose row was clicked, or NULL. */
const car *show_standings(const race *r);

#endif
