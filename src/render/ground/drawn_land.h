/* A landscape on the GPU: its land, and the supports that stand on it. */
#ifndef RENDER_GROUND_DRAWN_LAND_H
#define RENDER_GROUND_DRAWN_LAND_H

#include "render/detail/draw_list.h"
#include "render/draw/frame.h"
#include "render/ground/landscape.h"

typedef struct drawn_supports {
    GLuint vertex_array, vertices, indices;
    trk_ground_mesh mesh;
} drawn_supports;

/* Starts as zeros. */
typedef struct drawn_land {
    landscape *land; /* NULL if there is none */
    landscape_info parts;
    trk_ground_info info;
    GLuint vertex_array, vertices;
    index_list listed;
    mirror indices;
    drawn_supports supports[2]; /* piers and steelwork */
} drawn_land;

/* Takes `land` over, sends its vertices, and adds to `bytes_sent`. NULL frees everything. */
void drawn_land_set(drawn_land *drawn, landscape *land, size_t *bytes_sent);

/* Chooses the triangles for a view, and sends what that changes. Errors: MEMORY. */
bool drawn_land_list(drawn_land *drawn, scene_frame *frame, const frustum *sides, trk_error *error);

void drawn_land_draw(const drawn_land *drawn, scene_frame *frame);
void drawn_land_draw_supports(const drawn_land *drawn, scene_frame *frame);

#endif
