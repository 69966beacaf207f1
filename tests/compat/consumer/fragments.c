/* A program round the lines of C in version 1's pages on hosts, streaming, fitting and laps, which
 * stand here as they did there. Its argument is a log of laps. Never edit it. */
#include <stdio.h>
#include <stdlib.h>
#include <trackmesh/io.h>

#include "stream.h"

static void *my_allocate(void *heap, size_t size, size_t alignment) {
    ++*(size_t *)heap;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void my_release(void *heap, void *memory) {
    --*(size_t *)heap;
    free(memory);
}

static void my_run(void *jobs, trk_task *task, void *job, size_t count) {
    (void)jobs;
    for (size_t i = 0; i < count; i++)
        task(job, i);
}

static bool compare_laps(const trk_track *const *logs) {
    trk_error error;
    trk_laps *laps = trk_laps_find(&(trk_laps_desc){.logs = logs, .log_count = 1}, &error);
    trk_laps_info info = trk_laps_describe(laps); /* laps are indexed from 0 */
    trk_comparison *table = trk_laps_compare(laps, (size_t[]){info.best, 0}, 2, 0, &error);
    trk_track *best = trk_laps_extract(laps, info.best, &error); /* one lap, to draw or replay */
    bool done = table && table->trace_count == 2 && best;
    trk_track_destroy(best);
    trk_comparison_destroy(table);
    trk_laps_destroy(laps);
    return done;
}

static bool fit_and_stream(trk_track *track) {
    trk_error error;
    trk_shape_desc shape = {.lap = TRK_BEST_LAP, .flat = true, .fit = &(double){0.5}};
    if (!trk_track_shape(track, &shape, &error))
        fprintf(stderr, "%s\n", error.message);
    trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, &error);
    trk_target target = {0};
    bool done = trk_path_describe(trk_track_path(track, 0)).closed && mesh &&
                stream(mesh, &target, &error) && target.vertices;
    free(target.vertices);
    trk_mesh_destroy(mesh);
    return done;
}

int main(int argc, char **argv) {
    size_t blocks = 0;
    void *my_heap = &blocks, *my_jobs = NULL;
    trk_error error;
    trk_host host = {.allocator = {my_allocate, my_release, my_heap}, .tasks = {my_run, my_jobs}};
    trk_track *track = trk_track_read(argv[argc - 1], &(trk_read_desc){.host = &host}, &error);
    bool done =
        track && blocks > 0 && compare_laps((const trk_track *[]){track}) && fit_and_stream(track);
    trk_track_destroy(track);
    return !(done && blocks == 0);
}
