/* What the files of this folder call in each other. The rest of the viewer has files.h. */
#ifndef VIEWER_FILES_INTERNAL_H
#define VIEWER_FILES_INTERNAL_H

#include "viewer/files/files.h"

/* ---- requests.c: the steps of a request, which the dialogs take one at a time ---- */

bool is_picture_name(const char *name);

void open_dialog(files *f, dialog_kind kind);

/* Carries the wish out now or, with unsaved changes, asks first. */
void request(files *f, intent wish);
void carry_out_request(files *f);
void cancel_request(files *f);

/* Once the track is saved, these carry out the wish that was waiting. If saving would lose
 * something, the first two ask instead, and the third follows if the user agrees. */
void save(files *f);
bool save_to(files *f, const char *file, trk_error *error);
void save_anyway(files *f);

/* ---- export.c: the export dialog's formats and options ---- */

bool is_export_name(const char *name);

/* The ending for a name that has none. */
const char *export_ending(const files *f);
void show_export_formats(files *f);
void show_export_options(files *f);
bool export_to(files *f, const char *file, trk_error *error);

/* ---- dialogs.c ---- */

/* Replaces what follows the last dot of a name, where .track.json counts as one ending. */
void set_suffix(char name[PATH_MAX], const char *suffix);

/* ---- unsaved_work.c: this window's recovery file, and those that others left behind ---- */

/* Returns whether there is something new to draw. */
bool unsaved_work_update(files *f, double now);

/* For a document that has just been opened, which may be the work that was offered. */
void unsaved_work_reset(files *f);

/* Unsaved work stays in its recovery file, unless the user has thrown it away. */
void unsaved_work_close(files *f);

void show_recovery_offer(files *f);
void restore_offered_work(files *f);

#endif
