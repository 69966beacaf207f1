/* Between latitude and longitude and a local frame in metres. */
#ifndef TRACK_GEO_H
#define TRACK_GEO_H

#include <trackmesh/trackmesh.h>

/* Starts as zeros, and takes its origin from the first point that it projects. */
typedef struct projection {
    bool placed;
    trk_origin origin;
    double sin_origin, cos_origin; /* of the origin's conformal latitude */
    double diameter;               /* of the sphere that is true to scale at the origin */
} projection;

#define GEO_RANGE_TEXT "latitudes run from -90 to 90 and longitudes from -180 to 360"

bool tm_geo_valid(trk_origin place);

/* The same for a place from a file. Errors: INPUT. */
bool tm_geo_check(trk_origin place, trk_error *error);

/* Until they are projected, readers keep places as points: x is the longitude, y the latitude. */
static inline trk_origin place_of(trk_vec3 degrees) {
    return (trk_origin){degrees.y, degrees.x};
}

/* Where many receivers say that they are while they have no fix. */
static inline bool is_zero_zero(trk_vec3 degrees) {
    return degrees.x == 0 && degrees.y == 0;
}

/* `origin` may be NULL. */
projection tm_geo_start(const trk_origin *origin);

/* Sets x and y. */
void tm_geo_project(projection *map, trk_origin place, trk_vec3 *point);

/* The same for a place from a file, which may be off the globe. */
bool tm_geo_place(projection *map, trk_origin place, trk_vec3 *point, trk_error *error);

trk_origin tm_geo_unproject(const projection *map, trk_vec3 point);

/* Moves a knot, with its vectors, from a file's own frame to one that it shares with other files,
 * which becomes the file's if it has no origin yet. Errors: LIMIT. */
bool tm_geo_move(const projection *own, projection *shared, trk_knot *knot, trk_error *error);

/* By what share lengths are too long at this distance from the origin. */
double tm_geo_scale_error(const projection *map, double distance);

#endif
