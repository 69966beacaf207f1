#include "io/write/json_printing.h"

#include <float.h>

#include "base/fail.h"
#include "io/json/file_names.h"
#include "io/json/json.h"

void tm_print_numbers(FILE *stream, const char *lead, const double *values, size_t count) {
    fputs(lead, stream);
    fputc('[', stream);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", stream);
        if (isfinite(values[i]))
            tm_print_exact(stream, values[i]);
        else
            fputs("null", stream);
    }
    fputc(']', stream);
}

void tm_print_number(FILE *stream, const char *lead, double value) {
    fputs(lead, stream);
    tm_print_exact(stream, value);
}

/* These many digits survive the trip to radians and back. */
void tm_print_degrees(FILE *stream, const char *lead, double radians) {
    if (fabs(radians) > DBL_MIN)
        fprintf(stream, "%s%.*g", lead, DBL_DIG, radians / RADIANS_PER_DEGREE);
}

bool tm_print_text(const writing *to, const char *lead, const char *text) {
    char *valid = tm_text_copy_with(to->allocator, text);
    fputs(lead, to->stream);
    bool done = valid ? tm_json_print_text(to->stream, valid, to->error) : fail_memory(to->error);
    tm_release(to->allocator, valid);
    return done;
}

bool tm_print_file_name(const writing *to, const char *lead, const char *name) {
    file_name room;
    return tm_print_text(to, lead, tm_file_name_relative(to->file, name, &room));
}
