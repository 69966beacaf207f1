/* A live race: the cars on the track, and their order in the side panel. */
#ifndef VIEWER_PANELS_CARS_H
#define VIEWER_PANELS_CARS_H

#include "viewer/live/race.h"
#include "viewer/scene/view.h"

/* Each car as a disc with its place in it, a trail, and its name and lap time where they fit. */
void paint_cars(const scene_view *view, const race *r);

void show_standings(const race *r);

#endif
