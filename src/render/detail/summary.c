/* Summarising chunks, and measuring the error of each level of detail. */
#include "render/detail/summary.h"

#include <trackmesh/sweep.h>

#include "base/array.h"

/* A sketch serves only while the track is about a pixel wide, even on a dense display. */
static const double SKETCH_ERROR_WIDTHS = 0.125;

static const size_t edge_offsets[EDGE_COUNT] = {TRK_SECTION_LEFT, TRK_SECTION_RIGHT};

bool chunk_reader_reserve(chunk_reader *reader, const trk_mesh *mesh) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    size_t floats = (size_t)info.slot_vertices / info.column_count * TRK_PROFILE_SECTION_FLOATS;
    return ARRAY_RESERVE(reader->sections, reader->section_capacity, floats) &&
           ARRAY_RESERVE(reader->indices, reader->index_capacity, info.slot_indices);
}

void chunk_reader_free(chunk_reader *reader) {
    free(reader->sections);
    free(reader->indices);
    *reader = (chunk_reader){0};
}

/* A chunk's own box allows for the most that any profile could reach, which may be many widths. */
static box3 surface_box(const mesh_summary *summary, chunk_reader *reader, uint32_t id) {
    const chunk_summary *chunk = &summary->chunks[id];
    size_t floats = summary_read_sections(summary, reader, id);
    box3 edges = EMPTY_BOX3;
    for (size_t i = 0; i <= chunk->steps; i++) {
        for (size_t edge = 0; edge < EDGE_COUNT; edge++) {
            trk_vec3 point = point_at(reader->sections + i * floats + edge_offsets[edge]);
            edges = box_union(edges, (box3){point, point});
        }
    }
    return (box3){v3_add(chunk->origin, edges.min), v3_add(chunk->origin, edges.max)};
}

static void measure_profile(mesh_summary *summary) {
    const trk_column *columns = trk_mesh_columns(summary->mesh);
    summary->overhang = summary->depth = 0;
    for (size_t i = 0; columns && i < summary->info.column_count; i++) {
        double up = columns[i].up + columns[i].up_share * summary->info.typical_width;
        summary->overhang = greater(summary->overhang, hypot(columns[i].across, up));
        summary->depth = greater(summary->depth, -up);
    }
}

static void summarise(chunk_summary *known, const trk_chunk *chunk, uint64_t upload) {
    *known = (chunk_summary){
        .revision = chunk->revision,
        .changed_in = upload,
        .origin = chunk->origin,
        .surface = {chunk->min, chunk->max},
        .centre = v3_lerp(chunk->min, chunk->max, 0.5),
        .radius = v3_distance(chunk->min, chunk->max) / 2,
        .length = chunk->length,
        .next = chunk->next,
        .steps = chunk->section_count - 1,
        .start_cap = chunk->start_cap,
        .end_cap = chunk->end_cap,
        .patch = {.first_vertex = known->patch.first_vertex, .room = known->patch.room},
    };
}

/* Returns whether the order of the chunks may have changed. It has not if the same ids are in use
 * and each rebuilt chunk leads where it did. */
static bool summarise_changes(mesh_summary *summary, chunk_reader *reader, uint64_t upload) {
    const uint64_t *revisions = trk_mesh_revisions(summary->mesh);
    bool reordered = false;
    for (uint32_t id = 0; id < summary->info.slot_count; id++) {
        chunk_summary *known = &summary->chunks[id];
        if (known->revision == revisions[id])
            continue;
        trk_chunk chunk;
        if (!trk_mesh_chunk(summary->mesh, id, &chunk)) {
            reordered = true;
            known->revision = 0;
            continue;
        }
        reordered = reordered || !known->revision || known->next != chunk.next;
        summarise(known, &chunk, upload);
        if (trk_mesh_columns(summary->mesh))
            known->surface = surface_box(summary, reader, id);
        summary->changed_count++;
    }
    return reordered;
}

/* Sets what depends on other chunks. Asking the mesh about each would slow a drag noticeably. */
static void follow_path(mesh_summary *summary, bool reordered) {
    box3 bounds = EMPTY_BOX3;
    double s = 0;
    for (uint32_t id = summary->info.first_chunk; id != TRK_NO_CHUNK;
         id = summary->chunks[id].next) {
        chunk_summary *known = &summary->chunks[id];
        trk_chunk chunk;
        if (reordered && trk_mesh_chunk(summary->mesh, id, &chunk))
            known->next = chunk.next;
        known->s = s;
        s += known->length;
        bounds = box_union(bounds, known->surface);
    }
    summary->bounds = bounds;
}

/* Most meshes of a large scene have one chunk, so the array has no room to spare. */
static bool add_slots(mesh_summary *summary, size_t slot_count) {
    if (slot_count <= summary->info.slot_count)
        return true;
    chunk_summary *chunks = realloc(summary->chunks, slot_count * sizeof *chunks);
    if (!chunks)
        return false;
    for (size_t id = summary->info.slot_count; id < slot_count; id++)
        chunks[id] = (chunk_summary){0};
    summary->chunks = chunks;
    return true;
}

bool summary_update(mesh_summary *summary, chunk_reader *reader, uint64_t upload) {
    trk_mesh_info info = trk_mesh_describe(summary->mesh);
    if (!chunk_reader_reserve(reader, summary->mesh) || !add_slots(summary, info.slot_count))
        return false;
    summary->info = info;
    summary->changed_count = 0;
    follow_path(summary, summarise_changes(summary, reader, upload));
    measure_profile(summary);
    return true;
}

size_t summary_read_sections(const mesh_summary *summary, chunk_reader *reader, uint32_t id) {
    return trk_mesh_emit_sections(summary->mesh, id, reader->sections) /
           (summary->chunks[id].steps + 1);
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

void summary_measure(mesh_summary *summary, chunk_reader *reader, uint32_t id) {
    chunk_summary *chunk = &summary->chunks[id];
    size_t floats = summary_read_sections(summary, reader, id);
    const float *sections = reader->sections;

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
    while (chunk->sketch_level + 1 < LEVEL_COUNT &&
           chunk->errors[chunk->sketch_level + 1] <= SKETCH_ERROR_WIDTHS * chunk->most_width)
        chunk->sketch_level++;
    chunk->measured = true;
}

void summary_free(mesh_summary *summary) {
    free(summary->chunks);
}
