/* What is worked out from a welded surface: its groups, its tangents and its distinct positions. */
#include <string.h>

#include "geom/hash.h"
#include "platform/memory.h"
#include "track/surface/roads.h"
#include "track/surface/weld.h"

/* Lists the groups, and sets `cursors` to where each material's vertices and indices start. */
static void count_groups(surface *welded, surface_group cursors[TRK_MAX_MATERIALS]) {
    for (size_t i = 0; i < welded->vertex_count; i++)
        cursors[welded->vertices[i].material].vertex_count++;
    for (size_t i = 0; i < welded->index_count; i += 3)
        cursors[welded->vertices[welded->indices[i]].material].index_count += 3;
    surface_group before = {0};
    for (size_t material = 0; material < TRK_MAX_MATERIALS; material++) {
        surface_group *group = &cursors[material];
        if (group->index_count == 0)
            continue;
        group->material = (uint8_t)material;
        group->first_vertex = before.first_vertex + before.vertex_count;
        group->first_index = before.first_index + before.index_count;
        before = welded->groups[welded->group_count++] = *group;
    }
}

bool tm_surface_group(surface *welded) {
    const trk_allocator *allocator = welded->allocator;
    surface_group cursors[TRK_MAX_MATERIALS] = {0};
    count_groups(welded, cursors);
    if (welded->group_count < 2)
        return true;
    surface_vertex *vertices = tm_allocate(allocator, welded->vertex_count, sizeof *vertices);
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

/* Adds to each corner the way in which u grows over the triangle, and a vote on which side v does.
 * Both count by the triangle's size in the texture. */
static void add_gradient(const surface *welded, const uint32_t corners[3]) {
    const surface_vertex *a = &welded->vertices[corners[0]], *b = &welded->vertices[corners[1]],
                         *c = &welded->vertices[corners[2]];
    double dv_b = b->uv[1] - a->uv[1], dv_c = c->uv[1] - a->uv[1];
    double size = (b->uv[0] - a->uv[0]) * dv_c - (c->uv[0] - a->uv[0]) * dv_b;
    trk_vec3 along_u = v3_sub(v3_scale(v3_sub(b->position, a->position), dv_c),
                              v3_scale(v3_sub(c->position, a->position), dv_b));
    along_u = v3_scale(along_u, (size > 0) - (size < 0));
    const double sums[] = {along_u.x, along_u.y, along_u.z, size};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 4; k++)
            welded->tangents[corners[i]][k] += (float)sums[k];
}

/* On a cap, where v does not change, any direction in the surface will do. */
static trk_vec3 in_surface(trk_vec3 way, trk_vec3 normal) {
    trk_vec3 tangent = v3_add_scaled(v3_unit(way), normal, -v3_dot(v3_unit(way), normal));
    if (v3_length(tangent) < 0.01)
        tangent =
            v3_cross(normal, fabs(normal.x) < 0.5 ? (trk_vec3){1, 0, 0} : (trk_vec3){0, 1, 0});
    return v3_unit(tangent);
}

bool tm_surface_add_tangents(surface *welded, bool v_falls) {
    welded->tangents =
        tm_allocate_zeroed(welded->allocator, welded->vertex_count, sizeof *welded->tangents);
    if (!welded->tangents)
        return false;
    for (size_t i = 0; i < welded->index_count; i += 3)
        add_gradient(welded, &welded->indices[i]);
    for (size_t i = 0; i < welded->vertex_count; i++) {
        float *sums = welded->tangents[i];
        trk_vec3 tangent = in_surface(v3_of_floats(sums), v3_of_floats(welded->vertices[i].normal));
        float sign = (v_falls ? sums[3] > 0 : sums[3] < 0) ? -1 : 1;
        memcpy(sums, (float[]){(float)tangent.x, (float)tangent.y, (float)tangent.z, sign},
               sizeof *welded->tangents);
    }
    return true;
}

uint32_t *tm_surface_number_positions(const surface *welded) {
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
