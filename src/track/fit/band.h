/* The normal equations of a cubic spline, solved by Cholesky's method in linear time.
 *
 * The matrix is symmetric, with three diagonals below the main one. A loop's also has entries in
 * its far corner, which fill in its last three rows, so those are stored whole. */
#ifndef TRACK_FIT_BAND_H
#define TRACK_FIT_BAND_H

#include <trackmesh/host.h>

enum { BAND_REACH = 3 };

typedef struct band_system {
    size_t size;
    size_t band_rows; /* the rest are whole */
    double *entries;
    trk_vec3 *values; /* the right-hand side, and then the solution */
} band_system;

/* A system of zeros. Call tm_band_free afterwards, whatever the result. */
bool tm_band_create(band_system *system, const trk_allocator *allocator, size_t size, bool loops);
void tm_band_free(band_system *system, const trk_allocator *allocator);

void tm_band_solve(band_system *system);

/* A row's entries, indexed by their columns, up to the diagonal. */
static inline double *band_row(const band_system *system, size_t row) {
    if (row < system->band_rows)
        return system->entries + (row + 1) * BAND_REACH;
    return system->entries + system->band_rows * (BAND_REACH + 1) +
           (row - system->band_rows) * system->size;
}

#endif
