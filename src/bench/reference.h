/* A fixed piece of work, whose time says how fast the machine is at this moment.
 *
 * A shared host changes speed from one second to the next, chiefly as another guest starts or stops
 * on the same core. That leaves code that mostly waits as it was, and slows dense arithmetic by
 * four fifths. Real code lies between, so the work is some of each. Stored runs are compared by its
 * time: never change it. */
#ifndef BENCH_REFERENCE_H
#define BENCH_REFERENCE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct bench_reference bench_reference;

/* NULL if memory runs out. */
bench_reference *bench_reference_create(uint32_t most_threads);

/* Accepts NULL. */
void bench_reference_destroy(bench_reference *reference);

/* Microseconds for the work, on this thread; or for as much work again on each of the others. */
double bench_reference_time(bench_reference *reference, bool on_all_threads);

/* The share of `threads` cores that other programs have left no room for, since it was created. A
 * piece of work this short mostly slips between their turns, and so does not show them. */
double bench_reference_share_lost(const bench_reference *reference, uint32_t threads);

#endif
