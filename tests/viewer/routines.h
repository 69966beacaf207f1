/* What tests of the window do again and again, and the places and colours that they look at. */
#ifndef VIEWER_ROUTINES_H
#define VIEWER_ROUTINES_H

#include <trackmesh/io.h>

#include "viewer/desktop.h"

/* With no ground, which would change the picture a moment after each edit. */
#define SMALL "--size 640x480 --view top --no-ground " /* too narrow for the side panel */
#define ROOMY "--size 900x520 --view top --no-ground "

enum { RED = 0xff0000, AMBER = 0xffc24d, ORANGE = 0xff7a1a, MAGENTA = 0xff26cc, PANEL = 0x1b1f26 };

/* Places in a SMALL window. The banner, the read-out and the legends keep clear of MIDDLE. */
static const ui_rect MIDDLE = {0, 190, 640, 130};
static const ui_rect TOP_RIGHT = {200, 70, 440, 60};
static const ui_point AWAY = {570, 110};

static const char STRAIGHT[] = "x,y,width\n0,0,20\n100,0,20\n200,0,20\n";

/* The middle of the scene. */
ui_point scene_centre(void);

/* How the top view lies on the ground, as two clicks find it. */
typedef struct ground_map {
    trk_location corner; /* at AWAY */
    double metres_per_point;
} ground_map;

ground_map map_ground(void);
ui_point place_of(ground_map map, double x, double y);

ui_rect around(ui_point place, double reach);
bool shows(ui_point place, double reach, uint32_t rgb);

/* Writes STRAIGHT as straight.csv, opens the viewer and maps the ground. */
ground_map open_straight(const char *arguments);
void quit(void);

/* Presses keys that open a file dialog, and answers it. */
void enter_name(const char *keys, const char *name);

/* Waits for the file. */
trk_track *read_saved(const char *file);

#endif
