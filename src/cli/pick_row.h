/* The CSV that `pick` and `view --print-picks` print on standard output. */
#ifndef CLI_PICK_ROW_H
#define CLI_PICK_ROW_H

#include <trackmesh/query.h>

#define PICK_COLUMNS "x,y,hit,path,s,d,z,margin,triangle"

/* As a point_task's put_answer. */
char *pick_put_fields(char *at, size_t path, const trk_location *location);

void pick_print_header(void);
void pick_print_row(size_t path, const trk_location *location);

#endif
