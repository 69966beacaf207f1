/* Which road is at a point, as a program built on GEOS would find it: an STRtree over the roads'
 * outlines, and then a test of each candidate's prepared polygon. */
#ifndef BENCH_WHOLE_STRTREE_H
#define BENCH_WHOLE_STRTREE_H

#include <trackmesh/meshed.h>

#include "bench/pick/peer.h"

typedef struct strtree strtree;

/* The paths are ribbons, and `points` outlive the result. Errors: SYSTEM if GEOS is not there. */
strtree *strtree_create(const trk_meshed *roads, const bench_points *points, trk_error *error);
void strtree_destroy(strtree *index);

/* An answer is a path's index, or PEER_MISS. */
peer_answer strtree_answer;

#endif
