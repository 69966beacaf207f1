/* The vectorised kernels. One source, the headers in this folder, is compiled once for each
 * instruction set, and a mesh calls it through this table.
 *
 *   plan.h     a lane is a span      length, kind and number of steps
 *   runs.h     a lane is a span      the coefficients that the sweep needs
 *   sweep.h    a lane is a section   edges, normals and v
 *   inspect.h  a lane is a quad      folds, and boxes for picking
 *   emit.h     a lane is a section   vertices
 *   search.h   a lane is a box or a quad   what pick.h, pick_many.h and nearest.h share
 *
 * No lane depends on another, and every rounding is spelled out. So a section is the same whichever
 * vector, chunk or thread it falls in. */
#ifndef CORE_KERNEL_KERNEL_H
#define CORE_KERNEL_KERNEL_H

#include <trackmesh/emit.h>
#include <trackmesh/query.h>

#include "core/chunk/tree.h"
#include "core/profile/profile.h"
#include "core/span/store.h"

/* ---- Planning -------------------------------------------------------------------------------- */

/* What decides a span's steps. */
struct step_rule {
    uint32_t subdivisions; /* 0 to go by the error */
    double max_error;      /* what is left of it after rounding to the lattice */
    double extent;         /* the furthest that a chunk can reach */
    double overhang;       /* of the profile, past the track's edges */
};

#define STEP_SAFETY 1.07 /* steps are this many times what an estimate of the error asks for */

/* What an update needs to know of many spans as a whole. */
struct span_summary {
    double widest, longest;
    uint32_t flags; /* that any of them has */
};

static inline void merge_summary(struct span_summary *sum, struct span_summary part) {
    sum->widest = greater(sum->widest, part.widest);
    sum->longest = greater(sum->longest, part.longest);
    sum->flags |= part.flags;
}

enum { PROBE_STEPS = 15 };

/* How far a part of a span is from flat, when it is cut into PROBE_STEPS steps. */
struct probe {
    float bend, mean_bend;   /* metres from an edge to its chord over two steps */
    float twist, mean_twist; /* metres from a quad's diagonal to its centre */
    float turn;              /* the most that the tangent or the side vector moves in one step */
    float hidden_turn;       /* the same, over steps in which the speed changes much */
};

/* ---- Sweeping -------------------------------------------------------------------------------- */

/* A run is some evenly spaced sections of one span. These are its floats. The curve is in lattice
 * steps from the anchor, the lattice point nearest to its start, and its t counts from that start.
 * A section is rounded there, and only then moved to the chunk's origin, which is exact. */
enum run_field {
    RUN_ANCHOR = 0, /* x, y, z, from the chunk's origin */
    RUN_C0 = 3,
    RUN_C1 = 6,
    RUN_C2 = 9,
    RUN_C3 = 12,
    RUN_LEFT = 15, /* a start and a change */
    RUN_RIGHT = 17,
    RUN_ROLL = 19,
    RUN_V = 21,     /* a polynomial of five terms */
    RUN_FIRST = 26, /* the number of its first section */
    RUN_DT,
    RUN_PARAMETER,
    ROAD_RUN_FIELDS,
    RUN_AXIS = ROAD_RUN_FIELDS,
    RUN_UNSURE = RUN_AXIS + 3, /* below this, |axis × velocity|² is too small for floats */
    RUN_FIELDS
};

/* v is the integral of the cubic that has a run's speeds at the four Gauss nodes: row k gives the
 * part of the k-th speed in its terms from t to t⁴. That follows the arc length of a gentle span
 * to about a part in 10,000, which is enough for a texture. */
static const float v_weights[GAUSS_POINTS][4] = {
    {1.5267881255F, -4.2730118039F, 4.7752861180F, -1.8551350170F},
    {-0.8136324495F, 6.9035834628F, -10.4627407878F, 4.6988623519F},
    {0.4007615203F, -3.7085352108F, 8.3327086198F, -4.6988623519F},
    {-0.1139171963F, 1.0779635519F, -2.6452539500F, 1.8551350170F}};

/* Writing to memory takes about as long as sweeping, and one core can do both at once. So while a
 * ribbon is swept, its finished sections are already emitted, and the next chunk's planes fetched.
 */
struct outlet {
    trk_vertex *vertices;     /* or NULL */
    bool stream;              /* see emit_options */
    const float *next_planes; /* of the full size, or NULL */
    uint32_t done;            /* sections */
};

/* One chunk's sections while it is made, in planes of PLANE_FLOATS. */
struct sections {
    trk_vec3 origin;
    double step; /* of the lattice */
    float overhang;
    int edge_count;
    bool with_centres; /* whether `centres` and `sides` are wanted */
    float *planes;     /* laid out as a chunk's: its own, or else `own_planes` */
    struct outlet outlet;
    alignas(CACHE_LINE) float normals[VECTOR_FLOATS];
    float v[PLANE_FLOATS];
    float tangents[VECTOR_FLOATS]; /* of any length */
    float own_planes[PLANE_FLOATS + MAX_EDGES * VECTOR_FLOATS];
    float centres[VECTOR_FLOATS], sides[VECTOR_FLOATS];
};

static inline float *sections_edge(const struct sections *sections, int edge) {
    return sections->planes + PLANE_FLOATS + edge * VECTOR_FLOATS;
}

/* Consecutive spans of one kind, none careful, and none but the first with a joint. */
struct plain_spans {
    size_t first, end;
    uint32_t first_section, end_section; /* the last span is cut short there */
    uint32_t first_number;               /* the first span's, within the chunk */
    const double *starts;                /* of each, from the chunk's; a vector more may be read */
    bool are_final;                      /* nothing changes their sections, nor earlier ones */
};

/* What the emit stage needs besides the sections. */
struct emit_options {
    uint32_t section_count;
    float length;
    bool start_cap, end_cap;
    trk_layout layout;
    bool stream; /* stores pass the cache by; call `fence` before another thread reads them */
};

/* ---- Searching ------------------------------------------------------------------------------- */

/* A point in plan, and the triangles that may be within `tolerance` of it. */
struct search {
    double x, y, tolerance;
    double step; /* of the lattice */
    void (*visit)(struct search *search, const struct chunk *chunk, uint32_t triangle);
};

/* A point of a triangle of the driving surface. */
struct surface_point {
    const struct chunk *chunk; /* NULL for none */
    uint32_t triangle;         /* within the chunk */
    double weights[3];         /* of the triangle's corners */
    double distance;           /* in plan, from the point that was asked about */
    trk_vec3 point;
};

enum pick_outcome { PICK_MISS, PICK_ONE, PICK_SEVERAL };

#define SEVERAL_CHUNKS (TRK_NO_CHUNK - 1) /* in a trk_point_pick, for PICK_SEVERAL */

struct kernel {
    trk_isa isa;

    /* Sets the flags, length and steps of the spans in [first, end) that it can make, and
     * SPAN_CAREFUL on the rest. The summary is of the former. */
    struct span_summary (*plan)(struct span_store *store, size_t first, size_t end,
                                const struct step_rule *rule);
    /* Measures a run of PROBE_STEPS steps of `span` from t, whose lengths are in metres. */
    struct probe (*probe)(const float run[RUN_FIELDS], const struct span *span, double t);

    /* Both may write up to a vector past their last section, so sections are swept in order. */
    void (*sweep_spans)(struct sections *sections, const struct span_store *store,
                        const struct plain_spans *spans);
    /* Returns whether some section is near to being too much for floats. */
    bool (*sweep_run)(struct sections *sections, const float run[RUN_FIELDS], uint32_t count,
                      const struct span *span);

    /* Marks the folds among the suspect quads, and returns whether there are any. */
    bool (*mark_folds)(struct fold_marks marks[QUAD_WORDS], const struct sections *sections,
                       const uint64_t suspects[QUAD_WORDS]);
    /* Repeats the last section to the end of its leaf, and sets the chunk's boxes and any slabs. */
    void (*bound)(struct chunk *chunk, float *edges, int edge_count);

    /* Gives the outlet most of the sections before `end`, which nothing may change any more. */
    void (*feed)(struct sections *sections, uint32_t end);
    /* Leaves out the vertices that the outlet has had. */
    void (*emit)(const struct sections *sections, const struct profile *profile,
                 const struct emit_options *options, void *vertices);
    void (*fence)(void);

    /* These need a tree that is not empty, and all but pick_points a finite point. The picks stop
     * at a second triangle that holds the point, or at very many chunks round it, and leave the
     * choice to their caller. */
    enum pick_outcome (*pick)(const struct tree *tree, double step, double x, double y,
                              struct surface_point *found, trk_hit *hit);
    void (*pick_points)(const struct tree *tree, double step, const double *xy, size_t count,
                        trk_point_pick *picks);
    void (*search_tree)(const struct tree *tree, struct search *search);
    void (*search_chunk)(const struct chunk *chunk, struct search *search);
    /* Sets the chunk, the distance and a triangle of the quad whose outline is nearest, as floats
     * can tell. */
    void (*nearest)(const struct tree *tree, double x, double y, struct surface_point *found);
};

/* Returns NULL if the instruction set is not supported. */
const struct kernel *tm_kernel_for(trk_isa isa);

/* Whether this processor fills a large buffer sooner by stores that pass the cache by. */
bool tm_streaming_is_faster(void);

#endif
