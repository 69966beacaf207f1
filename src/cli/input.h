/* Opening the tracks that a command names. Notices and progress go to standard error. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/shape.h"

/* What messages call the file. */
const char *input_name(const char *file);

/* shape_parse, with the folder of --textures-from. Call shape_free afterwards, whatever the result.
 */
bool input_parse_options(const arguments *args, shape_options *shape, trk_error *error);

/* The file that --profile names, or NULL. */
const char *input_profile_file(const arguments *args);

/* Fails if a file that the command is to write is one that it is to read. The operands from
 * `first_operand` on count as such. */
bool input_check_outputs(const arguments *args, size_t first_operand, trk_error *error);

/* Reads a track as the shape options say. To open several files in one geographic frame, pass the
 * `origin` of the first that has one; else NULL. */
trk_track *input_read_track(const char *file, const shape_options *shape, const trk_origin *origin,
                            trk_error *error);

/* Reads a racing line or a logged lap, to which the shape options do not apply. `columns` is the
 * value of --line-columns, or NULL. */
trk_track *input_read_points(const char *file, const char *columns, const trk_origin *origin,
                             trk_error *error);

/* Meshes a track that was read from `file`. */
trk_meshed *input_mesh(const char *file, trk_track *track, const shape_options *shape,
                       trk_error *error);

typedef struct opened_track {
    trk_track *track;
    trk_meshed *meshed;
} opened_track;

/* Reads and meshes `file` by the shape options in `args`. On failure there is nothing to close. */
bool input_open(const arguments *args, const char *file, opened_track *opened, trk_error *error);
void input_close(opened_track *opened);

#endif
