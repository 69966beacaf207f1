/* A subject: trackmesh at work on its own copy of a scene, as a renderer would use it. Every edit
 * really moves knots, and ends with the new vertices in a buffer. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include "bench/scenes/scenes.h"

/* Methods that regenerate share one, so that they write to the same pages. */
typedef struct bench_buffer {
    char *bytes;
    size_t size;
} bench_buffer;

/* Makes it at least this large, and may forget what it held. */
void bench_reserve(bench_run *run, bench_buffer *buffer, size_t size);

typedef enum subject_kind {
    SUBJECT_AS_IT_IS, /* meshed if the track has junctions or absent parts, and otherwise bare */
    SUBJECT_BARE,     /* a mesh for each path, and nothing more */
    SUBJECT_MESHED
} subject_kind;

typedef struct subject_desc {
    subject_kind kind;
    bench_variation variation;
    bench_buffer *buffer; /* NULL gives it one of its own, which edits of a few knots need */
    trk_layout layout;
    bool with_collider; /* edits end with a collider that has caught up, and not with vertices */
} subject_desc;

enum { SUBJECT_DRAGS = 32 };

typedef struct subject {
    bench_run *run;
    trk_track *track;
    trk_meshed *meshed; /* NULL if it is bare */
    trk_collider *collider;
    struct subject_path *paths;
    size_t path_count, knot_count;
    size_t vertex_count, triangle_count, memory; /* of all meshes, at first */
    uint32_t threads;
    double width;

    trk_mesh_desc mesh;
    bench_buffer *buffer, patch_copy;
    trk_layout layout;
    uint64_t revision; /* of `meshed`, that the buffer holds */
    uint32_t *changed_ids;
    bool is_shifted;
    uint64_t random;
    struct subject_drag {
        size_t path, knot;
        double least_seconds; /* a step */
    } drags[SUBJECT_DRAGS];
    size_t drag_count;
} subject;

subject *subject_create(bench_run *run, bench_scene scene, subject_desc desc);

const trk_mesh *subject_mesh(const subject *own, size_t path);

/* Methods, which the caller may alter before it enters them. */
bench_method subject_regenerating(subject *own, const char *name); /* moves every knot */
bench_method subject_dragging(subject *own, const char *name);     /* a knot at a time, all over */
bench_method subject_scattering(subject *own, const char *name);   /* another knot at every step */
bench_method subject_appending(subject *own, const char *name);    /* to the last path */

/* The time of a step, for the knot that takes longest to drag. */
double subject_slowest_drag(const subject *own);

#endif
