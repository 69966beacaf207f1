/* What the Python module needs beside the public functions: the loops that would otherwise run in
 * Python. These are private to the module, which has checked that each array has `count` items. */
#ifndef PYTHON_NATIVE_H
#define PYTHON_NATIVE_H

#include <trackmesh/io.h>

/* A location as NumPy's records have it, with no padding. */
typedef struct __attribute__((packed)) tm_py_location {
    double s, d, z, margin;
    bool hit;
    int64_t path;
} tm_py_location;

/* The points are `stride` doubles apart. */
TRK_API void tm_py_locate(const trk_meshed *meshed, const double *points, size_t stride,
                          size_t count, const trk_locate_desc *desc, tm_py_location *locations);

/* Starts with its track and its tolerance, and with NaN as the last s. */
typedef struct tm_py_cursor {
    const trk_meshed *meshed;
    double tolerance;
    trk_location last;
} tm_py_cursor;

TRK_API trk_location tm_py_follow(tm_py_cursor *cursor, double x, double y);

/* Between x and y, and latitude and longitude, in place. Errors: INPUT for a place off the globe.
 */
TRK_API bool tm_py_project(const trk_origin *origin, bool to_degrees, double *pairs, size_t count,
                           trk_error *error);

/* Both fail with INPUT for a path that the track does not have. */
TRK_API bool tm_py_place(const trk_meshed *meshed, const int64_t *paths, const double *s,
                         const double *d, size_t count, trk_vec3 *points, trk_error *error);
TRK_API bool tm_py_sample(const trk_meshed *meshed, const int64_t *paths, const double *s,
                          size_t count, trk_sample *samples, trk_error *error);

/* A track of one path, with all that reading a file would fill in or guess. A height, width or
 * bank that is missing is NaN. */
TRK_API trk_track *tm_py_track_from(const trk_knot *knots, size_t count, const char *name,
                                    const trk_channel *channels, size_t channel_count,
                                    const trk_read_desc *desc, trk_error *error);

/* The same from the points of two boundaries. */
TRK_API trk_track *tm_py_track_between(const trk_vec3 *left, size_t left_count,
                                       const trk_vec3 *right, size_t right_count,
                                       const trk_read_desc *desc, trk_error *error);

/* Without its notices. */
TRK_API trk_track *tm_py_track_copy(const trk_track *track, trk_error *error);

#endif
