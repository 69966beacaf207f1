/* Describing the machine that the benchmarks run on. */
#include "bench/machine.h"

#include <sched.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <trackmesh/mesh.h>

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

uint32_t bench_cores(void) {
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return cores < TRK_MAX_THREADS ? (uint32_t)cores : TRK_MAX_THREADS;
}

/* Linux names the model on x86 only; elsewhere the architecture has to do. */
static void name_processor(char name[BENCH_TEXT_SIZE]) {
    struct utsname system;
    snprintf(name, BENCH_TEXT_SIZE, "%s", uname(&system) == 0 ? system.machine : "unknown");
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file)
        return;
    char line[BENCH_TEXT_SIZE];
    while (fgets(line, sizeof line, file))
        if (sscanf(line, "model name : %255[^\n]", name) == 1)
            break;
    fclose(file);
}

void bench_name_system(char name[BENCH_TEXT_SIZE]) {
    struct utsname system = {0};
    char processor[BENCH_TEXT_SIZE];
    name_processor(processor);
    uname(&system);
    snprintf(name, BENCH_TEXT_SIZE, "%.32s %.64s, %.128s", system.sysname, system.release,
             processor);
}

bench_machine bench_describe_machine(const char *isa) {
    bench_machine machine = {.cores = bench_cores(), .compiler = COMPILER};
    name_processor(machine.cpu);
    snprintf(machine.isa, sizeof machine.isa, "%s", isa);
    return machine;
}
