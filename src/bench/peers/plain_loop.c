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

/* Each field is worked out for all lanes, and only then dealt into vertices. gcc makes code of half
 * the speed from storing them straight away. */
INLINE void write_step(const plain_block *restrict block, float t, float step,
                       float *restrict distance, float *restrict out) {
    float fields[PAIR_FLOATS][PLAIN_LANES];
    for (int i = 0; i < PLAIN_LANES; i++) {
        float x = value(block->x, i, t), y = value(block->y, i, t), z = value(block->z, i, t);
        float dx = slope(block->x, i, t), dy = slope(block->y, i, t), dz = slope(block->z, i, t);
        float plan = dx * dx + dy * dy + TINY, space = plan + dz * dz;
        float by_plan = 1 / sqrtf(plan), by_space = 1 / sqrtf(space);
        float half = (block->half_width[0][i] + t * block->half_width[1][i]) * by_plan;
        float lean = -dz * by_plan * by_space;
        fields[0][i] = x - dy * half;
        fields[1][i] = y + dx * half;
        fields[8][i] = x + dy * half;
        fields[9][i] = y - dx * half;
        fields[2][i] = fields[10][i] = z;
        fields[3][i] = fields[11][i] = dx * lean;
        fields[4][i] = fields[12][i] = dy * lean;
        fields[5][i] = fields[13][i] = plan * by_plan * by_space;
        fields[6][i] = 0;
        fields[14][i] = 1;
        fields[7][i] = fields[15][i] = distance[i];
        distance[i] += space * by_space * step;
    }
    for (int i = 0; i < PLAIN_LANES; i++)
        for (int k = 0; k < PAIR_FLOATS; k++)
            out[i * PAIR_FLOATS + k] = fields[k][i];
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
