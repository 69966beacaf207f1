/* Whether one result changed between two runs, on a machine whose own speed changes.
 *
 * A result's repeats each have the time of the fixed reference beside them. Those that were
 * interrupted are dropped. The rest of the two runs are paired where the reference took about as
 * long, so that the machine was in the same state, and each pair gives a change of time over
 * reference. Their median is the estimate. The noise is the sum of:
 *
 * - a floor;
 * - three standard errors of that median;
 * - whatever the reference itself changed by, since code is slowed by anything from none of that to
 *   twice as much. If too few repeats pair up, all are used, and this part is large;
 * - what other programs took from the run that seems the slower. */
#ifndef BENCH_REPORT_CHANGE_H
#define BENCH_REPORT_CHANGE_H

#include "bench/results.h"

/* Both are natural logarithms of ratios of times, new over old. */
typedef struct bench_change {
    double estimate;
    double noise;       /* the most that the estimate could be by chance */
    bool has_reference; /* else it rests on the two medians, and knows nothing of the machine */
} bench_change;

bench_change bench_estimate_change(const bench_result *old, const bench_result *now);

enum { BENCH_MAX_PEERS = 16 };

/* The peers that were timed in the same rounds as a result, in both runs. */
typedef struct bench_peers {
    const bench_result *old[BENCH_MAX_PEERS], *now[BENCH_MAX_PEERS];
    size_t count;
} bench_peers;

/* The same, but of time over the peers' time in the same round, and with no repeat dropped. The
 * noise is infinite if there are no peers or too few repeats. */
bench_change bench_estimate_change_beside(const bench_result *old, const bench_result *now,
                                          const bench_peers *peers);

#endif
