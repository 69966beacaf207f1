/* Reading tracks from text, and scratch files, for the tests of libtrackmesh-io. */
#ifndef TESTS_IO_TRACKS_H
#define TESTS_IO_TRACKS_H

#include <string.h>
#include <trackmesh/io.h>
#include <trackmesh/trackmesh.h>

#include "base/array.h"
#include "support/test.h"

#define DEGREES (PI / 180)
#define EXAMPLES SOURCE_DIR "/examples/"
#define SEEDS SOURCE_DIR "/tests/fuzz/seeds/"

/* These fail the test, with the library's message, if the track cannot be read. */
trk_track *read_text(const char *text, const trk_read_desc *desc);
trk_track *read_file(const char *file, const trk_read_desc *desc);

typedef struct refusal {
    const char *text;
    const char *message; /* a part of it */
} refusal;

void assert_message(const trk_error *error, trk_status status, const char *part);
void assert_refused(const char *text, const trk_read_desc *desc, trk_status status,
                    const char *part);
void assert_all_refused(const refusal *cases, size_t count);
bool has_notice(const trk_track *track, const char *part);

trk_path_desc path_of(const trk_track *track, size_t index);
const double *channel_of(const trk_track *track, size_t index, const char *name);

trk_channel_meaning meaning_of(const trk_track *track, const char *name);

/* The name of the first path's channel with this role, or "". */
const char *channel_with_role(const trk_track *track, trk_channel_role role);

/* The largest value of the first path's speed, in metres a second. */
double top_speed(const trk_track *track);

/* Of the curves of all paths. */
double curve_length(const trk_track *track);

/* A text that grows. Starts as zeros; free its bytes. */
typedef struct growing_text {
    char *bytes;
    size_t size, capacity;
} growing_text;

__attribute__((format(printf, 2, 3))) void append(growing_text *text, const char *format, ...);

/* Along straight lines between the knots of every path, with the step that closes a loop. */
double polyline_length(const trk_track *track, bool in_plan);

/* `head`, then `count` times `piece`, then `tail`. Free the result. */
char *repeat(const char *head, const char *piece, size_t count, const char *tail);

/* A file's bytes, with a zero after them. Free the result. `size` may be NULL. */
char *load(const char *file, size_t *size);
void store(const char *file, const char *text);

/* Saves the track and loads the file. */
char *written(trk_track *track, const char *file, const trk_write_desc *desc, size_t *size);

/* A group's set-up and tear-down, which make an empty folder the current one. */
int enter_scratch(void **state);
int leave_scratch(void **state);

#endif
