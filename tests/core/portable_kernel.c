/* The kernels at the width of AVX-512 in portable code, so that any machine tests their shuffles.
 */
#define LANES 16
#define KERNEL_ISA TRK_ISA_AVX512
#define KERNEL_NAME portable_kernel

#include "core/kernel/table.h"
