/* Listing the triangles of the chunks in view. A far chunk skips sections; chunks so far that one
 * step would do are gathered into runs, and a run is one step from its first section to its last.
 */
#include "render/batch.h"

#include <trackmesh/emit.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "render/frustum.h"

static const double MAX_ERROR_PIXELS = 0.4;
static const double FINE_STEP_PIXELS = 3;
static const double SURFACE_ABOVE_UNITS = 1.5; /* a narrower track is hidden by its spine */

/* Consecutive chunks in view, and what is drawn of them. */
typedef struct run {
    uint32_t first, last; /* TRK_NO_CHUNK if it is empty */
    unsigned level;
    bool surface, spine, rebuilt;
    double pixel;             /* the least metres to a pixel */
    double error;             /* the most of any one chunk, at its level */
    double edges[EDGE_COUNT]; /* the sums of the chunks' chords */
} run;

typedef struct filler {
    batch *draws;
    survey *map;
    const batch_desc *desc;
    frustum sides;
    bool out_of_memory;
} filler;

/* Lengthens a list, and returns its new part, or NULL. */
static uint32_t *extend(filler *job, list_kind kind, size_t count) {
    index_list *list = &job->draws->lists[kind];
    if (!ARRAY_RESERVE(list->indices, list->capacity, list->count + count)) {
        job->out_of_memory = true;
        return NULL;
    }
    list->count += count;
    return list->indices + list->count - count;
}

static uint32_t section_vertex(const survey *map, uint32_t id, uint32_t section) {
    return id * map->info.slot_vertices + section * map->info.column_count;
}

static void add_step(filler *job, list_kind kind, uint32_t from, uint32_t to) {
    const pattern *step = &job->draws->step;
    const uint16_t *model = kind == LIST_SURFACE ? step->surface : step->spine;
    size_t count = kind == LIST_SURFACE ? step->surface_count : SPINE_INDICES;
    uint32_t columns = job->map->info.column_count;
    uint32_t *indices = extend(job, kind, count);
    for (size_t i = 0; indices && i < count; i++)
        indices[i] = model[i] + (model[i] < columns ? from : to - columns);
}

static void add_steps(filler *job, list_kind kind, const run *part) {
    const survey *map = job->map;
    uint32_t steps = map->chunks[part->last].steps;
    uint32_t stride = 1U << part->level;
    uint32_t from = section_vertex(map, part->first, 0);
    for (uint32_t section = stride; section < steps; section += stride) {
        uint32_t to = section_vertex(map, part->last, section);
        add_step(job, kind, from, to);
        from = to;
    }
    add_step(job, kind, from, section_vertex(map, part->last, steps));
}

static void add_caps(filler *job, uint32_t id) {
    const survey *map = job->map;
    if (!map->chunks[id].start_cap && !map->chunks[id].end_cap)
        return;
    trk_chunk chunk;
    trk_mesh_chunk(map->mesh, id, &chunk);
    uint16_t *all = job->draws->scratch;
    size_t first =
        trk_mesh_emit_indices(map->mesh, id, chunk.section_count, all) - chunk.cap_index_count;
    uint32_t *indices = extend(job, LIST_SURFACE, chunk.cap_index_count);
    for (size_t i = 0; indices && i < chunk.cap_index_count; i++)
        indices[i] = section_vertex(map, id, 0) + all[first + i];
}

static void add_points(filler *job, uint32_t id) {
    uint32_t first = section_vertex(job->map, id, 0);
    uint32_t count = section_vertex(job->map, id, job->map->chunks[id].steps + 1) - first;
    uint32_t *indices = extend(job, LIST_POINTS, count);
    for (uint32_t i = 0; indices && i < count; i++)
        indices[i] = first + i;
}

/* Phases count on from the run's start, as they are interpolated across it. */
static void add_row(filler *job, const run *part, uint32_t id) {
    batch *draws = job->draws;
    const chunk_summary *chunk = &job->map->chunks[id];
    trk_vec3 origin = v3_sub(chunk->origin, draws->anchor);
    double cycle = job->desc->cycle_length;
    draws->rows[id] = (chunk_row){
        .origin = {(float)origin.x, (float)origin.y, (float)origin.z},
        .phase = (float)(chunk->s / cycle - floor(job->map->chunks[part->first].s / cycle)),
        .s = (float)chunk->s,
        .rebuilt = part->rebuilt ? 1 : 0,
    };
    draws->first_slot = id < draws->first_slot ? id : draws->first_slot;
    draws->end_slot = id < draws->end_slot ? draws->end_slot : (size_t)id + 1;
}

static void add_run(filler *job, const run *part) {
    if (part->first == TRK_NO_CHUNK)
        return;
    add_row(job, part, part->first);
    add_row(job, part, part->last);
    if (part->spine)
        add_steps(job, LIST_SPINE, part);
    if (!part->surface)
        return;
    add_steps(job, LIST_SURFACE, part);
    add_caps(job, part->first);
    if (part->last != part->first)
        add_caps(job, part->last);
    if (job->desc->points && part->level == 0)
        add_points(job, part->first);
}

static unsigned choose_level(const chunk_summary *chunk, double pixel, bool fine) {
    double max_stride = fine ? FINE_STEP_PIXELS * pixel * chunk->steps / chunk->length : INFINITY;
    unsigned level = LEVEL_COUNT - 1;
    while (level && (chunk->errors[level] > MAX_ERROR_PIXELS * pixel || 1U << level > max_stride))
        level--;
    return level;
}

/* A run of one chunk, or an empty one if that is out of view. */
static run view_chunk(filler *job, uint32_t id) {
    const chunk_summary *chunk = &job->map->chunks[id];
    scales seen = {INFINITY, 0};
    trk_vec3 shadow = {chunk->centre.x, chunk->centre.y, job->desc->ground};
    frustum_include(&job->sides, chunk->centre, chunk->radius, &seen);
    frustum_include(&job->sides, shadow, chunk->radius, &seen);
    if (!(seen.most > 0))
        return (run){.first = TRK_NO_CHUNK, .last = TRK_NO_CHUNK};
    if (!chunk->measured)
        survey_measure(job->map, id);
    job->draws->chunk_count++;
    double pixel = seen.least * job->sides.units_per_pixel;
    unsigned level = choose_level(chunk, pixel, job->desc->fine);
    return (run){
        .first = id,
        .last = id,
        .level = level,
        .surface = chunk->most_width + 2 * job->map->overhang > SURFACE_ABOVE_UNITS * seen.least,
        .spine = chunk->least_width < SPINE_BELOW_UNITS * seen.most,
        .rebuilt = job->desc->tint_rebuilt && chunk->changed_in == job->map->round,
        .pixel = pixel,
        .error = chunk->errors[level],
        .edges = {chunk->chords[0], chunk->chords[1]},
    };
}

/* Adds the next chunk to a run, if one step can stand for both. A line of length L whose ends are
 * c apart lies within an ellipse, and so within sqrt(L² - c²) / 2 of the segment between them. */
static bool join(const filler *job, run *part, const run *next) {
    if (part->level != LEVEL_COUNT - 1 || next->level != part->level ||
        next->surface != part->surface || next->spine != part->spine ||
        next->rebuilt != part->rebuilt)
        return false;
    const chunk_summary *first = &job->map->chunks[part->first];
    const chunk_summary *last = &job->map->chunks[next->last];
    double pixel = lesser(part->pixel, next->pixel);
    double error = greater(part->error, next->error);
    trk_vec3 across = v3_sub(point_at(last->ends[0]), point_at(last->ends[1]));
    double allowed =
        MAX_ERROR_PIXELS * pixel - error - twist_error(point_at(first->start_normal), across);
    if (allowed < 0 ||
        (job->desc->fine && last->s + last->length - first->s > FINE_STEP_PIXELS * pixel))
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

static bool make_room(batch *draws, const survey *map) {
    return ARRAY_RESERVE(draws->rows, draws->row_capacity, map->info.slot_count) &&
           ARRAY_RESERVE(draws->scratch, draws->scratch_capacity, map->info.slot_indices) &&
           (draws->step.surface || pattern_create(&draws->step, map->mesh));
}

bool batch_fill(batch *draws, survey *map, const batch_desc *desc, trk_error *error) {
    for (int kind = 0; kind < LIST_COUNT; kind++)
        draws->lists[kind].count = 0;
    draws->chunk_count = draws->end_slot = 0;
    draws->first_slot = map->info.slot_count;
    if (!map->info.chunk_count)
        return true;
    if (!make_room(draws, map))
        return fail_memory(error);

    filler job = {draws, map, desc, frustum_of(desc->cam), false};
    double step = map->info.lattice_step;
    trk_vec3 eye = v3_scale(job.sides.view.eye, 1 / step);
    draws->anchor = v3_scale((trk_vec3){round(eye.x), round(eye.y), round(eye.z)}, step);

    run part = {.first = TRK_NO_CHUNK};
    for (uint32_t id = map->info.first_chunk; id != TRK_NO_CHUNK; id = map->chunks[id].next) {
        run next = view_chunk(&job, id);
        if (!join(&job, &part, &next)) {
            add_run(&job, &part);
            part = next;
        }
    }
    add_run(&job, &part);
    return !job.out_of_memory || fail_memory(error);
}

void batch_free(batch *draws) {
    for (int kind = 0; kind < LIST_COUNT; kind++)
        free(draws->lists[kind].indices);
    free(draws->rows);
    free(draws->scratch);
    free(draws->step.surface);
}
