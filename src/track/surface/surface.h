/* What a meshed track keeps beside its meshes, to make one surface of them. README.md in this
 * folder has the idea and the words. */
#ifndef TRACK_SURFACE_SURFACE_H
#define TRACK_SURFACE_SURFACE_H

#include <trackmesh/meshed.h>

#include "core/mesh/edges.h"
#include "geom/box_tree.h"
#include "geom/run_tree.h"
#include "track/surface/triangles.h"

/* A row of a piece. Its vectors are from the junction's origin, after the lift. */
typedef struct piece_row {
    double position; /* from the piece's start */
    trk_vec3 edge[2], up;
    lift raised;
    float v;
    uint32_t absent; /* the parts that the step from here lacks */
} piece_row;

/* An edge of a rounded corner or an elbow, with the deck on its left. */
typedef struct corner_edge {
    trk_vec3 points[2];
    trk_vec3 outs[2]; /* for each metre that its roadside reaches */
    uint32_t absent;
    uint8_t side; /* of the profile, which that roadside is */
} corner_edge;

/* The stretch of one road that lies in a junction. Its v counts from its start. */
typedef struct piece {
    struct junction *junction;
    uint32_t road;
    interval along; /* positions, as in core/mesh/edges.h; on a loop, `to` may lie past the end */
    bool is_end[2]; /* of its road; otherwise that end of it is a portal */
    piece_row *rows;
    trk_vertex *row_vertices;
    size_t row_count;
    uint32_t strips;

    triangle_mesh mesh; /* its share of the junction, with the deck first */
    size_t deck_index_count;
    run_boxes deck_boxes; /* over those triangles */
    box3 bounds;          /* of the mesh, from the origin */
    double added_area;    /* its deck's, less that of the stretch before it was joined */
    corner_edge *corners; /* where that deck is not bounded by the road's own edges */
    size_t corner_count, corner_capacity;
} piece;

typedef struct junction {
    uint32_t id;
    bool is_condemned; /* by the update that is running */
    uint64_t serial;   /* no two junctions of a surface have ever had the same */
    trk_vec3 origin;
    double step; /* of the finest lattice among its roads */
    size_t bytes;
    size_t piece_count;
    piece pieces[]; /* each gives way to those before it */
} junction;

/* The vertices of a chunk's first or last row, face by face, for welding it to its neighbour. */
typedef struct border {
    uint32_t *vertices;
    size_t count, capacity;
    uint32_t absent;
} border;

/* The triangles that a patch has for one piece and the approach after it. */
typedef struct submesh {
    uint64_t key; /* a hash of what they depend on, beside the chunk itself */
    size_t first_index, index_count, vertex_count;
    box3 bounds;
} submesh;

/* A chunk as it really is. The mesh starts with the chunk's own vertices, whether used or not. */
typedef struct patch {
    triangle_mesh mesh;
    uint64_t chunk_revision; /* of those vertices; 0 if it has none */
    uint64_t revision;       /* 0 while it has no triangles */
    uint64_t signature;      /* a hash of all that the triangles depend on */
    uint64_t plan_signature; /* and of all but the junctions */
    submesh *submeshes;
    size_t submesh_count;
    size_t stale_vertices; /* of submeshes that have been replaced */
    border borders[2];
    box3 bounds;
    size_t bytes;
} patch;

/* A path as the surface follows it. */
typedef struct road {
    const trk_mesh *mesh; /* NULL while the id is unused, or if the path needs no following */
    uint64_t created, mesh_revision;
    uint32_t id, parts;
    bool closed;
    bool can_join; /* the track has junctions, and the profile a deck */
    double width, overhang, step, max_error;
    size_t quad_count;
    uint32_t *hashes; /* of each section, if it can join: they tell what an edit has moved */
    piece **pieces;   /* in order along it */
    patch **patches;  /* by chunk */
    size_t hash_capacity, piece_count, piece_capacity, patch_count, patch_capacity;
    bool is_touched;  /* by the update that is running, */
    interval touched; /* and where */
} road;

/* Starts as zeros. */
typedef struct surface {
    road *roads;          /* by id; none for as long as no path needs following */
    junction **junctions; /* by id; NULL where that is unused */
    uint32_t *unused_ids;
    size_t road_count, junction_count, unused_count;
    size_t road_capacity, junction_capacity, unused_capacity;
    box_tree junction_boxes;
    bool has_junctions; /* this and the radius are the track's settings, as they were applied */
    double junction_radius;
    uint64_t seen;   /* the meshed track's revision that it fits */
    uint64_t serial; /* the last that was given to a patch or a junction */
    size_t bytes;
} surface;

/* Call it when the meshes fit the track and the boxes are settled. It notes each path whose patches
 * change in the meshed track's log. Errors: LIMIT, MEMORY; it then forgets all that it knew. */
bool tm_surface_update(trk_meshed *meshed, trk_error *error);

/* Drops every junction and patch, so that the next update starts afresh. */
void tm_surface_forget(trk_meshed *meshed);

void tm_surface_free(surface *all, const trk_allocator *allocator);

bool tm_surface_has_settings(const surface *all, const trk_track *track);

/* The last row at or before a position from the piece's start, but never its very last. */
static inline size_t row_before(const piece *own, double position) {
    size_t low = 0;
    for (size_t high = own->row_count - 1; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(own->rows[middle].position <= position ? &low : &high) = middle;
    }
    return low;
}

static inline bool has_any_junction(const surface *all) {
    return all->junction_count > all->unused_count;
}

/* The road with this id, or NULL if it is not followed. */
static inline const road *road_by_id(const surface *all, uint32_t id) {
    return id < all->road_count && all->roads[id].mesh ? &all->roads[id] : NULL;
}

/* The patch of a chunk, or NULL if the chunk is drawn as it is. */
static inline const patch *patch_of(const surface *all, uint32_t id, uint32_t chunk) {
    const road *on = road_by_id(all, id);
    const patch *held = on && chunk < on->patch_count ? on->patches[chunk] : NULL;
    return held && held->revision ? held : NULL;
}

/* How many of a road's pieces start at or before a position. */
static inline size_t pieces_up_to(const road *on, double position) {
    size_t low = 0;
    for (size_t high = on->piece_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (on->pieces[middle]->along.from <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A piece that has a position in common with `along`, or NULL. */
static inline piece *piece_touching(const road *on, interval along) {
    for (int lap = on->closed ? -1 : 0; lap <= on->closed; lap++) {
        double shift = lap * (double)on->quad_count;
        size_t count = pieces_up_to(on, along.to + shift);
        if (count > 0 && on->pieces[count - 1]->along.to >= along.from + shift)
            return on->pieces[count - 1];
    }
    return NULL;
}

/* Reads a road's edges at any section, round a loop too. Start it as zeros, but for the road. */
typedef struct edge_reader {
    const road *on;
    chunk_edges edges;
} edge_reader;

/* Has the reader hold the chunk of a quad, and returns the quad's number in that chunk. */
static inline uint32_t seek_quad(edge_reader *reader, int64_t quad) {
    int64_t count = (int64_t)reader->on->quad_count;
    size_t own = (size_t)(quad < 0 ? quad + count : quad >= count ? quad - count : quad);
    if (own - reader->edges.first_quad >= reader->edges.quad_count)
        reader->edges = tm_edges_at_quad(reader->on->mesh, own);
    return (uint32_t)(own - reader->edges.first_quad);
}

/* The corners of a quad, anticlockwise: left and right at its start, right and left at its end. */
static inline void read_quad(edge_reader *reader, int64_t quad, trk_vec3 corners[4]) {
    uint32_t own = seek_quad(reader, quad);
    corners[0] = edge_point(&reader->edges, LEFT, own);
    corners[1] = edge_point(&reader->edges, RIGHT, own);
    corners[2] = edge_point(&reader->edges, RIGHT, own + 1);
    corners[3] = edge_point(&reader->edges, LEFT, own + 1);
}

static inline double quad_length(const trk_vec3 corners[4]) {
    return v3_length(v3_add(v3_sub(corners[3], corners[0]), v3_sub(corners[2], corners[1]))) / 2;
}

/* Twice as long as the quad's area. */
static inline trk_vec3 quad_normal(const trk_vec3 corners[4]) {
    return v3_cross(v3_sub(corners[2], corners[0]), v3_sub(corners[3], corners[1]));
}

#endif
