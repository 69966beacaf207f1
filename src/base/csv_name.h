/* A user's text in the header of a CSV file. */
#ifndef BASE_CSV_NAME_H
#define BASE_CSV_NAME_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Prints a comma and the cell `name (unit)suffix`. The unit is left out if it is empty or the name
 * has one. A spreadsheet would run a name that starts as a formula does, so that gets a '. */
static inline void print_csv_name(FILE *stream, const char *name, const char *unit,
                                  const char *suffix) {
    bool has_unit = *unit && !strpbrk(name, "([");
    bool quoted = strpbrk(name, ",\"\r\n") || (has_unit && strpbrk(unit, ",\"\r\n"));
    const char *parts[] = {name, " (", unit, ")"};
    fprintf(stream, ",%s%s", quoted ? "\"" : "", *name && strchr("=+-@\t\r", *name) ? "'" : "");
    for (int part = 0; part < (has_unit ? 4 : 1); part++) {
        for (const char *at = parts[part]; *at; at++) {
            if (*at == '"')
                fputc('"', stream);
            fputc(*at, stream);
        }
    }
    fprintf(stream, "%s%s", suffix, quoted ? "\"" : "");
}

#endif
