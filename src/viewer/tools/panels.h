/* The side panel's sections that edit. */
#ifndef VIEWER_TOOLS_PANELS_H
#define VIEWER_TOOLS_PANELS_H

#include "viewer/tools/tools.h"

/* selection_panel.c */
void show_tool_section(tools *t);
void show_selection_section(tools *t);

/* path_panel.c */
void show_path_section(tools *t);
void show_mesh_section(tools *t);

#endif
