/* Turns a part of a careful span into the floats of a run, as kernel/runs.h does for plain ones.
 * The curve is expanded about the run's own start, so that floats lose the least. */
#ifndef CORE_SWEEP_RUN_H
#define CORE_SWEEP_RUN_H

#include "core/kernel/kernel.h"

/* For a probe: the curve alone, in metres from its start. */
void tm_run_in_metres(float run[RUN_FIELDS], const struct span *span, double t, double dt);

/* For a sweep. RUN_FIRST, RUN_PARAMETER and the first term of RUN_V are left to the caller. */
void tm_run_on_lattice(float run[RUN_FIELDS], const struct span *span, double t, double dt,
                       const struct sections *sections);

#endif
