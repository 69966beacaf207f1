/* The one texture from which shaders make asphalt, grass, rock and clouds. It repeats both ways,
 * and each channel has its mean at one half:
 *
 *     red           smooth fractal noise (Perlin, 1985), with features an eighth of the tile wide
 *     green         grit: each texel by itself
 *     blue, alpha   the slopes of red, to tilt a normal by
 *
 * It makes no GL call. */
#ifndef RENDER_DRAW_NOISE_H
#define RENDER_DRAW_NOISE_H

#include <stdint.h>

enum { NOISE_SIDE = 256, NOISE_BYTES = 4 * NOISE_SIDE * NOISE_SIDE };

/* Shaders stretch a tile over at most this many metres. */
#define NOISE_PERIOD 4096.0

void noise_fill(uint8_t texels[NOISE_BYTES]);

/* One octave, from about -0.7 to 0.7. It has features one unit wide, and repeats after `period` of
 * them, which is a power of two. */
double noise_at(double x, double y, uint32_t period);

#endif
