/* Keeping the window's recovery file, and offering one that an earlier window left behind. */
#ifndef VIEWER_FILES_SAFETY_H
#define VIEWER_FILES_SAFETY_H

#include "viewer/files/files.h"

/* Returns whether there is something new to draw. */
bool safety_update(files *f, double now);

/* For a document that has just been opened, which may be the work that was offered. */
void safety_reset(files *f);

/* Unsaved work stays in its recovery file, unless the user has thrown it away. */
void safety_close(files *f);

void show_recovery_offer(files *f);
void restore_offered_work(files *f);

#endif
