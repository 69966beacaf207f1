/* The land's triangles: a constrained Delaunay triangulation of the rims and the relief's nodes. */
#include "base/sort.h"
#include "geom/lattice.h"
#include "geom/plan.h"
#include "geom/triangulation.h"
#include "track/ground/ceilings.h"
#include "track/ground/ground.h"

#define NODE_ROOM 0.5     /* cells between a node and a rim, lest their triangles be slivers */
#define RIM_MOBILITY 0.02 /* how readily a rim is lowered, against a node */

enum { NOT_A_RIM = -1, GRID_BITS = FLT_MANT_DIG + 2, FIRST_STRIDE = 4096, STRIDE_RATIO = 8 };

/* ---- Points ---------------------------------------------------------------------------------- */

typedef struct land_point {
    uint64_t key; /* its place along a Hilbert curve */
    grid_point at;
    float z;
    int32_t rim; /* its number among the rims' points, or NOT_A_RIM */
} land_point;

typedef struct land_maker {
    const relief *field;
    land_point *points;
    size_t count, capacity;
    triangulation mesh;
    uint32_t *vertex_of_rim;
    uint32_t *point_of_vertex;
} land_maker;

static uint64_t hilbert_key(grid_point at) {
    uint32_t x = (uint32_t)(at.x + (1 << (GRID_BITS - 1))),
             y = (uint32_t)(at.y + (1 << (GRID_BITS - 1)));
    uint64_t key = 0;
    for (int bit = GRID_BITS; bit-- > 0;) {
        uint32_t right = x >> bit & 1, up = y >> bit & 1;
        uint32_t swap = (x ^ y) & (up - 1), mirror = (0 - right) & (up - 1);
        key = key << 2 | ((3 * right) ^ up);
        x ^= swap ^ mirror;
        y ^= swap ^ mirror;
    }
    return key;
}

static bool add_point(land_maker *job, trk_vec3 point, int32_t rim) {
    const road_map *map = job->field->map;
    if (!RESERVE(map->allocator, job->points, job->capacity, job->count + 1))
        return false;
    grid_point at = {
        (int32_t)nearest_whole(clamp(point.x, -map->reach[0], map->reach[0]) / map->step),
        (int32_t)nearest_whole(clamp(point.y, -map->reach[1], map->reach[1]) / map->step)};
    job->points[job->count++] =
        (land_point){hilbert_key(at), at, (float)(point.z - job->field->level), rim};
    return true;
}

static bool add_node(void *context, double x, double y, double cell) {
    land_maker *job = context;
    double room = NODE_ROOM * cell;
    return tm_distance_to_grounded(job->field->map, (trk_vec3){x, y, 0}, room) < room ||
           add_point(job, (trk_vec3){x, y, tm_relief_height(job->field, x, y)}, NOT_A_RIM);
}

/* Of points at one place, the lowest comes first. */
static int by_key(const void *first, const void *second) {
    const land_point *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : order_of(a->z, b->z);
}

/* ---- Triangles ------------------------------------------------------------------------------- */

/* In rounds of ever more points, each along the curve, so that walks are short and flips are few
 * (Amenta, Choi and Rote, 2003). */
static void insert_points(land_maker *job) {
    uint32_t vertex = 0;
    for (size_t stride = FIRST_STRIDE; stride > 0; stride /= STRIDE_RATIO)
        for (size_t i = 0; i < job->count; i += stride) {
            if (stride < FIRST_STRIDE && i % (stride * STRIDE_RATIO) == 0)
                continue;
            size_t before = job->mesh.vertex_count;
            vertex = tm_triangulation_add(&job->mesh, job->points[i].at, vertex);
            if (job->mesh.vertex_count > before || i < job->point_of_vertex[vertex])
                job->point_of_vertex[vertex] = (uint32_t)i;
            if (job->points[i].rim != NOT_A_RIM)
                job->vertex_of_rim[job->points[i].rim] = vertex;
        }
}

/* The border's four corners are the last of the rims' points. */
static bool triangulate(land_maker *job, const rim_list *rims, bool coarse) {
    const road_map *map = job->field->map;
    size_t corners = rims->point_count;
    bool done = tm_visit_nodes(job->field, coarse ? 2 : 1, add_node, job);
    for (size_t i = 0; done && i < rims->point_count; i++)
        done = add_point(job, rims->points[i], (int32_t)i);
    for (size_t i = 0; done && i < 4; i++) {
        trk_vec3 corner = {i % 3 ? map->reach[0] : -map->reach[0],
                           i / 2 ? map->reach[1] : -map->reach[1], job->field->level};
        done = add_point(job, corner, (int32_t)(corners + i));
    }
    if (!done ||
        !(job->vertex_of_rim = tm_allocate(map->allocator, corners + 4, sizeof(uint32_t))) ||
        !(job->point_of_vertex =
              tm_allocate(map->allocator, job->count + BOX_VERTICES, sizeof(uint32_t))) ||
        !tm_triangulation_start(&job->mesh, map->allocator, job->count, 1 << FLT_MANT_DIG))
        return false;
    qsort(job->points, job->count, sizeof *job->points, by_key);
    insert_points(job);
    const uint32_t *vertex_of = job->vertex_of_rim;
    for (size_t i = 0; i < 4; i++)
        tm_triangulation_constrain(&job->mesh, vertex_of[corners + i],
                                   vertex_of[corners + (i + 1) % 4], 0);
    for (size_t i = 0; i < rims->line_count; i++)
        tm_triangulation_constrain(&job->mesh, vertex_of[rims->lines[i][0]],
                                   vertex_of[rims->lines[i][1]], 0);
    return true;
}

/* Adds the triangles round a vertex whose other corners have been added before it. `numbers` has
 * the number in the land of each vertex of the triangulation, or UINT32_MAX. */
static void add_fan(triangle_mesh *land, const triangulation *mesh, uint32_t vertex,
                    const uint32_t *numbers) {
    uint32_t edge = mesh->leaving[vertex];
    do {
        uint32_t b = numbers[mesh->edges[next_edge(edge)].from],
                 c = numbers[mesh->edges[previous_edge(edge)].from];
        if (b != UINT32_MAX && c != UINT32_MAX)
            add_triangle(land, numbers[vertex], b, c);
        edge = mesh->edges[previous_edge(edge)].twin;
    } while (edge != mesh->leaving[vertex]);
}

/* Vertices and triangles follow the curve. A vertex's material tells whether it is on a rim. */
static bool take_triangles(triangle_mesh *land, land_maker *job) {
    const triangulation *mesh = &job->mesh;
    const road_map *map = job->field->map;
    uint32_t *vertex_of_point = tm_allocate_zeroed(map->allocator, job->count, sizeof(uint32_t));
    bool done = vertex_of_point && make_room(land, mesh->vertex_count, mesh->edge_count);
    uint32_t *numbers = job->point_of_vertex;
    for (uint32_t vertex = 0; done && vertex < mesh->vertex_count; vertex++) {
        if (vertex >= BOX_VERTICES)
            vertex_of_point[numbers[vertex]] = vertex;
        numbers[vertex] = UINT32_MAX;
    }
    for (size_t i = 0; done && i < job->count; i++) {
        const land_point *point = &job->points[i];
        trk_vec3 position = {point->at.x * map->step, point->at.y * map->step, point->z};
        if (vertex_of_point[i]) {
            numbers[vertex_of_point[i]] =
                add_vertex(land, vertex_at(position, (trk_vec3){0}, position.x, position.y),
                           point->rim != NOT_A_RIM);
            add_fan(land, mesh, vertex_of_point[i], numbers);
        }
    }
    tm_release(map->allocator, vertex_of_point);
    return done;
}

bool tm_land_triangulate(trk_ground *ground, const relief *field, const rim_list *rims,
                         bool coarse) {
    land_maker job = {.field = field};
    bool done = triangulate(&job, rims, coarse) && take_triangles(&ground->land, &job);
    tm_release(&ground->allocator, job.points);
    tm_release(&ground->allocator, job.vertex_of_rim);
    tm_release(&ground->allocator, job.point_of_vertex);
    tm_triangulation_free(&job.mesh, &ground->allocator);
    return done;
}

/* ---- Uncovering the roads -------------------------------------------------------------------- */

static bool index_land(trk_ground *ground) {
    size_t count = ground->land.index_count / 3;
    if (!runs_start(&ground->boxes, &ground->allocator,
                    (count + TRIANGLES_PER_ITEM - 1) / TRIANGLES_PER_ITEM))
        return false;
    for (size_t i = 0; i < count; i++) {
        trk_vec3 corners[3];
        land_triangle(ground, i, corners);
        runs_include(&ground->boxes, i / TRIANGLES_PER_ITEM, box_of_triangle(corners));
    }
    runs_finish(&ground->boxes);
    ground->bounds = ground->boxes.nodes[1];
    return true;
}

static void keep_below(void *context, const ceiling_group *group) {
    trk_ground *ground = context;
    triangle_mesh *land = &ground->land;
    for (size_t node = 1, first, end; next_land_run(ground, &group->reach, &node, &first, &end);)
        for (size_t triangle = first; triangle < end; triangle++) {
            const uint32_t *indices = &land->indices[3 * triangle];
            trk_vec3 corners[3];
            double mobility[3];
            land_triangle(ground, triangle, corners);
            box3 own = box_of_triangle(corners);
            if (!boxes_touch(&own, &group->reach))
                continue;
            for (int i = 0; i < 3; i++)
                mobility[i] = land->materials[indices[i]] ? RIM_MOBILITY : 1;
            tm_pass_under(corners, mobility, group);
            for (int i = 0; i < 3; i++)
                land->vertices[indices[i]].position[2] = (float)corners[i].z;
        }
}

/* ---- Normals --------------------------------------------------------------------------------- */

/* Each triangle counts by its angle at the vertex, nearly, so the small ones along a rim have their
 * say. */
static void find_normals(trk_ground *ground) {
    triangle_mesh *land = &ground->land;
    for (size_t triangle = 0; triangle < land->index_count / 3; triangle++) {
        trk_vec3 corners[3], sides[3];
        land_triangle(ground, triangle, corners);
        for (int i = 0; i < 3; i++)
            sides[i] = v3_unit(v3_sub(corners[(i + 1) % 3], corners[i]));
        trk_vec3 normal = v3_unit(v3_cross(sides[0], sides[1]));
        for (size_t i = 0; i < 3; i++) {
            trk_vertex *vertex = &land->vertices[land->indices[3 * triangle + i]];
            double angle = v3_length(v3_add(sides[i], sides[(i + 2) % 3]));
            v3_to_floats(v3_add_scaled(normal_of(vertex), normal, angle), vertex->normal);
        }
    }
    for (trk_vertex *vertex = land->vertices; vertex < land->vertices + land->vertex_count;
         vertex++)
        v3_to_floats(v3_unit(normal_of(vertex)), vertex->normal);
}

bool tm_land_finish(trk_ground *ground, const road_map *map) {
    if (!index_land(ground))
        return false;
    tm_visit_ceilings(map, ground->origin.z, keep_below, ground);
    find_normals(ground);
    return index_land(ground);
}
