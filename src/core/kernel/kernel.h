/* The vectorised kernels. One source, the headers in this folder, is compiled once for each
 * instruction set. */
#ifndef CORE_KERNEL_KERNEL_H
#define CORE_KERNEL_KERNEL_H

#include <trackmesh/emit.h>

#include "core/profile/profile.h"
#include "core/span.h"
#include "core/tree.h"

/* Whole cache lines that wait to be streamed out. A sweep sends a few with each vector, so that
 * memory works while it computes; sent at once, they would stall every store behind them. */
struct backlog {
    float *to;
    const float *from;
    size_t count;
};

/* Where sections are written. */
struct sheet {
    float *planes;   /* laid out as a chunk's */
    float *tangents; /* three planes, of any length, needed only until the folds are flagged */
    trk_vec3 origin;
    double step; /* of the lattice */
    const struct profile *profile;
    struct backlog *backlog;
};

/* Writes one section in double precision, for where floats will not do. */
void tm_section_write(const struct sheet *sheet, uint32_t section, const struct span *span,
                      double t);

/* Evenly spaced sections of one span. A section's position depends only on the span, `t` and `dt`,
 * and the first one's not even on `dt`, so two chunks agree exactly on the one that they share. */
struct run {
    const struct span *span;
    double t, dt;
    uint32_t first, count; /* sections of the sheet */
    float v, parameter;    /* of the first */
};

enum { PROBE_STEPS = 15 };

/* How far a part of a span is from flat, when it is cut into PROBE_STEPS steps. */
struct probe {
    float bend, mean_bend;   /* metres from an edge to its chord over two steps */
    float twist, mean_twist; /* metres from a quad's diagonal to its centre */
    float turn;              /* the most that the tangent or the side vector moves in one step */
};

/* A point in plan, and the triangles that may be within `tolerance` of it. */
struct search {
    double x, y, tolerance;
    void (*visit)(struct search *search, const struct chunk *chunk, uint32_t triangle);
};

/* What the emit stage reads of a chunk. */
struct source {
    const float *planes, *edges;
    uint32_t section_count;
    float length, step;
    bool start_cap, end_cap;
};

struct kernel {
    trk_isa isa;

    /* Sets the reach, length, lead, panels, SPAN_STEEP and SPAN_WIDE_BEND of one or more spans. */
    struct span_summary (*measure)(struct span *spans, size_t count);
    void (*sweep)(const struct sheet *sheet, const struct run *runs, size_t count);
    struct probe (*probe)(const struct span *span, double t, double length);

    /* Checks the quads in [first, end). */
    void (*flag_folds)(struct chunk *chunk, const struct sheet *sheet, uint32_t first,
                       uint32_t end);
    /* Sets a bit for each quad between two edges that has a triangle turned over. */
    void (*find_turned)(const struct chunk *chunk, const float *edges, uint64_t words[QUAD_WORDS]);
    /* The edges must have been through pad_edges. */
    void (*bound)(struct chunk *chunk, const float *edges);

    /* With `stream`, stores pass the cache by; call `fence` before another thread reads them. */
    void (*emit)(const struct source *source, const struct profile *profile, trk_layout layout,
                 void *vertices, bool stream);

    void (*stream)(void *to, const void *from, size_t size);
    void (*fence)(void);

    void (*search)(const trk_mesh *mesh, struct search *search);
};

/* Returns NULL if the instruction set is not supported. */
const struct kernel *tm_kernel_for(trk_isa isa);

#endif
