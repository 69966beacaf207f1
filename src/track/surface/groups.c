/* A welded path as files hold it: grouped by material, and with its distinct positions. */
#include "base/fail.h"
#include "geom/hash.h"
#include "track/surface/meshed.h"
#include "track/surface/weld.h"

/* Lists the groups, and sets `cursors` to where each material's vertices and indices start. */
static void count_groups(welded_path *welded, material_group cursors[TRK_MAX_MATERIALS]) {
    for (size_t i = 0; i < welded->vertex_count; i++)
        cursors[welded->vertices[i].material].vertex_count++;
    for (size_t i = 0; i < welded->index_count; i += 3)
        cursors[welded->vertices[welded->indices[i]].material].index_count += 3;
    material_group before = {0};
    for (size_t material = 0; material < TRK_MAX_MATERIALS; material++) {
        material_group *group = &cursors[material];
        if (group->index_count == 0)
            continue;
        group->material = (uint8_t)material;
        group->first_vertex = before.first_vertex + before.vertex_count;
        group->first_index = before.first_index + before.index_count;
        before = welded->groups[welded->group_count++] = *group;
    }
}

static bool group_by_material(welded_path *welded) {
    const trk_allocator *allocator = welded->allocator;
    material_group cursors[TRK_MAX_MATERIALS] = {0};
    count_groups(welded, cursors);
    if (welded->group_count < 2)
        return true;
    welded_vertex *vertices = tm_allocate(allocator, welded->vertex_count, sizeof *vertices);
    uint32_t *indices = tm_allocate(allocator, welded->index_count, sizeof *indices);
    uint32_t *moved_to = tm_allocate(allocator, welded->vertex_count, sizeof *moved_to);
    bool done = vertices && indices && moved_to;
    for (size_t i = 0; done && i < welded->vertex_count; i++) {
        moved_to[i] = (uint32_t)cursors[welded->vertices[i].material].first_vertex++;
        vertices[moved_to[i]] = welded->vertices[i];
    }
    for (size_t i = 0; done && i < welded->index_count; i++) {
        uint32_t index = welded->indices[i];
        indices[cursors[welded->vertices[index].material].first_index++] = moved_to[index];
    }
    tm_release(allocator, moved_to);
    tm_release(allocator, welded->vertices);
    tm_release(allocator, welded->indices);
    welded->vertices = vertices;
    welded->indices = indices;
    welded->vertex_capacity = welded->vertex_count;
    welded->index_capacity = welded->index_count;
    return done;
}

static bool add_chunk(welded_path *welded, const welder *job) {
    const weld_desc *desc = job->desc;
    if (!RESERVE(welded->allocator, welded->vertices, welded->vertex_capacity, job->number_count) ||
        !RESERVE(welded->allocator, welded->indices, welded->index_capacity,
                 welded->index_count + job->index_count))
        return false;
    for (size_t i = 0; i < job->mesh->vertex_count; i++) {
        const trk_vertex *own = &job->mesh->vertices[i];
        if (!is_new_vertex(job, i))
            continue;
        trk_vec3 at = welded_position(job, i);
        double v = desc->v_start + (job->chunk.s + own->v) / (desc->v_unit != 0 ? desc->v_unit : 1);
        welded_vertex *made = &welded->vertices[welded->vertex_count++];
        *made = (welded_vertex){
            .position = desc->single ? (trk_vec3){(float)at.x, (float)at.y, (float)at.z} : at,
            .uv = {own->u, (float)v},
            .material = job->mesh->materials[i]};
        v3_to_floats(to_file_axes(unit_normal(own), desc->z_up), made->normal);
        if (desc->with_tangents)
            put_tangent(job, i, made->tangent);
    }
    for (size_t i = 0; i < job->index_count; i++)
        welded->indices[welded->index_count++] = job->numbers[job->indices[i]];
    return true;
}

bool tm_weld(welded_path *welded, const trk_meshed *meshed, size_t index, const weld_desc *desc,
             trk_error *error) {
    *welded = (welded_path){.allocator = &meshed->allocator};
    welder job = {.meshed = meshed, .desc = desc};
    bool done = true;
    for (tm_welder_start(&job, index); done && tm_welder_next(&job);)
        done = add_chunk(welded, &job);
    tm_welder_free(&job);
    return (done && !job.out_of_memory && group_by_material(welded)) || fail_memory(error);
}

void tm_welded_free(welded_path *welded) {
    tm_release(welded->allocator, welded->vertices);
    tm_release(welded->allocator, welded->indices);
}

uint32_t *tm_number_positions(const welded_path *welded) {
    const trk_allocator *allocator = welded->allocator;
    size_t slot_count = 2 * welded->vertex_count;
    uint32_t *slots = tm_allocate_zeroed(allocator, slot_count, sizeof *slots); /* 1 + an index */
    uint32_t *numbers =
        slots ? tm_allocate_zeroed(allocator, welded->vertex_count, sizeof *numbers) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; numbers && i < welded->vertex_count; i++) {
        trk_vec3 position = welded->vertices[i].position;
        size_t slot = hash_position(0, position) % slot_count;
        while (slots[slot] && v3_distance(welded->vertices[slots[slot] - 1].position, position) > 0)
            slot = (slot + 1) % slot_count;
        numbers[i] = slots[slot] ? numbers[slots[slot] - 1] : count++;
        slots[slot] = i + 1;
    }
    tm_release(allocator, slots);
    return numbers;
}
