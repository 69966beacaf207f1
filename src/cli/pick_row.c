/* The CSV that `pick` and `view --print-picks` print. */
#include "cli/pick_row.h"

#include "cli/points.h"

void pick_print_header(void) {
    puts(PICK_COLUMNS);
}

char *pick_put_fields(char *at, size_t path, const trk_location *location) {
    at = put_length(put_length(at, location->x), location->y);
    at = PUT_LITERAL(put_whole(at, location->hit), ",");
    at = PUT_LITERAL(put_whole(at, path), ",");
    at = put_length(put_length(at, location->s), location->d);
    at = put_length(put_length(at, location->z), location->margin);
    return PUT_LITERAL(location->hit ? put_whole(at, location->triangle) : at, ",");
}

void pick_print_row(size_t path, const trk_location *location) {
    char text[ANSWER_BYTES];
    points_print_row(text, pick_put_fields(text, path, location));
}
