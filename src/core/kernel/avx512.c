/* The kernels, 16 lanes wide, for AVX-512. */
#define LANES 16
#define KERNEL_ISA TRK_ISA_AVX512
#define KERNEL_NAME tm_kernel_avx512

#include "core/kernel/table.h"
