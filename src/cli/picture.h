/* The options that `view` and `render` share. */
#ifndef CLI_PICTURE_H
#define CLI_PICTURE_H

#include "cli/shape.h"
#include "render/chart/chart.h"
#include "render/scene.h"

/* Rows for a command's table of options. */
/* clang-format off */
#define PICTURE_OPTIONS                                                                            \
    {"size", "WxH", "the picture's size (default 1280x720)"},                                      \
    {"view", "orbit|top|side|ride", "in perspective (default), from above, level, or as a driver"}, \
    {"quality", "plain|full", "full has shadows and fine detail; plain is quicker"},               \
    {"strategy", "NAME", "how vertices are uploaded"},                                             \
    {"line", "FILE", "draw a racing line or a log on the track; may be repeated"},                 \
    {"line-columns", "NAMES", "--columns, for the lines"},                                         \
    {"laps", "LIST", "the laps to compare, such as best,3; or all, or none"},                      \
    {"channel", "NAME", "what colours the line (default: speed if it has one, else margin)"},      \
    {"chart", "LIST", "its rows: delta, channels, or what --color takes; or none"},                \
    {"color", "NAME", "colour the track by curvature, height, bank or width"},                     \
    {"show", "LIST", "any of wireframe,normals,sections"},                                         \
    {"mark", "X,Y", "show the pick at this point"}
/* clang-format on */

enum { MAX_LINES = 64 };

/* Each pointer is NULL if its option is not given. */
typedef struct picture_options {
    int width, height;
    camera_mode view;
    bool has_view, has_quality; /* they were given */
    const gpu_strategy *strategy;
    const char *lines[MAX_LINES];
    size_t line_count;
    const char *line_columns;
    const char *laps;
    const char *channel;
    const char *chart;
    scene_look look;
    bool marked;
    double mark[2];
} picture_options;

bool picture_parse(const arguments *args, picture_options *picture, trk_error *error);

/* Whether --laps says to take logs as they are, and not lap by lap. */
bool picture_wants_no_laps(const picture_options *picture);

/* Whether the options let logs that are given alone be shown as laps. One that shapes or inspects a
 * track says that they are meant as a track. */
bool picture_may_show_laps(const picture_options *picture, const shape_options *shape);

/* Lays on `track` what --laps names, or else what suits, and colours it by --channel. */
bool picture_choose_laps(const picture_options *picture, comparison *laps, const trk_meshed *track,
                         trk_error *error);

/* Gives a chart the rows that --chart names, or else those that suit the chosen laps. `laps` may be
 * NULL. */
bool picture_choose_rows(const picture_options *picture, const comparison *laps, chart *graph,
                         trk_error *error);

#endif
