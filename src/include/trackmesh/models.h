/* Models: small built-in meshes for props and cars, made from code. */
#ifndef TRACKMESH_MODELS_H
#define TRACKMESH_MODELS_H

#include <trackmesh/profile.h>

#define TRK_MAX_MODEL_VERTICES 2048
#define TRK_MAX_MODEL_TRIANGLES 1024

/* Each is in metres and stands on its origin, with X forwards, Y to the left and Z up. Those that
 * stand on the ground reach a little below it, so that no gap shows on a slope. */
typedef enum trk_model_kind {
    TRK_MODEL_NONE, /* has no triangles */
    TRK_MODEL_LAMP, /* 8 m high; its arm reaches forwards */
    TRK_MODEL_POST,
    TRK_MODEL_CONE,
    TRK_MODEL_TYRE_STACK, /* 0.7 m across */
    TRK_MODEL_TREE,
    TRK_MODEL_PINE,
    TRK_MODEL_GANTRY,     /* spans a road; a prop is scaled to its road's width */
    TRK_MODEL_GRID_SLOT,  /* the paint round the nose of a car */
    TRK_MODEL_CROSS_TIE,  /* joins the pipes of TRK_PROFILE_RAILS; a prop is scaled to them */
    TRK_MODEL_GARAGE,     /* 12 m wide. The origin of a building is in the middle of its front. */
    TRK_MODEL_GRANDSTAND, /* 24 m wide */
    TRK_MODEL_HOUSE,      /* 10 m wide */
    TRK_MODEL_CAR,        /* 4.4 m by 1.9 m, with its origin midway between the wheels */
    TRK_MODEL_KINDS
} trk_model_kind;

/* The material of a car's body, which is meant to be given its driver's colour. */
enum { TRK_MODEL_PAINT = 0 };

typedef struct trk_model_vertex {
    float position[3], normal[3];
    uint8_t colour[3]; /* its material's, in sRGB */
    uint8_t material;  /* see trk_model_material; the same at a triangle's three corners */
} trk_model_vertex;

typedef struct trk_model {
    size_t vertex_count, triangle_count;
    double radius; /* no vertex is farther from the origin */
    trk_model_vertex vertices[TRK_MAX_MODEL_VERTICES];
    uint16_t indices[3 * TRK_MAX_MODEL_TRIANGLES]; /* counter-clockwise from outside */
} trk_model;

/* An unknown kind is made as TRK_MODEL_NONE. */
TRK_API void trk_model_make(trk_model_kind kind, trk_model *model);

/* The name of a kind, such as "none" or "tyre_stack", or NULL past the last. The text is static. */
TRK_API const char *trk_model_name(trk_model_kind kind);

/* The material of this number, which all models share, or NULL past the last. It is static. */
TRK_API const trk_material *trk_model_material(size_t number);

#endif
