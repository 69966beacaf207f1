/* Numbers as spreadsheets write them, with either decimal mark. */
#ifndef IO_CSV_NUMBER_H
#define IO_CSV_NUMBER_H

#include <stdbool.h>

typedef enum number_result { NUMBER_READ, NUMBER_INVALID, NUMBER_AMBIGUOUS } number_result;

/* What a file's earlier numbers have shown. Both marks start as 0. */
typedef struct number_style {
    char separator; /* between fields */
    char decimal_mark;
    char group_mark; /* between thousands */
} number_style;

/* A file keeps to one decimal mark. Where "1,234" might be either, it is AMBIGUOUS. */
number_result tm_csv_number(const char *text, number_style *style, double *value);

enum { SPELT_AS_HUNDREDS = 1, SPELT_AS_THOUSANDS = 2, SPELT_AS_DECIMAL = 4 };

/* Which of those a number such as 950, 1.250 or 1.25 is; 0 for any other whole number. */
unsigned tm_number_spelling(const char *text);

/* Whether the text is meant as a number, even one such as "nan" that is then refused. */
bool tm_looks_numeric(const char *text);

#endif
