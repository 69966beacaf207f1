/* The vectorised kernels. One source, the headers in this folder, is compiled once for each
 * instruction set, and a mesh calls it through this table.
 *
 *   shape.h    a lane is a span      its curve, from its knots; smooth.h has the smooth one
 *   plan.h     a lane is a span      length, kind and number of steps
 *   spacing.h  a lane is a probe     where the steps go, on a span that bends unevenly
 *   runs.h     a lane is a span      the coefficients that the sweep needs
 *   sweep.h    a lane is a section   edges, normals and v
 *   folds.h    a lane is a quad      where an edge runs backwards
 *   cut.h      a lane is a quad      the repair that always works
 *   bound.h    a lane is a section   boxes for picking
 *   emit.h     a lane is a section   vertices
 *   search.h   a lane is a box or a quad   what pick.h, pick_many.h and nearest.h share
 *
 * Every rounding is spelled out, and a short cut for a simple kind of span rounds as the general
 * code does. So a section is the same whichever vector, chunk or thread it falls in. */
#ifndef CORE_KERNEL_KERNEL_H
#define CORE_KERNEL_KERNEL_H

#include <trackmesh/emit.h>
#include <trackmesh/query.h>

#include "core/chunk/tree.h"
#include "core/profile/profile.h"
#include "core/span/spacing.h"
#include "core/span/store.h"

/* ---- Planning -------------------------------------------------------------------------------- */

/* What decides a span's steps. */
struct step_rule {
    uint32_t subdivisions; /* 0 to go by the error */
    double max_error;      /* what is left of it after rounding to the lattice */
    double extent;         /* the furthest that a chunk can reach */
    double overhang;       /* of the profile, past the track's edges */
    double tangle_width;   /* a tangle that is wider than this may take more than TANGLE_STEPS */
    struct spacing_cache *spacings; /* or NULL */
    bool framed;                    /* the spans have been given their frames, and keep them */
};

#define STEP_SAFETY 1.07 /* steps are this many times what an estimate of the error asks for */

/* What an update needs to know of many spans as a whole. */
struct span_summary {
    double widest, longest; /* as floats give them; a repeated knot's width counts too */
    uint32_t flags;         /* that any of them has */
};

static inline void merge_summary(struct span_summary *sum, struct span_summary part) {
    sum->widest = greater(sum->widest, part.widest);
    sum->longest = greater(sum->longest, part.longest);
    sum->flags |= part.flags;
}

/* ---- Sweeping -------------------------------------------------------------------------------- */

/* A run is the sections of one span in one chunk. These are its floats. The curve is in lattice
 * steps from the anchor, the lattice point nearest to its start, and its t counts from that start.
 * A section is rounded there, and only then moved to the chunk's origin, which is exact. */
enum run_field {
    RUN_ANCHOR = 0, /* x, y, z, from the chunk's origin */
    RUN_C0 = 3,
    RUN_C1 = 6,
    RUN_C2 = 9,
    RUN_C3 = 12,
    RUN_LEFT = 15, /* polynomials of four terms */
    RUN_RIGHT = 19,
    RUN_ROLL = 23,
    RUN_V = 27,     /* and of five */
    RUN_FIRST = 32, /* t is DT times how far a section's number is past this... */
    RUN_DT,         /* ...or, on an uneven span, is given for each section */
    RUN_PARAMETER,
    RUN_MITRE, /* the tangent of half the turn to the left, at a level mitre; or 0 */
    RUN_AXIS,
    RUN_FIELDS = RUN_AXIS + 3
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

/* The quads that may be folded. */
struct suspects {
    uint64_t all[QUAD_WORDS];
    uint64_t climbing[QUAD_WORDS]; /* these are meant to face up, and could fail to in plan alone */
};

/* One chunk's sections while it is made, in planes of PLANE_FLOATS. */
struct sections {
    trk_vec3 origin;
    double step; /* of the lattice */
    float overhang;
    int edge_count;
    bool with_centres; /* whether `centres` and `sides` are wanted */
    bool with_tangents;
    float *planes; /* laid out as a chunk's: its own, or else `own_planes` */
    struct outlet outlet;
    struct suspects suspects;
    alignas(CACHE_LINE) float normals[VECTOR_FLOATS];
    float v[PLANE_FLOATS];
    float t[PLANE_FLOATS];         /* from the start of its run; only on a sharp span */
    float tangents[VECTOR_FLOATS]; /* of any length */
    float own_planes[PLANE_FLOATS + MAX_EDGES * VECTOR_FLOATS];
    float centres[VECTOR_FLOATS], sides[VECTOR_FLOATS];
};

static inline float *sections_edge(const struct sections *sections, int edge) {
    return sections->planes + PLANE_FLOATS + edge * VECTOR_FLOATS;
}

/* Up to BLOCK_SPANS consecutive spans, none of them large. */
struct span_block {
    size_t first, count;
    uint32_t first_section, end_section;    /* the last span is cut short there */
    uint32_t first_number;                  /* the first span's, within the chunk */
    double starts[BLOCK_SPANS + MAX_LANES]; /* of each, from the chunk's */
    /* The kernel sets these, and lowers end_section to where the spans end. */
    uint32_t flags;                             /* that any of them has */
    uint32_t sections[BLOCK_SPANS + MAX_LANES]; /* the first of each, which may be its joint's */
};

/* Some sections of a large span. Its run counts from the first of them, so that floats lose least.
 */
struct span_part {
    float run[RUN_FIELDS];
    const struct spacing *spacing; /* NULL for even steps */
    uint32_t flags, steps;         /* the span's */
    uint32_t first_section, end_section;
    int32_t first_step; /* less than 0 by the quads of a joint */
    float t;            /* of that step, if they are uneven */
};

/* For each pair of edges, the quads to cut. Then, a bit for each section: what that has done. */
struct cuts {
    uint64_t quads[MAX_EDGES / 2][QUAD_WORDS];
    uint64_t pinched[MAX_EDGES / 2][QUAD_WORDS + 1];
    uint64_t moved[MAX_EDGES][QUAD_WORDS + 1];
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

    /* Sets the velocities of a window's body, and of the chord on either side. */
    void (*shape)(struct window *window);
    /* Sets the curves, flags, lengths and steps of the spans in [first, end), but not their joints.
     */
    struct span_summary (*plan)(struct span_store *store, size_t first, size_t end,
                                const struct step_rule *rule);
    /* Finds an uneven span's spacing again. */
    void (*space)(const struct span_store *store, size_t span, const struct step_rule *rule,
                  struct spacing *spacing);

    /* Both may write up to a vector past their last section, so sections are swept in order. Those
     * of mitres and bevels, and any that floats cannot make, are left to be written over. */
    void (*sweep_block)(struct sections *sections, const struct span_store *store,
                        const struct step_rule *rule, struct span_block *block);
    void (*sweep_part)(struct sections *sections, const struct span_part *part);

    /* Marks the folds among the suspect quads, and returns whether there are any. */
    bool (*mark_folds)(struct fold_marks marks[QUAD_WORDS], const struct sections *sections);
    /* Moves the edges of sections that have their centres. */
    void (*cut)(struct sections *sections, struct cuts *cuts);
    /* Repeats the last section to the end of its leaf, and sets the chunk's boxes and any slabs. */
    void (*bound)(struct chunk *chunk, float *edges, int edge_count);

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
