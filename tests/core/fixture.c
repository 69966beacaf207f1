/* See fixture.h. */
#include "core/fixture.h"

#include "core/mesh/mesh.h"

enum { SLIVER_STEPS = 4 };

trk_knot knot_at(double x, double y, double z, double width) {
    return (trk_knot){.position = {x, y, z}, .width_left = width / 2, .width_right = width / 2};
}

void knots_in_plan(trk_knot *knots, const double (*points)[2], size_t count, double width) {
    for (size_t i = 0; i < count; i++)
        knots[i] = knot_at(points[i][0], points[i][1], 0, width);
}

void knots_wandering(trk_knot *knots, size_t count, uint64_t seed) {
    trk_vec3 at = {0};
    double heading = 0;
    for (size_t i = 0; i < count; i++) {
        knots[i] = (trk_knot){.position = at,
                              .width_left = random_between(&seed, 3, 5),
                              .width_right = random_between(&seed, 3, 5),
                              .bank = random_between(&seed, -0.3, 0.3)};
        heading = 0.7 * heading + random_between(&seed, -0.5, 0.5);
        trk_vec3 step = {cos(heading), sin(heading), random_between(&seed, -0.2, 0.2)};
        at = v3_add_scaled(at, step, random_between(&seed, 15, 25));
    }
}

static struct vertex in_world(const trk_vertex *vertex, const trk_chunk *chunk) {
    const float *p = vertex->position, *n = vertex->normal;
    trk_vec3 position = v3_add(chunk->origin, (trk_vec3){p[0], p[1], p[2]});
    require(v3_distance(v3_min(v3_max(position, chunk->min), chunk->max), position) == 0);
    return (struct vertex){position, {n[0], n[1], n[2]}, vertex->u, chunk->s + vertex->v};
}

/* Where a chunk's vertex goes in the surface. */
static size_t place_of(const trk_mesh_info *info, const trk_chunk *chunk, size_t vertex) {
    size_t columns = info->column_count, body = chunk->section_count * columns;
    if (vertex < body)
        return chunk->first_triangle / 2 * columns + vertex;
    return (info->section_count + !chunk->start_cap) * columns + vertex - body;
}

struct surface surface_read(const trk_mesh *mesh) {
    const char *fault = tm_mesh_find_fault(mesh);
    if (fault)
        fail_msg("it is not so that %s", fault);
    trk_mesh_info info = trk_mesh_describe(mesh);
    struct surface surface = {info, calloc(info.vertex_count + 1, sizeof *surface.vertices),
                              calloc(info.triangle_count + 1, sizeof *surface.triangles)};
    trk_vertex *vertices = calloc(info.slot_vertices, sizeof *vertices);
    uint16_t *indices = calloc(info.slot_indices, sizeof *indices);
    require(surface.vertices && surface.triangles && vertices && indices);
    size_t triangle = 0, chunk_count = 0;
    trk_chunk chunk;
    for (uint32_t id = info.first_chunk; trk_mesh_chunk(mesh, id, &chunk); id = chunk.next) {
        require(trk_mesh_emit_chunk(mesh, id, TRK_LAYOUT_STANDARD, vertices) == chunk.vertex_count);
        require(trk_mesh_emit_indices(mesh, id, 1, indices) == chunk.index_count);
        for (size_t i = 0; i < chunk.vertex_count; i++) {
            struct vertex vertex = in_world(&vertices[i], &chunk);
            struct vertex *place = &surface.vertices[place_of(&info, &chunk, i)];
            if (chunk_count && i < info.column_count) {
                require(v3_distance(vertex.position, place->position) == 0);
                require(v3_distance(vertex.normal, place->normal) == 0);
            }
            *place = vertex;
        }
        for (size_t i = 0; i < chunk.index_count; i++) {
            require(indices[i] < chunk.vertex_count && triangle < info.triangle_count);
            surface.triangles[triangle][i % 3] = place_of(&info, &chunk, indices[i]);
            triangle += i % 3 == 2;
        }
        chunk_count++;
    }
    assert_int_equal(chunk_count, info.chunk_count);
    assert_int_equal(triangle, info.triangle_count);
    free(vertices);
    free(indices);
    return surface;
}

void surface_free(struct surface *surface) {
    free(surface->vertices);
    free(surface->triangles);
}

struct track track_make(trk_path_desc path, trk_mesh_desc mesh) {
    trk_error error;
    struct track track = {.path = trk_path_create(&path, &error)};
    track.mesh = track.path ? trk_mesh_create(track.path, &mesh, &error) : NULL;
    if (!track.mesh)
        print_error("%s\n", error.message);
    require(track.mesh);
    track.surface = surface_read(track.mesh);
    return track;
}

struct track track_in_plan(const double (*points)[2], size_t count, double width, trk_curve curve,
                           trk_mesh_desc mesh) {
    trk_knot knots[32];
    require(count <= COUNT_OF(knots));
    knots_in_plan(knots, points, count, width);
    return track_make((trk_path_desc){.knots = knots, .knot_count = count, .curve = curve}, mesh);
}

void track_free(struct track *track) {
    surface_free(&track->surface);
    trk_mesh_destroy(track->mesh);
    trk_path_destroy(track->path);
}

trk_vec3 left_at(const struct surface *surface, size_t section) {
    return surface->vertices[2 * section].position;
}

trk_vec3 right_at(const struct surface *surface, size_t section) {
    return surface->vertices[2 * section + 1].position;
}

void surface_corners(const struct surface *surface, size_t triangle, trk_vec3 corners[3]) {
    for (int i = 0; i < 3; i++)
        corners[i] = surface->vertices[surface->triangles[triangle][i]].position;
}

static trk_vec3 area_vector(const trk_vec3 at[3]) {
    return v3_cross(v3_sub(at[1], at[0]), v3_sub(at[2], at[0]));
}

/* The area of a triangle that is as long as this one, and a few lattice steps high; doubled. */
static double sliver_area(const struct surface *surface, const trk_vec3 at[3]) {
    double longest = greater(v3_distance(at[0], at[1]),
                             greater(v3_distance(at[1], at[2]), v3_distance(at[2], at[0])));
    return SLIVER_STEPS * surface->info.lattice_step * longest;
}

bool is_sliver(const struct surface *surface, size_t triangle) {
    trk_vec3 at[3];
    surface_corners(surface, triangle, at);
    return v3_length(area_vector(at)) <= sliver_area(surface, at);
}

size_t count_turned_over(const struct surface *surface) {
    size_t count = 0;
    for (size_t triangle = 0; triangle < surface->info.triangle_count; triangle++) {
        trk_vec3 at[3], normal = surface->vertices[surface->triangles[triangle][1]].normal;
        surface_corners(surface, triangle, at);
        count += v3_dot(area_vector(at), normal) < -sliver_area(surface, at);
    }
    return count;
}

size_t count_covering(const struct surface *surface, double x, double y) {
    size_t count = 0;
    for (size_t triangle = 0; triangle < surface->info.triangle_count; triangle++) {
        trk_vec3 at[3];
        surface_corners(surface, triangle, at);
        bool inside = false; /* by the parity of the edges to the point's right */
        for (int i = 0; i < 3; i++) {
            trk_vec3 a = at[i], b = at[(i + 1) % 3];
            inside ^= (a.y > y) != (b.y > y) && x < a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
        }
        count += inside;
    }
    return count;
}

void assert_same_surface(const struct surface *a, const struct surface *b, double tolerance) {
    require(a->info.vertex_count == b->info.vertex_count);
    assert_near(a->info.length, b->info.length, 1e-9 * a->info.length);
    for (size_t i = 0; i < a->info.vertex_count; i++) {
        trk_vec3 gap = v3_sub(a->vertices[i].position, b->vertices[i].position);
        assert_near(greater(fabs(gap.x), greater(fabs(gap.y), fabs(gap.z))), 0, tolerance);
        assert_near(v3_distance(a->vertices[i].normal, b->vertices[i].normal), 0, 1e-3);
        assert_near(a->vertices[i].v, b->vertices[i].v, 8 * a->info.lattice_step);
    }
}
