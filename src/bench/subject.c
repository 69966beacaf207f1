/* Editing a subject, following its edits, and checking what that leaves. */
#include "bench/subject.h"

#include "base/array.h"
#include "base/random.h"
#include "base/vec3.h"
#include "platform/clock.h"

enum { PAGE_SIZE = 4096, DRAG_STEPS = 4, EDITS = 32, CHECKED_KNOTS = 1000 };
enum { POISON = 0xff }; /* NaN in every float */

/* How far a knot moves, in typical widths. */
static const trk_vec3 SHIFT = {0.03, 0.04, 0.05}, STEP = {0.03, 0.04, 0};

typedef struct subject_path {
    trk_mesh *mesh;
    trk_knot *knots[2]; /* as they came, and shifted */
    size_t knot_count;
    trk_path *bare;    /* NULL if it is the track's */
    trk_target target; /* without its vertices, as the buffer may move */
    size_t offset, size;
    uint64_t *patch_revisions; /* 0 for a chunk that has no patch */
} subject_path;

void bench_reserve(bench_run *run, bench_buffer *buffer, size_t size) {
    if (size <= buffer->size)
        return;
    char *memory = bench_allocate(run, size + PAGE_SIZE, 1);
    *buffer = (bench_buffer){memory + (PAGE_SIZE - (uintptr_t)memory % PAGE_SIZE), size};
}

const trk_mesh *subject_mesh(const subject *own, size_t path) {
    return own->paths[path].mesh;
}

static size_t vertex_size(const subject *own) {
    return own->layout == TRK_LAYOUT_PACKED ? sizeof(trk_packed_vertex) : sizeof(trk_vertex);
}

static char *slot_of(const subject *own, const subject_path *path, const trk_mesh_info *info,
                     uint32_t chunk) {
    return own->buffer->bytes + path->offset +
           (size_t)chunk * info->slot_vertices * vertex_size(own);
}

/* ---- Following edits ------------------------------------------------------------------------- */

static void copy_patch(subject *own, const trk_patch *patch) {
    size_t vertices = patch->vertex_count * sizeof *patch->vertices;
    size_t indices = patch->index_count * sizeof *patch->indices;
    if (indices == 0)
        return;
    if (vertices + indices > own->patch_copy.size)
        bench_reserve(own->run, &own->patch_copy, 2 * (vertices + indices));
    memcpy(own->patch_copy.bytes, patch->vertices, vertices);
    memcpy(own->patch_copy.bytes + vertices, patch->indices, indices);
}

static void follow_meshed_path(subject *own, uint32_t id) {
    subject_path *path = &own->paths[id]; /* no path is ever removed, so its id is its index */
    trk_mesh_info info = trk_mesh_describe(path->mesh);
    const uint64_t *revisions = trk_mesh_revisions(path->mesh);
    for (uint32_t chunk = 0; chunk < info.slot_count && chunk < path->target.slot_count; chunk++) {
        trk_patch patch;
        bool is_patched = trk_meshed_patch(own->meshed, id, chunk, &patch);
        if (is_patched && patch.revision != path->patch_revisions[chunk])
            copy_patch(own, &patch);
        if (!is_patched && (revisions[chunk] > path->target.since || path->patch_revisions[chunk]))
            trk_mesh_emit_chunk(path->mesh, chunk, own->layout, slot_of(own, path, &info, chunk));
        path->patch_revisions[chunk] = is_patched ? patch.revision : 0;
    }
    path->target.since = info.revision;
}

static void follow_meshed(subject *own) {
    bench_run *run = own->run;
    bench_require(run, trk_meshed_update(own->meshed, &run->error));
    if (own->collider) {
        bench_require(run, trk_collider_update(own->collider, own->meshed, &run->error));
        return;
    }
    size_t count =
        trk_meshed_changes(own->meshed, own->revision, own->changed_ids, own->path_count);
    own->revision = trk_meshed_describe(own->meshed).revision;
    for (size_t i = 0; i < count; i++)
        follow_meshed_path(own, own->changed_ids[i]);
}

static void follow_bare(subject *own, subject_path *path) {
    path->target.vertices = own->buffer->bytes + path->offset;
    bench_require(own->run, trk_mesh_update_and_emit(path->mesh, &path->target, &own->run->error));
    path->target.since = trk_mesh_describe(path->mesh).revision;
}

/* A bare path follows at once. A meshed track waits for `is_last`. */
static void splice(subject *own, size_t index, size_t first, size_t remove_count,
                   const trk_knot *knots, size_t count, bool is_last) {
    bench_run *run = own->run;
    subject_path *path = &own->paths[index];
    if (path->bare) {
        bench_require(run,
                      trk_path_splice(path->bare, first, remove_count, knots, count, &run->error));
        follow_bare(own, path);
        return;
    }
    bench_require(run, trk_track_splice(own->track, index, first, remove_count, knots, count, NULL,
                                        &run->error));
    if (is_last)
        follow_meshed(own);
}

/* ---- Creating -------------------------------------------------------------------------------- */

static void free_subject(void *state) {
    subject *own = state;
    trk_collider_destroy(own->collider);
    for (subject_path *path = own->paths; path < own->paths + own->path_count; path++) {
        if (path->bare)
            trk_mesh_destroy(path->mesh);
        trk_path_destroy(path->bare);
    }
}

static bool is_plain_sweep(const trk_track *track) {
    for (size_t i = 0; i < trk_track_describe(track).path_count; i++) {
        trk_path_desc path = trk_path_describe(trk_track_path(track, i));
        for (size_t k = 0; k < path.knot_count; k++)
            if (path.knots[k].absent_parts)
                return false;
    }
    return !trk_track_get_settings(track).junctions;
}

static void add_path(subject *own, size_t index, size_t offset) {
    bench_run *run = own->run;
    subject_path *path = &own->paths[index];
    trk_path_desc desc = trk_path_describe(trk_track_path(own->track, index));
    trk_mesh_desc mesh = own->mesh;
    mesh.profile = trk_track_details(own->track, index).profile;
    if (!own->meshed)
        bench_require(run, (path->bare = trk_path_create(&desc, &run->error)) != NULL);
    path->mesh = own->meshed ? trk_meshed_mesh(own->meshed, index)
                             : trk_mesh_create(path->bare, &mesh, &run->error);
    bench_require(run, path->mesh != NULL);
    trk_mesh_info info = trk_mesh_describe(path->mesh);
    if (index == 0) {
        own->width = info.typical_width;
        own->threads = own->meshed ? trk_meshed_describe(own->meshed).threads : info.threads;
    }
    own->knot_count += path->knot_count = desc.knot_count;
    own->vertex_count += info.vertex_count;
    own->triangle_count += info.triangle_count;
    own->memory += info.memory;

    path->knots[0] = bench_allocate(run, 2 * desc.knot_count, sizeof(trk_knot));
    path->knots[1] = path->knots[0] + desc.knot_count;
    for (size_t i = 0; i < desc.knot_count; i++) {
        path->knots[0][i] = path->knots[1][i] = desc.knots[i];
        path->knots[1][i].position = v3_add_scaled(desc.knots[i].position, SHIFT, own->width);
    }
    /* Edits split chunks. Pages that are never written cost nothing. */
    path->target = (trk_target){.slot_count = 2 * info.slot_count + 1, .layout = own->layout};
    path->patch_revisions = bench_allocate(run, path->target.slot_count, sizeof(uint64_t));
    path->offset = offset;
    path->size = path->target.slot_count * info.slot_vertices * vertex_size(own);
}

static struct subject_drag find_knot(const subject *own, size_t number) {
    struct subject_drag found = {.knot = number, .least_seconds = INFINITY};
    while (found.knot >= own->paths[found.path].knot_count)
        found.knot -= own->paths[found.path++].knot_count;
    return found;
}

subject *subject_create(bench_run *run, bench_scene scene, subject_desc desc) {
    scene = bench_vary(run, scene, desc.variation);
    size_t count = trk_track_describe(scene.track).path_count, size = 0;
    bool is_bare =
        desc.kind == SUBJECT_AS_IT_IS ? is_plain_sweep(scene.track) : desc.kind == SUBJECT_BARE;
    subject *own = bench_allocate(run, 1, sizeof *own);
    *own = (subject){.run = run,
                     .track = scene.track,
                     .meshed = is_bare ? NULL : bench_meshed(run, &scene),
                     .paths = bench_allocate(run, count, sizeof *own->paths),
                     .path_count = count,
                     .mesh = scene.mesh,
                     .layout = desc.layout,
                     .changed_ids = bench_allocate(run, count, sizeof *own->changed_ids),
                     .buffer = desc.buffer};
    if (!own->buffer)
        own->buffer = bench_allocate(run, 1, sizeof *own->buffer);
    bench_own(run, own, free_subject);
    for (size_t i = 0; i < count; i++) {
        add_path(own, i, size);
        size += (own->paths[i].size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    }
    bench_reserve(run, own->buffer, size);
    if (desc.with_collider)
        bench_require(run, (own->collider = trk_collider_create(own->meshed, &run->error)) != NULL);
    for (size_t i = 0; !desc.buffer && is_bare && i < count; i++)
        follow_bare(own, &own->paths[i]);
    if (!desc.buffer && !is_bare)
        follow_meshed(own);

    bool takes_all = own->knot_count <= SUBJECT_DRAGS;
    own->drag_count = takes_all ? own->knot_count : SUBJECT_DRAGS;
    for (size_t i = 0; i < own->drag_count; i++)
        own->drags[i] = find_knot(own, takes_all ? i : random_below(&own->random, own->knot_count));
    return own;
}

/* ---- Checking -------------------------------------------------------------------------------- */

static void check_path(subject *own, uint32_t index) {
    const subject_path *path = &own->paths[index];
    trk_mesh_info info = trk_mesh_describe(path->mesh);
    trk_path_desc now =
        trk_path_describe(path->bare ? path->bare : trk_track_path(own->track, index));
    for (size_t i = 0; i + 1 < now.knot_count; i += now.knot_count / CHECKED_KNOTS + 1) {
        trk_vec3 position = trk_mesh_sample_span(path->mesh, i, 0).position;
        if (!(v3_distance(position, now.knots[i].position) <=
              greater(own->width, info.typical_width) / 100))
            bench_wrong(own->run, "the mesh misses knot %zu", i);
    }
    bench_reserve(own->run, &own->patch_copy, info.slot_vertices * vertex_size(own));
    char *fresh = own->patch_copy.bytes;
    for (uint32_t chunk = 0; !own->collider && chunk < info.slot_count; chunk++) {
        if (own->meshed && trk_meshed_patch(own->meshed, index, chunk, &(trk_patch){0}))
            continue;
        size_t size = trk_mesh_emit_chunk(path->mesh, chunk, own->layout, fresh) * vertex_size(own);
        if (size > 0 && (chunk >= path->target.slot_count ||
                         memcmp(slot_of(own, path, &info, chunk), fresh, size) != 0))
            bench_wrong(own->run, "the buffer does not hold chunk %u", chunk);
    }
}

/* The meshes pass through the knots as they are now, and the buffer holds them. A meshed track has
 * the area of one that is made afresh, and its collider lies where it does. */
static void check(void *state) {
    subject *own = state;
    bench_run *run = own->run;
    for (uint32_t i = 0; i < own->path_count; i++)
        check_path(own, i);
    if (!own->meshed)
        return;
    const struct bench_possession *mark = run->possessions;
    const trk_meshed *fresh =
        bench_meshed(run, &(bench_scene){.track = own->track, .mesh = own->mesh});
    double area = trk_meshed_measure(fresh).area;
    bench_release(run, mark);
    if (!(fabs(trk_meshed_measure(own->meshed).area - area) <= area / 100))
        bench_wrong(run, "the edited surface is not that of a fresh track");
    trk_sample at = trk_mesh_sample_span(own->paths->mesh, 0, 0.5);
    if (own->collider && !trk_collider_cast(own->collider, v3_add(at.position, at.normal),
                                            v3_scale(at.normal, -1), 2, &(trk_contact){0}))
        bench_wrong(run, "the collider is not where the track is");
}

/* ---- Methods --------------------------------------------------------------------------------- */

static void regenerate(void *state) {
    subject *own = state;
    own->is_shifted = !own->is_shifted;
    for (size_t i = 0; i < own->path_count; i++) {
        subject_path *path = &own->paths[i];
        path->target.since = 0;
        splice(own, i, 0, path->knot_count, path->knots[own->is_shifted], path->knot_count,
               i + 1 == own->path_count);
    }
}

/* The buffer may be shared, and hold right vertices that another method wrote. */
static void check_regenerated(void *state) {
    subject *own = state;
    for (const subject_path *path = own->paths; path < own->paths + own->path_count; path++) {
        size_t used = trk_mesh_describe(path->mesh).vertex_count * vertex_size(own);
        memset(own->buffer->bytes + path->offset, POISON, used < path->size ? used : path->size);
    }
    regenerate(own);
    check(own);
}

static void move_knot(subject *own, size_t path, size_t index, double steps) {
    trk_knot knot = own->paths[path].knots[own->is_shifted][index];
    knot.position = v3_add_scaled(knot.position, STEP, steps * own->width);
    splice(own, path, index, 1, &knot, 1, true);
}

/* Each goes out and back, so every sample does the same work. */
static void drag(void *state) {
    static const double path_of_knot[DRAG_STEPS] = {1, 2, 1, 0};
    subject *own = state;
    for (struct subject_drag *next = own->drags; next < own->drags + own->drag_count; next++) {
        double start = clock_seconds();
        for (int step = 0; step < DRAG_STEPS; step++)
            move_knot(own, next->path, next->knot, path_of_knot[step]);
        next->least_seconds = lesser(next->least_seconds, (clock_seconds() - start) / DRAG_STEPS);
    }
}

double subject_slowest_drag(const subject *own) {
    double slowest = 0;
    for (size_t i = 0; i < own->drag_count; i++)
        slowest = greater(slowest, own->drags[i].least_seconds);
    return slowest;
}

static void scatter(void *state) {
    subject *own = state;
    for (int i = 0; i < EDITS; i++) {
        size_t path = random_below(&own->random, own->path_count);
        size_t knot = random_below(&own->random, own->paths[path].knot_count);
        move_knot(own, path, knot, random_between(&own->random, -1, 1));
    }
}

static size_t tail_length(const subject *own) {
    size_t half = own->paths[own->path_count - 1].knot_count / 2;
    return half < EDITS ? half : EDITS;
}

static void remove_tail(void *state) {
    subject *own = state;
    size_t last = own->path_count - 1, tail = tail_length(own);
    splice(own, last, own->paths[last].knot_count - tail, tail, NULL, 0, true);
}

static void append_tail(void *state) {
    subject *own = state;
    const subject_path *last = &own->paths[own->path_count - 1];
    for (size_t i = last->knot_count - tail_length(own); i < last->knot_count; i++)
        splice(own, own->path_count - 1, i, 0, &last->knots[own->is_shifted][i], 1, true);
}

static bench_method editing(subject *own, const char *name, bench_step *run, size_t edits) {
    return (bench_method){name,
                          run,
                          own,
                          .check = check,
                          .work = (double)edits,
                          .threads = own->threads,
                          .on_one_thread = true};
}

bench_method subject_regenerating(subject *own, const char *name) {
    return (bench_method){name, regenerate, own, .check = check_regenerated,
                          .threads = own->threads};
}

bench_method subject_dragging(subject *own, const char *name) {
    return editing(own, name, drag, DRAG_STEPS * own->drag_count);
}

bench_method subject_scattering(subject *own, const char *name) {
    return editing(own, name, scatter, EDITS);
}

bench_method subject_appending(subject *own, const char *name) {
    bench_method method = editing(own, name, append_tail, tail_length(own));
    method.prepare = remove_tail;
    return method;
}
