/* Keeps a collider in step with a meshed track. The new chunks are all made, and all memory is
 * reserved, before the first old one goes, so an update that fails changes nothing. */
#include "track/surface/collider.h"

#include "base/fail.h"
#include "track/surface/meshed.h"
#include "track/surface/patch.h"

typedef struct chunk_replacement {
    uint32_t path_id, chunk_id;
    collider_chunk *made; /* NULL if the chunk is gone */
} chunk_replacement;

typedef struct collider_update {
    trk_collider *collider;
    const trk_meshed *meshed;
    chunk_replacement *items;
    size_t count, capacity, new_entries;
    cross_section section; /* of the path that it is at */
    patch scratch;
} collider_update;

/* ---- Making the new chunks ------------------------------------------------------------------- */

static bool add_replacement(collider_update *job, chunk_replacement next) {
    if (!RESERVE(&job->collider->allocator, job->items, job->capacity, job->count + 1)) {
        tm_collider_chunk_destroy(next.made, &job->collider->allocator);
        return false;
    }
    job->items[job->count++] = next;
    job->new_entries += next.made ? next.made->entry_count : 0;
    return true;
}

/* Unless `old` is not NULL and still fits its plan. */
static bool replace_chunk(collider_update *job, uint32_t path_id, uint32_t id,
                          const collider_chunk *old) {
    const trk_mesh *mesh = job->meshed->paths[path_id].mesh;
    const patch *held = patch_of(&job->meshed->surface, path_id, id);
    chunk_plan plan;
    tm_plan_chunk(&plan, mesh, &job->section, id);
    uint64_t signature = held ? 0 : tm_plan_signature(&plan);
    if (old && old->signature == signature)
        return true;
    if (!held) {
        job->scratch.chunk_revision = 0;
        tm_plan_creases(&plan);
        if (!tm_patch_start(&job->scratch, mesh, id) || !tm_patch_build(&job->scratch, &plan))
            return false;
    }
    collider_chunk *made = tm_collider_chunk_create(
        job->collider, held ? &held->mesh : &job->scratch.mesh, plan.edges.origin, path_id);
    if (!made)
        return false;
    made->revision = held ? held->revision : trk_mesh_revisions(mesh)[id];
    made->signature = signature;
    return add_replacement(job, (chunk_replacement){path_id, id, made});
}

/* The collider's copy of a chunk, if it is of the chunk's revision; otherwise NULL. */
static const collider_chunk *current_copy(const collider_update *job, uint32_t path_id,
                                          uint32_t id) {
    const collider_path *own = &job->collider->paths[path_id];
    const meshed_path *path = &job->meshed->paths[path_id];
    const collider_chunk *old =
        own->created == path->created && id < own->chunk_count ? own->chunks[id] : NULL;
    const patch *held = patch_of(&job->meshed->surface, path_id, id);
    bool is_current = old && (old->signature == 0) == (held != NULL) &&
                      old->revision == (held ? held->revision : trk_mesh_revisions(path->mesh)[id]);
    return is_current ? old : NULL;
}

/* A chunk's strips depend on the quads beside it too. */
static bool replace_with_neighbours(collider_update *job, uint32_t path_id, uint32_t id) {
    chunk_edges edges = tm_edges_of_chunk(job->meshed->paths[path_id].mesh, id);
    for (int i = 0; i < 2; i++) {
        uint32_t beside = i ? edges.next : edges.previous;
        const collider_chunk *old =
            beside == TRK_NO_CHUNK ? NULL : current_copy(job, path_id, beside);
        if (old && !replace_chunk(job, path_id, beside, old))
            return false;
    }
    return replace_chunk(job, path_id, id, NULL);
}

static bool prepare_path(collider_update *job, uint32_t path_id) {
    trk_collider *collider = job->collider;
    collider_path *own = &collider->paths[path_id];
    const trk_mesh *mesh = job->meshed->paths[path_id].mesh;
    trk_mesh_info info = mesh ? trk_mesh_describe(mesh) : (trk_mesh_info){0};
    if (!RESERVE(&collider->allocator, own->chunks, own->chunk_capacity, info.slot_count))
        return false;
    while (own->chunk_count < info.slot_count)
        own->chunks[own->chunk_count++] = NULL;
    if (info.chunk_count > 0)
        tm_cross_section_read(&job->section, mesh);
    if (info.chunk_count > 0 && collider->cell_size == 0) {
        collider->cell_size = ldexp(1, ilogb(info.typical_width));
        collider->cells_per_metre = 1 / collider->cell_size;
    }
    bool done = true;
    for (uint32_t id = 0; done && id < own->chunk_count; id++) {
        if (id >= info.slot_count || !trk_mesh_revisions(mesh)[id])
            done = !own->chunks[id] || add_replacement(job, (chunk_replacement){path_id, id, NULL});
        else if (!current_copy(job, path_id, id))
            done = replace_with_neighbours(job, path_id, id);
    }
    return done;
}

/* ---- Putting them in ------------------------------------------------------------------------- */

static void link_entries(trk_collider *collider, collider_chunk *own) {
    for (cell_entry *entry = own->entries; entry < own->entries + own->entry_count; entry++) {
        entry->link = &collider->table[entry->hash & (collider->table_size - 1)];
        entry->next = *entry->link;
        *entry->link = entry;
        if (entry->next)
            entry->next->link = &entry->next;
    }
}

static bool reserve_table(trk_collider *collider, size_t entry_count) {
    size_t size = collider->table_size ? collider->table_size : 1;
    while (size < entry_count)
        size *= 2;
    if (size == collider->table_size)
        return true;
    cell_entry **table = tm_allocate_zeroed(&collider->allocator, size, sizeof(cell_entry *));
    if (!table)
        return false;
    tm_release(&collider->allocator, (void *)collider->table);
    collider->table = table;
    collider->table_size = size;
    for (size_t id = 0; id < collider->chunk_count; id++)
        if (collider->chunks[id])
            link_entries(collider, collider->chunks[id]);
    return true;
}

static bool reserve_ids(trk_collider *collider, size_t wanted) {
    const trk_allocator *allocator = &collider->allocator;
    size_t count = collider->chunk_count +
                   (wanted > collider->unused_count ? wanted - collider->unused_count : 0);
    if (!RESERVE(allocator, collider->chunks, collider->chunk_capacity, count) ||
        !RESERVE(allocator, collider->unused_ids, collider->unused_capacity, count) ||
        !tm_box_tree_reserve(&collider->boxes, allocator, count))
        return false;
    for (; collider->chunk_count < count; collider->chunk_count++) {
        collider->chunks[collider->chunk_count] = NULL;
        collider->unused_ids[collider->unused_count++] = (uint32_t)collider->chunk_count;
    }
    return true;
}

static void remove_chunk(trk_collider *collider, collider_chunk *own) {
    for (const cell_entry *entry = own->entries; entry < own->entries + own->entry_count; entry++) {
        *entry->link = entry->next;
        if (entry->next)
            entry->next->link = entry->link;
        collider->grid_entries[entry->grid]--;
    }
    collider->entry_count -= own->entry_count;
    collider->bytes -= own->bytes;
    collider->chunks[own->id] = NULL;
    collider->unused_ids[collider->unused_count++] = own->id;
    tm_box_tree_set(&collider->boxes, own->id, EMPTY_BOX3);
    tm_collider_chunk_destroy(own, &collider->allocator);
}

static void insert_chunk(trk_collider *collider, collider_chunk *own) {
    link_entries(collider, own);
    for (size_t i = 0; i < own->entry_count; i++)
        collider->grid_entries[own->entries[i].grid]++;
    collider->entry_count += own->entry_count;
    collider->bytes += own->bytes;
    own->id = collider->unused_ids[--collider->unused_count];
    collider->chunks[own->id] = own;
    tm_box_tree_set(&collider->boxes, own->id, own->bounds);
}

/* Indices move only when a path comes or goes. */
static void follow_paths(trk_collider *collider, const trk_meshed *meshed) {
    bool have_moved = false;
    for (uint32_t id = change_log_first(&meshed->changes, collider->revision); id != NO_ID;
         id = change_log_next(&meshed->changes, id, collider->revision)) {
        have_moved |=
            !meshed->paths[id].mesh || collider->paths[id].created != meshed->paths[id].created;
        collider->paths[id].created = meshed->paths[id].created;
    }
    for (size_t index = 0; have_moved && index < meshed->path_count; index++)
        collider->paths[meshed->ids[index]].index = index;
    collider->revision = meshed->changes.revision;
}

static void commit(const collider_update *job) {
    trk_collider *collider = job->collider;
    for (const chunk_replacement *next = job->items; next < job->items + job->count; next++) {
        collider_chunk **slot = &collider->paths[next->path_id].chunks[next->chunk_id];
        if (*slot)
            remove_chunk(collider, *slot);
        *slot = next->made;
        if (next->made)
            insert_chunk(collider, next->made);
    }
    collider->used_grids = 0;
    for (uint32_t grid = 0; grid < GRID_COUNT; grid++)
        collider->used_grids |= (uint32_t)(collider->grid_entries[grid] > 0) << grid;
    tm_box_tree_settle(&collider->boxes);
    collider->bounds = tm_box_tree_bounds(&collider->boxes);
    follow_paths(collider, job->meshed);
}

bool trk_collider_update(trk_collider *collider, const trk_meshed *meshed, trk_error *error) {
    if (meshed != collider->source)
        return FAIL(error, TRK_ERROR_INPUT, "the collider was made from another meshed track");
    const trk_allocator *allocator = &collider->allocator;
    collider_update job = {
        .collider = collider, .meshed = meshed, .scratch.mesh.allocator = allocator};
    bool done = RESERVE(allocator, collider->paths, collider->path_capacity, meshed->id_count);
    while (done && collider->path_count < meshed->id_count)
        collider->paths[collider->path_count++] = (collider_path){0};
    for (uint32_t id = change_log_first(&meshed->changes, collider->revision); done && id != NO_ID;
         id = change_log_next(&meshed->changes, id, collider->revision))
        done = prepare_path(&job, id);
    done = done && reserve_table(collider, collider->entry_count + job.new_entries) &&
           reserve_ids(collider, job.count);
    if (done)
        commit(&job);
    for (size_t i = 0; !done && i < job.count; i++)
        tm_collider_chunk_destroy(job.items[i].made, allocator);
    tm_patch_free(&job.scratch);
    tm_release(allocator, job.items);
    return done || fail_memory(error);
}

trk_collider *trk_collider_create(const trk_meshed *meshed, trk_error *error) {
    trk_collider *collider = tm_allocate(&meshed->allocator, 1, sizeof *collider);
    if (!collider) {
        fail_memory(error);
        return NULL;
    }
    *collider = (trk_collider){.source = meshed, .allocator = meshed->allocator};
    if (trk_collider_update(collider, meshed, error))
        return collider;
    trk_collider_destroy(collider);
    return NULL;
}

void trk_collider_destroy(trk_collider *collider) {
    if (!collider)
        return;
    trk_allocator allocator = collider->allocator;
    for (size_t id = 0; id < collider->chunk_count; id++)
        tm_collider_chunk_destroy(collider->chunks[id], &allocator);
    for (size_t id = 0; id < collider->path_count; id++)
        tm_release(&allocator, (void *)collider->paths[id].chunks);
    tm_box_tree_free(&collider->boxes, &allocator);
    tm_release(&allocator, collider->paths);
    tm_release(&allocator, (void *)collider->chunks);
    tm_release(&allocator, collider->unused_ids);
    tm_release(&allocator, (void *)collider->table);
    tm_release(&allocator, collider);
}

size_t trk_collider_memory(const trk_collider *collider) {
    return sizeof *collider + collider->bytes + collider->table_size * sizeof(cell_entry *) +
           collider->path_capacity * sizeof *collider->paths +
           collider->chunk_capacity * (2 * sizeof(collider_chunk *) + sizeof(uint32_t)) +
           tm_box_tree_bytes(&collider->boxes);
}
