/* The shape options, which every command that reads a track takes. */
#ifndef CLI_SHAPE_H
#define CLI_SHAPE_H

#include <trackmesh/io.h>

#include "cli/options.h"

/* `read` points into the struct, so it must not be moved. */
typedef struct shape_options {
    trk_read_desc read;
    trk_mesh_desc mesh; /* without a profile: each path has its own */
    trk_curve curve;
    trk_frame frame;
    trk_profile *profile; /* NULL without --profile */
} shape_options;

extern const command_option shape_option_table[];

/* The names of trk_isa's values. */
extern const char *const isa_names[];

/* Call shape_free afterwards, whatever the result. */
bool shape_parse(const arguments *args, shape_options *shape, trk_error *error);
void shape_free(shape_options *shape);

#endif
