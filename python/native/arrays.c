/* Queries for whole arrays of points or places. */
#include <inttypes.h>
#include <math.h>

#include "base/fail.h"
#include "native.h"
#include "track/geo.h"

enum { BATCH = 1024 };

void tm_py_locate(const trk_meshed *meshed, const double *points, size_t stride, size_t count,
                  const trk_locate_desc *desc, tm_py_location *locations) {
    double xy[2 * BATCH];
    trk_location found[BATCH], last;
    trk_locate_desc journey = *desc;
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = count - first < BATCH ? count - first : BATCH;
        for (size_t i = 0; i < size; i++) {
            xy[2 * i] = points[(first + i) * stride];
            xy[2 * i + 1] = points[(first + i) * stride + 1];
        }
        trk_meshed_locate_points(meshed, xy, size, &journey, found);
        for (const trk_location *at = found; at < found + size; at++) {
            *locations++ =
                (tm_py_location){at->s, at->d, at->z, at->margin, at->hit, (int64_t)at->path};
            if (journey.follow && !isnan(at->s)) {
                last = *at;
                journey.previous = &last;
            }
        }
    }
}

trk_location tm_py_follow(tm_py_cursor *cursor, double x, double y) {
    trk_location found, last = cursor->last;
    trk_locate_desc journey = {cursor->tolerance, true, .previous = isnan(last.s) ? NULL : &last};
    trk_meshed_locate_points(cursor->meshed, (double[]){x, y}, 1, &journey, &found);
    if (!isnan(found.s))
        cursor->last = found;
    return found;
}

bool tm_py_project(const trk_origin *origin, bool to_degrees, double *pairs, size_t count,
                   trk_error *error) {
    projection map = tm_geo_start(origin);
    for (double *pair = pairs; pair < pairs + 2 * count; pair += 2) {
        trk_vec3 point = {pair[0], pair[1], 0};
        if (isnan(pair[0] + pair[1])) {
            point.x = point.y = NAN;
        } else if (to_degrees) {
            trk_origin place = tm_geo_unproject(&map, point);
            point = (trk_vec3){place.latitude_deg, place.longitude_deg, 0};
        } else if (!tm_geo_place(&map, (trk_origin){pair[0], pair[1]}, &point, error)) {
            return false;
        }
        pair[0] = point.x;
        pair[1] = point.y;
    }
    return true;
}

static bool check_paths(const trk_meshed *meshed, const int64_t *paths, size_t count,
                        trk_error *error) {
    size_t path_count = trk_meshed_describe(meshed).path_count;
    for (size_t i = 0; i < count; i++)
        if (paths[i] < 0 || (uint64_t)paths[i] >= path_count)
            return FAIL(error, TRK_ERROR_INPUT, "there is no path %" PRId64 ": the track has %zu",
                        paths[i], path_count);
    return true;
}

bool tm_py_place(const trk_meshed *meshed, const int64_t *paths, const double *s, const double *d,
                 size_t count, trk_vec3 *points, trk_error *error) {
    if (!check_paths(meshed, paths, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        points[i] = trk_meshed_place(meshed, (size_t)paths[i], s[i], d[i]);
    return true;
}

bool tm_py_sample(const trk_meshed *meshed, const int64_t *paths, const double *s, size_t count,
                  trk_sample *samples, trk_error *error) {
    if (!check_paths(meshed, paths, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        samples[i] = trk_mesh_sample(trk_meshed_mesh(meshed, (size_t)paths[i]), s[i]);
    return true;
}
