/* What the Python module needs beside the public functions: the loops that would otherwise run in
 * Python. These are private to the module, which has checked that each array has `count` items. */
#ifndef PYTHON_NATIVE_H
#define PYTHON_NATIVE_H

#include <trackmesh/io.h>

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

/* Without its notices. */
TRK_API trk_track *tm_py_track_copy(const trk_track *track, trk_error *error);

#endif
