/* The shape options, which every command that reads a track takes. */
#ifndef CLI_SHAPE_H
#define CLI_SHAPE_H

#include <trackmesh/io.h>

#include "cli/options.h"

/* `read` and `reshape` point into the struct, so it must not be moved. */
typedef struct shape_options {
    trk_read_desc read;
    trk_shape_desc reshape;
    trk_mesh_desc mesh; /* without a profile: each path has its own */
    trk_curve curve;
    trk_frame frame;
    trk_heights heights;
    double gate[2], fit, junction_radius;
    trk_profile *profile; /* NULL without --profile */
} shape_options;

extern const command_option shape_option_table[];

/* The names of trk_isa's values. */
extern const char *const isa_names[];

/* Call shape_free afterwards, whatever the result. */
bool shape_parse(const arguments *args, shape_options *shape, trk_error *error);
void shape_free(shape_options *shape);

/* Whether there is a step other than scaling. */
bool shape_changes_form(const trk_shape_desc *steps);

/* Takes the steps that follow reading, on a track that was read with `shape->read`. */
bool shape_apply(trk_track *track, const shape_options *shape, trk_error *error);

/* Reads a lap's number, or "best" as TRK_BEST_LAP, which the character `end` must follow. */
bool shape_scan_lap(const char *text, char end, size_t *lap);

#endif
