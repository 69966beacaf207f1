/* The kernels, 4 lanes wide, for SSE2 or NEON. */
#define LANES 4
#define KERNEL_ISA TRK_ISA_BASELINE
#define KERNEL_NAME tm_kernel_baseline

#include "core/kernel/table.h"
