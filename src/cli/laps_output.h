/* What `trackmesh laps` prints. `names` are those of the logs. */
#ifndef CLI_LAPS_OUTPUT_H
#define CLI_LAPS_OUTPUT_H

#include <trackmesh/laps.h>

int print_laps_json(const trk_laps_info *info, const char *const *names);
void print_laps_table(const trk_laps_info *info, const char *const *names, size_t log_count,
                      bool in_degrees);

/* CSV of two laps. With `with_units`, each channel's name states its unit. */
void print_delta(const trk_comparison *table, bool with_units);
void print_corners(const trk_comparison *table);

#endif
