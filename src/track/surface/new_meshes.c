/* Meshing many paths on one set of threads.
 *
 * A long path has work enough for every thread, and a short one has not. So the paths are taken in
 * rounds: either one long path, whose mesh shares its work out, or a run of short ones, each meshed
 * whole by one thread. Progress is told, and a wish to cancel heard, between rounds.
 *
 * Paths that are each within the limit of vertices may pass it together, and meshing up to the
 * limit takes gigabytes. So a few paths are counted first, and all of them if those suggest it. */
#include "track/surface/new_meshes.h"

#include <stdatomic.h>

#include "track/progress.h"
#include "track/track.h"

enum {
    LONG_PATH_KNOTS = 4096,
    ROUND_KNOTS = 1 << 15,
    MIN_SHARED_PATHS = 32, /* fewer are meshed one by one */
    BATCH_PATHS = 4,
    SAMPLED_PATHS = 64
};

typedef struct meshing {
    const trk_mesh_desc *options;
    new_mesh *items;
    atomic_size_t vertex_total;
    atomic_bool failed;
    trk_error *error; /* written by the first to fail */
} meshing;

bool tm_check_vertex_total(size_t vertex_count, trk_error *error) {
    return vertex_count <= TRK_MAX_VERTICES || FAIL(error, TRK_ERROR_LIMIT,
                                                    "the paths together are over the limit of %d "
                                                    "vertices; raise the option `max_error`, or "
                                                    "lower the option `subdivisions`",
                                                    TRK_MAX_VERTICES);
}

static size_t knot_count(const new_mesh *item) {
    return trk_path_describe(item->source->path).knot_count;
}

static trk_mesh_desc options_for(const new_mesh *item, trk_mesh_desc options) {
    options.profile = *item->source->profile;
    return options;
}

/* Counts every `stride`th path for itself and those that it skips, and stops past the limit. */
static bool count_vertices(const new_meshes *made, const trk_mesh_desc *options, size_t stride,
                           size_t *total, trk_error *error) {
    *total = made->other_vertices;
    for (size_t i = 0; i < made->count && *total <= TRK_MAX_VERTICES; i += stride) {
        trk_mesh_desc own = options_for(&made->items[i], *options);
        size_t count;
        if (!trk_mesh_count_vertices(made->items[i].source->path, &own, &count, error))
            return false;
        *total += count * stride;
    }
    return true;
}

static bool check_limit_ahead(const new_meshes *made, const trk_mesh_desc *options,
                              trk_error *error) {
    size_t stride = 1 + made->count / SAMPLED_PATHS, total;
    if (made->count < 2)
        return true;
    if (!count_vertices(made, options, stride, &total, error))
        return false;
    if (total < TRK_MAX_VERTICES / 2)
        return true;
    return count_vertices(made, options, 1, &total, error) && tm_check_vertex_total(total, error);
}

static bool make_mesh(meshing *work, new_mesh *item, trk_error *error) {
    trk_mesh_desc options = options_for(item, *work->options);
    item->mesh = trk_mesh_create(item->source->path, &options, error);
    if (!item->mesh)
        return false;
    size_t vertices = trk_mesh_describe(item->mesh).vertex_count;
    return tm_check_vertex_total(atomic_fetch_add(&work->vertex_total, vertices) + vertices, error);
}

static void make_meshes(void *context, size_t first, size_t end) {
    meshing *work = context;
    for (size_t i = first; i < end && !atomic_load(&work->failed); i++) {
        trk_error cause;
        if (!make_mesh(work, &work->items[i], &cause) && !atomic_exchange(&work->failed, true) &&
            work->error)
            *work->error = cause;
    }
}

static void run_round(trk_meshed *meshed, meshing *work, size_t count) {
    if (count < MIN_SHARED_PATHS) {
        make_meshes(work, 0, count);
        return;
    }
    meshed->pool_is_busy = true;
    tm_pool_run(&meshed->pool, (struct pool_job){make_meshes, work, count, BATCH_PATHS});
    meshed->pool_is_busy = false;
}

/* How many of the items make the next round. Adds their knots to `knots_done`. */
static size_t round_size(const new_mesh *items, size_t count, size_t *knots_done) {
    size_t knots = knot_count(items), size = 1;
    if (knots < LONG_PATH_KNOTS)
        while (size < count && knots < ROUND_KNOTS && knot_count(&items[size]) < LONG_PATH_KNOTS)
            knots += knot_count(&items[size++]);
    *knots_done += knots;
    return size;
}

bool tm_make_new_meshes(trk_meshed *meshed, const new_meshes *made, const trk_meshed_desc *desc,
                        trk_error *error) {
    size_t knots = 0, knots_done = 0;
    for (size_t i = 0; i < made->count; i++)
        knots += knot_count(&made->items[i]);
    meshing work = {&meshed->options, NULL, made->other_vertices, false, error};
    bool going = tm_progress_continues(&desc->progress, desc->cancelled, 0, error) &&
                 check_limit_ahead(made, &meshed->options, error);
    for (size_t done = 0; going && done < made->count;) {
        work.items = &made->items[done];
        size_t size = round_size(work.items, made->count - done, &knots_done);
        run_round(meshed, &work, size);
        done += size;
        double share = knots ? (double)knots_done / (double)knots : 1;
        going = !atomic_load(&work.failed) &&
                tm_progress_continues(&desc->progress, desc->cancelled, share, error);
    }
    for (size_t i = 0; !going && i < made->count; i++)
        trk_mesh_destroy(made->items[i].mesh);
    return going;
}
