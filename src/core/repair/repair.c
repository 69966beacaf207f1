/* Works out which chunks an update's repairs can touch, and gives each its repaired edges.
 *
 * A mend reads and moves sections within one hop of its fold's start. So a section's place depends
 * on the folds within a hop, and on any trim that overlaps theirs, whose fold is within three. A
 * ramp over those trims makes it four, and the other folds of a group five. The sections that all
 * these read are within six. */
#include <stdlib.h>

#include "core/repair/list.h"

enum {
    HOP_SECTIONS = 4, /* that a mend reads beyond its reach */
    LISTED_HOPS = 5,
    CHANGED_HOPS = 6,
    WINDOW_CHUNKS = 32 /* mended from one list */
};

double tm_repair_reach(const struct mesh_settings *settings) {
    return MEND_WIDTHS * (settings->scale.widest + 2 * settings->profile.overhang);
}

/* Goes at least `distance`, unless that is more sections than any mend spans. */
static struct cursor go_along(const struct swept_mesh *mesh, struct cursor cursor, double distance,
                              bool forwards) {
    double from = distance_at(mesh->spans, &cursor);
    int32_t start = number_at(&cursor), most = 3 * MAX_BRANCH_STEPS;
    for (uint32_t stride = CHUNK_QUADS; stride; stride /= 4) {
        for (struct cursor next;; cursor = next) {
            next = moved(mesh->tree, cursor, stride, forwards);
            if (number_at(&next) == number_at(&cursor) || abs(number_at(&next) - start) > most ||
                fabs(distance_at(mesh->spans, &next) - from) >= distance)
                break;
        }
    }
    return moved(mesh->tree, cursor, 1, forwards);
}

static struct cursor hop(const struct swept_mesh *mesh, struct cursor cursor, int hops,
                         bool forwards) {
    double reach = lesser(tm_repair_reach(mesh->settings),
                          mesh->tree->totals.length / (mesh->tree->closed ? 4 : 0.5));
    while (hops--) {
        cursor = go_along(mesh, moved(mesh->tree, cursor, HOP_SECTIONS, forwards), reach, forwards);
        cursor = moved(mesh->tree, cursor, HOP_SECTIONS, forwards);
    }
    return cursor;
}

static bool touches(const struct mend *mend, int32_t first, int32_t last) {
    return number_at(&mend->start) < last && mend->end > first;
}

static void apply_mend(const struct trimmed_edge *edge, const struct mend *mend,
                       struct draft *draft) {
    struct mended_edge walk = start_of_mend(edge, mend);
    for (int32_t number = number_at(&mend->start) + 1; number < mend->end; number++) {
        if (mend->is_ramp)
            step_along_mend(edge, mend, &walk);
        draft_move(draft, mend->edge, number, mend->is_ramp ? walk.point : mend->point);
    }
}

/* Finds the folded quads in [first, end) of a chunk that are outside every trim. */
static bool find_untrimmed(const struct mend_list *list, const struct cursor *start, int32_t first,
                           int32_t end, uint64_t quads[MAX_EDGES / 2][QUAD_WORDS]) {
    bool any = false;
    for (int edge = 0; edge < MAX_EDGES && start->chunk->folded; edge++) {
        for (int32_t word = first / 64; 64 * word < end; word++) {
            uint64_t bits =
                start->chunk->marks[word].backward[edge] & bits_between(word, first, end);
            for (size_t i = list->first_trims[edge]; bits && i < list->first_trims[edge + 1]; i++)
                bits &= ~bits_between(word, number_at(&list->items[i].start) + 1 - start->offset,
                                      list->items[i].end - 1 - start->offset);
            quads[edge / 2][word] |= bits;
            any |= bits != 0;
        }
    }
    return any;
}

/* A chunk shares a section with each neighbour, so the quad beyond either end counts too. */
static bool find_cuts(const struct tree *tree, const struct mend_list *list,
                      const struct cursor *start, struct untrimmed *untrimmed) {
    *untrimmed = (struct untrimmed){.starts = {*start, *start, *start}};
    bool any = find_untrimmed(list, start, 0, (int32_t)start->chunk->content.quad_count,
                              untrimmed->quads[1]);
    for (int forwards = 0; forwards < 2; forwards++) {
        struct cursor *beside = &untrimmed->starts[2 * forwards];
        if (!enter_chunk_beside(tree, beside, forwards))
            continue;
        int32_t quad = forwards ? 0 : (int32_t)beside->chunk->content.quad_count - 1;
        any |= find_untrimmed(list, beside, quad, quad + 1, untrimmed->quads[2 * forwards]);
    }
    return any;
}

static bool draft_equals(const struct draft *draft, const float *edges, int edge_count) {
    const struct chunk *chunk = draft->chunk;
    for (size_t plane = 0; plane < 3 * (size_t)edge_count; plane++)
        if (memcmp(draft->edges + plane * PLANE_FLOATS, edges + plane * chunk->stride,
                   (chunk->content.quad_count + 1) * sizeof *edges) != 0)
            return false;
    return true;
}

/* A chunk keeps its revision if repair has come to the same result as before. */
static void keep_draft(const struct repair_job *job, struct chunk *chunk, struct draft *draft) {
    int edge_count = job->mesh.settings->profile.edge_count;
    if (draft_equals(draft, chunk->edges, edge_count))
        return;
    if (chunk->repaired && draft_equals(draft, chunk_swept_edges(chunk), edge_count)) {
        tm_storage_give_repair(job->storage, chunk);
    } else if (!tm_storage_take_repair(job->storage, chunk)) {
        job->state->unfinished = true;
        return;
    }
    job->mesh.settings->kernel->bound(chunk, draft->edges, edge_count);
    if (chunk->repaired) {
        tm_copy_planes(chunk, chunk->repaired, chunk->stride, draft->edges, PLANE_FLOATS,
                       3 * edge_count);
        memcpy(chunk->moved->bits, draft->moved, sizeof chunk->moved->bits);
    }
    job->changed(job->context, chunk);
}

static void repair_chunk(const struct repair_job *job, const struct cursor *start,
                         const struct mend_list *list) {
    struct chunk *chunk = job->storage->chunks[start->chunk->id];
    int32_t first = start->offset, last = first + (int32_t)chunk->content.quad_count;
    struct untrimmed untrimmed;
    bool has_cuts = find_cuts(job->mesh.tree, list, start, &untrimmed), has_mends = false;
    for (size_t i = 0; i < list->count && !has_mends; i++)
        has_mends = touches(&list->items[i], first, last);
    if (!has_cuts && !has_mends && !chunk->repaired)
        return;

    struct draft draft;
    draft.chunk = chunk;
    draft.offset = first;
    memset(draft.moved, 0, sizeof draft.moved);
    tm_copy_planes(chunk, draft.edges, PLANE_FLOATS, chunk_swept_edges(chunk), chunk->stride,
                   3 * job->mesh.settings->profile.edge_count);
    for (size_t i = 0; i < list->count; i++) {
        const struct trimmed_edge edge = trimmed_edge_of(&job->mesh, list, list->items[i].edge);
        if (touches(&list->items[i], first, last))
            apply_mend(&edge, &list->items[i], &draft);
    }
    if (has_cuts)
        tm_apply_cuts(&job->mesh, &untrimmed, &draft);
    keep_draft(job, chunk, &draft);
}

/* Repairs `count` chunks from `first`, and returns the one after them. */
static const struct chunk *repair_window(const struct repair_job *job, const struct chunk *first,
                                         size_t count) {
    const struct tree *tree = job->mesh.tree;
    struct cursor start = cursor_at_start(tree, first, 0, 0), end = start;
    for (size_t i = 1; i < count; i++)
        enter_chunk_beside(tree, &end, true);
    end.section = end.chunk->content.quad_count;
    struct cursor beyond = hop(&job->mesh, end, LISTED_HOPS, true);
    struct mend_list list;
    if (!tm_list_mends(job, hop(&job->mesh, start, LISTED_HOPS, false), number_at(&beyond), &list))
        job->state->unfinished = true;
    else
        for (size_t i = 0; i < count; i++, enter_chunk_beside(tree, &start, true))
            repair_chunk(job, &start, &list);
    return tree_beside(tree, end.chunk, true);
}

/* How many chunks past one end of `chunk` an edit's repairs can change. */
static size_t chunks_affected(const struct swept_mesh *mesh, const struct chunk **chunk,
                              bool forwards) {
    struct cursor cursor = cursor_at_start(mesh->tree, *chunk, 0, 0);
    cursor.section = forwards ? (*chunk)->content.quad_count : 0;
    struct cursor far = hop(mesh, cursor, CHANGED_HOPS, forwards);
    size_t count = 0;
    while (cursor.offset != far.offset && enter_chunk_beside(mesh->tree, &cursor, forwards))
        count++;
    *chunk = cursor.chunk;
    return count;
}

void tm_repair_around(const struct repair_job *job, struct chunk *first_new, size_t count) {
    const struct tree *tree = job->mesh.tree;
    const struct chunk *first = first_new, *last = first_new;
    if (count < tree->chunk_count) {
        for (size_t i = 1; i < count; i++)
            last = last->next;
        count +=
            chunks_affected(&job->mesh, &first, false) + chunks_affected(&job->mesh, &last, true);
    }
    if (count >= tree->chunk_count) {
        first = tree->first;
        count = tree->chunk_count;
    }
    for (size_t taken; count; count -= taken) {
        taken = count < WINDOW_CHUNKS ? count : WINDOW_CHUNKS;
        first = repair_window(job, first, taken);
    }
}
