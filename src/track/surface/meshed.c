/* Creates, describes and destroys meshed tracks, and keeps their sums. */
#include "track/surface/meshed.h"
#include "base/array.h"
#include <assert.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "platform/memory.h"
#include "track/track.h"

bool tm_meshed_reserve(trk_meshed *meshed, size_t id_count, size_t path_count) {
    const trk_allocator *allocator = &meshed->allocator;
    if (!RESERVE(allocator, meshed->paths, meshed->id_capacity, id_count) ||
        !RESERVE(allocator, meshed->ids, meshed->index_capacity, path_count) ||
        !tm_change_log_reserve(&meshed->changes, allocator, id_count) ||
        !tm_box_tree_reserve(&meshed->boxes, allocator, id_count))
        return false;
    while (meshed->id_count < id_count)
        meshed->paths[meshed->id_count++] = (meshed_path){0};
    return true;
}

static void replace_share(mesh_totals *whole, const mesh_totals *old, const mesh_totals *now) {
    whole->sections += now->sections - old->sections;
    whole->vertices += now->vertices - old->vertices;
    whole->triangles += now->triangles - old->triangles;
    whole->chunks += now->chunks - old->chunks;
    whole->memory += now->memory - old->memory;
    /* While this is the only path with a length, rounding leaves nothing behind. */
    whole->length = now->length + (whole->chunks > now->chunks ? whole->length - old->length : 0);
}

void tm_meshed_note_change(trk_meshed *meshed, uint32_t id, uint64_t revision) {
    meshed_path *path = &meshed->paths[id];
    trk_mesh_info info = path->mesh ? trk_mesh_describe(path->mesh) : (trk_mesh_info){0};
    mesh_totals totals = {info.length,         info.section_count, info.vertex_count,
                          info.triangle_count, info.chunk_count,   info.memory};
    replace_share(&meshed->totals, &path->totals, &totals);
    path->totals = totals;
    path->mesh_revision = info.revision;
    meshed->coarsest_step = greater(meshed->coarsest_step, info.lattice_step);
    tm_box_tree_set(&meshed->boxes, id, info.chunk_count ? (box3){info.min, info.max} : EMPTY_BOX3);
    tm_box_tree_set_content(&meshed->boxes, id, path->mesh);
    tm_change_log_note(&meshed->changes, id, revision);
}

static void run_tasks_of_mesh(void *context, trk_task *task, void *job, size_t count) {
    trk_meshed *meshed = context;
    if (meshed->pool_is_busy) {
        for (size_t i = 0; i < count; i++)
            task(job, i);
    } else {
        trk_task_system tasks = tm_pool_as_host(&meshed->pool).tasks;
        tasks.run(tasks.context, task, job, count);
    }
}

/* Meshing an empty path finds bad options, also for a track that has no path yet. */
static bool check_options(const trk_mesh_desc *options, trk_error *error) {
    trk_path *path = trk_path_create(&(trk_path_desc){.host = options->host}, error);
    trk_mesh *mesh = path ? trk_mesh_create(path, options, error) : NULL;
    bool valid = mesh != NULL;
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
    return valid;
}

trk_meshed *trk_meshed_create(trk_track *track, const trk_meshed_desc *desc, trk_error *error) {
    const trk_meshed_desc defaults = {0};
    desc = desc ? desc : &defaults;
    trk_mesh_desc options = desc->mesh;
    options.profile = (trk_profile){0};
    options.host = options.host ? options.host : &track->host;
    trk_host host;
    if (!tm_host_copy(&host, options.host, error) || !check_options(&options, error))
        return NULL;
    trk_meshed *meshed = tm_allocate(&host.allocator, 1, sizeof *meshed);
    if (!meshed) {
        fail_memory(error);
        return NULL;
    }
    *meshed = (trk_meshed){.track = track, .options = options, .allocator = host.allocator};
    tm_pool_init(&meshed->pool, options.threads, &host);
    meshed->mesh_host = (trk_host){host.allocator, {run_tasks_of_mesh, meshed}};
    meshed->options.host = &meshed->mesh_host;
    meshed->options.threads = meshed->pool.size;
    if (tm_meshed_catch_up(meshed, desc, error))
        return meshed;
    trk_meshed_destroy(meshed);
    return NULL;
}

void trk_meshed_destroy(trk_meshed *meshed) {
    if (!meshed)
        return;
    trk_allocator allocator = meshed->allocator;
    for (size_t id = 0; id < meshed->id_count; id++)
        trk_mesh_destroy(meshed->paths[id].mesh);
    tm_surface_free(&meshed->surface, &allocator);
    tm_pool_stop(&meshed->pool);
    tm_box_tree_free(&meshed->boxes, &allocator);
    tm_change_log_free(&meshed->changes, &allocator);
    tm_release(&allocator, meshed->paths);
    tm_release(&allocator, meshed->ids);
    tm_release(&allocator, meshed);
}

static box3 zero_if_empty(box3 bounds) {
    return box_is_empty(bounds) ? (box3){{0, 0, 0}, {0, 0, 0}} : bounds;
}

static size_t own_bytes(const trk_meshed *meshed) {
    return sizeof *meshed + meshed->id_capacity * sizeof *meshed->paths +
           meshed->index_capacity * sizeof *meshed->ids +
           meshed->changes.capacity * sizeof *meshed->changes.changes +
           tm_box_tree_bytes(&meshed->boxes) + meshed->surface.bytes;
}

trk_meshed_info trk_meshed_describe(const trk_meshed *meshed) {
    box3 bounds = zero_if_empty(tm_box_tree_bounds(&meshed->boxes));
    return (trk_meshed_info){.track = meshed->track,
                             .revision = meshed->changes.revision,
                             .path_count = meshed->path_count,
                             .id_count = meshed->id_count,
                             .length = meshed->totals.length,
                             .section_count = meshed->totals.sections,
                             .vertex_count = meshed->totals.vertices,
                             .triangle_count = meshed->totals.triangles,
                             .chunk_count = meshed->totals.chunks,
                             .min = bounds.min,
                             .max = bounds.max,
                             .memory = own_bytes(meshed) + meshed->totals.memory,
                             .threads = meshed->pool.size};
}

trk_measures trk_meshed_measure(const trk_meshed *meshed) {
    trk_measures sum = {0};
    box3 bounds = EMPTY_BOX3;
    for (size_t index = 0; index < meshed->path_count; index++) {
        const meshed_path *path = &meshed->paths[meshed->ids[index]];
        if (path->totals.chunks == 0)
            continue;
        trk_measures own = trk_mesh_measure(path->mesh);
        sum.plan_length += own.plan_length;
        sum.area += own.area;
        const road *on = road_by_id(&meshed->surface, meshed->ids[index]);
        for (size_t i = 0; on && i < on->piece_count; i++)
            sum.area += on->pieces[i]->added_area;
        bounds = box_union(bounds, (box3){own.min, own.max});
    }
    sum.min = zero_if_empty(bounds).min;
    sum.max = zero_if_empty(bounds).max;
    return sum;
}

uint32_t trk_meshed_id(const trk_meshed *meshed, size_t index) {
    assert(index < meshed->path_count);
    return meshed->ids[index];
}

trk_mesh *trk_meshed_mesh(const trk_meshed *meshed, size_t index) {
    return meshed->paths[trk_meshed_id(meshed, index)].mesh;
}

bool trk_meshed_find(const trk_meshed *meshed, uint32_t id, trk_meshed_path *path) {
    if (id >= meshed->id_count || !meshed->paths[id].mesh)
        return false;
    box3 bounds = zero_if_empty(tm_box_tree_get(&meshed->boxes, id));
    *path = (trk_meshed_path){.id = id,
                              .index = meshed->paths[id].index,
                              .mesh = meshed->paths[id].mesh,
                              .created = meshed->paths[id].created,
                              .revision = meshed->changes.changes[id].revision,
                              .min = bounds.min,
                              .max = bounds.max,
                              .start = meshed->paths[id].start};
    return true;
}

static void list_id(void *context, uint32_t id) {
    id_list *list = context;
    if (list->count < list->capacity)
        list->items[list->count] = id;
    list->count++;
}

size_t trk_meshed_changes(const trk_meshed *meshed, uint64_t since, uint32_t *ids,
                          size_t capacity) {
    id_list list = {.capacity = capacity};
    list.items = ids;
    for (uint32_t id = change_log_first(&meshed->changes, since); id != NO_ID;
         id = change_log_next(&meshed->changes, id, since))
        list_id(&list, id);
    return list.count;
}

size_t trk_meshed_search(const trk_meshed *meshed, trk_vec3 min, trk_vec3 max, uint32_t *ids,
                         size_t capacity) {
    id_list list = {.capacity = capacity};
    list.items = ids;
    tm_box_tree_search(&meshed->boxes, &(box3){min, max}, list_id, &list);
    return list.count;
}
