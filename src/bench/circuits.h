/* The two built-in tracks, which are made at any size. Neither crosses itself. */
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

#endif
