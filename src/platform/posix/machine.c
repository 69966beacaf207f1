/* The machine, as Linux describes it. */
#include "platform/machine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum { LINE_BYTES = 256 };

/* Linux names the model on x86 only; elsewhere the architecture has to do. */
void tm_name_processor(char *name, size_t size) {
    struct utsname system;
    snprintf(name, size, "%s", uname(&system) == 0 ? system.machine : "unknown");
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    for (char line[LINE_BYTES], model[LINE_BYTES]; fgets(line, sizeof line, file);) {
        if (sscanf(line, "model name : %255[^\n]", model) == 1) {
            snprintf(name, size, "%s", model);
            break;
        }
    }
    fclose(file);
}

void tm_name_system(char *name, size_t size) {
    struct utsname system = {0};
    uname(&system);
    snprintf(name, size, "%s %s", system.sysname, system.release);
}

double tm_physical_memory(void) {
    return (double)sysconf(_SC_PHYS_PAGES) * (double)tm_page_size();
}

size_t tm_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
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

double tm_seconds_taken_by_others(void) {
    cpu_set_t allowed;
    FILE *file =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? fopen("/proc/stat", "re") : NULL;
    if (!file)
        return 0;
    double ticks = 0;
    for (char line[LINE_BYTES]; fgets(line, sizeof line, file);)
        ticks += busy_ticks(line, &allowed);
    fclose(file);
    return ticks / (double)sysconf(_SC_CLK_TCK) - (double)clock() / CLOCKS_PER_SEC;
}

void tm_change_core(int steps) {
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
