/* Listing the triangles of the chunks in view. */
#include "render/detail/draw_list.h"

#include <assert.h>
#include <trackmesh/patch.h>

#include "base/array.h"

static const double MAX_ERROR_PIXELS = 0.4;
static const double FINE_STEP_PIXELS = 3;
static const double SURFACE_ABOVE_UNITS = 1.5; /* a narrower track is hidden by its spine */

/* Consecutive chunks in view, and what is drawn of them. */
typedef struct stretch {
    uint32_t first, last; /* TRK_NO_CHUNK if it is empty */
    unsigned level;
    bool surface, spine, rebuilt;
    bool patched;             /* it is one chunk, whose surface is its patch */
    double pixel;             /* the least metres to a pixel */
    double error;             /* the most of any one chunk, at its level */
    double edges[EDGE_COUNT]; /* the sums of the chunks' chords */
} stretch;

typedef struct listing {
    draw_list *draws;
    const listed_mesh *mesh;
    const list_view *view;
    chunk_reader *reader;
    const chunk_summary *chunks;
    list_kind surface; /* the list that takes this profile's triangles */
    bool out_of_memory;
} listing;

/* Lengthens a list, and returns its new part, or NULL if there is none. */
static uint32_t *extend(listing *job, list_kind kind, size_t count) {
    index_list *list = &job->draws->lists[kind];
    if (!ARRAY_RESERVE(list->indices, list->capacity, list->count + count)) {
        job->out_of_memory = true;
        return NULL;
    }
    list->count += count;
    return count ? list->indices + list->count - count : NULL;
}

static uint32_t section_vertex(const listed_mesh *mesh, uint32_t id, uint32_t section) {
    const trk_mesh_info *info = &mesh->summary->info;
    return mesh->first_vertex + id * info->slot_vertices + section * info->column_count;
}

static void add_step(listing *job, list_kind kind, uint32_t from, uint32_t to) {
    const drawn_profile *profile = job->mesh->profile;
    const uint16_t *model = kind == LIST_SPINE ? profile->spine : profile->step;
    size_t count = kind == LIST_SPINE ? SPINE_INDICES : profile->step_index_count;
    uint32_t columns = profile->column_count;
    uint32_t *indices = extend(job, kind, count);
    for (size_t i = 0; indices && i < count; i++)
        indices[i] = model[i] + (model[i] < columns ? from : to - columns);
}

static void add_steps(listing *job, list_kind kind, const stretch *part) {
    uint32_t steps = job->chunks[part->last].steps;
    uint32_t stride = 1U << part->level;
    uint32_t from = section_vertex(job->mesh, part->first, 0);
    for (uint32_t section = stride; section < steps; section += stride) {
        uint32_t to = section_vertex(job->mesh, part->last, section);
        add_step(job, kind, from, to);
        from = to;
    }
    add_step(job, kind, from, section_vertex(job->mesh, part->last, steps));
}

static void add_caps(listing *job, uint32_t id) {
    const trk_mesh *mesh = job->mesh->summary->mesh;
    if (!job->chunks[id].start_cap && !job->chunks[id].end_cap)
        return;
    trk_chunk chunk;
    trk_mesh_chunk(mesh, id, &chunk);
    uint16_t *all = job->reader->indices;
    size_t first =
        trk_mesh_emit_indices(mesh, id, chunk.section_count, all) - chunk.cap_index_count;
    uint32_t *indices = extend(job, job->surface, chunk.cap_index_count);
    for (size_t i = 0; indices && i < chunk.cap_index_count; i++)
        indices[i] = section_vertex(job->mesh, id, 0) + all[first + i];
}

static void add_patch(listing *job, uint32_t id) {
    trk_patch patch = {0};
    trk_meshed_patch(job->mesh->meshed, job->mesh->id, id, &patch);
    list_kind kind = job->surface == LIST_SOLID ? LIST_SOLID_PATCHES : LIST_TWO_SIDED_PATCHES;
    uint32_t *indices = extend(job, kind, patch.index_count);
    for (size_t i = 0; indices && i < patch.index_count; i++)
        indices[i] = job->chunks[id].patch.first_vertex + patch.indices[i];
}

/* A sketch has a left and a right vertex for each section that it keeps. */
static void add_sketch(listing *job, const stretch *part) {
    const chunk_summary *chunk = &job->chunks[part->first];
    assert(part->level >= chunk->sketch_level);
    uint32_t steps = sketch_steps(chunk);
    uint32_t stride = 1U << (part->level - chunk->sketch_level);
    for (uint32_t from = 0; from < steps; from += stride) {
        const uint32_t ends[] = {from, from + stride < steps ? from + stride : steps};
        uint32_t *indices = extend(job, LIST_SKETCHES, SPINE_INDICES);
        for (uint32_t i = 0; indices && i < SPINE_INDICES; i++)
            indices[i] =
                chunk->patch.first_vertex + EDGE_COUNT * ends[i / EDGE_COUNT] + i % EDGE_COUNT;
    }
}

static void add_points(listing *job, uint32_t id) {
    uint32_t first = section_vertex(job->mesh, id, 0);
    uint32_t count = section_vertex(job->mesh, id, job->chunks[id].steps + 1) - first;
    uint32_t *indices = extend(job, LIST_POINTS, count);
    for (uint32_t i = 0; indices && i < count; i++)
        indices[i] = first + i;
}

/* Phases count on from the stretch's start, as they are interpolated across it. */
static void add_row(listing *job, const stretch *part, uint32_t id) {
    draw_list *draws = job->draws;
    if (!ARRAY_RESERVE(draws->rows, draws->row_capacity, draws->row_count + 1)) {
        job->out_of_memory = true;
        return;
    }
    const chunk_summary *chunk = &job->chunks[id];
    trk_vec3 origin = v3_sub(chunk->origin, job->view->anchor);
    double cycle = job->mesh->cycle_length;
    draws->rows[draws->row_count].id = id;
    draws->rows[draws->row_count++].row = (chunk_row){
        .origin = {(float)origin.x, (float)origin.y, (float)origin.z},
        .phase = (float)(chunk->s / cycle - floor(job->chunks[part->first].s / cycle)),
        .s = (float)chunk->s,
        .rebuilt = part->rebuilt ? 1 : 0,
        .steps = (float)chunk->steps,
        .length = (float)chunk->length,
    };
}

static void add_stretch(listing *job, const stretch *part) {
    if (part->first == TRK_NO_CHUNK)
        return;
    add_row(job, part, part->first);
    if (part->last != part->first)
        add_row(job, part, part->last);
    if (job->mesh->is_sketched) {
        add_sketch(job, part);
        return;
    }
    if (part->spine)
        add_steps(job, LIST_SPINE, part);
    if (!part->surface)
        return;
    if (job->view->points && part->level == 0)
        add_points(job, part->first);
    if (part->patched) {
        add_patch(job, part->first);
        return;
    }
    add_steps(job, job->surface, part);
    add_caps(job, part->first);
    if (part->last != part->first)
        add_caps(job, part->last);
}

static unsigned choose_level(const chunk_summary *chunk, double pixel, bool fine) {
    double max_stride = fine ? FINE_STEP_PIXELS * pixel * chunk->steps / chunk->length : INFINITY;
    unsigned level = LEVEL_COUNT - 1;
    while (level && (chunk->errors[level] > MAX_ERROR_PIXELS * pixel || 1U << level > max_stride))
        level--;
    return level;
}

/* Its `most` is 0 if neither the chunk nor its shadow is in view. */
static scales scales_of(const chunk_summary *chunk, const list_view *view) {
    scales seen = {INFINITY, 0};
    trk_vec3 shadow = {chunk->centre.x, chunk->centre.y, view->ground};
    frustum_include(&view->sides, chunk->centre, chunk->radius, &seen);
    frustum_include(&view->sides, shadow, chunk->radius, &seen);
    return seen;
}

static bool shows_surface(const mesh_summary *summary, const chunk_summary *chunk, scales seen) {
    return chunk->most_width + 2 * summary->overhang > SURFACE_ABOVE_UNITS * seen.least;
}

bool sketch_suffices(const mesh_summary *summary, const list_view *view) {
    const chunk_summary *chunk = summary->chunks;
    scales seen = scales_of(chunk, view);
    return !(seen.most > 0) || (!shows_surface(summary, chunk, seen) &&
                                choose_level(chunk, seen.least * view->sides.units_per_pixel,
                                             view->fine) >= chunk->sketch_level);
}

/* A stretch of one chunk, or an empty one if that is out of view. */
static stretch view_chunk(listing *job, uint32_t id) {
    const chunk_summary *chunk = &job->chunks[id];
    scales seen = scales_of(chunk, job->view);
    if (!(seen.most > 0))
        return (stretch){.first = TRK_NO_CHUNK, .last = TRK_NO_CHUNK};
    if (!chunk->measured)
        summary_measure(job->mesh->summary, job->reader, id);
    job->draws->chunk_count++;
    double pixel = seen.least * job->view->sides.units_per_pixel;
    unsigned level = choose_level(chunk, pixel, job->view->fine);
    return (stretch){
        .first = id,
        .last = id,
        .level = level,
        .surface = shows_surface(job->mesh->summary, chunk, seen),
        .spine = job->view->edge_on || chunk->least_width < SPINE_BELOW_UNITS * seen.most,
        .rebuilt = job->view->tint_rebuilt && chunk->changed_in == job->mesh->upload,
        .patched = chunk->patch.is_current,
        .pixel = pixel,
        .error = chunk->errors[level],
        .edges = {chunk->chords[0], chunk->chords[1]},
    };
}

/* Adds the next chunk to a stretch, if one step can stand for both. A line of length L whose ends
 * are c apart lies within an ellipse, and so within sqrt(L² - c²) / 2 of the segment between them.
 */
static bool join(const listing *job, stretch *part, const stretch *next) {
    if (part->level != LEVEL_COUNT - 1 || next->level != part->level ||
        next->surface != part->surface || next->spine != part->spine ||
        next->rebuilt != part->rebuilt || (part->surface && (part->patched || next->patched)))
        return false;
    const chunk_summary *first = &job->chunks[part->first];
    const chunk_summary *last = &job->chunks[next->last];
    double pixel = lesser(part->pixel, next->pixel);
    double error = greater(part->error, next->error);
    trk_vec3 across = v3_sub(point_at(last->ends[0]), point_at(last->ends[1]));
    double allowed =
        MAX_ERROR_PIXELS * pixel - error - twist_error(point_at(first->start_normal), across);
    if (allowed < 0 ||
        (job->view->fine && last->s + last->length - first->s > FINE_STEP_PIXELS * pixel))
        return false;
    trk_vec3 shift = v3_sub(last->origin, first->origin);
    for (size_t i = 0; i < EDGE_COUNT; i++) {
        trk_vec3 chord = v3_add(shift, v3_sub(point_at(last->ends[i]), point_at(first->starts[i])));
        double length = part->edges[i] + next->edges[i];
        if (length * length - v3_dot(chord, chord) > 4 * allowed * allowed)
            return false;
    }
    for (size_t i = 0; i < EDGE_COUNT; i++)
        part->edges[i] += next->edges[i];
    part->last = next->last;
    part->pixel = pixel;
    part->error = error;
    return true;
}

bool draw_list_fill(draw_list *draws, const listed_mesh *mesh, const list_view *view,
                    chunk_reader *reader) {
    for (int kind = 0; kind < LIST_COUNT; kind++)
        draws->lists[kind].count = 0;
    draws->chunk_count = draws->row_count = 0;
    const mesh_summary *summary = mesh->summary;
    if (!summary->info.chunk_count)
        return true;

    listing job = {draws,
                   mesh,
                   view,
                   reader,
                   summary->chunks,
                   .surface = mesh->profile->is_solid ? LIST_SOLID : LIST_TWO_SIDED};
    stretch part = {.first = TRK_NO_CHUNK};
    for (uint32_t id = summary->info.first_chunk; id != TRK_NO_CHUNK; id = job.chunks[id].next) {
        stretch next = view_chunk(&job, id);
        if (!join(&job, &part, &next)) {
            add_stretch(&job, &part);
            part = next;
        }
    }
    add_stretch(&job, &part);
    return !job.out_of_memory;
}

bool list_views_equal(const list_view *a, const list_view *b) {
    return frustums_equal(&a->sides, &b->sides) && v3_distance(a->anchor, b->anchor) == 0 &&
           a->ground == b->ground && a->fine == b->fine && a->edge_on == b->edge_on &&
           a->points == b->points && a->tint_rebuilt == b->tint_rebuilt;
}

void draw_list_free(draw_list *draws) {
    for (int kind = 0; kind < LIST_COUNT; kind++)
        free(draws->lists[kind].indices);
    free(draws->rows);
    *draws = (draw_list){0};
}
