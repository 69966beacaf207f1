/* What the upload benchmark concludes from its results. */
#ifndef BENCH_UPLOAD_NOTES_H
#define BENCH_UPLOAD_NOTES_H

#include "bench/results.h"

/* The method that is the default or chosen strategy with the packed layout. */
#define UPLOAD_PACKED "packed"

/* Adds the ratios of the packed layout to `strategy`, at the largest size of the workload. */
void upload_note_packing(bench_results *results, const char *workload, const char *strategy);

/* Puts the strategies among rows of one workload and size first, by their mean frame, and gives
 * each its rate as a share of the best plain transfer's. */
void upload_rank(bench_result *rows, size_t count);

/* Recommends the strategy with the least mean frame over the workload's sizes, if several ran. */
void upload_recommend(bench_results *results, const char *workload);

#endif
