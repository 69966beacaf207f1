#include "track/surface/triangles.h"

#include "geom/ears.h"
#include "geom/plan.h"
#include "platform/memory.h"

#define TAPER_LENGTH 2.0 /* times the width of what tapers */

bool tm_triangles_grow(triangle_mesh *mesh, size_t vertex_count, size_t index_count) {
    const trk_allocator *allocator = mesh->allocator;
    vertex_count += mesh->vertex_count;
    bool grown =
        RESERVE(allocator, mesh->vertices, mesh->vertex_capacity, vertex_count) &&
        RESERVE(allocator, mesh->indices, mesh->index_capacity, mesh->index_count + index_count);
    uint8_t *materials = mesh->materials;
    if (grown && mesh->material_capacity < mesh->vertex_capacity)
        materials = tm_resize(allocator, materials, mesh->vertex_count, mesh->vertex_capacity, 1);
    if (grown && (materials || mesh->vertex_capacity == 0)) {
        mesh->materials = materials;
        mesh->material_capacity = mesh->vertex_capacity;
        return true;
    }
    mesh->out_of_memory = true;
    return false;
}

void tm_triangles_free(triangle_mesh *mesh) {
    tm_release(mesh->allocator, mesh->vertices);
    tm_release(mesh->allocator, mesh->materials);
    tm_release(mesh->allocator, mesh->indices);
    *mesh = (triangle_mesh){.allocator = mesh->allocator};
}

size_t tm_triangles_bytes(const triangle_mesh *mesh) {
    return mesh->vertex_capacity * sizeof *mesh->vertices + mesh->material_capacity +
           mesh->index_capacity * sizeof *mesh->indices;
}

box3 tm_vertex_bounds(const trk_vertex *vertices, size_t count) {
    float min[4] = {INFINITY, INFINITY, INFINITY, INFINITY}, max[4];
    for (int k = 0; k < 4; k++)
        max[k] = -min[k];
    for (size_t i = 0; i < count; i++)
        widen_to_vertex(min, max, &vertices[i]);
    return (box3){v3_of_floats(min), v3_of_floats(max)};
}

/* As vertex_between, but a whole vertex at a time. */
void tm_row_between(const cross_section *section, const trk_vertex *near, double share,
                    trk_vertex *row) {
    enum { FLOATS = sizeof *row / sizeof(float) };
    size_t count = section->column_count;
    double step = section->step, scaled = share / step;
    for (size_t i = 0; i < count; i++) {
        float from[FLOATS], to[FLOATS];
        memcpy(from, &near[i], sizeof from);
        memcpy(to, &near[share > 0 ? count + i : i], sizeof to);
        for (int k = 0; k < FLOATS; k++)
            from[k] += k < 3 ? (float)(step * nearest_whole(scaled * (to[k] - from[k])))
                             : (float)share * (to[k] - from[k]);
        memcpy(&row[i], from, sizeof from);
    }
}

void tm_add_strip_vertices(triangle_mesh *mesh, const trk_vertex *row, const face *cut,
                           uint32_t strips, double step) {
    const trk_vertex left = row[cut->left], right = row[cut->right];
    trk_vertex *made = mesh->vertices + mesh->vertex_count;
    for (uint32_t i = 1; i < strips; i++)
        *made++ = vertex_between(&left, &right, (double)i / strips, step);
    memset(mesh->materials + mesh->vertex_count, cut->material, strips - 1);
    mesh->vertex_count += strips - 1;
}

/* Raising by a function of x and y shears the surface, and its normal with it. */
void tm_lift_row(const cross_section *section, trk_vertex *row, const lift *by) {
    trk_vec3 left = position_of(&row[section->edge[LEFT]]);
    trk_vec3 across = v3_sub(position_of(&row[section->edge[RIGHT]]), left);
    double width = greater(sqrt(plan_dot(across, across)), section->step);
    double tilt = (by->height[RIGHT] - by->height[LEFT]) / width;
    across = (trk_vec3){across.x / width, across.y / width, 0};
    double step = section->step, steps_per_metre = 1 / step;
    double slope_change = (by->slope[RIGHT] - by->slope[LEFT]) / width;
    for (trk_vertex *vertex = row; vertex < row + section->column_count; vertex++) {
        double offset = plan_dot(v3_sub(position_of(vertex), left), across);
        double slope = by->slope[LEFT] + offset * slope_change;
        float *normal = vertex->normal, z = normal[2];
        float x = normal[0] - z * (float)(tilt * across.x - slope * across.y);
        float y = normal[1] - z * (float)(tilt * across.y + slope * across.x);
        float scale = 1 / sqrtf(x * x + y * y + z * z + 1e-30f);
        vertex->position[2] +=
            (float)(step * nearest_whole((by->height[LEFT] + offset * tilt) * steps_per_metre));
        normal[0] = x * scale;
        normal[1] = y * scale;
        normal[2] = z * scale;
    }
}

uint32_t tm_strip_count(const cross_section *section, double crease) {
    if (crease <= MAX_CREASE || section->deck.count == 0 || section->has_fixed_steps)
        return 1;
    uint32_t most = (MAX_CAP_CORNERS - MAX_FACES - 1) / section->faces.count; /* 2 or more */
    return 1 + (uint32_t)lesser(crease * section->widest_face / MAX_CREASE,
                                lesser(MAX_STRIPS, most) - 1);
}

/* A pyramid on a ring whose first and last vertices are the ends of its chord. The point is beside
 * the end that is nearer the road, and level with it, so that a wheel meets no step. */
static void add_taper(triangle_mesh *mesh, const trk_vertex *ring, uint32_t count, trk_vec3 ahead,
                      bool faces_ahead, const face *faces, double step) {
    const trk_vertex *first = ring, *last = &ring[count - 1];
    trk_vertex point = vertex_between(first, last, faces->kind == FACE_LEFT ? 0.9 : 0.1, step);
    double length =
        (faces_ahead ? 1 : -1) * TAPER_LENGTH * v3_distance(position_of(first), position_of(last));
    point = vertex_moved(point, on_lattice(v3_scale(ahead, length), step), length);
    for (uint32_t i = 0; i < count; i++) {
        trk_vertex corners[] = {ring[faces_ahead ? i : (i + 1) % count],
                                ring[faces_ahead ? (i + 1) % count : i], point};
        trk_vec3 normal = v3_unit(v3_cross(v3_sub(position_of(corners), position_of(&point)),
                                           v3_sub(position_of(corners + 1), position_of(&point))));
        uint32_t base = (uint32_t)mesh->vertex_count;
        for (int k = 0; k < 3; k++) {
            if (v3_length(normal) > 0)
                v3_to_floats(normal, corners[k].normal);
            add_vertex(mesh, corners[k], faces->material);
        }
        add_triangle(mesh, base, base + 1, base + 2);
    }
}

void tm_add_cap(triangle_mesh *mesh, const trk_vertex *ring, uint32_t count, bool faces_ahead,
                const face *faces, uint32_t face_count, double step) {
    trk_vec3 places[MAX_CAP_CORNERS], normal = {0, 0, 0};
    uint8_t labels[MAX_CAP_CORNERS], corners[3 * MAX_CAP_CORNERS] = {0};
    uint8_t material = faces[0].material;
    bool tapers = faces[0].tapers;
    for (uint32_t i = 1; i < face_count; i++) {
        material = faces[i].material == faces[0].material ? material : TRK_MATERIAL_CONCRETE;
        tapers &= faces[i].tapers;
    }
    count -= v3_distance(position_of(ring), position_of(&ring[count - 1])) == 0;
    for (uint32_t i = 0; i < count; i++) {
        labels[i] = (uint8_t)i;
        places[i] = v3_sub(position_of(&ring[i]), position_of(ring));
        normal = v3_add(normal, v3_cross(places[i ? i - 1 : 0], places[i]));
    }
    if (v3_length(normal) == 0 || !make_room(mesh, 3 * (size_t)count, 3 * (size_t)count))
        return;
    if (tapers) {
        add_taper(mesh, ring, count, v3_unit(normal), faces_ahead, faces, step);
        return;
    }
    clip_ears(places, labels, count, normal, corners);
    uint32_t first = (uint32_t)mesh->vertex_count;
    normal = v3_scale(v3_unit(normal), faces_ahead ? 1 : -1);
    for (uint32_t i = 0; i < count; i++)
        add_vertex(mesh, vertex_at(position_of(&ring[i]), normal, ring[i].u, ring[i].v), material);
    for (const uint8_t *own = corners; own < corners + 3 * (size_t)(count - 2); own += 3)
        add_triangle(mesh, first + own[faces_ahead ? 0 : 2], first + own[1],
                     first + own[faces_ahead ? 2 : 0]);
}
