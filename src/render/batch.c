/* Choosing the chunks in view, and a level of detail for each. */
#include "render/batch.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/vec3.h"

static const double MAX_ERROR_PIXELS = 0.4;
static const double FINE_STEP_PIXELS = 3;
static const double SURFACE_ABOVE_UNITS = 1.5; /* a narrower track is hidden by its spine */
static const double CULL_MARGIN_UNITS = 4;     /* a spine may reach in from outside */

enum {
    SIDE_COUNT = 4,
    MAX_DRAWS_PER_CHUNK = 3 /* its run, its short step and its caps */
};

/* A place is inside a side if dot(normal, place - eye) <= reach. */
typedef struct frustum {
    camera_view view;
    trk_vec3 normals[SIDE_COUNT];
    double reaches[SIDE_COUNT];
    double units_per_pixel;
} frustum;

static frustum frustum_of(const camera *cam) {
    const viewport *port = &cam->viewport;
    frustum sides = {.view = camera_resolve(cam),
                     .units_per_pixel = port->height / greater(port->pixel_height, 1)};
    const camera_view *view = &sides.view;
    const trk_vec3 outward[] = {v3_scale(view->right, -1), view->right, view->up,
                                v3_scale(view->up, -1)};
    const double units[] = {view->centre.x, port->width - view->centre.x, view->centre.y,
                            port->height - view->centre.y};
    for (int i = 0; i < SIDE_COUNT; i++) {
        double extent = (units[i] + CULL_MARGIN_UNITS) * view->spread;
        sides.normals[i] = view->orthographic
                               ? outward[i]
                               : v3_unit(v3_add_scaled(outward[i], view->forward, -extent));
        sides.reaches[i] = view->orthographic ? extent : 0;
    }
    return sides;
}

/* The metres to a window unit, over whatever of a chunk is in view. */
typedef struct scales {
    double least, most;
} scales;

static void include_sphere(const frustum *sides, trk_vec3 centre, double radius, scales *seen) {
    const camera_view *view = &sides->view;
    trk_vec3 place = v3_sub(centre, view->eye);
    for (int i = 0; i < SIDE_COUNT; i++)
        if (v3_dot(sides->normals[i], place) > sides->reaches[i] + radius)
            return;
    double depth = v3_dot(place, view->forward);
    double nearest = view->orthographic ? 1 : greater(depth - radius, view->near);
    double furthest = view->orthographic ? 1 : depth + radius;
    seen->least = lesser(seen->least, nearest * view->spread);
    seen->most = greater(seen->most, furthest * view->spread);
}

static unsigned choose_level(const chunk_summary *chunk, double pixel, bool fine) {
    double max_stride = fine ? FINE_STEP_PIXELS * pixel * chunk->steps / chunk->length : INFINITY;
    unsigned level = LEVEL_COUNT - 1;
    while (level && (chunk->errors[level] > MAX_ERROR_PIXELS * pixel || 1U << level > max_stride))
        level--;
    return level;
}

static void add_draw(draw_list *list, size_t first_index, size_t count, size_t base_vertex) {
    if (!count)
        return;
    list->counts[list->length] = (int32_t)count;
    list->offsets[list->length] = first_index * sizeof(uint16_t);
    list->base_vertices[list->length++] = (int32_t)base_vertex;
    list->index_count += count;
}

static void add_steps(draw_list *list, const pattern *kind, const survey *map, uint32_t id,
                      unsigned level) {
    size_t base = (size_t)id * map->info.slot_vertices;
    size_t steps = map->chunks[id].steps;
    size_t whole = steps >> level;
    size_t covered = whole << level;
    add_draw(list, kind->levels[level], whole * kind->step_indices, base);
    if (covered < steps)
        add_draw(list, kind->short_steps + (steps - covered - 1) * kind->step_indices,
                 kind->step_indices, base + covered * map->info.column_count);
}

static void add_surface(batch *draws, const survey *map, const pattern_set *patterns, uint32_t id,
                        unsigned level) {
    const chunk_summary *chunk = &map->chunks[id];
    size_t base = (size_t)id * map->info.slot_vertices;
    add_steps(&draws->surface, &patterns->surface, map, id, level);
    if (chunk->start_cap || chunk->end_cap) {
        size_t end = !chunk->start_cap;
        add_draw(&draws->surface, patterns->caps + end * patterns->cap_room,
                 patterns->cap_counts[end], base);
    }
    if (level == 0) {
        draws->full_firsts[draws->full_length] = (int32_t)base;
        draws->full_counts[draws->full_length++] =
            (int32_t)((chunk->steps + 1) * map->info.column_count);
    }
}

static void add_row(batch *draws, const survey *map, uint32_t id, const batch_desc *desc) {
    const chunk_summary *chunk = &map->chunks[id];
    trk_vec3 origin = v3_sub(chunk->origin, draws->anchor);
    double cycles = chunk->s / desc->cycle_length;
    draws->rows[id] = (chunk_row){
        .origin = {(float)origin.x, (float)origin.y, (float)origin.z},
        .phase = (float)(cycles - floor(cycles)),
        .s = (float)chunk->s,
        .rebuilt = desc->tint_rebuilt && chunk->changed_in == map->round ? 1 : 0,
    };
    if (!draws->chunk_count++)
        draws->first_slot = id;
    draws->end_slot = (size_t)id + 1;
}

static bool allocate_list(draw_list *list, size_t capacity) {
    list->counts = malloc(capacity * sizeof *list->counts);
    list->offsets = malloc(capacity * sizeof *list->offsets);
    list->base_vertices = malloc(capacity * sizeof *list->base_vertices);
    return list->counts && list->offsets && list->base_vertices;
}

/* Empties the batch, with room for every slot. */
static bool reset(batch *draws, size_t slots) {
    if (slots > draws->slot_capacity) {
        batch_free(draws);
        draws->full_firsts = malloc(slots * sizeof *draws->full_firsts);
        draws->full_counts = malloc(slots * sizeof *draws->full_counts);
        draws->rows = calloc(slots, sizeof *draws->rows);
        if (!draws->full_firsts || !draws->full_counts || !draws->rows ||
            !allocate_list(&draws->surface, MAX_DRAWS_PER_CHUNK * slots) ||
            !allocate_list(&draws->spine, MAX_DRAWS_PER_CHUNK * slots))
            return false;
        draws->slot_capacity = slots;
    }
    draws->surface.length = draws->surface.index_count = 0;
    draws->spine.length = draws->spine.index_count = 0;
    draws->full_length = draws->chunk_count = 0;
    return true;
}

bool batch_fill(batch *draws, survey *map, const pattern_set *patterns, const batch_desc *desc,
                trk_error *error) {
    if (!reset(draws, map->capacity))
        return fail_memory(error);
    frustum sides = frustum_of(desc->cam);
    double step = map->info.lattice_step;
    trk_vec3 eye = v3_scale(sides.view.eye, 1 / step);
    draws->anchor = v3_scale((trk_vec3){round(eye.x), round(eye.y), round(eye.z)}, step);

    for (uint32_t id = 0; id < map->info.slot_count; id++) {
        const chunk_summary *chunk = &map->chunks[id];
        if (!chunk->revision)
            continue;
        scales seen = {INFINITY, 0};
        trk_vec3 shadow = {chunk->centre.x, chunk->centre.y, desc->ground};
        include_sphere(&sides, chunk->centre, chunk->radius, &seen);
        include_sphere(&sides, shadow, chunk->radius, &seen);
        if (!(seen.most > 0))
            continue;
        if (!chunk->measured)
            survey_measure(map, id);
        unsigned level = choose_level(chunk, seen.least * sides.units_per_pixel, desc->fine);
        if (chunk->most_width + patterns->overhang > SURFACE_ABOVE_UNITS * seen.least)
            add_surface(draws, map, patterns, id, level);
        if (chunk->least_width < SPINE_BELOW_UNITS * seen.most)
            add_steps(&draws->spine, &patterns->spine, map, id, level);
        add_row(draws, map, id, desc);
    }
    return true;
}

static void free_list(draw_list *list) {
    free(list->counts);
    free(list->offsets);
    free(list->base_vertices);
}

void batch_free(batch *draws) {
    free_list(&draws->surface);
    free_list(&draws->spine);
    free(draws->full_firsts);
    free(draws->full_counts);
    free(draws->rows);
    *draws = (batch){0};
}
