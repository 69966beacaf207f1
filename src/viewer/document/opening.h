/* From files to a meshed track and the laps to lay on it. It touches nothing that is shown, so it
 * can run on any thread, and a failure loses nothing.
 *
 * A log is no track to look at: its laps would be meshed over each other, on stilts of GPS
 * altitude. So if the files are logs, the track is made from the best lap, and they become lines on
 * it. */
#ifndef VIEWER_DOCUMENT_OPENING_H
#define VIEWER_DOCUMENT_OPENING_H

#include "study/comparison.h"
#include "viewer/document/document.h"

typedef struct input_file {
    const char *name;
    const trk_read_desc *options; /* may be NULL; it must outlast the result, for reloading */
    bool is_growing;              /* its last row may be half written, and is then left out */
} input_file;

typedef struct opening_desc {
    const input_file *files;
    size_t file_count;
    size_t track_count; /* so many of the first are joined as the track; the rest are lines */

    const trk_shape_desc *shape; /* may be NULL */
    trk_mesh_desc mesh;
    bool finds_laps;          /* the files may be logs; none of them is then a line */
    const trk_origin *origin; /* of the track that is shown, if only lines are read */

    /* All optional. They are called on the thread that does the work. */
    void (*on_notice)(const char *text);
    void (*on_step)(void *context, const char *verb, const char *file); /* `file` may be "" */
    trk_progress progress;                                              /* of that step */
    trk_cancel_check *cancelled;
} opening_desc;

/* What is needed to notice that a line has changed, and to read it again. */
typedef struct watched_line {
    watched_file from;
    const trk_read_desc *options;
} watched_line;

typedef struct opened_files {
    document doc; /* zeroed if no track was asked for */
    watched_line *lines;
    size_t line_count;
    trk_track **logs; /* one for each line, until `laps` takes them */
    comparison *laps; /* NULL unless the track was made from it, or until compare_lines */
} opened_files;

/* On failure there is nothing to close. */
bool open_files(const opening_desc *desc, opened_files *opened, trk_error *error);

/* Finds the laps in the lines, unless that has been done. `track` and `gate` may be NULL. */
bool compare_lines(opened_files *opened, const trk_meshed *track, const double *gate,
                   trk_error *error);

/* Frees whatever has not been moved out and zeroed. */
void opened_files_close(opened_files *opened);

/* Makes a document of a track from elsewhere, which it takes. `file` is where that came from, or
 * NULL. `doc` is zeroed, or holds a document, which this one replaces. */
bool document_adopt(document *doc, trk_track *track, const char *file, const trk_mesh_desc *meshing,
                    trk_error *error);

/* Moves the track of `read_again` into `doc`, which goes on protecting the files that it knows. */
void document_take_reloaded(document *doc, document *read_again);

/* A line has no use for a width, or for being a loop. */
static inline bool notice_concerns_line(trk_notice_kind kind) {
    return kind != TRK_NOTICE_GUESSED_WIDTH && kind != TRK_NOTICE_GUESSED_CLOSURE;
}

#endif
