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

#endif
