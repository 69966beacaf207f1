/* A temporary working folder for each test, and the files in it. */
#ifndef VIEWER_SCRATCH_H
#define VIEWER_SCRATCH_H

#include "support/test.h"

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

int scratch_enter(void **state);
int scratch_leave(void **state);

void write_text(const char *file, const char *text);
void append_text(const char *file, const char *text);

/* A file's content, or "" if it is missing. The caller frees it. */
char *read_text(const char *file);

bool file_contains(const char *file, const char *text);
bool files_match(const char *a, const char *b);

#endif
