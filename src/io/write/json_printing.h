/* The pieces that .track.json is printed from. `lead` is text that goes before a value. */
#ifndef IO_WRITE_JSON_PRINTING_H
#define IO_WRITE_JSON_PRINTING_H

#include "io/write/writing.h"

/* With commas between them. NaN and infinity, which JSON lacks, become null. */
char *tm_put_numbers(char *at, const double *values, size_t count);

/* An array of up to three. */
void tm_print_numbers(FILE *stream, const char *lead, const double *values, size_t count);
void tm_print_number(FILE *stream, const char *lead, double value);

/* Both give nothing for 0. The lead is short. */
char *tm_put_degrees(char *at, const char *lead, double radians);
void tm_print_degrees(FILE *stream, const char *lead, double radians);

/* A string, with '?' for each byte that is not UTF-8. Errors: MEMORY. */
bool tm_print_text(const writing *to, const char *lead, const char *text);

/* The same for the name of a file, which is made relative to the one being written. */
bool tm_print_file_name(const writing *to, const char *lead, const char *name);

/* In profile_json.c. `user_keys` may be NULL. */
bool tm_print_profile(const writing *to, const trk_profile *profile, const char *user_keys);

#endif
