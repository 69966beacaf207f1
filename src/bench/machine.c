/* Describing the machine that the benchmarks run on. */
#include "bench/machine.h"

#include <stdio.h>
#include <trackmesh/mesh.h>

#include "platform/machine.h"
#include "platform/thread.h"

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

uint32_t bench_cores(void) {
    uint32_t cores = tm_core_count();
    return cores < TRK_MAX_THREADS ? cores : TRK_MAX_THREADS;
}

void bench_name_system(char name[BENCH_TEXT_SIZE]) {
    char system[BENCH_TEXT_SIZE], processor[BENCH_TEXT_SIZE];
    tm_name_system(system, sizeof system);
    tm_name_processor(processor, sizeof processor);
    snprintf(name, BENCH_TEXT_SIZE, "%.96s, %.128s", system, processor);
}

bench_machine bench_describe_machine(const char *isa) {
    bench_machine machine = {.cores = bench_cores(), .compiler = COMPILER};
    tm_name_processor(machine.cpu, sizeof machine.cpu);
    snprintf(machine.isa, sizeof machine.isa, "%s", isa);
    return machine;
}

double bench_seconds_taken_by_others(void) {
    return tm_seconds_taken_by_others();
}

void bench_change_core(int steps) {
    tm_change_core(steps);
}
