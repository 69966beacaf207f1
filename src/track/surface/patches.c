/* The patches that a meshed track keeps. Each has a signature, which is a hash of all that it was
 * made from. An update works that out again for the chunks near what it has touched, and builds
 * only the patches whose signatures differ. */
#include <trackmesh/patch.h>

#include "geom/hash.h"
#include "track/surface/meshed.h"
#include "track/surface/patch.h"

#define SIGNATURE_STEP 1e-6 /* metres; s is a sum, so an edit anywhere may change its last bits */

enum { STALE_SHARE = 3 }; /* a patch is built anew once one vertex in so many is stale */

static const trk_knot *knots_of(const trk_meshed *meshed, const road *on) {
    return trk_path_describe(trk_track_path(meshed->track, meshed->paths[on->id].index)).knots;
}

void tm_absent_in_quads(const trk_meshed *meshed, const road *on, uint32_t id, uint32_t first,
                        uint32_t count, uint32_t *absent) {
    const trk_knot *knots = knots_of(meshed, on);
    tm_spans_of_quads(on->mesh, id, first, count, absent);
    for (uint32_t i = 0; i < count; i++)
        absent[i] = knots[absent[i]].absent_parts & on->parts;
}

bool tm_lacks_parts(const trk_meshed *meshed, const road *on, const chunk_edges *edges) {
    if (!on->parts)
        return false;
    const trk_knot *knots = knots_of(meshed, on);
    uint32_t first, last, absent = 0;
    tm_spans_of_quads(on->mesh, edges->id, 0, 1, &first);
    tm_spans_of_quads(on->mesh, edges->id, edges->quad_count - 1, 1, &last);
    for (uint32_t span = first; span <= last; span++)
        absent |= knots[span].absent_parts;
    return (absent & on->parts) != 0;
}

/* ---- Slots ----------------------------------------------------------------------------------- */

static void drop_patch(surface *all, patch **slot, const trk_allocator *allocator) {
    if (!*slot)
        return;
    all->bytes -= (*slot)->bytes;
    tm_patch_free(*slot);
    tm_release(allocator, *slot);
    *slot = NULL;
}

void tm_patches_free(surface *all, road *on, const trk_allocator *allocator) {
    for (size_t id = 0; id < on->patch_count; id++)
        drop_patch(all, &on->patches[id], allocator);
    tm_release(allocator, (void *)on->patches);
}

static patch *take_patch(trk_meshed *meshed, road *on, uint32_t id) {
    const trk_allocator *allocator = &meshed->allocator;
    if (!RESERVE(allocator, on->patches, on->patch_capacity, (size_t)id + 1))
        return NULL;
    while (on->patch_count <= id)
        on->patches[on->patch_count++] = NULL;
    if (!on->patches[id] && (on->patches[id] = tm_allocate_zeroed(allocator, 1, sizeof(patch))))
        on->patches[id]->mesh.allocator = allocator;
    return on->patches[id];
}

const trk_vertex *tm_chunk_vertices(trk_meshed *meshed, road *on, uint32_t id) {
    patch *own = take_patch(meshed, on, id);
    bool has_them = own && (own->chunk_revision == trk_mesh_revisions(on->mesh)[id] ||
                            tm_patch_start(own, on->mesh, id));
    return has_them ? own->mesh.vertices : NULL;
}

/* ---- Plans ----------------------------------------------------------------------------------- */

/* Starts as zeros. */
typedef struct approach_list {
    approach *items;
    size_t count, capacity;
} approach_list;

static bool list_approaches(const trk_meshed *meshed, const road *on, chunk_plan *plan,
                            approach_list *list) {
    double first = (double)plan->edges.first_quad, end = first + plan->edges.quad_count;
    list->count = 0;
    for (size_t number = pieces_up_to(on, nextafter(first, -1));
         on->piece_count > 0 && number <= on->piece_count; number++) {
        if (!RESERVE(&meshed->allocator, list->items, list->capacity, list->count + 1))
            return false;
        list->items[list->count] = tm_bare_approach(on, number);
        if (list->items[list->count++].along.to >= end)
            break;
    }
    for (size_t i = 0; i < list->count; i++)
        if (i == 0 || i + 1 == list->count)
            list->items[i] = tm_with_ramps(on, list->items[i]);
    plan->on = on;
    plan->approaches = list->items;
    plan->approach_count = list->count;
    return true;
}

/* Adds the parts that the quads beside the chunk lack, and returns whether there are any. */
static bool plan_borders(const trk_meshed *meshed, const road *on, chunk_plan *plan) {
    const chunk_edges *edges = &plan->edges;
    uint32_t *after = &plan->absent[edges->quad_count + 1];
    if (on->parts && edges->previous != TRK_NO_CHUNK)
        tm_absent_in_quads(meshed, on, edges->previous,
                           tm_edges_of_chunk(on->mesh, edges->previous).quad_count - 1, 1,
                           plan->absent);
    if (on->parts && edges->next != TRK_NO_CHUNK)
        tm_absent_in_quads(meshed, on, edges->next, 0, 1, after);
    return plan->absent[0] || *after;
}

/* A hash of the pieces and ramps that reach the chunk, or 0 if none does. */
static uint64_t junction_signature(const chunk_plan *plan) {
    double first = (double)plan->edges.first_quad, end = first + plan->edges.quad_count;
    uint64_t hash = 0;
    trk_chunk chunk;
    trk_mesh_chunk(plan->mesh, plan->edges.id, &chunk);
    for (const approach *way = plan->approaches; way < plan->approaches + plan->approach_count;
         way++) {
        const double portals[2] = {way->along.from, way->along.to};
        bool has_ramp = tm_approach_step(way, chunk.s, chunk.s + chunk.length) < INFINITY;
        for (int i = 0; i < 2; i++) {
            const ramp *own = &way->ramps[i];
            if (way->pieces[i] && (i ? portals[i] <= end : portals[i] >= first))
                hash = hash_double(hash_word(hash, way->pieces[i]->junction->serial),
                                   portals[i] - first);
            if (has_ramp && own->length > 0)
                hash = hash_position(hash_word(hash, way->pieces[i]->junction->serial),
                                     (trk_vec3){round((own->s - chunk.s) / SIGNATURE_STEP),
                                                round(own->length / SIGNATURE_STEP), i});
        }
    }
    return hash;
}

static bool build(patch *made, const trk_meshed *meshed, const road *on, chunk_plan *plan) {
    if (tm_lacks_parts(meshed, on, &plan->edges))
        tm_absent_in_quads(meshed, on, plan->edges.id, 0, plan->edges.quad_count, plan->absent + 1);
    tm_plan_creases(plan);
    uint64_t signature = tm_plan_signature(plan);
    bool can_amend = made->revision && made->plan_signature == signature &&
                     made->submesh_count > 2 &&
                     made->stale_vertices < made->mesh.vertex_count / STALE_SHARE;
    made->plan_signature = signature;
    return can_amend ? tm_patch_amend(made, plan)
                     : tm_patch_start(made, on->mesh, plan->edges.id) && tm_patch_build(made, plan);
}

bool tm_patch_coarsely(patch *made, const trk_meshed *meshed, const road *on, chunk_plan *plan) {
    approach_list approaches = {0};
    plan_borders(meshed, on, plan);
    bool done = list_approaches(meshed, on, plan, &approaches) && build(made, meshed, on, plan);
    tm_release(&meshed->allocator, approaches.items);
    return done;
}

/* ---- Updates --------------------------------------------------------------------------------- */

typedef struct patch_update {
    trk_meshed *meshed;
    road *on;
    cross_section section;
    approach_list approaches;
    bool changed;
} patch_update;

static bool update_chunk(patch_update *job, uint32_t id) {
    trk_meshed *meshed = job->meshed;
    surface *all = &meshed->surface;
    road *on = job->on;
    chunk_plan plan;
    tm_plan_chunk(&plan, on->mesh, &job->section, id);
    if (!list_approaches(meshed, on, &plan, &job->approaches))
        return false;
    bool is_beside_absent = plan_borders(meshed, on, &plan);
    uint64_t joins = junction_signature(&plan),
             signature = hash_word(tm_plan_signature(&plan), joins);
    const patch *held = patch_of(all, on->id, id);
    if (held && held->signature == signature)
        return true;
    if (!joins && !is_beside_absent && !tm_lacks_parts(meshed, on, &plan.edges)) {
        job->changed |= held != NULL;
        if (id < on->patch_count)
            drop_patch(all, &on->patches[id], &meshed->allocator);
        return true;
    }
    patch *made = take_patch(meshed, on, id);
    plan.needs_bounds = true;
    if (!made || !build(made, meshed, on, &plan))
        return false;
    size_t bytes = sizeof *made + tm_triangles_bytes(&made->mesh);
    all->bytes += bytes - made->bytes;
    made->bytes = bytes;
    made->signature = signature;
    made->revision = ++all->serial;
    job->changed = true;
    return true;
}

/* Goes on from a chunk, to one more and then for as far as a ramp may have changed. Its length
 * depends on the room up to the next junction, so that is twice the longest. */
static bool update_beyond(patch_update *job, uint32_t id, bool forwards, size_t *chunks_left) {
    const road *on = job->on;
    double left = on->can_join && on->patch_count > 0 ? 2 * MAX_RAMP_WIDTHS * on->width : 0;
    for (trk_chunk chunk; left >= 0 && *chunks_left > 0; left -= chunk.length, --*chunks_left) {
        chunk_edges edges = tm_edges_of_chunk(on->mesh, id);
        id = forwards ? edges.next : edges.previous;
        if (!trk_mesh_chunk(on->mesh, id, &chunk))
            return true;
        if (!update_chunk(job, id))
            return false;
    }
    return true;
}

static bool update_touched(patch_update *job) {
    const road *on = job->on;
    size_t chunks_left = trk_mesh_describe(on->mesh).chunk_count;
    chunk_edges edges = tm_edges_at_quad(on->mesh, (size_t)on->touched.from);
    uint32_t first = edges.id;
    for (;; edges = tm_edges_of_chunk(on->mesh, edges.next)) {
        chunks_left--;
        if (!update_chunk(job, edges.id))
            return false;
        if ((double)(edges.first_quad + edges.quad_count) >= on->touched.to)
            break;
    }
    return update_beyond(job, edges.id, true, &chunks_left) &&
           update_beyond(job, first, false, &chunks_left);
}

bool tm_patches_update(trk_meshed *meshed, road *on, bool *changed) {
    const uint64_t *revisions = trk_mesh_revisions(on->mesh);
    for (size_t id = 0; id < on->patch_count; id++)
        if (!revisions[id])
            drop_patch(&meshed->surface, &on->patches[id], &meshed->allocator);
    patch_update job;
    job.meshed = meshed;
    job.on = on;
    job.approaches = (approach_list){0};
    job.changed = false;
    tm_cross_section_read(&job.section, on->mesh);
    bool done = on->quad_count == 0 || update_touched(&job);
    tm_release(&meshed->allocator, job.approaches.items);
    *changed = job.changed;
    return done;
}

bool trk_meshed_patch(const trk_meshed *meshed, uint32_t id, uint32_t chunk, trk_patch *out) {
    const patch *held = patch_of(&meshed->surface, id, chunk);
    if (held)
        *out = (trk_patch){.revision = held->revision,
                           .vertices = held->mesh.vertices,
                           .materials = held->mesh.materials,
                           .vertex_count = held->mesh.vertex_count,
                           .indices = held->mesh.indices,
                           .index_count = held->mesh.index_count,
                           .min = held->bounds.min,
                           .max = held->bounds.max};
    return held != NULL;
}
