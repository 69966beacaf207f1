/* The built-in circuits, of which the first two are made at any size. None crosses itself. */
#ifndef BENCH_CIRCUITS_H
#define BENCH_CIRCUITS_H

#include <trackmesh/path.h>

/* A drawn circuit: closed, winding and hilly, with given handles and varying width and bank. It
 * never folds. Knots are about 20 m apart and the track is about 10 m wide, at any count from 8. */
void bench_circuit(trk_knot *knots, size_t count);

enum { BENCH_SECTOR_KNOTS = 350, BENCH_USUAL_SECTORS = 4 };

/* A circuit like the files that people measure or trace: closed and flat, with a knot every 5 m,
 * automatic handles, a little noise, and a hairpin that folds in each sector. `knots` has room for
 * BENCH_SECTOR_KNOTS in each of at least BENCH_USUAL_SECTORS sectors. */
void bench_real_circuit(trk_knot *knots, size_t sector_count);

enum { BENCH_CORNERED_KNOTS = 56 };

/* The true shape of a race track, for files to be traced from: closed, flat and about 5 km long,
 * with given handles. Its spans are a corner and a straight in turn, and the first is a hairpin. */
void bench_cornered_circuit(trk_knot knots[BENCH_CORNERED_KNOTS], double hairpin_radius);

#define BENCH_METRES_PER_DEGREE 111195.0 /* for laying a circuit on the equator */

#endif
