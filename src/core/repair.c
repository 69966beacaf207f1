/* Applies trims and collapses to the chunks round an update's regions. */
#include <string.h>

#include "core/update.h"

enum { SEAM_LAPS = 8 };

/* Consecutive chunks, which may cross a loop's seam. */
struct zone {
    struct chunk *ends[2];
    size_t count;
};

static struct zone zone_of(const trk_mesh *mesh, const struct region *region) {
    const struct chunk_plan *plans = mesh->workspace.plans + region->first_plan;
    return (struct zone){{plans[0].chunk, plans[region->plan_count - 1].chunk}, region->plan_count};
}

/* Adds the chunks within a trim's reach. */
static struct zone widened(const trk_mesh *mesh, struct zone zone) {
    double reach = tm_repair_reach(mesh);
    for (int forwards = 0; forwards < 2; forwards++) {
        struct chunk *next;
        for (double gone = 0; gone <= reach && zone.count < mesh->tree.chunk_count &&
                              (next = chunk_beside(mesh, zone.ends[forwards], forwards));
             gone += next->length) {
            zone.ends[forwards] = next;
            zone.count++;
        }
    }
    if (zone.count < mesh->tree.chunk_count)
        return zone;
    return (struct zone){{mesh->tree.first, mesh->tree.last}, zone.count};
}

static void search_zone(trk_mesh *mesh, struct zone zone) {
    for (struct chunk *chunk = zone.ends[0]; zone.count--;
         chunk = chunk_beside(mesh, chunk, true)) {
        if (chunk->folded && chunk->searched != mesh->revision)
            tm_find_trims(mesh, chunk);
        chunk->searched = mesh->revision;
    }
}

/* Marks the chunks that the zone's trims reach. */
static void mark_zone(const trk_mesh *mesh, struct zone zone) {
    for (struct chunk *owner = zone.ends[0]; zone.count--;
         owner = chunk_beside(mesh, owner, true)) {
        if (owner->repair == NO_REPAIR)
            continue;
        const struct repair *repair = repair_at(&mesh->repairs, owner->repair);
        int64_t beyond[2] = {-1, -1}; /* sections past either end */
        for (const struct trim *trim = repair->trims; trim < repair->trims + repair->trim_count;
             trim++) {
            int64_t after = (int64_t)trim->last - owner->quad_count;
            beyond[0] = -trim->first > beyond[0] ? -trim->first : beyond[0];
            beyond[1] = after > beyond[1] ? after : beyond[1];
        }
        for (int forwards = 0; forwards < 2; forwards++) {
            struct chunk *chunk = owner;
            while (beyond[forwards] >= 0 && (chunk = chunk_beside(mesh, chunk, forwards))) {
                chunk->covered = mesh->revision;
                beyond[forwards] -= chunk->quad_count;
            }
        }
    }
}

struct draft {
    const struct chunk *chunk;
    uint32_t trim_sizes[MAX_EDGES][CHUNK_QUADS + 1]; /* where trims overlap, the largest wins */
    alignas(CACHE_LINE) float edges[MAX_EDGES * VECTOR_FLOATS];
};

/* `offset` is the number of sections from the draft's start to the owner's. */
static void apply_trims(const trk_mesh *mesh, struct draft *draft, const struct chunk *owner,
                        int64_t offset) {
    if (owner->repair == NO_REPAIR)
        return;
    const struct repair *repair = repair_at(&mesh->repairs, owner->repair);
    trk_vec3 shift = v3_sub(owner->origin, draft->chunk->origin);
    for (const struct trim *trim = repair->trims; trim < repair->trims + repair->trim_count;
         trim++) {
        trk_vec3 point = v3_add(shift, (trk_vec3){trim->point[0], trim->point[1], trim->point[2]});
        uint32_t size = (uint32_t)(trim->last - trim->first + 1),
                 *sizes = draft->trim_sizes[trim->edge];
        int64_t first = offset + trim->first, last = offset + trim->last;
        for (int64_t i = first < 0 ? 0 : first; i <= last && i <= draft->chunk->quad_count; i++) {
            if (size > sizes[i]) {
                sizes[i] = size;
                planes_set(draft->edges + trim->edge * VECTOR_FLOATS, (uint32_t)i, point);
            }
        }
    }
}

/* Applies the trims of every chunk within reach, in their order along the path. A small loop is
 * gone round more than once, as a trim may cross its seam into the chunk where it started. */
static void trim_draft(const trk_mesh *mesh, struct draft *draft) {
    const struct chunk *chunk = draft->chunk, *owner = chunk, *before;
    double reach = lesser(tm_repair_reach(mesh), mesh->tree.totals.length), gone = 0;
    int64_t offset = 0;
    memset(draft->trim_sizes, 0, (size_t)mesh->profile.edge_count * sizeof *draft->trim_sizes);
    if (chunk->covered != mesh->revision) {
        apply_trims(mesh, draft, chunk, 0);
        return;
    }
    for (; gone >= -reach && (before = chunk_beside(mesh, owner, false)); owner = before) {
        gone -= before->length;
        offset -= before->quad_count;
    }
    for (; owner && gone <= chunk->length + reach; owner = chunk_beside(mesh, owner, true)) {
        apply_trims(mesh, draft, owner, offset);
        gone += owner->length;
        offset += owner->quad_count;
    }
}

/* Whether one end of `edges`, the chunk's or a draft of them, meets the chunk beside it. With a
 * draft in `to`, it is made to. */
static bool meet(const trk_mesh *mesh, const struct chunk *chunk, const float *edges, bool at_end,
                 float *to) {
    const struct chunk *beside = chunk_beside(mesh, chunk, at_end);
    trk_vec3 shift = v3_sub(beside->origin, chunk->origin);
    uint32_t own = at_end ? chunk->quad_count : 0, other = at_end ? 0 : beside->quad_count;
    bool met = true;
    for (int first = 0; first < mesh->profile.edge_count * VECTOR_FLOATS; first += VECTOR_FLOATS) {
        trk_vec3 point = v3_add(shift, planes_get(chunk_edges(mesh, beside) + first, other));
        trk_vec3 gap = v3_sub(point, planes_get(edges + first, own));
        met &= v3_dot(gap, gap) == 0;
        if (to)
            planes_set(to + first, own, point);
    }
    return met;
}

static void note_change(trk_mesh *mesh, struct chunk *chunk) {
    mesh->kernel->bound(chunk, chunk_edges(mesh, chunk));
    mesh->revisions[chunk->id] = mesh->revision;
    tm_tree_touch(&mesh->tree, chunk, mesh->revision);
}

/* A chunk keeps its revision if repair has come to the same result as before. */
static void keep_draft(trk_mesh *mesh, struct chunk *chunk, float *edges) {
    const float *current = chunk_edges(mesh, chunk);
    bool same = true;
    for (int plane = 0; plane < 3 * mesh->profile.edge_count && same; plane++)
        same = !memcmp(edges + plane * PLANE_FLOATS, current + plane * PLANE_FLOATS,
                       (chunk->quad_count + 1) * sizeof *edges);
    struct repair *repair = same ? NULL : tm_repairs_open(&mesh->repairs, chunk);
    if (!repair)
        return;
    pad_edges(edges, mesh->profile.edge_count, chunk->quad_count);
    memcpy(repair->edges, edges, repair_edge_bytes(&mesh->repairs));
    note_change(mesh, chunk);
}

static void repair_chunk(trk_mesh *mesh, struct chunk *chunk) {
    const float *swept = chunk->planes + PLANE_EDGES;
    bool carried = chunk->previous && chunk->previous->repair != NO_REPAIR &&
                   !meet(mesh, chunk, swept, false, NULL);
    if (!chunk->folded && chunk->covered != mesh->revision && !carried) {
        if (chunk->repair != NO_REPAIR) {
            tm_repairs_close(&mesh->repairs, chunk);
            note_change(mesh, chunk);
        }
        return;
    }
    struct draft draft;
    draft.chunk = chunk;
    memcpy(draft.edges, swept, repair_edge_bytes(&mesh->repairs));
    trim_draft(mesh, &draft);
    if (chunk->previous)
        meet(mesh, chunk, draft.edges, false, draft.edges);
    tm_collapse(mesh, chunk, draft.edges, true);
    keep_draft(mesh, chunk, draft.edges);
}

/* A collapse goes on past the zone for as long as it leaves a gap. */
static void repair_zone(trk_mesh *mesh, struct zone zone) {
    struct chunk *chunk = zone.ends[0];
    for (; zone.count--; chunk = chunk_beside(mesh, chunk, true))
        repair_chunk(mesh, chunk);
    while (chunk && chunk->previous && !meet(mesh, chunk, chunk_edges(mesh, chunk), false, NULL)) {
        chunk->covered = mesh->revision; /* no trim out here has been marked */
        repair_chunk(mesh, chunk);
        chunk = chunk->next;
    }
}

/* A collapse that reaches a loop's end has to give way to its start, so it is run backwards. On a
 * tiny loop that may move the start too, and go round again. */
static void close_seam(trk_mesh *mesh) {
    struct chunk *chunk = mesh->tree.last;
    for (int laps = 0; laps < SEAM_LAPS && !meet(mesh, chunk, chunk_edges(mesh, chunk), true, NULL);
         chunk = chunk_beside(mesh, chunk, false)) {
        alignas(CACHE_LINE) float edges[MAX_EDGES * VECTOR_FLOATS];
        memcpy(edges, chunk_edges(mesh, chunk), repair_edge_bytes(&mesh->repairs));
        meet(mesh, chunk, edges, true, edges);
        tm_collapse(mesh, chunk, edges, false);
        if (!chunk->previous && ++laps == SEAM_LAPS) /* above all, leave no gap */
            for (int plane = 0; plane < 3 * mesh->profile.edge_count; plane++)
                edges[plane * PLANE_FLOATS] = chunk_edges(mesh, chunk)[plane * PLANE_FLOATS];
        keep_draft(mesh, chunk, edges);
        mesh->repairs.seam_span =
            laps ? 0 : tree_before(&mesh->tree, chunk).spans - chunk->continues;
    }
}

void tm_repair_folds(const struct update *update) {
    trk_mesh *mesh = update->mesh;
    struct repairs *repairs = &mesh->repairs;
    repairs->unfinished = false;
    repairs->seam_span = NO_SPAN;
    if (repairs->folded_count || repairs->count) {
        /* New sections change the trims within one reach, and those the sections within two, which
         * other trims within three may cover as well. */
        for (size_t i = 0; i < update->region_count; i++)
            search_zone(mesh, widened(mesh, zone_of(mesh, &update->regions[i])));
        for (size_t i = 0; i < update->region_count; i++) {
            struct zone zone = widened(mesh, widened(mesh, zone_of(mesh, &update->regions[i])));
            mark_zone(mesh, widened(mesh, zone));
            repair_zone(mesh, zone);
        }
        if (mesh->closed)
            close_seam(mesh);
        tm_tree_refit(&mesh->tree);
    }
    tm_repairs_shrink(repairs);
}
