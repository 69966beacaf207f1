/* What drawing needs to know of each chunk of a mesh, kept up to date. It makes no GL call. */
#ifndef RENDER_SURVEY_H
#define RENDER_SURVEY_H

#include "base/vec3.h"
#include "render/camera.h"

/* Level n uses every 2^n-th section of a chunk, and its last. The two ends are always kept, so
 * neighbours at different levels meet without a crack. */
enum { LEVEL_COUNT = 9 };

enum { EDGE_COUNT = 2 }; /* left and right */

typedef struct chunk_summary {
    uint64_t revision;   /* 0 for an unused slot */
    uint64_t changed_in; /* the survey's round */
    trk_vec3 origin;
    box surface;     /* round the driving surface */
    trk_vec3 centre; /* of a sphere round every vertex */
    double radius;
    double s, length;
    uint32_t next;
    uint32_t steps; /* one fewer than its sections */
    bool start_cap, end_cap;

    bool measured; /* the rest is set, by survey_measure */
    float least_width, most_width;
    float starts[EDGE_COUNT][3], ends[EDGE_COUNT][3]; /* of its edges, from the origin */
    float chords[EDGE_COUNT];                         /* the distances between those */
    float start_normal[3];
    float errors[LEVEL_COUNT]; /* the furthest that each level strays, in metres */
} chunk_summary;

/* Starts as zeros, with `mesh` set. */
typedef struct survey {
    const trk_mesh *mesh;
    trk_mesh_info info;
    chunk_summary *chunks; /* info.slot_count of them */
    size_t capacity;
    box bounds;           /* of the driving surface, if there are chunks */
    double overhang;      /* metres by which the profile may reach past that */
    double depth;         /* of the profile, under the driving surface */
    uint64_t round;       /* counts from 0 */
    size_t changed_count; /* chunks, in this round */
    float *sections;      /* room for one chunk's */
    size_t section_floats;
} survey;

/* Takes constant time if the mesh has not changed. */
bool survey_update(survey *map, trk_error *error);

/* Chunks that have changed so far are no longer news. */
void survey_next_round(survey *map);

/* Reads a chunk's sections into map->sections, and returns the floats in each. */
size_t survey_read_sections(survey *map, uint32_t id);

/* Sets a chunk's widths, edges and errors. Only chunks that come into view pay for this. */
void survey_measure(survey *map, uint32_t id);

static inline trk_vec3 point_at(const float xyz[3]) {
    return (trk_vec3){xyz[0], xyz[1], xyz[2]};
}

/* How far the middle of a quad is from its diagonal, given its normal at one end and the vector
 * across it at the other. */
static inline double twist_error(trk_vec3 normal, trk_vec3 across) {
    return fabs(v3_dot(normal, across)) / 4;
}

static inline box box_union(box a, box b) {
    return (box){v3_min(a.min, b.min), v3_max(a.max, b.max)};
}

void survey_free(survey *map);

#endif
