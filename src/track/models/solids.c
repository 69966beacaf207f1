#include "track/models/solids.h"

#include <assert.h>

#include "base/vec3.h"
#include "geom/hash.h"

/* Newell's, so that it serves a polygon that is not quite flat. Its length is twice the area. */
static trk_vec3 normal_of(const trk_vec3 *points, int count) {
    trk_vec3 sum = {0};
    for (int i = 0; i < count; i++)
        sum = v3_add(sum, v3_cross(points[i], points[(i + 1) % count]));
    return sum;
}

static void add_vertex(const modeller *to, trk_vec3 position, trk_vec3 normal, double side) {
    trk_model *model = to->model;
    assert(model->vertex_count < TRK_MAX_MODEL_VERTICES);
    trk_model_vertex *vertex = &model->vertices[model->vertex_count++];
    v3_to_floats((trk_vec3){position.x, side * position.y, position.z}, vertex->position);
    v3_to_floats((trk_vec3){normal.x, side * normal.y, normal.z}, vertex->normal);
    for (int i = 0; i < 3; i++)
        vertex->colour[i] = (uint8_t)lround(255 * trk_model_material(to->material)->colour[i]);
    vertex->material = to->material;
    model->radius = greater(model->radius, v3_length(v3_of_floats(vertex->position)));
}

/* A convex polygon, counter-clockwise from outside. It is flat if `normals` is NULL. */
static void add_face(const modeller *to, const trk_vec3 *points, const trk_vec3 *normals,
                     int count) {
    trk_model *model = to->model;
    trk_vec3 flat = v3_unit(normal_of(points, count));
    for (int twin = 0; twin <= to->mirrored; twin++) {
        size_t first = model->vertex_count;
        for (int i = 0; i < count; i++)
            add_vertex(to, points[i], normals ? normals[i] : flat, twin ? -1 : 1);
        for (size_t i = 1; i + 1 < (size_t)count; i++) {
            assert(model->triangle_count < TRK_MAX_MODEL_TRIANGLES);
            uint16_t *corners = &model->indices[3 * model->triangle_count++];
            corners[0] = (uint16_t)first;
            corners[1 + twin] = (uint16_t)(first + i);
            corners[2 - twin] = (uint16_t)(first + i + 1);
        }
    }
}

static void add_cap(const modeller *to, const trk_vec3 *ring, int count, bool reversed) {
    trk_vec3 points[MAX_RING_POINTS];
    for (int i = 0; i < count; i++)
        points[i] = ring[reversed ? count - 1 - i : i];
    add_face(to, points, NULL, count);
}

/* Both rings run counter-clockwise about the way from the first to the second. */
static void add_walls(const modeller *to, const trk_vec3 *first, const trk_vec3 *second,
                      int count) {
    for (int i = 0; i < count; i++) {
        int next = (i + 1) % count;
        add_face(to, (trk_vec3[]){first[i], first[next], second[next], second[i]}, NULL, 4);
    }
}

void tm_model_loft(const modeller *to, const trk_vec3 *first, const trk_vec3 *second, int count) {
    assert(count >= 3 && count <= MAX_RING_POINTS);
    bool in_order = v3_dot(normal_of(first, count), v3_sub(second[0], first[0])) > 0;
    const trk_vec3 *back = in_order ? first : second, *front = in_order ? second : first;
    add_cap(to, back, count, true);
    add_walls(to, back, front, count);
    add_cap(to, front, count, false);
}

void tm_model_box(const modeller *to, trk_vec3 low, trk_vec3 high) {
    trk_vec3 rings[2][4];
    for (int i = 0; i < 8; i++)
        rings[i / 4][i % 4] = (trk_vec3){(i + 1) & 2 ? high.x : low.x, i & 2 ? high.y : low.y,
                                         i & 4 ? high.z : low.z};
    tm_model_loft(to, rings[0], rings[1], 4);
}

/* The unit vector at this angle about an axis, counter-clockwise. */
static trk_vec3 spoke(trk_vec3 axis, double angle) {
    trk_vec3 first =
        v3_unit(v3_cross(axis, fabs(axis.z) < 0.9 ? (trk_vec3){0, 0, 1} : (trk_vec3){0, 1, 0}));
    return v3_add_scaled(v3_scale(first, cos(angle)), v3_cross(axis, first), sin(angle));
}

void tm_model_bar(const modeller *to, trk_vec3 start, trk_vec3 end, double start_thickness,
                  double end_thickness) {
    trk_vec3 axis = v3_unit(v3_sub(end, start)), rings[2][4];
    for (int i = 0; i < 4; i++) {
        trk_vec3 corner = v3_scale(spoke(axis, (i + 0.5) * PI / 2), sqrt(0.5));
        rings[0][i] = v3_add_scaled(start, corner, start_thickness);
        rings[1][i] = v3_add_scaled(end, corner, end_thickness);
    }
    tm_model_loft(to, rings[0], rings[1], 4);
}

static void ring_of_rib(const model_rib *rib, trk_vec3 ring[4]) {
    ring[0] = (trk_vec3){rib->x, -rib->bottom_width / 2, rib->bottom};
    ring[1] = (trk_vec3){rib->x, rib->bottom_width / 2, rib->bottom};
    ring[2] = (trk_vec3){rib->x, rib->top_width / 2, rib->top};
    ring[3] = (trk_vec3){rib->x, -rib->top_width / 2, rib->top};
}

void tm_model_hull(const modeller *to, const model_rib *ribs, size_t count) {
    trk_vec3 back[4], front[4];
    ring_of_rib(&ribs[0], front);
    add_cap(to, front, 4, true);
    for (size_t i = 1; i < count; i++) {
        assert(ribs[i].x > ribs[i - 1].x);
        ring_of_rib(&ribs[i - 1], back);
        ring_of_rib(&ribs[i], front);
        add_walls(to, back, front, 4);
    }
    add_cap(to, front, 4, false);
}

static trk_vec3 spoke_of_side(const model_lathe *lathe, int side) {
    return spoke(lathe->axis, 2 * PI * (side % lathe->sides) / lathe->sides);
}

static trk_vec3 point_of_circle(const model_lathe *lathe, const model_circle *circle, int side) {
    trk_vec3 point = v3_add_scaled(v3_add_scaled(lathe->base, lathe->axis, circle->along),
                                   spoke_of_side(lathe, side), circle->radius);
    uint64_t seed = hash_word(hash_double(hash_double(0, circle->along), circle->radius),
                              (uint64_t)(side % lathe->sides));
    double most = lathe->roughness * circle->radius;
    point.x += random_between(&seed, -most, most);
    point.y += random_between(&seed, -most, most);
    point.z += random_between(&seed, -most, most);
    return point;
}

/* One side of the band from a circle to the next. */
static void add_facet(const modeller *to, const model_lathe *lathe, const model_circle *from,
                      int side) {
    const struct {
        int circle, side;
    } corners[] = {{0, side}, {0, side + 1}, {1, side + 1}, {1, side}};
    trk_vec3 points[4], normals[4];
    int count = 0;
    for (int i = 0; i < 4; i++) {
        if (i % 2 && from[corners[i].circle].radius == 0)
            continue;
        points[count] = point_of_circle(lathe, &from[corners[i].circle], corners[i].side);
        normals[count++] = v3_unit(
            v3_add_scaled(v3_scale(lathe->axis, from[0].radius - from[1].radius),
                          spoke_of_side(lathe, corners[i].side), from[1].along - from[0].along));
    }
    if (lathe->roughness == 0)
        add_face(to, points, normals, count);
    else
        for (int i = 1; i + 1 < count; i++)
            add_face(to, (trk_vec3[]){points[0], points[i], points[i + 1]}, NULL, 3);
}

void tm_model_turn(const modeller *to, model_lathe lathe, const model_circle *circles,
                   size_t count) {
    modeller band = *to;
    for (size_t i = 0; i + 1 < count; i++) {
        band.material = circles[i].material;
        for (int side = 0; side < lathe.sides; side++)
            add_facet(&band, &lathe, &circles[i], side);
    }
}
