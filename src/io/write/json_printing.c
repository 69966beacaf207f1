#include "io/write/json_printing.h"

#include <assert.h>

#include "base/digits.h"
#include "base/fail.h"
#include "io/json/file_names.h"
#include "io/json/json.h"

char *tm_put_numbers(char *at, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        at = i ? PUT_LITERAL(at, ", ") : at;
        at = isfinite(values[i]) ? tm_put_exact(at, values[i]) : PUT_LITERAL(at, "null");
    }
    return at;
}

void tm_print_numbers(FILE *stream, const char *lead, const double *values, size_t count) {
    char text[3 * NUMBER_BYTES];
    assert(count <= 3);
    fprintf(stream, "%s[%.*s]", lead, (int)(tm_put_numbers(text, values, count) - text), text);
}

void tm_print_number(FILE *stream, const char *lead, double value) {
    fputs(lead, stream);
    tm_print_exact(stream, value);
}

char *tm_put_degrees(char *at, const char *lead, double radians) {
    return fabs(radians) > DBL_MIN ? tm_put_rounded(stpcpy(at, lead), radians / RADIANS_PER_DEGREE)
                                   : at;
}

void tm_print_degrees(FILE *stream, const char *lead, double radians) {
    char text[2 * NUMBER_BYTES];
    fwrite(text, 1, (size_t)(tm_put_degrees(text, lead, radians) - text), stream);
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
