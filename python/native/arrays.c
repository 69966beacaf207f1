/* Queries for whole arrays of places, each on a path of its own. */
#include <inttypes.h>

#include "base/fail.h"
#include "native.h"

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
