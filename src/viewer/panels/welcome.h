/* The card that the viewer opens with when it is given no file, and the one it shows while a large
 * file is read. */
#ifndef VIEWER_PANELS_WELCOME_H
#define VIEWER_PANELS_WELCOME_H

#include "viewer/document/loader.h"
#include "viewer/edit/state_folder.h"
#include "viewer/files/files.h"

/* At the top left of `area`. Returns false if the user has closed it. */
bool show_welcome(files *f, recent_files *recent, ui_rect area);

/* A dialog. Its button and Esc cancel the loader. */
void show_progress(loader *reading, const event *input);

#endif
