/* meshoptimizer, with which a game would otherwise join a track's chunks. It is handed finished
 * vertices and indices, and only has to find the vertices that are the same. */
#include "bench/peers/libraries.h"

#ifdef LIBRARY_FOLDER

#include <meshoptimizer.h>
#include <string.h>

#define FUNCTIONS(X)                                                                               \
    X(meshopt_generateVertexRemap) X(meshopt_remapVertexBuffer) X(meshopt_remapIndexBuffer)

typedef struct peer_welder {
    FUNCTIONS(LIBRARY_POINTER)
    bench_run *run;
    const bench_triangles *from;
    unsigned *remap, *indices;
    trk_vertex *vertices;
} peer_welder;

static void weld(void *state) {
    const peer_welder *own = state;
    const bench_triangles *from = own->from;
    own->meshopt_generateVertexRemap(own->remap, *from->corners, 3 * from->count, from->vertices,
                                     from->vertex_count, sizeof(trk_vertex));
    own->meshopt_remapVertexBuffer(own->vertices, from->vertices, from->vertex_count,
                                   sizeof(trk_vertex), own->remap);
    own->meshopt_remapIndexBuffer(own->indices, *from->corners, 3 * from->count, own->remap);
}

static void check(void *state) {
    const peer_welder *own = state;
    for (size_t i = 0; i < own->from->count; i++)
        if (own->vertices[own->indices[3 * i]].position[0] !=
            own->from->vertices[own->from->corners[i][0]].position[0])
            bench_wrong(own->run, "triangle %zu has moved", i);
}

bench_result *meshopt_enter_weld(bench_run *run, const bench_triangles *welded) {
    static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
    char title[BENCH_NAME_SIZE];
    snprintf(title, sizeof title, "meshoptimizer %d.%d", MESHOPTIMIZER_VERSION / 1000,
             MESHOPTIMIZER_VERSION % 1000 / 10);
    peer_welder *own = bench_allocate(run, 1, sizeof *own);
    if (!bench_load(run, title, LIBRARY_FOLDER, "libmeshoptimizer.so", names, own))
        return NULL;
    own->run = run;
    own->from = welded;
    own->remap = bench_allocate(run, welded->vertex_count, sizeof *own->remap);
    own->vertices = bench_allocate(run, welded->vertex_count, sizeof *own->vertices);
    own->indices = bench_allocate(run, 3 * welded->count, sizeof *own->indices);
    return bench_enter(run,
                       (bench_method){"meshoptimizer", weld, own, .check = check, .peer = true});
}

#else

bench_result *meshopt_enter_weld(bench_run *run, const bench_triangles *welded) {
    (void)welded;
    bench_note_absent(run, "meshoptimizer", "libmeshoptimizer-dev");
    return NULL;
}

#endif
