/* Props: rows of named objects along a path, such as posts, lamps or a starting grid. They are
 * placed from the path's mesh when asked for, so they follow edits. */
#ifndef TRACKMESH_PROPS_H
#define TRACKMESH_PROPS_H

#include <trackmesh/mesh.h>
#include <trackmesh/models.h>

#define TRK_MAX_PROP_ROWS 1024 /* of a path */
#define TRK_MAX_PROPS 1000000  /* in a row, and in an export */

struct trk_ground;
struct trk_meshed;

typedef struct trk_prop_row {
    const char *name;
    double spacing; /* along the centre line; 0 is a single prop, at `from` */
    /* The range of s, with its ends. A negative one counts from the path's end, and so does a `to`
     * of 0. On a loop, the range may pass the start. */
    double from, to;
    trk_anchor anchor;
    bool upright;          /* it stands vertical, whatever the bank and the slope */
    double across, up;     /* from the anchor; `across` is positive to the left */
    double turn;           /* about its own up, to the left from facing forwards */
    const char *user_keys; /* optional: see track.h */
    /* Optional. Lamps, trees and buildings are always upright, each tree has a size and a turn of
     * its own, and a gantry or a cross-tie fits the road where it stands. */
    trk_model_kind model;
    double scale; /* 0 is 1 */
    double
        scatter; /* each lies up to this much further out, at random, as the trees of a wood do */
} trk_prop_row;

typedef struct trk_prop {
    double s;
    trk_vec3 position;
    trk_vec3 forward, left, up; /* unit vectors */
    /* A model's (x, y, z) is at position + scale * (x * forward + y * left + z * up). */
    double scale;
    /* It has a model and is beside its road's profile, so it belongs on the ground. Until
     * trk_props_settle puts it there, it is level with the profile's edge. */
    bool is_off_road;
} trk_prop;

/* Places a valid row along a mesh. Writes at most `capacity` props, and returns how many the row
 * has, or TRK_MAX_PROPS + 1 if that is less. */
TRK_API size_t trk_props_place(const trk_mesh *mesh, const trk_prop_row *row, trk_prop *props,
                               size_t capacity);

/* The same on the path at `index` of a meshed track, with the heights that its junctions give.
 * Those that would stand on another road, or across its mouth, are left out. So are those off
 * the road whose models would stand close to one, at any height. */
TRK_API size_t trk_meshed_place_props(const struct trk_meshed *meshed, size_t index,
                                      const trk_prop_row *row, trk_prop *props, size_t capacity);

/* Stands those of a row's props that are off the road on the ground, or `up` above it. */
TRK_API void trk_props_settle(const struct trk_ground *ground, const trk_prop_row *row,
                              trk_prop *props, size_t count);

#endif
