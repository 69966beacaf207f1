/* The kernels, 8 lanes wide, for AVX2 with FMA. */
#define LANES 8
#define KERNEL_ISA TRK_ISA_AVX2
#define KERNEL_NAME tm_kernel_avx2

#include "core/kernel/table.h"
