/* A ground made ready to draw. It makes no GL call, so any thread can make one.
 *
 * A ground has up to 400,000 triangles, and a view needs few of them. Its vertices are put into a
 * tree of clusters. Each view collapses the clusters that would make no difference on screen to one
 * vertex each, and draws the triangles that still have three corners (Luebke and Erikson, 1997).
 * That cannot open a crack, and it sends only indices. */
#ifndef RENDER_GROUND_LANDSCAPE_H
#define RENDER_GROUND_LANDSCAPE_H

#include <trackmesh/ground.h>

struct frustum;
struct index_list;

/* The attributes of land.vert. */
typedef struct land_vertex {
    float position[3]; /* from the ground's origin */
    int8_t normal[3];
    int8_t wildness; /* 0 beside a road, and INT8_MAX far from any */
} land_vertex;

typedef struct landscape landscape;

/* All of it lasts as long as the landscape. */
typedef struct landscape_info {
    const trk_ground *ground;
    const land_vertex *vertices;
    size_t vertex_count;
    const struct placed_model *trees; /* see woods.h */
    size_t tree_count;
} landscape_info;

/* Takes the ground over, even if it fails. Errors: MEMORY. */
landscape *landscape_create(trk_ground *ground, trk_error *error);

/* Accepts NULL. */
void landscape_destroy(landscape *land);

landscape_info landscape_describe(const landscape *land);

/* Replaces `list` with triangles that are within about `pixels` of the land, as this view sees it.
 * Returns false if memory runs out. */
bool landscape_list(landscape *land, const struct frustum *sides, double pixels,
                    struct index_list *list);

#endif
