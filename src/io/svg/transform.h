/* The transforms of SVG, and its lists of numbers. */
#ifndef IO_SVG_TRANSFORM_H
#define IO_SVG_TRANSFORM_H

#include <trackmesh/base.h>

/* x' = a x + c y + e, and y' = b x + d y + f. */
typedef struct svg_matrix {
    double a, b, c, d, e, f;
} svg_matrix;

/* Applies `inner` first. */
svg_matrix tm_svg_multiply(svg_matrix outer, svg_matrix inner);

/* Applies a `transform`, which may be a part of a longer text, inside what `matrix` does. Errors:
 * INPUT. */
bool tm_svg_transform(const char *text, size_t length, svg_matrix *matrix, trk_error *error);

static inline trk_vec3 svg_apply(const svg_matrix *m, trk_vec3 point) {
    return (trk_vec3){m->a * point.x + m->c * point.y + m->e,
                      m->b * point.x + m->d * point.y + m->f, 0};
}

const char *tm_svg_skip_separators(const char *text);

/* Reads up to `room` numbers, and moves `text` past them. Returns how many there were. */
size_t tm_svg_numbers(const char **text, double *numbers, size_t room);

#endif
