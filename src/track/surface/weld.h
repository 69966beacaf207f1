/* Welding is emitting. A path's chunks are taken in order, each as its patch has it or else as the
 * core emits it, and only numbered: a vertex that no triangle uses gets no number, and one on the
 * border with the chunk before gets the number that it had there. Nothing is searched for.
 *
 * Triangles without area are left out. Most chunks can have none, and are counted without being
 * emitted. */
#ifndef TRACK_SURFACE_WELD_H
#define TRACK_SURFACE_WELD_H

#include <trackmesh/patch.h>

#include "track/surface/patch.h"

#define NO_NUMBER UINT32_MAX

/* Zero gives the track's own coordinates but for Y being up. */
typedef struct weld_desc {
    bool z_up;
    bool single; /* round positions to floats, and judge areas after that */
    bool with_tangents;
    trk_vec3 origin;  /* in the track's axes; it is taken from every position */
    double tolerance; /* as a chunk_plan's. With one, the meshed track must be up to date. */
} weld_desc;

static inline trk_vec3 to_file_axes(trk_vec3 v, bool z_up) {
    return z_up ? v : (trk_vec3){v.x, v.z, 0 - v.y};
}

/* How far a path has been numbered. Starts as zeros. */
typedef struct weld_tally {
    uint32_t count;
    border carried; /* the numbers along the last chunk's end */
} weld_tally;

/* Steps through a path's chunks. Start it as zeros, but for the first three fields. */
typedef struct welder {
    const trk_meshed *meshed;
    const weld_desc *desc;
    bool only_counts; /* a sound chunk is then counted, and not built: it has no arrays */

    /* The chunk that it has reached. */
    trk_chunk chunk;
    trk_vec3 shift; /* from the weld's origin to the chunk's */
    double s;       /* of its start, with the path's own start */
    const triangle_mesh *mesh;
    const uint32_t *indices; /* of its triangles that have an area, among its vertices */
    size_t index_count;
    uint32_t *numbers;     /* of each vertex, in the path */
    uint32_t first_number; /* the numbers from this one to `number_count` are new in this chunk */
    uint32_t number_count;
    /* For each vertex: x, y, z point along u, in the track's axes, and w is such that
     * w * cross(normal, tangent) points forwards along the path. */
    float (*tangents)[4];
    /* A sound chunk has all its rows, and no cap or thin quad, so each vertex is used. Its rows
     * come first, and then any vertices between strips. */
    bool is_sound, is_built;
    bool out_of_memory;

    uint32_t id;
    const trk_mesh *source;
    cross_section section;
    chunk_plan plan;
    patch scratch;
    struct {
        uint32_t first, last, all; /* rows */
    } between;                     /* vertices between strips, on each face of the deck */
    const border *borders;         /* of `mesh` */
    weld_tally tally;
    uint32_t *kept;
    size_t number_capacity, tangent_capacity, kept_capacity;
} welder;

void tm_welder_start(welder *job, size_t index);

/* Returns false after the last chunk, or if it sets `out_of_memory`. */
bool tm_welder_next(welder *job);

/* The two halves of that, for a caller with a welder on each thread. Any chunk of the path that it
 * has started on can be made, which sets all but the numbers: a vertex that no triangle uses has
 * NO_NUMBER. Chunks are then numbered in order, with one tally. Both fail for lack of memory. */
bool tm_welder_make(welder *job, uint32_t chunk);
bool tm_welder_number(welder *job, weld_tally *tally);

/* Adds a numbered chunk's new vertices and its indices to those of each material. */
void tm_welder_count(const welder *job, size_t *vertex_counts, size_t *index_counts);

/* Sets `mesh` to the rows of a chunk that is not built. Returns false if memory runs out. */
bool tm_welder_emit_rows(welder *job);

void tm_welder_free(welder *job);

static inline bool is_new_vertex(const welder *job, size_t vertex) {
    return job->numbers[vertex] - job->first_number < job->number_count - job->first_number;
}

static inline trk_vec3 welded_position(const welder *job, size_t vertex) {
    return to_file_axes(v3_add(job->shift, position_of(&job->mesh->vertices[vertex])),
                        job->desc->z_up);
}

/* Where a profile doubles back on itself, normals can cancel, and any direction is as good. */
static inline trk_vec3 unit_normal(const trk_vertex *vertex) {
    const float *n = vertex->normal;
    float square = n[0] * n[0] + n[1] * n[1] + n[2] * n[2];
    return fabsf(square - 1) < 1e-5f ? normal_of(vertex)
           : square > 0              ? v3_unit(normal_of(vertex))
                                     : (trk_vec3){0, 0, 1};
}

static inline void put_tangent(const welder *job, size_t vertex, float to[4]) {
    const float *own = job->tangents[vertex];
    const float y_up[4] = {own[0], own[2], 0 - own[1], own[3]};
    memcpy(to, job->desc->z_up ? own : y_up, sizeof y_up);
}

/* ---- Triangles without area, for the welder; in slivers.c ---- */

/* The quads of its plan, from the first to before the second, among which are all with a thin
 * triangle. */
void tm_find_thin_quads(const welder *job, bool has_strips, size_t range[2]);

/* Sets its `indices`. Only those from `first` to before `end` are in doubt. Returns false if memory
 * runs out. */
bool tm_drop_empty_triangles(welder *job, size_t first, size_t end);

/* ---- Distinct positions, for files that number them apart; in positions.c ---- */

/* Those of one path, counted from 0 in the order of its vertices. Starts as zeros. */
typedef struct position_table {
    uint32_t *of_vertex; /* by the vertex's number in the path */
    uint32_t count;

    struct known_position *slots;
    size_t capacity, slot_count, known;
} position_table;

/* Adds the new vertices of the welder's chunk. Returns false if memory runs out. */
bool tm_number_positions(position_table *table, const welder *job);

void tm_positions_free(position_table *table, const trk_allocator *allocator);

#endif
