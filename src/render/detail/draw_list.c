/* Listing the triangles of the chunks in view. */
#include "render/detail/draw_list.h"

#include <assert.h>
#include <trackmesh/patch.h>

#include "base/array.h"

static const double MAX_ERROR_PIXELS = 0.4;
static const double FINE_STEP_PIXELS = 3;
static const double SURFACE_ABOVE_UNITS = 1.5; /* a narrower track is hidden by its hairline */

/* Consecutive chunks in view, and what is drawn of them. */
typedef struct chunk_run {
    uint32_t first, last; /* TRK_NO_CHUNK if it is empty */
    unsigned level;
    bool surface, hairline, rebuilt;
    bool patched;             /* it is one chunk, whose surface is its patch */
    double pixel;             /* the least metres to a pixel */
    double error;             /* the most of any one chunk, at its level */
    double edges[EDGE_COUNT]; /* the sums of the chunks' chords */
} chunk_run;

typedef struct mesh_listing {
    draw_list *draws;
    const listed_mesh *mesh;
    const list_view *view;
    chunk_reader *reader;
    const chunk_summary *chunks;
    list_kind surface; /* the list that takes this profile's triangles */
    bool out_of_memory;
} mesh_listing;

/* Lengthens a list, and returns its new part, or NULL if there is none. */
static uint32_t *extend(mesh_listing *listing, list_kind kind, size_t count) {
    index_list *list = &listing->draws->lists[kind];
    if (!ARRAY_RESERVE(list->indices, list->capacity, list->count + count)) {
        listing->out_of_memory = true;
        return NULL;
    }
    list->count += count;
    return count ? list->indices + list->count - count : NULL;
}

static uint32_t section_vertex(const listed_mesh *mesh, uint32_t id, uint32_t section) {
    const trk_mesh_info *info = &mesh->summary->info;
    return mesh->first_vertex + id * info->slot_vertices + section * info->column_count;
}

static void add_step(mesh_listing *listing, list_kind kind, uint32_t from, uint32_t to) {
    const drawn_profile *profile = listing->mesh->profile;
    const uint16_t *model = kind == LIST_HAIRLINE ? profile->hairline : profile->step;
    size_t count = kind == LIST_HAIRLINE ? HAIRLINE_INDICES : profile->step_index_count;
    uint32_t columns = profile->column_count;
    uint32_t *indices = extend(listing, kind, count);
    for (size_t i = 0; indices && i < count; i++)
        indices[i] = model[i] + (model[i] < columns ? from : to - columns);
}

static void add_steps(mesh_listing *listing, list_kind kind, const chunk_run *run) {
    uint32_t steps = listing->chunks[run->last].steps;
    uint32_t stride = 1U << run->level;
    uint32_t from = section_vertex(listing->mesh, run->first, 0);
    for (uint32_t section = stride; section < steps; section += stride) {
        uint32_t to = section_vertex(listing->mesh, run->last, section);
        add_step(listing, kind, from, to);
        from = to;
    }
    add_step(listing, kind, from, section_vertex(listing->mesh, run->last, steps));
}

static void add_caps(mesh_listing *listing, uint32_t id) {
    const trk_mesh *mesh = listing->mesh->summary->mesh;
    if (!listing->chunks[id].start_cap && !listing->chunks[id].end_cap)
        return;
    trk_chunk chunk;
    trk_mesh_chunk(mesh, id, &chunk);
    uint16_t *all = listing->reader->indices;
    size_t first =
        trk_mesh_emit_indices(mesh, id, chunk.section_count, all) - chunk.cap_index_count;
    uint32_t *indices = extend(listing, listing->surface, chunk.cap_index_count);
    for (size_t i = 0; indices && i < chunk.cap_index_count; i++)
        indices[i] = section_vertex(listing->mesh, id, 0) + all[first + i];
}

static void add_patch(mesh_listing *listing, uint32_t id) {
    trk_patch patch = {0};
    trk_meshed_patch(listing->mesh->meshed, listing->mesh->id, id, &patch);
    list_kind kind = listing->surface == LIST_SOLID ? LIST_SOLID_PATCHES : LIST_TWO_SIDED_PATCHES;
    uint32_t *indices = extend(listing, kind, patch.index_count);
    for (size_t i = 0; indices && i < patch.index_count; i++)
        indices[i] = listing->chunks[id].patch.first_vertex + patch.indices[i];
}

/* A sketch has a left and a right vertex for each section that it keeps. */
static void add_sketch(mesh_listing *listing, const chunk_run *run) {
    const chunk_summary *chunk = &listing->chunks[run->first];
    assert(run->level >= chunk->sketch_level);
    uint32_t steps = sketch_steps(chunk);
    uint32_t stride = 1U << (run->level - chunk->sketch_level);
    for (uint32_t from = 0; from < steps; from += stride) {
        const uint32_t ends[] = {from, from + stride < steps ? from + stride : steps};
        uint32_t *indices = extend(listing, LIST_SKETCHES, HAIRLINE_INDICES);
        for (uint32_t i = 0; indices && i < HAIRLINE_INDICES; i++)
            indices[i] =
                chunk->patch.first_vertex + EDGE_COUNT * ends[i / EDGE_COUNT] + i % EDGE_COUNT;
    }
}

static void add_points(mesh_listing *listing, uint32_t id) {
    uint32_t first = section_vertex(listing->mesh, id, 0);
    uint32_t count = section_vertex(listing->mesh, id, listing->chunks[id].steps + 1) - first;
    uint32_t *indices = extend(listing, LIST_POINTS, count);
    for (uint32_t i = 0; indices && i < count; i++)
        indices[i] = first + i;
}

/* Phases count on from the run's start, as they are interpolated across it. */
static void add_row(mesh_listing *listing, const chunk_run *run, uint32_t id) {
    draw_list *draws = listing->draws;
    if (!ARRAY_RESERVE(draws->rows, draws->row_capacity, draws->row_count + 1)) {
        listing->out_of_memory = true;
        return;
    }
    const chunk_summary *chunk = &listing->chunks[id];
    trk_vec3 origin = v3_sub(chunk->origin, listing->view->anchor);
    double cycle = listing->mesh->cycle_length;
    draws->rows[draws->row_count].id = id;
    draws->rows[draws->row_count++].row = (chunk_row){
        .origin = {(float)origin.x, (float)origin.y, (float)origin.z},
        .phase = (float)(chunk->s / cycle - floor(listing->chunks[run->first].s / cycle)),
        .s = (float)chunk->s,
        .rebuilt = run->rebuilt ? 1 : 0,
        .steps = (float)chunk->steps,
        .length = (float)chunk->length,
    };
}

static void add_run(mesh_listing *listing, const chunk_run *run) {
    if (run->first == TRK_NO_CHUNK)
        return;
    add_row(listing, run, run->first);
    if (run->last != run->first)
        add_row(listing, run, run->last);
    if (listing->mesh->is_sketched) {
        add_sketch(listing, run);
        return;
    }
    if (run->hairline)
        add_steps(listing, LIST_HAIRLINE, run);
    if (!run->surface)
        return;
    if (listing->view->points && run->level == 0)
        add_points(listing, run->first);
    if (run->patched) {
        add_patch(listing, run->first);
        return;
    }
    add_steps(listing, listing->surface, run);
    add_caps(listing, run->first);
    if (run->last != run->first)
        add_caps(listing, run->last);
}

static unsigned choose_level(const chunk_summary *chunk, double pixel, bool fine) {
    double max_stride = fine ? FINE_STEP_PIXELS * pixel * chunk->steps / chunk->length : INFINITY;
    unsigned level = LEVEL_COUNT - 1;
    while (level && (chunk->errors[level] > MAX_ERROR_PIXELS * pixel || 1U << level > max_stride))
        level--;
    return level;
}

static bool shows_surface(const mesh_summary *summary, const chunk_summary *chunk, scales seen) {
    return chunk->most_width + 2 * summary->overhang > SURFACE_ABOVE_UNITS * seen.least;
}

bool sketch_suffices(const mesh_summary *summary, const list_view *view) {
    const chunk_summary *chunk = summary->chunks;
    scales seen = frustum_scales(&view->sides, chunk->centre, chunk->radius);
    return !(seen.most > 0) || (!shows_surface(summary, chunk, seen) &&
                                choose_level(chunk, seen.least * view->sides.units_per_pixel,
                                             view->fine) >= chunk->sketch_level);
}

/* A run of one chunk, or an empty one if that is out of view. */
static chunk_run view_chunk(mesh_listing *listing, uint32_t id) {
    const chunk_summary *chunk = &listing->chunks[id];
    scales seen = frustum_scales(&listing->view->sides, chunk->centre, chunk->radius);
    if (!(seen.most > 0))
        return (chunk_run){.first = TRK_NO_CHUNK, .last = TRK_NO_CHUNK};
    if (!chunk->measured)
        summary_measure(listing->mesh->summary, listing->reader, id);
    listing->draws->chunk_count++;
    double pixel = seen.least * listing->view->sides.units_per_pixel;
    unsigned level = choose_level(chunk, pixel, listing->view->fine);
    return (chunk_run){
        .first = id,
        .last = id,
        .level = level,
        .surface = shows_surface(listing->mesh->summary, chunk, seen),
        .hairline = listing->view->edge_on || chunk->least_width < HAIRLINE_BELOW_UNITS * seen.most,
        .rebuilt = listing->view->tint_rebuilt && chunk->changed_in == listing->mesh->upload,
        .patched = chunk->patch.is_current,
        .pixel = pixel,
        .error = chunk->errors[level],
        .edges = {chunk->chords[0], chunk->chords[1]},
    };
}

/* Adds the next chunk to a run, if one step can stand for both. A line of length L whose ends
 * are c apart lies within an ellipse, and so within sqrt(L² - c²) / 2 of the segment between them.
 */
static bool join(const mesh_listing *listing, chunk_run *run, const chunk_run *next) {
    if (run->level != LEVEL_COUNT - 1 || next->level != run->level ||
        next->surface != run->surface || next->hairline != run->hairline ||
        next->rebuilt != run->rebuilt || (run->surface && (run->patched || next->patched)))
        return false;
    const chunk_summary *first = &listing->chunks[run->first];
    const chunk_summary *last = &listing->chunks[next->last];
    double pixel = lesser(run->pixel, next->pixel);
    double error = greater(run->error, next->error);
    trk_vec3 across = v3_sub(point_at(last->ends[0]), point_at(last->ends[1]));
    double allowed =
        MAX_ERROR_PIXELS * pixel - error - twist_error(point_at(first->start_normal), across);
    if (allowed < 0 ||
        (listing->view->fine && last->s + last->length - first->s > FINE_STEP_PIXELS * pixel))
        return false;
    trk_vec3 shift = v3_sub(last->origin, first->origin);
    for (size_t i = 0; i < EDGE_COUNT; i++) {
        trk_vec3 chord = v3_add(shift, v3_sub(point_at(last->ends[i]), point_at(first->starts[i])));
        double length = run->edges[i] + next->edges[i];
        if (length * length - v3_dot(chord, chord) > 4 * allowed * allowed)
            return false;
    }
    for (size_t i = 0; i < EDGE_COUNT; i++)
        run->edges[i] += next->edges[i];
    run->last = next->last;
    run->pixel = pixel;
    run->error = error;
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

    mesh_listing listing = {draws,
                            mesh,
                            view,
                            reader,
                            summary->chunks,
                            .surface = mesh->profile->is_solid ? LIST_SOLID : LIST_TWO_SIDED};
    chunk_run run = {.first = TRK_NO_CHUNK};
    for (uint32_t id = summary->info.first_chunk; id != TRK_NO_CHUNK;
         id = listing.chunks[id].next) {
        chunk_run next = view_chunk(&listing, id);
        if (!join(&listing, &run, &next)) {
            add_run(&listing, &run);
            run = next;
        }
    }
    add_run(&listing, &run);
    return !listing.out_of_memory;
}

bool list_views_equal(const list_view *a, const list_view *b) {
    return frustums_equal(&a->sides, &b->sides) && v3_distance(a->anchor, b->anchor) == 0 &&
           a->fine == b->fine && a->edge_on == b->edge_on && a->points == b->points &&
           a->tint_rebuilt == b->tint_rebuilt;
}

void draw_list_free(draw_list *draws) {
    for (int kind = 0; kind < LIST_COUNT; kind++)
        free(draws->lists[kind].indices);
    free(draws->rows);
    *draws = (draw_list){0};
}
