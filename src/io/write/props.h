/* The props of an export, a row at a time. */
#ifndef IO_WRITE_PROPS_H
#define IO_WRITE_PROPS_H

#include "io/write/looks.h"

typedef struct placed_row {
    const trk_prop_row *row;
    const trk_prop *props;
    size_t count;        /* at least 1 */
    size_t first_number; /* among the props of the whole file */
} placed_row;

typedef bool row_visitor(void *context, const placed_row *placed);

/* Visits each of a path's rows that has any props, and adds their number to `*total`. Errors: the
 * visitor's, LIMIT, MEMORY. */
bool tm_visit_prop_rows(const writing *to, size_t path, size_t *total, row_visitor *visit,
                        void *context);

/* The material of a model's triangle. */
static inline uint8_t material_of_triangle(const trk_model *model, size_t triangle) {
    return model->vertices[model->indices[3 * triangle]].material;
}

static inline size_t count_triangles_of(const trk_model *model, size_t material) {
    size_t count = 0;
    for (size_t i = 0; i < model->triangle_count; i++)
        count += material_of_triangle(model, i) == material;
    return count;
}

/* In obj_models.c. The first refuses a track with too many, before anything is printed. The second
 * prints them, after so many positions and normals. Errors: LIMIT, MEMORY. */
bool tm_obj_check_models(const writing *to);
bool tm_obj_print_models(const writing *to, look_list *looks, size_t positions, size_t normals);

#endif
