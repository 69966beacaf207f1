/* The options that `view` and `render` share. */
#ifndef CLI_PICTURE_H
#define CLI_PICTURE_H

#include "cli/options.h"
#include "render/scene.h"

/* Rows for a command's table of options. */
/* clang-format off */
#define PICTURE_OPTIONS                                                                            \
    {"size", "WxH", "the picture's size (default 1280x720)"},                                      \
    {"view", "orbit|top", "in perspective (default), or from above with X to the right"},          \
    {"strategy", "NAME", "how vertices are uploaded"},                                             \
    {"line", "FILE", "draw a racing line or a logged lap on the track"},                           \
    {"channel", "NAME", "what colours the line (default: speed if it has one, else margin)"},      \
    {"color", "NAME", "colour the track by curvature, height, bank or width"},                     \
    {"show", "LIST", "any of wireframe,normals,sections"},                                         \
    {"mark", "X,Y", "show the pick at this point"}
/* clang-format on */

typedef struct picture_options {
    int width, height;
    camera_mode view;
    const gpu_strategy *strategy; /* this and the next two are NULL if not given */
    const char *line;
    const char *channel;
    scene_look look;
    bool marked;
    double mark[2];
} picture_options;

bool picture_parse(const arguments *args, picture_options *picture, trk_error *error);

/* The index of the channel that --channel names, or else the lap's default. */
bool picture_channel(const picture_options *picture, const lap *line, size_t *channel,
                     trk_error *error);

#endif
