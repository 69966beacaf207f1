/* Gradient noise. */
#include "render/draw/noise.h"

#include "geom/hash.h"
#include "render/colouring.h"

enum { FIRST_PERIOD = 8, LAST_PERIOD = 128, CHANNELS = 4 };

static const double OCTAVE_SHARE = 0.58; /* of the strength of the one before */
static const double CONTRAST = 0.62;
static const double SLOPE_CONTRAST = 3;

/* The plane through a corner of the lattice, at (x, y) from there. */
static double corner_plane(uint64_t column, uint64_t row, uint32_t period, double x, double y) {
    uint64_t bits = hash_word(period, (column & (period - 1)) << 32 | (row & (period - 1)));
    return ((int16_t)bits * x + (int16_t)(bits >> 16) * y) / INT16_MAX;
}

static double eased(double from, double to, double t) {
    return from + (to - from) * t * t * t * (10 + t * (6 * t - 15));
}

double noise_at(double x, double y, uint32_t period) {
    uint64_t column = (uint64_t)(int64_t)floor(x);
    uint64_t row = (uint64_t)(int64_t)floor(y);
    x -= floor(x);
    y -= floor(y);
    return eased(eased(corner_plane(column, row, period, x, y),
                       corner_plane(column + 1, row, period, x - 1, y), x),
                 eased(corner_plane(column, row + 1, period, x, y - 1),
                       corner_plane(column + 1, row + 1, period, x - 1, y - 1), x),
                 y);
}

static uint8_t *texel_at(uint8_t *texels, size_t x, size_t y) {
    return texels + CHANNELS * (y % NOISE_SIDE * NOISE_SIDE + x % NOISE_SIDE);
}

static uint8_t slope_between(const uint8_t *before, const uint8_t *after) {
    return to_byte(0.5 + SLOPE_CONTRAST * (*after - *before) / UINT8_MAX);
}

void noise_fill(uint8_t texels[NOISE_BYTES]) {
    uint64_t seed = 1;
    for (size_t y = 0; y < NOISE_SIDE; y++) {
        for (size_t x = 0; x < NOISE_SIDE; x++) {
            double sum = 0;
            double strength = CONTRAST;
            for (uint32_t period = FIRST_PERIOD; period <= LAST_PERIOD; period *= 2) {
                /* Each octave is moved, or all would be 0 at the same corners. */
                double scale = (double)period / NOISE_SIDE;
                sum += strength *
                       noise_at((double)x * scale + strength, (double)y * scale - strength, period);
                strength *= OCTAVE_SHARE;
            }
            texel_at(texels, x, y)[0] = to_byte(0.5 + sum);
            texel_at(texels, x, y)[1] = (uint8_t)random_bits(&seed);
        }
    }
    for (size_t y = NOISE_SIDE; y < 2 * (size_t)NOISE_SIDE; y++) {
        for (size_t x = NOISE_SIDE; x < 2 * (size_t)NOISE_SIDE; x++) {
            uint8_t *texel = texel_at(texels, x, y);
            texel[2] = slope_between(texel_at(texels, x - 1, y), texel_at(texels, x + 1, y));
            texel[3] = slope_between(texel_at(texels, x, y - 1), texel_at(texels, x, y + 1));
        }
    }
}
