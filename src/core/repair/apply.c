/* See apply.h. A cut needs more of its sections than a chunk keeps, so that chunk is swept again.
 */
#include "core/repair/apply.h"

#include "core/sweep/sweep.h"

/* A chunk's edges while they are repaired, in planes of PLANE_FLOATS. */
struct repaired_edges {
    const struct chunk *chunk;
    int32_t offset;                            /* the number of its first section */
    uint64_t moved[MAX_EDGES][QUAD_WORDS + 1]; /* a bit for each section */
    alignas(CACHE_LINE) float edges[MAX_EDGES * VECTOR_FLOATS];
};

/* A chunk's sections, with the cuts of its own quads. */
struct cut_chunk {
    struct sections sections;
    struct cuts cuts;
    /* The number of its first section, or NO_CHUNK. In another lap a chunk is another one, since
     * the trims that are listed there hold only near this lap. */
    int32_t offset;
};

#define NO_CHUNK INT32_MIN

struct repairer {
    struct cut_chunk cut[2]; /* one chunk's, and those of the one before or after it */
    struct repaired_edges draft;
    const struct repair_job *job;
    const struct mend_list *list;
};

/* ---- Mends ----------------------------------------------------------------------------------- */

/* Those that move any section of a chunk, or are beside one that is moved. */
static struct mends mends_in(struct mends all, const struct cursor *start) {
    size_t first = first_mend_after(all, start->offset), end = first;
    while (end < all.count && number_at(&all.items[end].start) <
                                  start->offset + (int32_t)start->chunk->content.quad_count)
        end++;
    return (struct mends){end > first ? all.items + first : NULL, end - first};
}

static void apply_mend(const struct trimmed_edge *edge, const struct mend *mend,
                       struct repaired_edges *draft) {
    struct mended_part part;
    for (start_parts(mend, &part);
         tm_next_part(edge, mend, &part) && part.start.offset <= draft->offset;) {
        if (part.start.offset < draft->offset)
            continue;
        int32_t number = number_at(&part.start);
        uint32_t first = number == number_at(&mend->start), section = part.start.section;
        uint32_t end = part.steps + (number + (int32_t)part.steps < mend->end);
        float *to = draft->edges + mend->edge * VECTOR_FLOATS + section;
        for (uint32_t i = first; i < end; i++)
            for (size_t axis = 0; axis < 3; axis++)
                to[axis * PLANE_FLOATS + i] = part.points[axis][i];
        for (uint32_t word = section / 64; 64 * word < section + end; word++)
            draft->moved[mend->edge][word] |=
                bits_between((int32_t)word, (int32_t)(section + first), (int32_t)(section + end));
    }
}

/* ---- Cuts ------------------------------------------------------------------------------------ */

/* Finds a chunk's folded quads that are outside every trim. Returns whether there are any. */
static bool find_untrimmed(const struct mend_list *list, const struct cursor *start,
                           uint64_t quads[MAX_EDGES / 2][QUAD_WORDS]) {
    const struct chunk *chunk = start->chunk;
    uint64_t any = 0;
    memset(quads, 0, MAX_EDGES / 2 * sizeof *quads);
    for (int edge = 0; edge < MAX_EDGES && chunk->folded; edge++) {
        struct mends trims = mends_in(mends_of(list, TRIMS, edge), start);
        for (int32_t word = 0; word < (int32_t)chunk_mark_words(chunk); word++) {
            uint64_t bits = chunk->marks[word].backward[edge];
            for (size_t i = 0; bits && i < trims.count; i++)
                bits &= ~bits_between(word, number_at(&trims.items[i].start) + 1 - start->offset,
                                      trims.items[i].end - 1 - start->offset);
            quads[edge / 2][word] |= bits;
            any |= bits;
        }
    }
    return any != 0;
}

/* Returns NULL if the chunk has no cuts. Those of the chunk at `spared` stay at hand. */
static const struct cut_chunk *cuts_of(struct repairer *repairer, const struct cursor *start,
                                       int32_t spared) {
    for (int i = 0; i < 2; i++)
        if (repairer->cut[i].offset == start->offset)
            return &repairer->cut[i];
    struct cuts cuts = {0};
    if (!find_untrimmed(repairer->list, start, cuts.quads))
        return NULL;
    const struct swept_mesh *mesh = &repairer->job->mesh;
    struct cut_chunk *cut = &repairer->cut[repairer->cut[0].offset == spared];
    cut->offset = start->offset;
    cut->cuts = cuts;
    cut->sections.outlet = (struct outlet){0};
    tm_sweep_again(mesh->settings, mesh->spans, mesh->tree, start->chunk, true, &cut->sections);
    mesh->settings->kernel->cut(&cut->sections, &cut->cuts);
    return cut;
}

/* What the quad beyond one end of a chunk does to the section that they share. */
struct seam {
    bool moved[MAX_EDGES];
    trk_vec3 points[MAX_EDGES];
};

static bool find_seam(struct repairer *repairer, const struct cursor *start, bool forwards,
                      struct seam *seam) {
    const struct swept_mesh *mesh = &repairer->job->mesh;
    const struct chunk *chunk = tree_beside(mesh->tree, start->chunk, forwards);
    int edge_count = mesh->settings->profile.edge_count;
    uint32_t section = forwards || !chunk ? 0 : chunk->content.quad_count;
    bool folds = false;
    *seam = (struct seam){0};
    for (int edge = 0; chunk && edge < edge_count; edge++)
        folds |= chunk_runs_backwards(chunk, edge, section - !forwards);
    struct cursor beside = *start;
    const struct cut_chunk *cut = folds && enter_chunk_beside(mesh->tree, &beside, forwards)
                                      ? cuts_of(repairer, &beside, start->offset)
                                      : NULL;
    bool any = false;
    for (int edge = 0; cut && edge < edge_count; edge++) {
        any |= seam->moved[edge] = quad_bit(cut->cuts.moved[edge], section);
        seam->points[edge] =
            v3_add(chunk->origin, planes_get(sections_edge(&cut->sections, edge), section));
    }
    return any;
}

/* A pinch goes before a cut. */
static void apply_seam(const struct seam *seam, const struct cut_chunk *own, uint32_t section,
                       struct repaired_edges *draft) {
    for (int edge = 0; edge < MAX_EDGES; edge++) {
        if (!seam->moved[edge] || (own && quad_bit(own->cuts.pinched[edge / 2], section)))
            continue;
        planes_set(draft->edges + edge * VECTOR_FLOATS, section,
                   v3_sub(seam->points[edge], draft->chunk->origin));
        set_quad_bit(draft->moved[edge], section);
    }
}

/* ---- Chunks ---------------------------------------------------------------------------------- */

static bool draft_equals(const struct repaired_edges *draft, const float *edges, int edge_count) {
    const struct chunk *chunk = draft->chunk;
    for (size_t plane = 0; plane < 3 * (size_t)edge_count; plane++)
        if (memcmp(draft->edges + plane * PLANE_FLOATS, edges + plane * chunk->stride,
                   (chunk->content.quad_count + 1) * sizeof *edges) != 0)
            return false;
    return true;
}

/* A chunk keeps its revision if repair has come to the same result as before. */
static void keep_draft(const struct repair_job *job, struct chunk *chunk,
                       struct repaired_edges *draft) {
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

static void start_draft(struct repaired_edges *draft, const struct cursor *start,
                        const struct cut_chunk *cut, int edge_count) {
    const struct chunk *chunk = draft->chunk = start->chunk;
    draft->offset = start->offset;
    if (cut) {
        memcpy(draft->moved, cut->cuts.moved, sizeof draft->moved);
        tm_copy_planes(chunk, draft->edges, PLANE_FLOATS, sections_edge(&cut->sections, 0),
                       PLANE_FLOATS, 3 * edge_count);
    } else {
        memset(draft->moved, 0, sizeof draft->moved);
        tm_copy_planes(chunk, draft->edges, PLANE_FLOATS, chunk_swept_edges(chunk), chunk->stride,
                       3 * edge_count);
    }
}

static void repair_chunk(struct repairer *repairer, const struct cursor *start) {
    const struct repair_job *job = repairer->job;
    const struct mend_list *list = repairer->list;
    int edge_count = job->mesh.settings->profile.edge_count;
    struct seam seams[2];
    bool changes = find_seam(repairer, start, false, &seams[0]);
    const struct cut_chunk *cut = start->chunk->folded ? cuts_of(repairer, start, NO_CHUNK) : NULL;
    changes |= find_seam(repairer, start, true, &seams[1]) || cut || start->chunk->repaired;
    struct mends mends[2][MAX_EDGES];
    for (int kind = TRIMS; kind <= RAMPS; kind++) {
        for (int edge = 0; edge < edge_count; edge++) {
            mends[kind][edge] = mends_in(mends_of(list, (enum mend_kind)kind, edge), start);
            changes |= mends[kind][edge].count > 0;
        }
    }
    if (!changes)
        return;

    struct repaired_edges *draft = &repairer->draft;
    start_draft(draft, start, cut, edge_count);
    apply_seam(&seams[0], cut, 0, draft);
    apply_seam(&seams[1], cut, start->chunk->content.quad_count, draft);
    for (int edge = 0; edge < edge_count; edge++) {
        const struct trimmed_edge trimmed = trimmed_edge_of(&job->mesh, list, edge);
        for (int kind = TRIMS; kind <= RAMPS; kind++)
            for (size_t i = 0; i < mends[kind][edge].count; i++)
                apply_mend(&trimmed, &mends[kind][edge].items[i], draft);
    }
    keep_draft(job, job->storage->chunks[start->chunk->id], draft);
}

void tm_apply_repairs(const struct repair_job *job, const struct mend_list *list,
                      const struct chunk *first, size_t count) {
    struct repairer repairer; /* too large to clear */
    repairer.job = job;
    repairer.list = list;
    repairer.cut[0].offset = repairer.cut[1].offset = NO_CHUNK;
    struct cursor start = cursor_at_start(job->mesh.tree, first, 0, 0);
    for (; count--; enter_chunk_beside(job->mesh.tree, &start, true))
        repair_chunk(&repairer, &start);
}
