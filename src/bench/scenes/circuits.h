/* The two built-in circuits. Neither crosses itself. */
#ifndef BENCH_SCENES_CIRCUITS_H
#define BENCH_SCENES_CIRCUITS_H

#include <trackmesh/path.h>

/* A drawn circuit: closed, winding and hilly, with given handles and varying width and bank. It
 * never folds. Knots are about 20 m apart and the track is about 10 m wide, at any count from 8. */
void bench_circuit(trk_knot *knots, size_t count);

enum { BENCH_CORNERED_KNOTS = 56 };

/* The true shape of a race track, for files to be traced from: closed, flat and about 5 km long,
 * with given handles. Its spans are a corner and a straight in turn, and the first is a hairpin. */
void bench_cornered_circuit(trk_knot knots[BENCH_CORNERED_KNOTS], double hairpin_radius);

#define BENCH_METRES_PER_DEGREE 111195.0 /* for laying a circuit on the equator */

#endif
