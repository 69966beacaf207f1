/* The plain loop. This file is compiled with -O3 and -ffast-math, and once for each instruction
 * set, so that the compiler may do its best. */
#include <math.h>

#include "bench/peers/baselines.h"

enum { PAIR_FLOATS = 2 * sizeof(trk_vertex) / sizeof(float) };
#define TINY 1e-20F /* keeps a point with no direction finite */

#define INLINE static inline __attribute__((always_inline))

INLINE float value(const float terms[4][PLAIN_LANES], int lane, float t) {
    return terms[0][lane] + t * (terms[1][lane] + t * (terms[2][lane] + t * terms[3][lane]));
}

INLINE float slope(const float terms[4][PLAIN_LANES], int lane, float t) {
    return terms[1][lane] + t * (2 * terms[2][lane] + t * 3 * terms[3][lane]);
}

INLINE void write_step(const plain_block *restrict block, float t, float step,
                       float *restrict distance, float *restrict out) {
    for (int i = 0; i < PLAIN_LANES; i++, out += PAIR_FLOATS) {
        float x = value(block->x, i, t), y = value(block->y, i, t), z = value(block->z, i, t);
        float dx = slope(block->x, i, t), dy = slope(block->y, i, t), dz = slope(block->z, i, t);
        float plan = dx * dx + dy * dy + TINY, space = plan + dz * dz;
        float by_plan = 1 / sqrtf(plan), by_space = 1 / sqrtf(space);
        float half = (block->half_width[0][i] + t * block->half_width[1][i]) * by_plan;
        float lean = -dz * by_plan * by_space;
        out[0] = x - dy * half;
        out[1] = y + dx * half;
        out[8] = x + dy * half;
        out[9] = y - dx * half;
        out[2] = out[10] = z;
        out[3] = out[11] = dx * lean;
        out[4] = out[12] = dy * lean;
        out[5] = out[13] = plan * by_plan * by_space;
        out[6] = 0;
        out[14] = 1;
        out[7] = out[15] = distance[i];
        distance[i] += space * by_space * step;
    }
}

INLINE void write_blocks(const plain_block *blocks, size_t count, float *out) {
    for (const plain_block *block = blocks; block < blocks + count; block++) {
        float distance[PLAIN_LANES] = {0}, step = 1 / (float)block->steps;
        for (uint32_t i = 0; i < block->steps; i++, out += PLAIN_LANES * PAIR_FLOATS)
            write_step(block, (float)i * step, step, distance, out);
    }
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void by_avx2(const plain_block *blocks, size_t count,
                                                        float *out) {
    write_blocks(blocks, count, out);
}

__attribute__((target("avx512f,avx512vl,avx512dq,fma"))) static void
by_avx512(const plain_block *blocks, size_t count, float *out) {
    write_blocks(blocks, count, out);
}
#endif

void plain_loop(const plain_block *blocks, size_t count, trk_isa isa, trk_vertex *vertices) {
    float *out = (float *)vertices;
    (void)isa;
#ifdef __x86_64__
    if (isa == TRK_ISA_AVX512)
        by_avx512(blocks, count, out);
    else if (isa == TRK_ISA_AVX2)
        by_avx2(blocks, count, out);
    else
#endif
        write_blocks(blocks, count, out);
}
