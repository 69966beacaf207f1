/* The normal equations of a cubic spline, solved by Cholesky's method in linear time. */
#include "track/fit/band.h"

#include <assert.h>

#include "base/vec3.h"
#include "platform/memory.h"

#define NEGLIGIBLE 1e-100 /* the whole rows decay, and arithmetic on subnormal numbers is slow */
#define LEAST_PIVOT 1e-14 /* of its diagonal entry; less is rounding error */

bool tm_band_create(band_system *system, const trk_allocator *allocator, size_t size, bool loops) {
    assert(size >= BAND_REACH);
    size_t whole_rows = loops ? BAND_REACH : 0;
    *system = (band_system){.size = size,
                            .band_rows = size - whole_rows,
                            .entries = tm_allocate_zeroed(
                                allocator, size, (BAND_REACH + 1 + whole_rows) * sizeof(double)),
                            .values = tm_allocate_zeroed(allocator, size, sizeof(trk_vec3))};
    return system->entries && system->values;
}

void tm_band_free(band_system *system, const trk_allocator *allocator) {
    tm_release(allocator, system->entries);
    tm_release(allocator, system->values);
}

static size_t first_column(const band_system *system, size_t row) {
    return row < system->band_rows && row > BAND_REACH ? row - BAND_REACH : 0;
}

/* Replaces a row with that of the factor, whose diagonal is kept as its reciprocal. */
static void factor_row(const band_system *system, size_t row) {
    double *own = band_row(system, row);
    size_t first = first_column(system, row);
    double pivot = own[row];
    for (size_t column = first; column < row; column++) {
        const double *other = band_row(system, column);
        size_t shared = first_column(system, column);
        double sum = own[column];
        for (size_t k = shared > first ? shared : first; k < column; k++)
            sum -= own[k] * other[k];
        own[column] = fabs(sum) > NEGLIGIBLE ? sum * other[column] : 0;
        pivot -= own[column] * own[column];
    }
    own[row] = 1 / sqrt(greater(pivot, LEAST_PIVOT * own[row] + NEGLIGIBLE));
}

void tm_band_solve(band_system *system) {
    trk_vec3 *values = system->values;
    for (size_t row = 0; row < system->size; row++) {
        factor_row(system, row);
        const double *own = band_row(system, row);
        trk_vec3 value = values[row];
        for (size_t column = first_column(system, row); column < row; column++)
            value = v3_add_scaled(value, values[column], -own[column]);
        values[row] = v3_scale(value, own[row]);
    }
    for (size_t row = system->size; row-- > 0;) {
        const double *own = band_row(system, row);
        trk_vec3 value = values[row] = v3_scale(values[row], own[row]);
        for (size_t column = first_column(system, row); column < row; column++)
            values[column] = v3_add_scaled(values[column], value, -own[column]);
    }
}
