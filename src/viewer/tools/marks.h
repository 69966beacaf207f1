/* The track's problems, marked in the scene and listed in the side panel. */
#ifndef VIEWER_TOOLS_MARKS_H
#define VIEWER_TOOLS_MARKS_H

#include "viewer/tools/tools.h"

size_t problem_count(const tools *t);

/* Looks at it from close by, and selects the knot nearest to it. */
void go_to_problem(tools *t, size_t index);

/* Whether a problem's mark is at this place. */
bool find_mark(const tools *t, ui_point cursor, size_t *index);

void paint_marks(const tools *t);
void show_problem_section(tools *t);

#endif
