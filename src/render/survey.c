/* Summarising chunks, and measuring the error of each level of detail. */
#include "render/survey.h"

#include <trackmesh/sweep.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"

static const size_t edge_offsets[EDGE_COUNT] = {TRK_SECTION_LEFT, TRK_SECTION_RIGHT};

#define EMPTY_BOX ((box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

/* A chunk's own box allows for the most that any profile could reach, which may be many widths. */
static box surface_box(survey *map, uint32_t id) {
    const chunk_summary *chunk = &map->chunks[id];
    size_t floats = survey_read_sections(map, id);
    box edges = EMPTY_BOX;
    for (size_t i = 0; i <= chunk->steps; i++) {
        for (size_t edge = 0; edge < EDGE_COUNT; edge++) {
            trk_vec3 point = point_at(map->sections + i * floats + edge_offsets[edge]);
            edges = box_union(edges, (box){point, point});
        }
    }
    return (box){v3_add(chunk->origin, edges.min), v3_add(chunk->origin, edges.max)};
}

static void measure_profile(survey *map) {
    const trk_column *columns = trk_mesh_columns(map->mesh);
    map->overhang = map->depth = 0;
    for (size_t i = 0; columns && i < map->info.column_count; i++) {
        double up = columns[i].up + columns[i].up_share * map->info.typical_width;
        map->overhang = greater(map->overhang, hypot(columns[i].across, up));
        map->depth = greater(map->depth, -up);
    }
}

static void summarise(survey *map, uint32_t id, const trk_chunk *chunk) {
    chunk_summary *summary = &map->chunks[id];
    *summary = (chunk_summary){
        .revision = chunk->revision,
        .changed_in = map->round,
        .origin = chunk->origin,
        .centre = v3_lerp(chunk->min, chunk->max, 0.5),
        .radius = v3_distance(chunk->min, chunk->max) / 2,
        .length = chunk->length,
        .next = chunk->next,
        .steps = chunk->section_count - 1,
        .start_cap = chunk->start_cap,
        .end_cap = chunk->end_cap,
    };
    summary->surface =
        trk_mesh_columns(map->mesh) ? surface_box(map, id) : (box){chunk->min, chunk->max};
    map->changed_count++;
}

/* Returns whether the order of the chunks may have changed. It has not if the same ids are in use
 * and each rebuilt chunk leads where it did. */
static bool summarise_changes(survey *map, size_t slot_count) {
    const uint64_t *revisions = trk_mesh_revisions(map->mesh);
    for (size_t id = map->info.slot_count; id < slot_count; id++)
        map->chunks[id].revision = 0;
    bool reordered = false;
    for (uint32_t id = 0; id < slot_count; id++) {
        chunk_summary *summary = &map->chunks[id];
        if (summary->revision == revisions[id])
            continue;
        trk_chunk chunk;
        if (trk_mesh_chunk(map->mesh, id, &chunk)) {
            reordered = reordered || !summary->revision || summary->next != chunk.next;
            summarise(map, id, &chunk);
        } else {
            reordered = true;
            summary->revision = 0;
        }
    }
    return reordered;
}

/* Sets what depends on other chunks. Asking the mesh about each would slow a drag noticeably. */
static void follow_path(survey *map, uint32_t first, bool reordered) {
    box bounds = EMPTY_BOX;
    double s = 0;
    for (uint32_t id = first; id != TRK_NO_CHUNK; id = map->chunks[id].next) {
        chunk_summary *summary = &map->chunks[id];
        trk_chunk chunk;
        if (reordered && trk_mesh_chunk(map->mesh, id, &chunk))
            summary->next = chunk.next;
        summary->s = s;
        s += summary->length;
        bounds = box_union(bounds, summary->surface);
    }
    map->bounds = bounds;
}

bool survey_update(survey *map, trk_error *error) {
    trk_mesh_info info = trk_mesh_describe(map->mesh);
    size_t floats = (size_t)info.slot_vertices / info.column_count * TRK_PROFILE_SECTION_FLOATS;
    if (!ARRAY_RESERVE(map->chunks, map->capacity, info.slot_count) ||
        !ARRAY_RESERVE(map->sections, map->section_floats, floats))
        return fail_memory(error);
    if (map->info.column_count && info.revision == map->info.revision)
        return true;

    follow_path(map, info.first_chunk, summarise_changes(map, info.slot_count));
    map->info = info;
    measure_profile(map);
    return true;
}

void survey_next_round(survey *map) {
    map->round++;
    map->changed_count = 0;
}

size_t survey_read_sections(survey *map, uint32_t id) {
    return trk_mesh_emit_sections(map->mesh, id, map->sections) / (map->chunks[id].steps + 1);
}

static trk_vec3 across_at(const float *section) {
    return v3_sub(point_at(section + TRK_SECTION_LEFT), point_at(section + TRK_SECTION_RIGHT));
}

/* The square of how far a section's edges are from where its two neighbours would put them. */
static double stray_squared(const float *before, const float *middle, const float *after) {
    double run = after[TRK_SECTION_V] - before[TRK_SECTION_V];
    double t = run > 0 ? (middle[TRK_SECTION_V] - before[TRK_SECTION_V]) / run : 0;
    double worst = 0;
    for (size_t i = 0; i < EDGE_COUNT; i++) {
        size_t edge = edge_offsets[i];
        trk_vec3 off = v3_sub(point_at(middle + edge),
                              v3_lerp(point_at(before + edge), point_at(after + edge), t));
        worst = greater(worst, v3_dot(off, off));
    }
    return worst;
}

/* A level's edges stray no more than those of the one before, plus the worst of the sections that
 * it drops. A twisted step strays further in its middle, where its two triangles meet. */
static void measure_levels(chunk_summary *chunk, const float *sections, size_t floats) {
    double edge_error = 0;
    chunk->errors[0] = 0;
    for (size_t level = 1, half = 1; level < LEVEL_COUNT; level++, half *= 2) {
        double stray = 0;
        double twist = 0;
        for (size_t i = 0; i < chunk->steps; i += 2 * half) {
            size_t end = i + 2 * half < chunk->steps ? i + 2 * half : chunk->steps;
            const float *before = sections + i * floats;
            const float *after = sections + end * floats;
            if (i + half < end)
                stray = greater(stray, stray_squared(before, before + half * floats, after));
            twist = greater(twist,
                            twist_error(point_at(before + TRK_SECTION_NORMAL), across_at(after)));
        }
        edge_error += sqrt(stray);
        chunk->errors[level] = (float)(edge_error + twist);
    }
}

void survey_measure(survey *map, uint32_t id) {
    chunk_summary *chunk = &map->chunks[id];
    size_t floats = survey_read_sections(map, id);
    const float *sections = map->sections;

    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i <= chunk->steps; i++) {
        trk_vec3 across = across_at(sections + i * floats);
        least = lesser(least, v3_dot(across, across));
        most = greater(most, v3_dot(across, across));
    }
    chunk->least_width = (float)sqrt(least);
    chunk->most_width = (float)sqrt(most);

    for (size_t i = 0; i < EDGE_COUNT; i++) {
        memcpy(chunk->starts[i], sections + edge_offsets[i], sizeof chunk->starts[i]);
        memcpy(chunk->ends[i], sections + chunk->steps * floats + edge_offsets[i],
               sizeof chunk->ends[i]);
        chunk->chords[i] = (float)v3_distance(point_at(chunk->starts[i]), point_at(chunk->ends[i]));
    }

    memcpy(chunk->start_normal, sections + TRK_SECTION_NORMAL, sizeof chunk->start_normal);
    measure_levels(chunk, sections, floats);
    chunk->measured = true;
}

void survey_free(survey *map) {
    free(map->chunks);
    free(map->sections);
}
