/* The inside of a meshed track. It knows each path by the id that the track gave it. */
#ifndef TRACK_SURFACE_MESHED_H
#define TRACK_SURFACE_MESHED_H

#include <trackmesh/meshed.h>

#include "geom/box_tree.h"
#include "platform/pool.h"
#include "track/change_log.h"
#include "track/surface/surface.h"

typedef struct mesh_totals {
    double length;
    size_t sections, vertices, triangles, chunks, memory;
} mesh_totals;

typedef struct meshed_path {
    trk_mesh *mesh; /* NULL while the id is unused */
    size_t index;
    double start;      /* the s of its first knot, which only the public calls add */
    uint64_t inserted; /* the track's revision that made the path, which tells it from others that
                          have had its id */
    uint64_t created;  /* the meshed track's revision that made the mesh */
    uint64_t mesh_revision;
    mesh_totals totals; /* as they are counted in the whole's */
} meshed_path;

struct trk_meshed {
    trk_track *track;
    trk_mesh_desc options;
    trk_allocator allocator;

    struct pool pool;
    trk_host mesh_host; /* lends the pool to each mesh */
    bool pool_is_busy;  /* with many meshes at once, so each does its own tasks itself */

    meshed_path *paths; /* by id */
    size_t id_count, id_capacity;
    uint32_t *ids; /* by index */
    size_t path_count, index_capacity;

    uint64_t track_revision; /* that it has caught up with */
    change_log changes;
    box_tree boxes;
    surface surface;
    mesh_totals totals;
    double coarsest_step; /* of any lattice that it has held */
};

/* Makes room for the ids and indices below these counts. */
bool tm_meshed_reserve(trk_meshed *meshed, size_t id_count, size_t path_count);

/* Takes note that the mesh with this id is new, has changed or is gone. Settle the boxes after. */
void tm_meshed_note_change(trk_meshed *meshed, uint32_t id, uint64_t revision);

bool tm_meshed_is_up_to_date(const trk_meshed *meshed);

/* trk_meshed_update, which also reports to `desc` and may be cancelled by it. */
bool tm_meshed_catch_up(trk_meshed *meshed, const trk_meshed_desc *desc, trk_error *error);

/* The location on whichever path gives (x, y) the greatest margin, hit or not. `journeys` holds a
 * journey's last location on each path, by index, at first with an s of NaN. They are followed and
 * brought up to date. */
trk_location tm_meshed_locate_widest(const trk_meshed *meshed, double x, double y,
                                     trk_location *journeys);

#endif
