/* Describing the machine that the benchmarks run on. */
#include "bench/machine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <trackmesh/mesh.h>
#include <unistd.h>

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

/* A line of /proc/stat for one core is "cpuN", then its ticks in each of these states. */
static double busy_ticks(const char *line, const cpu_set_t *cores) {
    enum { USER, NICE, SYSTEM, IDLE, WAITING, INTERRUPTS, SOFT_INTERRUPTS, STOLEN, STATE_COUNT };
    if (strncmp(line, "cpu", 3) != 0 || line[3] == ' ')
        return 0;
    char *next;
    unsigned long core = strtoul(line + 3, &next, 10);
    double busy = 0;
    for (int state = USER; state < STATE_COUNT; state++) {
        double ticks = (double)strtoull(next, &next, 10);
        busy += state == IDLE || state == WAITING ? 0 : ticks;
    }
    return CPU_ISSET(core, cores) ? busy : 0;
}

double bench_seconds_taken_by_others(void) {
    cpu_set_t allowed;
    FILE *file =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? fopen("/proc/stat", "r") : NULL;
    if (!file)
        return 0;
    double ticks = 0;
    for (char line[BENCH_TEXT_SIZE]; fgets(line, sizeof line, file);)
        ticks += busy_ticks(line, &allowed);
    fclose(file);
    return ticks / (double)sysconf(_SC_CLK_TCK) - (double)clock() / CLOCKS_PER_SEC;
}

void bench_change_core(int steps) {
    cpu_set_t allowed, chosen;
    int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    size_t core = (size_t)here;
    for (int left = abs(steps); left > 0; left -= CPU_ISSET(core, &allowed) != 0)
        core = (core + (steps > 0 ? 1 : CPU_SETSIZE - 1)) % CPU_SETSIZE;
    CPU_ZERO(&chosen);
    CPU_SET(core, &chosen);
    if (sched_setaffinity(0, sizeof chosen, &chosen) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
