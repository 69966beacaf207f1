/* The regen benchmark. Real tracks come first, since they are what most people open. */
#include "bench/regen/groups.h"

bool bench_regen(bench_run *run, trk_error *error) {
    const bench_options *options = &run->options;
    bool sized = options->size || options->mesh.subdivisions;
    return (!bench_wants_group(options, "real", !sized) || regen_measure_real(run, error)) &&
           (!bench_wants_group(options, "steps", !sized) || regen_measure_steps(run, error)) &&
           (!bench_wants_group(options, "sizes", true) || regen_measure_sizes(run, error));
}
