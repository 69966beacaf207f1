/* The processor, the memory and the system that the program runs on. */
#ifndef PLATFORM_MACHINE_H
#define PLATFORM_MACHINE_H

#include <stddef.h>

/* Such as "AMD EPYC 7B13" and "Linux 6.1.0". */
void tm_name_processor(char *name, size_t size);
void tm_name_system(char *name, size_t size);

/* Both are in bytes. */
double tm_physical_memory(void);
size_t tm_page_size(void);

/* The processor time that others have had on this program's cores, from some fixed moment: other
 * programs, and the host of a virtual machine. It stands still where the system does not say. */
double tm_seconds_taken_by_others(void);

/* Moves this thread to the core that is `steps` further round those it may use, or back if that is
 * negative. The system stays free to move it again. */
void tm_change_core(int steps);

#endif
