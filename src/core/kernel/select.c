/* Chooses a kernel at run time. */
#include "core/kernel/kernel.h"

const struct kernel *tm_kernel_baseline(void), *tm_kernel_avx2(void), *tm_kernel_avx512(void);

const struct kernel *tm_kernel_for(trk_isa isa) {
    bool best = isa == TRK_ISA_BEST;
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512dq");
    if (avx512 && (best || isa == TRK_ISA_AVX512))
        return tm_kernel_avx512();
    if (avx2 && (best || isa == TRK_ISA_AVX2))
        return tm_kernel_avx2();
#endif
    return best || isa == TRK_ISA_BASELINE ? tm_kernel_baseline() : NULL;
}

/* One core of these servers streams at two thirds of the speed of ordinary, prefetched stores. */
bool tm_streaming_is_faster(void) {
#ifdef __x86_64__
    return !__builtin_cpu_is("skylake-avx512") && !__builtin_cpu_is("cascadelake");
#else
    return false; /* the kernels have no such stores */
#endif
}

bool trk_isa_supported(trk_isa isa) {
    return tm_kernel_for(isa) != NULL;
}
