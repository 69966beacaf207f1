/* A vector of LANES floats, with the few operations that the compiler's vector extensions lack.
 * This is the only file that knows an instruction set. */
#ifndef CORE_KERNEL_WIDE_H
#define CORE_KERNEL_WIDE_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "core/chunk/chunk.h"

#ifdef QUICK_TO_COMPILE /* for builds whose speed is not under test */
#define INLINE static inline
#define UNROLLED
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#endif
#define NOT_INLINE static __attribute__((noinline))

typedef float wide __attribute__((vector_size(4 * LANES)));
typedef int32_t wide_int __attribute__((vector_size(4 * LANES)));
typedef double wide_double __attribute__((vector_size(4 * LANES))); /* half as many lanes */
typedef float half_wide __attribute__((vector_size(2 * LANES)));
typedef float four __attribute__((vector_size(16)));

/* EACH_FOUR(f) lists f(0), f(4) and so on: the indices of a shuffle, four lanes at a time. */
#if LANES == 4
#define EACH_FOUR(f) f(0)
#elif LANES == 8
#define EACH_FOUR(f) f(0), f(4)
#else
#define EACH_FOUR(f) f(0), f(4), f(8), f(12)
#endif

#define SHUFFLE(a, b, f) __builtin_shufflevector(a, b, EACH_FOUR(f))
#define COUNTING(i) (i), (i) + 1, (i) + 2, (i) + 3

INLINE wide wide_all(float value) {
    return value - (wide){0};
}

/* wide_bits takes the sign of each lane. wide_rsqrt_estimate is good to 11 bits or more.
 * wide_fma(a, b, c) is a * b + c, rounded once where the processor can; the compiler is not allowed
 * to fuse anything by itself. wide_permute(from, lanes) is from[lanes[i] % LANES]. */
#if defined(__AVX512DQ__) && LANES == 16
#define wide_min _mm512_min_ps
#define wide_max _mm512_max_ps
#define wide_sqrt(a) ((wide)_mm512_sqrt_ps(a))
#define wide_rsqrt_estimate _mm512_rsqrt14_ps
#define wide_round(a) _mm512_cvtepi32_ps(_mm512_cvtps_epi32(a))
#define wide_bits(mask) ((uint32_t)_mm512_movepi32_mask((__m512i)(mask)))
#define wide_stream _mm512_stream_ps
#define wide_fma(a, b, c) ((wide)_mm512_fmadd_ps(a, b, c))
#define wide_double_sqrt _mm512_sqrt_pd
#define wide_permute(from, lanes)                                                                  \
    ((wide)_mm512_permutexvar_ps((__m512i)(lanes), _mm512_loadu_ps(from)))
#define wide_widen(bytes) ((wide_int)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)(bytes))))
#define wide_select(mask, a, b)                                                                    \
    ((wide)_mm512_ternarylogic_epi32((__m512i)(mask), (__m512i)(a), (__m512i)(b), 0xCA))
#elif defined(__AVX2__) && LANES == 8
#define wide_min _mm256_min_ps
#define wide_max _mm256_max_ps
#define wide_sqrt(a) ((wide)_mm256_sqrt_ps(a))
#define wide_rsqrt_estimate _mm256_rsqrt_ps
#define wide_round(a) _mm256_round_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
#define wide_bits(mask) ((uint32_t)_mm256_movemask_ps((wide)(mask)))
#define wide_stream _mm256_stream_ps
#ifdef __FMA__
#define wide_fma(a, b, c) ((wide)_mm256_fmadd_ps(a, b, c))
#endif
#define wide_double_sqrt _mm256_sqrt_pd
#define wide_permute(from, lanes)                                                                  \
    ((wide)_mm256_permutevar8x32_ps(_mm256_loadu_ps(from), (__m256i)(lanes)))
#define wide_widen(bytes) ((wide_int)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(bytes))))
#define wide_select(mask, a, b) ((wide)_mm256_blendv_ps(b, a, (wide)(mask)))
#elif defined(__SSE2__) && LANES == 4
#include <emmintrin.h>
#define wide_min _mm_min_ps
#define wide_max _mm_max_ps
#define wide_sqrt(a) ((wide)_mm_sqrt_ps(a))
#define wide_rsqrt_estimate _mm_rsqrt_ps
#define wide_round(a) _mm_cvtepi32_ps(_mm_cvtps_epi32(a))
#define wide_bits(mask) ((uint32_t)_mm_movemask_ps((wide)(mask)))
#define wide_stream _mm_stream_ps
#define wide_double_sqrt _mm_sqrt_pd
#elif defined(__aarch64__) && LANES == 4
#include <arm_neon.h>
#define wide_min vminnmq_f32
#define wide_max vmaxnmq_f32
#define wide_sqrt(a) ((wide)vsqrtq_f32(a))
#define wide_rsqrt_estimate(a) (1 / vsqrtq_f32(a))
#define wide_round vrndnq_f32
#define wide_fma(a, b, c) ((wide)vfmaq_f32(c, a, b))
#define wide_double_sqrt vsqrtq_f64
#define wide_bits(mask) ((uint32_t)vaddvq_s32((mask) & (wide_int){1, 2, 4, 8}))
#else
#define LANE_BY_LANE(name, parameters, value)                                                      \
    INLINE wide name parameters {                                                                  \
        for (int i = 0; i < LANES; i++)                                                            \
            a[i] = (value);                                                                        \
        return a;                                                                                  \
    }
LANE_BY_LANE(wide_min, (wide a, wide b), a[i] < b[i] ? a[i] : b[i])
LANE_BY_LANE(wide_max, (wide a, wide b), a[i] > b[i] ? a[i] : b[i])
LANE_BY_LANE(wide_sqrt, (wide a), sqrtf(a[i]))
LANE_BY_LANE(wide_rsqrt_estimate, (wide a), 1 / sqrtf(a[i]))
LANE_BY_LANE(wide_round, (wide a), rintf(a[i]))

INLINE uint32_t wide_bits(wide_int mask) {
    uint32_t bits = 0;
    for (int i = 0; i < LANES; i++)
        bits |= (uint32_t)(mask[i] < 0) << i;
    return bits;
}
#endif

#ifndef wide_fma
#define wide_fma(a, b, c) ((a) * (b) + (c))
#endif

#ifndef wide_double_sqrt
INLINE wide_double wide_double_sqrt(wide_double a) {
    for (int i = 0; i < LANES / 2; i++)
        a[i] = sqrt(a[i]);
    return a;
}
#endif

#ifndef wide_permute
INLINE wide wide_permute(const float *from, wide_int lanes) {
    wide picked = {0};
    for (int i = 0; i < LANES; i++)
        picked[i] = from[lanes[i] & (LANES - 1)];
    return picked;
}

INLINE wide_int wide_widen(const uint8_t *bytes) {
    wide_int lanes = {0};
    for (int i = 0; i < LANES; i++)
        lanes[i] = bytes[i];
    return lanes;
}

/* Each lane of a mask is all ones or all zeros. */
INLINE wide wide_select(wide_int mask, wide a, wide b) {
    return (wide)((mask & (wide_int)a) | (~mask & (wide_int)b));
}
#endif

/* A wide_test is a comparison that is wanted only as bits, which AVX-512 keeps apart from vectors.
 * list_bits writes `base` plus the place of each of 16 bits that is set, and returns how many that
 * is; it may write 16 numbers in all. */
#if defined(__AVX512DQ__) && LANES == 16
typedef __mmask16 wide_test;
#define wide_at_most(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ)
#define wide_at_least(a, b) _mm512_cmp_ps_mask(a, b, _CMP_GE_OQ)
#define wide_both _kand_mask16
#define wide_either _kor_mask16
#define wide_test_bits _cvtmask16_u32

INLINE uint32_t list_bits(uint32_t *to, uint32_t base, uint32_t bits) {
    __m512i all = (__m512i)((wide_int){EACH_FOUR(COUNTING)} + (int32_t)base);
    _mm512_storeu_si512(to, _mm512_mask_compress_epi32(all, (__mmask16)bits, all));
    return (uint32_t)__builtin_popcount(bits);
}
#else
typedef wide_int wide_test;
#define wide_at_most(a, b) ((a) <= (b))
#define wide_at_least(a, b) ((a) >= (b))
#define wide_both(a, b) ((a) & (b))
#define wide_either(a, b) ((a) | (b))
#define wide_test_bits wide_bits

/* There are seldom more than two, which so need no branch. */
INLINE uint32_t list_bits(uint32_t *to, uint32_t base, uint32_t bits) {
    uint32_t count = 0;
    UNROLLED
    for (int i = 0; i < 2; i++, bits &= bits - 1) {
        to[i] = base + (uint32_t)__builtin_ctz(bits | 1U << 31);
        count += bits != 0;
    }
    for (; bits; bits &= bits - 1)
        to[count++] = base + (uint32_t)__builtin_ctz(bits);
    return count;
}
#endif

/* a * k + c */
INLINE wide wide_scale_add(wide a, float k, wide c) {
    return wide_fma(a, wide_all(k), c);
}

INLINE wide_int wide_int_load(const uint32_t *from) {
    wide_int value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE wide_double wide_double_load(const double *from) {
    wide_double value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE wide wide_narrow(wide_double low, wide_double high) {
    return __builtin_shufflevector(__builtin_convertvector(low, half_wide),
                                   __builtin_convertvector(high, half_wide), EACH_FOUR(COUNTING));
}

INLINE wide wide_from_doubles(const double *from) {
    return wide_narrow(wide_double_load(from), wide_double_load(from + LANES / 2));
}

/* from[1] - from[0] and so on, taken in doubles so that large values lose nothing. */
INLINE wide wide_differences(const double *from) {
    const double *high = from + LANES / 2;
    return wide_narrow(wide_double_load(from + 1) - wide_double_load(from),
                       wide_double_load(high + 1) - wide_double_load(high));
}

INLINE wide wide_load(const float *from) {
    wide value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void wide_store(void *to, wide value) {
    memcpy(to, &value, sizeof value);
}

/* Stores the first `count` lanes, and leaves what follows to other threads. */
INLINE void wide_store_some(void *to, wide value, size_t count) {
    if (count >= LANES) {
        wide_store(to, value);
        return;
    }
#if defined(__AVX512DQ__) && LANES == 16
    _mm512_mask_storeu_ps(to, (__mmask16)((1U << count) - 1), value);
#else
    memcpy(to, &value, count * sizeof(float));
#endif
}

/* A streaming store passes the cache by, and needs `to` aligned to the vector's size. */
#ifdef wide_stream
INLINE void wide_put(float *to, wide value, bool stream) {
    if (stream)
        wide_stream(to, value);
    else
        wide_store(to, value);
}

static inline void stream_fence(void) {
    _mm_sfence();
}
#else
#define wide_put(to, value, stream) wide_store(to, value)

static inline void stream_fence(void) {
}
#endif

INLINE wide wide_lane_numbers(void) {
    return (wide){EACH_FOUR(COUNTING)};
}

INLINE wide wide_abs(wide a) {
    return (wide)((wide_int)a & INT32_MAX);
}

INLINE wide wide_keep(wide_int mask, wide a) {
    return (wide)(mask & (wide_int)a);
}

/* One Newton step brings the estimate to about 22 bits. */
INLINE wide wide_rsqrt(wide a) {
    wide estimate = wide_rsqrt_estimate(a);
    return wide_fma(a * estimate, estimate, wide_all(-3)) * (-0.5f * estimate);
}

/* These two spare the divider, which on some processors is slower than all else together. The
 * estimate is never too small; the other needs a number that is not 0. */
INLINE wide wide_sqrt_estimate(wide a) {
    return a * 1.0005f * wide_rsqrt_estimate(a + FLT_MIN);
}

INLINE wide wide_sqrt_of_positive(wide a) {
    wide estimate = wide_rsqrt_estimate(a), root = a * estimate;
    return wide_fma(root, estimate, wide_all(-3)) * (-0.5f * root);
}

/* terms[0] + terms[1] x + terms[2] x² and so on. */
INLINE wide wide_series(wide x, const float *terms, int count) {
    wide sum = wide_all(terms[count - 1]);
    UNROLLED
    for (int i = count - 2; i >= 0; i--)
        sum = wide_fma(sum, x, wide_all(terms[i]));
    return sum;
}

static const float sine_terms[] = {1, -1.0f / 6, 1.0f / 120, -1.0f / 5040};
static const float cosine_terms[] = {1, -0.5f, 1.0f / 24, -1.0f / 720, 1.0f / 40320};

/* Taylor series for angles up to 45°, with errors below 4e-7. */
INLINE void wide_sincos_small(wide x, wide *sine, wide *cosine) {
    *sine = x * wide_series(x * x, sine_terms, 4);
    *cosine = wide_series(x * x, cosine_terms, 5);
}

/* For any angle, and the very same for a small one. */
INLINE void wide_sincos(wide angle, wide *sine, wide *cosine) {
    wide quarters = wide_round(angle * 0.636619772f), s, c;
    wide_sincos_small(wide_scale_add(quarters, -1.57079633f, angle), &s, &c);
    wide_int quarter = __builtin_convertvector(quarters, wide_int), odd = (quarter & 1) != 0;
    *sine = (wide)((wide_int)wide_select(odd, c, s) ^ (((quarter & 2) != 0) & INT32_MIN));
    *cosine = (wide)((wide_int)wide_select(odd, s, c) ^ ((((quarter + 1) & 2) != 0) & INT32_MIN));
}

/* LANES lanes from the `first` of `a`, which `b` follows. */
#if LANES == 4
#define LANES_FROM(first, a, b) __builtin_shufflevector(a, b, COUNTING(first))
#elif LANES == 8
#define LANES_FROM(first, a, b)                                                                    \
    __builtin_shufflevector(a, b, COUNTING(first), COUNTING((first) + 4))
#else
#define LANES_FROM(first, a, b)                                                                    \
    __builtin_shufflevector(a, b, COUNTING(first), COUNTING((first) + 4), COUNTING((first) + 8),   \
                            COUNTING((first) + 12))
#endif

/* The lanes after those of `a`, and those before the lanes of `b`. */
INLINE wide wide_next(wide a, wide b) {
    return LANES_FROM(1, a, b);
}

INLINE wide wide_previous(wide a, wide b) {
    return LANES_FROM(LANES - 1, a, b);
}

#define UP_ONE(i) LANES + (i) + 3, (i), (i) + 1, (i) + 2
#define UP_TWO(i) LANES + (i) + 2, LANES + (i) + 3, (i), (i) + 1
#define LAST_OF_FOUR(i) (i) + 3, (i) + 3, (i) + 3, (i) + 3
#define LAST_FOUR(i) COUNTING(LANES - 4)
#define EVEN_FOUR_BEFORE(i) COUNTING((i)&4 ? (i)-4 : LANES)
#define SECOND_FOUR_BEFORE(i) COUNTING((i)&8 ? 4 : LANES + (i))

/* Each lane becomes the sum of itself and those before it. */
INLINE wide wide_running_sum(wide a) {
    a += SHUFFLE(a, (wide){0}, UP_ONE);
    a += SHUFFLE(a, (wide){0}, UP_TWO);
    if (LANES > 4)
        a += SHUFFLE(SHUFFLE(a, a, LAST_OF_FOUR), (wide){0}, EVEN_FOUR_BEFORE);
    if (LANES > 8)
        a += SHUFFLE(SHUFFLE(a, a, LAST_OF_FOUR), (wide){0}, SECOND_FOUR_BEFORE);
    return a;
}

INLINE wide wide_all_last(wide a) {
    return SHUFFLE(SHUFFLE(a, a, LAST_OF_FOUR), a, LAST_FOUR);
}

#define ZIP_LOW(i) (i), LANES + (i), (i) + 1, LANES + (i) + 1
#define ZIP_HIGH(i) ZIP_LOW((i) + 2)
#define PAIR_LOW(i) (i), (i) + 1, LANES + (i), LANES + (i) + 1
#define PAIR_HIGH(i) PAIR_LOW((i) + 2)

/* Within each four lanes, rows[k] becomes lane k of a, b, c and d. */
INLINE void wide_transpose(wide a, wide b, wide c, wide d, wide rows[4]) {
    wide ab_low = SHUFFLE(a, b, ZIP_LOW), ab_high = SHUFFLE(a, b, ZIP_HIGH);
    wide cd_low = SHUFFLE(c, d, ZIP_LOW), cd_high = SHUFFLE(c, d, ZIP_HIGH);
    rows[0] = SHUFFLE(ab_low, cd_low, PAIR_LOW);
    rows[1] = SHUFFLE(ab_low, cd_low, PAIR_HIGH);
    rows[2] = SHUFFLE(ab_high, cd_high, PAIR_LOW);
    rows[3] = SHUFFLE(ab_high, cd_high, PAIR_HIGH);
}

/* Lanes 4 * group to 4 * group + 3. */
INLINE four wide_four(wide a, int group) {
    switch (group) {
    case 0:
        return __builtin_shufflevector(a, a, COUNTING(0));
    case 1:
        return __builtin_shufflevector(a, a, COUNTING(4 % LANES));
    case 2:
        return __builtin_shufflevector(a, a, COUNTING(8 % LANES));
    default:
        return __builtin_shufflevector(a, a, COUNTING(12 % LANES));
    }
}

#define EVEN_FOURS(i) COUNTING(2 * (i))
#define ODD_FOURS(i) COUNTING((2 * (i) + 4) % (2 * LANES))

/* The four vectors of `lines` become the first four lanes of a, b, c and d, then their second four,
 * and so on. */
INLINE void wide_zip_fours(wide a, wide b, wide c, wide d, wide lines[4]) {
#if LANES == 4
    const wide zipped[4] = {a, b, c, d};
#elif LANES == 8
    const wide zipped[4] = {SHUFFLE(a, b, EVEN_FOURS), SHUFFLE(c, d, EVEN_FOURS),
                            SHUFFLE(a, b, ODD_FOURS), SHUFFLE(c, d, ODD_FOURS)};
#else
    wide ab_even = SHUFFLE(a, b, EVEN_FOURS), cd_even = SHUFFLE(c, d, EVEN_FOURS);
    wide ab_odd = SHUFFLE(a, b, ODD_FOURS), cd_odd = SHUFFLE(c, d, ODD_FOURS);
    const wide zipped[4] = {
        SHUFFLE(ab_even, cd_even, EVEN_FOURS), SHUFFLE(ab_odd, cd_odd, EVEN_FOURS),
        SHUFFLE(ab_even, cd_even, ODD_FOURS), SHUFFLE(ab_odd, cd_odd, ODD_FOURS)};
#endif
    UNROLLED
    for (int i = 0; i < 4; i++)
        lines[i] = zipped[i];
}

/* Stores four lanes of a, then the same of b. To stream, `to` must be aligned to 32 bytes. */
INLINE void store_fours(float *to, wide a, wide b, int group, bool stream) {
#if defined(__AVX2__) && LANES >= 8
#if LANES == 8
    __m256 both =
        group ? _mm256_permute2f128_ps(a, b, 0x31) : _mm256_insertf128_ps(a, wide_four(b, 0), 1);
#else
    __m256 both = _mm256_set_m128(wide_four(b, group), wide_four(a, group));
#endif
    if (stream)
        _mm256_stream_ps(to, both);
    else
        _mm256_storeu_ps(to, both);
#else
    four halves[2] = {wide_four(a, group), wide_four(b, group)};
    for (int i = 0; i < 2; i++) {
        if (LANES == 4 && stream)
            wide_put(to + 4 * i, i ? b : a, true);
        else
            memcpy(to + 4 * i, &halves[i], sizeof(four));
    }
#endif
}

#define SWAP_ONES(i) (i) + 1, (i), (i) + 3, (i) + 2
#define SWAP_TWOS(i) (i) + 2, (i) + 3, (i), (i) + 1
#define SWAP_FOURS(i) COUNTING(((i) ^ 4) % LANES)
#define SWAP_EIGHTS(i) COUNTING(((i) ^ 8) % LANES)

/* The least lane of each of a, b, c and d. */
INLINE four wide_least(wide a, wide b, wide c, wide d) {
    wide rows[4];
    wide_transpose(a, b, c, d, rows);
    wide least = wide_min(wide_min(rows[0], rows[1]), wide_min(rows[2], rows[3]));
    if (LANES > 8)
        least = wide_min(least, SHUFFLE(least, least, SWAP_EIGHTS));
    if (LANES > 4)
        least = wide_min(least, SHUFFLE(least, least, SWAP_FOURS));
    return wide_four(least, 0);
}

/* The bits that are set in any lane. */
INLINE uint32_t wide_any_bits(wide_int a) {
    if (LANES > 8)
        a |= SHUFFLE(a, a, SWAP_EIGHTS);
    if (LANES > 4)
        a |= SHUFFLE(a, a, SWAP_FOURS);
    a |= SHUFFLE(a, a, SWAP_TWOS);
    return (uint32_t)(a | SHUFFLE(a, a, SWAP_ONES))[0];
}

INLINE float wide_least_lane(wide a) {
    if (LANES > 8)
        a = wide_min(a, SHUFFLE(a, a, SWAP_EIGHTS));
    if (LANES > 4)
        a = wide_min(a, SHUFFLE(a, a, SWAP_FOURS));
    a = wide_min(a, SHUFFLE(a, a, SWAP_TWOS));
    return wide_min(a, SHUFFLE(a, a, SWAP_ONES))[0];
}

#endif
