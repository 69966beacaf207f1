/* Describing the machine that the benchmarks run on. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include "bench/results.h"

/* As many as a mesh has threads by default. */
uint32_t bench_cores(void);

/* `isa` names the instruction set in use. The renderer is left to the benchmarks that use one. */
bench_machine bench_describe_machine(const char *isa);

/* The operating system, its release and the processor. */
void bench_name_system(char name[BENCH_TEXT_SIZE]);

/* The processor time that others have had on this program's cores, from some fixed moment: other
 * programs, and the host of a virtual machine. It stands still where the system does not say. */
double bench_seconds_taken_by_others(void);

/* Moves this thread to the core that is `steps` further round those it may use, or back if that is
 * negative. The system stays free to move it again. */
void bench_change_core(int steps);

#endif
