/* The few solids that all models are put together from. Each is closed, and faces outwards however
 * its points are listed. */
#ifndef TRACK_MODELS_SOLIDS_H
#define TRACK_MODELS_SOLIDS_H

#include <trackmesh/models.h>

enum { MAX_RING_POINTS = 12 };

typedef struct modeller {
    trk_model *model;
    uint8_t material; /* of the solids that follow */
    bool mirrored;    /* each also gets a twin on the other side of y = 0 */
} modeller;

/* The solid between two flat, convex rings of `count` points, which are joined one to one. */
void tm_model_loft(const modeller *to, const trk_vec3 *first, const trk_vec3 *second, int count);

void tm_model_box(const modeller *to, trk_vec3 low, trk_vec3 high);

/* A square bar, whose thickness goes from that at its start to that at its end. */
void tm_model_bar(const modeller *to, trk_vec3 start, trk_vec3 end, double start_thickness,
                  double end_thickness);

/* A rectangle across the X axis, centred on y = 0, which may be narrower at its top. */
typedef struct model_rib {
    double x, bottom, top;
    double bottom_width, top_width;
} model_rib;

/* The solid that runs through these ribs. */
void tm_model_hull(const modeller *to, const model_rib *ribs, size_t count);

typedef struct model_circle {
    double along, radius;
    uint8_t material; /* from here to the next circle */
} model_circle;

typedef struct model_lathe {
    trk_vec3 base, axis; /* the axis is a unit vector */
    int sides;
    double roughness; /* a share of the radius. A rough solid has flat facets, as foliage does. */
} model_lathe;

/* The solid of revolution through these circles, which run the way of the axis. It is closed where
 * a circle has no radius. */
void tm_model_turn(const modeller *to, model_lathe lathe, const model_circle *circles,
                   size_t count);

#endif
