/* The CSV that `pick` and `view --print-picks` print. */
#include "cli/pick_row.h"

#include "cli/points.h"

void pick_print_header(void) {
    puts(PICK_COLUMNS);
}

void pick_print_fields(size_t path, const trk_location *location) {
    points_print_length(location->x, ',');
    points_print_length(location->y, ',');
    printf("%d,%zu,", location->hit, path);
    points_print_length(location->s, ',');
    points_print_length(location->d, ',');
    points_print_length(location->z, ',');
    points_print_length(location->margin, ',');
    if (location->hit)
        printf("%zu", location->triangle);
}

void pick_print_row(size_t path, const trk_location *location) {
    pick_print_fields(path, location);
    putchar('\n');
}
