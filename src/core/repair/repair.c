/* Works out which chunks an update's repairs can touch, and lists the mends for them.
 *
 * A mend reads and moves sections within one hop of its fold's start. So a section's place depends
 * on the folds within a hop, and on any trim that overlaps theirs, whose fold is within three. A
 * ramp over those trims makes it four, and the other folds of a group five. The sections that all
 * these read are within six. */
#include <stdlib.h>

#include "core/repair/apply.h"

enum {
    HOP_SECTIONS = 4, /* that a mend reads beyond its reach */
    LISTED_HOPS = 5,
    CHANGED_HOPS = 6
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

static bool list_all(const struct repair_job *job, struct mend_list *list) {
    const struct tree *tree = job->mesh.tree;
    struct cursor from = cursor_at_start(tree, tree->first, 0, 0);
    if (!tree->closed)
        return tm_list_mends(job, from, (int32_t)tree->totals.quads, list);
    bool is_clear = true;
    for (int edge = 0; edge < job->mesh.settings->profile.edge_count; edge++)
        is_clear = is_clear && is_unfolded(tree, from, edge, false, GROUP_GAP);
    return tm_list_loop_mends(job, is_clear ? from : hop(&job->mesh, from, 1, false), list);
}

static bool list_some(const struct repair_job *job, const struct chunk *first, size_t count,
                      struct mend_list *list) {
    const struct tree *tree = job->mesh.tree;
    struct cursor start = cursor_at_start(tree, first, 0, 0), end = start;
    for (size_t i = 1; i < count; i++)
        enter_chunk_beside(tree, &end, true);
    end.section = end.chunk->content.quad_count;
    struct cursor beyond = hop(&job->mesh, end, LISTED_HOPS, true);
    return tm_list_mends(job, hop(&job->mesh, start, LISTED_HOPS, false), number_at(&beyond), list);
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
    bool all = count >= tree->chunk_count;
    struct mend_list list;
    if (all ? list_all(job, &list) : list_some(job, first, count, &list))
        tm_apply_repairs(job, &list, all ? tree->first : first, all ? tree->chunk_count : count);
    else
        job->state->unfinished = true;
}
