/* The oblique stereographic projection of the WGS 84 ellipsoid, by way of its conformal sphere.
 * It keeps angles, has no seam at the date line or the poles, and can be inverted. */
#include "track/geo.h"

#include "base/fail.h"
#include "geom/lattice.h"
#include "track/text.h"

#define EQUATOR_RADIUS 6378137.0
#define ECCENTRICITY 0.08181919084262149

bool tm_geo_valid(trk_origin place) {
    return fabs(place.latitude_deg) <= 90 && place.longitude_deg >= -180 &&
           place.longitude_deg <= 360;
}

bool tm_geo_check(trk_origin place, trk_error *error) {
    return tm_geo_valid(place) ||
           FAIL(error, TRK_ERROR_INPUT,
                "latitude %g, longitude %g is off the globe: " GEO_RANGE_TEXT, place.latitude_deg,
                place.longitude_deg);
}

/* How far the ellipsoid's isometric latitude falls short of a sphere's: e atanh(e sine). Both this
 * series and the next are of a small number, and reach a double's precision. */
static double flattening_term(double sine) {
    double x = ECCENTRICITY * sine, square = x * x, sum = 0;
    for (int power = 15; power > 0; power -= 2)
        sum = sum * square + 1.0 / power;
    return ECCENTRICITY * x * sum;
}

/* Subtracts that term, by the sum of angles for sinh. At a pole, tm_geo_start divides one rounding
 * error of cos by another, so both must be of cos. */
static void conformal_latitude(double latitude, double *sine, double *cosine) {
    double s = sin(latitude), c = cos(latitude), term = flattening_term(s), square = term * term;
    double sinh_term = term * (1 + square * (1.0 / 6 + square * (1.0 / 120)));
    double cosh_term = 1 + square * (0.5 + square * (1.0 / 24 + square * (1.0 / 720)));
    double scale = 1 / (cosh_term - s * sinh_term);
    *sine = (s * cosh_term - sinh_term) * scale;
    *cosine = c * scale;
}

/* The inverse, for a direction on the sphere, by the series in the third flattening n. Its error of
 * about n^6 is nanometres. */
static double geodetic_latitude(double polar, double equatorial) {
    const double n = 1 / (2 * 298.257223563 - 1);
    const double terms[] = {
        n * (2 + n * (-2.0 / 3 + n * (-2 + n * (116.0 / 45 + n * 26 / 45)))),
        n * n * (7.0 / 3 + n * (-8.0 / 5 + n * (-227.0 / 45 + n * 2704 / 315))),
        n * n * n * (56.0 / 15 + n * (-136.0 / 35 - n * 1262 / 105)),
        n * n * n * n * (4279.0 / 630 - n * 332 / 35),
        n * n * n * n * n * 4174 / 315,
    };
    double scale = 2 / (polar * polar + equatorial * equatorial);
    double twice_cosine = scale * (equatorial * equatorial - polar * polar);
    double sine = scale * polar * equatorial, before = 0, sum = 0;
    for (size_t k = 0; k < sizeof terms / sizeof *terms;
         k++) { /* `sine` is of 2 (k + 1) times it */
        double next = twice_cosine * sine - before;
        sum += terms[k] * sine;
        before = sine;
        sine = next;
    }
    return atan2(polar, equatorial) + sum;
}

projection tm_geo_start(const trk_origin *origin) {
    if (!origin)
        return (projection){0};
    projection map = {.placed = true, .origin = *origin};
    double latitude = origin->latitude_deg * RADIANS_PER_DEGREE;
    conformal_latitude(latitude, &map.sin_origin, &map.cos_origin);
    double prime_vertical = EQUATOR_RADIUS / sqrt(1 - pow(ECCENTRICITY * sin(latitude), 2));
    map.diameter = 2 * prime_vertical * cos(latitude) / map.cos_origin;
    return map;
}

void tm_geo_project(projection *map, trk_origin place, trk_vec3 *point) {
    if (!map->placed)
        *map = tm_geo_start(&place);
    double sine;
    double cosine;
    conformal_latitude(place.latitude_deg * RADIANS_PER_DEGREE, &sine, &cosine);
    double east = place.longitude_deg - map->origin.longitude_deg;
    east = (east - 360 * nearest_whole(east / 360)) * RADIANS_PER_DEGREE;
    double towards_origin = cosine * cos(east);
    double scale = map->diameter / (1 + map->sin_origin * sine + map->cos_origin * towards_origin);
    point->x = scale * cosine * sin(east);
    point->y = scale * (map->cos_origin * sine - map->sin_origin * towards_origin);
}

static bool check_reach(trk_vec3 point, trk_error *error) {
    return point.x * point.x + point.y * point.y <= TRK_MAX_COORDINATE * TRK_MAX_COORDINATE ||
           FAIL(error, TRK_ERROR_LIMIT, "a place is on the far side of the Earth from the origin");
}

bool tm_geo_place(projection *map, trk_origin place, trk_vec3 *point, trk_error *error) {
    if (!tm_geo_check(place, error))
        return false;
    tm_geo_project(map, place, point);
    return check_reach(*point, error);
}

trk_origin tm_geo_unproject(const projection *map, trk_vec3 point) {
    /* The point's direction from the sphere's centre, in the origin's east, north and up. */
    double east = 2 * point.x / map->diameter;
    double north = 2 * point.y / map->diameter;
    double up = 1 - (east * east + north * north) / 4;
    double polar = up * map->sin_origin + north * map->cos_origin;
    double towards_origin = up * map->cos_origin - north * map->sin_origin;

    double latitude = geodetic_latitude(polar, sqrt(east * east + towards_origin * towards_origin));
    return (trk_origin){latitude / RADIANS_PER_DEGREE,
                        map->origin.longitude_deg +
                            atan2(east, towards_origin) / RADIANS_PER_DEGREE};
}

static trk_vec3 moved_point(const projection *own, projection *shared, trk_vec3 point) {
    tm_geo_project(shared, tm_geo_unproject(own, point), &point);
    return point;
}

bool tm_geo_move(const projection *own, projection *shared, trk_knot *knot, trk_error *error) {
    if (!shared->placed)
        *shared = *own;
    if (own->origin.latitude_deg == shared->origin.latitude_deg &&
        own->origin.longitude_deg == shared->origin.longitude_deg)
        return true;
    trk_vec3 old = knot->position;
    knot->position = moved_point(own, shared, old);
    trk_vec3 *vectors[] = {&knot->in, &knot->out, &knot->up};
    for (size_t i = 0; i < 3 && knot->flags; i++) {
        trk_vec3 tip = moved_point(own, shared, v3_add(old, *vectors[i]));
        vectors[i]->x = tip.x - knot->position.x;
        vectors[i]->y = tip.y - knot->position.y;
    }
    return check_reach(knot->position, error);
}

double tm_geo_scale_error(const projection *map, double distance) {
    return pow(distance / map->diameter, 2);
}
