/* Meshed tracks: a mesh for each path of a track, kept in step with it, and queries about all of
 * them at once.
 *
 * A query costs about the same among ten paths as among ten thousand, and an update costs what has
 * changed. Hits and locations name their `path` by its index in the track at the last update.
 *
 * One rule says which path wins at a point, the same as between two passes of one path:
 * 1. a surface that holds the point beats one that is only within the tolerance;
 * 2. then the nearer wins, then the higher, then the smaller |d|, and last the lower index.
 * At a junction, the path whose surface is kept there counts as the higher, and heights are those
 * of the joined surface. If no surface is in reach, the path with the greatest margin is the
 * nearest. */
#ifndef TRACKMESH_MESHED_H
#define TRACKMESH_MESHED_H

#include <trackmesh/query.h>
#include <trackmesh/track.h>

typedef struct trk_meshed_desc {
    trk_mesh_desc mesh; /* each path's own profile is used; a NULL `host` is the track's */
    trk_progress progress;
    trk_cancel_check *cancelled; /* optional; this and `progress` serve the creation only */
} trk_meshed_desc;

/* The counts are sums of each mesh's trk_mesh_info. */
typedef struct trk_meshed_info {
    trk_track *track;
    uint64_t revision; /* rises with every update that changes something */
    size_t path_count;
    size_t id_count; /* every path's id is below this; it never falls */
    double length;
    size_t section_count, vertex_count, triangle_count, chunk_count;
    trk_vec3 min, max; /* a box round every vertex; zero if there is none */
    size_t memory;     /* bytes that it holds, without the track */
    uint32_t threads;
} trk_meshed_info;

/* A path as a renderer follows it. Its id stays while other paths come and go, and may be given to
 * a new path once it is removed. */
typedef struct trk_meshed_path {
    uint32_t id;
    size_t index;
    trk_mesh *mesh;    /* emit from it and query it freely, but leave its updates to the owner */
    uint64_t created;  /* the revision that made the mesh: if this changes, so has the path */
    uint64_t revision; /* that last changed the mesh */
    trk_vec3 min, max; /* a box round every vertex; zero if there is none */
    double start;      /* as trk_track_set_start gave it; add it to a chunk's s */
} trk_meshed_path;

typedef struct trk_meshed trk_meshed;

/* Meshes every path of `track`, which must outlive the result, on one set of threads. `desc` may
 * be NULL. Errors: those of trk_mesh_create; LIMIT if the paths together have more than
 * TRK_MAX_VERTICES; CANCELLED. */
TRK_API trk_meshed *trk_meshed_create(trk_track *track, const trk_meshed_desc *desc,
                                      trk_error *error);

/* Accepts NULL. Needs the track to itself too. */
TRK_API void trk_meshed_destroy(trk_meshed *meshed);

/* Catches up with the track's insertions, removals and splices. Until then, it shows the track as
 * it was. Errors: LIMIT, MEMORY. It is then still whole, though some paths may be newer than
 * others, and the next update tries again. */
TRK_API bool trk_meshed_update(trk_meshed *meshed, trk_error *error);

/* Takes constant time. */
TRK_API trk_meshed_info trk_meshed_describe(const trk_meshed *meshed);

/* The figures of all driving surfaces, added up. The area leaves out what junctions cut away.
 * Visits every section. */
TRK_API trk_measures trk_meshed_measure(const trk_meshed *meshed);

/* The mesh and the id of the path at `index`, which must exist. */
TRK_API trk_mesh *trk_meshed_mesh(const trk_meshed *meshed, size_t index);
TRK_API uint32_t trk_meshed_id(const trk_meshed *meshed, size_t index);

/* Returns false if no path has this id. */
TRK_API bool trk_meshed_find(const trk_meshed *meshed, uint32_t id, trk_meshed_path *path);

/* Lists the ids of the paths that were inserted, changed or removed after the revision `since`, in
 * time that depends on their number alone. A path whose index alone has changed is not listed.
 * Writes at most `capacity` ids, and returns how many there are. */
TRK_API size_t trk_meshed_changes(const trk_meshed *meshed, uint64_t since, uint32_t *ids,
                                  size_t capacity);

/* Lists, in the same way and in no order, the ids of the paths whose boxes touch this one. */
TRK_API size_t trk_meshed_search(const trk_meshed *meshed, trk_vec3 min, trk_vec3 max,
                                 uint32_t *ids, size_t capacity);

/* ---- Queries. Each is its namesake in query.h, for the whole track. -------------------------- */

TRK_API bool trk_meshed_pick(const trk_meshed *meshed, double x, double y, double tolerance,
                             trk_hit *hit);

TRK_API size_t trk_meshed_pick_points(const trk_meshed *meshed, const double *xy, size_t count,
                                      trk_point_pick *picks);

TRK_API bool trk_meshed_pick_ray(const trk_meshed *meshed, trk_vec3 origin, trk_vec3 direction,
                                 trk_hit *hit);

TRK_API trk_location trk_meshed_locate(const trk_meshed *meshed, double x, double y);
TRK_API trk_location trk_meshed_locate_hit(const trk_meshed *meshed, const trk_hit *hit);

/* The path whose surface is nearest in space answers, and of two the one with the greater margin.
 */
TRK_API trk_location trk_meshed_locate_3d(const trk_meshed *meshed, trk_vec3 point, double *height);

/* A journey keeps to its path for as long as it is on it. */
TRK_API void trk_meshed_locate_points(const trk_meshed *meshed, const double *xy, size_t count,
                                      const trk_locate_desc *desc, trk_location *locations);

/* The point at (s, d) on the path at `index`, which must exist. */
TRK_API trk_vec3 trk_meshed_place(const trk_meshed *meshed, size_t index, double s, double d);

#endif
