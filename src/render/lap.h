/* A racing line or a logged lap, laid on a track. It makes no GL call. */
#ifndef RENDER_LAP_H
#define RENDER_LAP_H

#include <trackmesh/io.h>

#include "render/colouring.h"

typedef struct lap_point {
    trk_vec3 position; /* at the height of the track's surface */
    size_t path;       /* of the track; s, d and margin are on it, and NaN if it is empty */
    double s, d, margin;
    bool outside;
    bool joined; /* to the point before; false where the file starts a new path */
} lap_point;

typedef struct lap_channel {
    char *name;
    double *values; /* one for each point; NaN where there is none */
    value_range range;
} lap_channel;

typedef struct lap {
    lap_point *points; /* a closed line repeats its first point at its end */
    size_t point_count;
    lap_channel *channels; /* the file's, then "margin", so there is always one */
    size_t channel_count;
    size_t default_channel; /* speed, where the file has it; else the margin */
    size_t outside_count;
} lap;

/* Locates every knot of `line`, keeping to its branch at crossings. Nothing of `line` or `meshes`
 * is kept, so make the lap again when the track has changed. */
lap *lap_create(const trk_track *line, trk_mesh *const *meshes, size_t mesh_count,
                trk_error *error);

/* Accepts NULL. */
void lap_destroy(lap *line);

/* Letter case is ignored. Returns NULL if there is none. */
const lap_channel *lap_find_channel(const lap *line, const char *name);

#endif
