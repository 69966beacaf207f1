/* The steps between a wish and its fulfilment, which the dialogs take one at a time. */
#ifndef VIEWER_FILES_REQUESTS_H
#define VIEWER_FILES_REQUESTS_H

#include "viewer/files/files.h"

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

bool export_to(files *f, const char *file, trk_error *error);

#endif
