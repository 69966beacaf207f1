/* Findings as one HTML page for a driver's bug report. It needs no other file and runs no script.
 */
#ifndef GPU_VERIFY_PAGE_H
#define GPU_VERIFY_PAGE_H

#include <stdio.h>

#include "gpu/verify/findings.h"

/* `system` names the operating system and the processor. The page is left open, for more sections.
 * Write errors are left on the stream. */
void gpu_write_page(FILE *stream, const gpu_findings *findings, const char *system);

#endif
