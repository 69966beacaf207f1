/* The textbook ribbon and containment test. The ribbon is built a span at a time, in floats and
 * with no allocation, so that its second pass finds the vertices in cache. */
#include "bench/textbook.h"

#include <stdlib.h>

#include "base/vec3.h"

typedef struct float3 {
    float x, y, z;
} float3;

/* A span's control points, relative to a point of the caller's choice. */
typedef struct cubic {
    float3 points[4];
} cubic;

static float3 add(float3 a, float3 b) {
    return (float3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static float3 subtract(float3 a, float3 b) {
    return (float3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static float3 scale(float3 a, float k) {
    return (float3){a.x * k, a.y * k, a.z * k};
}

static float3 cross(float3 a, float3 b) {
    return (float3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static float length(float3 a) {
    return sqrtf(a.x * a.x + a.y * a.y + a.z * a.z);
}

static float3 normalise(float3 a) {
    float size = length(a);
    return size > 0 ? scale(a, 1 / size) : a;
}

static cubic relative_cubic(const textbook_span *span, trk_vec3 origin) {
    cubic curve;
    for (int i = 0; i < 4; i++) {
        trk_vec3 point = v3_sub(span->points[i], origin);
        curve.points[i] = (float3){(float)point.x, (float)point.y, (float)point.z};
    }
    return curve;
}

static inline float3 evaluate(const cubic *curve, float t) {
    float r = 1 - t;
    return add(add(scale(curve->points[0], r * r * r), scale(curve->points[1], 3 * r * r * t)),
               add(scale(curve->points[2], 3 * r * t * t), scale(curve->points[3], t * t * t)));
}

/* The cross product of the up vector with the direction of travel. */
static float3 left_of(float3 travel) {
    return normalise((float3){-travel.y, travel.x, 0});
}

static float3 load(const float values[3]) {
    return (float3){values[0], values[1], values[2]};
}

static void store(float values[3], float3 a) {
    values[0] = a.x;
    values[1] = a.y;
    values[2] = a.z;
}

/* Field by field: gcc builds a compound literal on the stack, and stalls on copying it. */
static void set_vertex(trk_vertex *vertex, float3 position, float u, float v) {
    store(vertex->position, position);
    vertex->u = u;
    vertex->v = v;
}

/* `following` is the span that the last node looks ahead into, or NULL at an open end. */
static void place_vertices(const textbook_span *span, const textbook_span *following,
                           uint32_t subdivisions, trk_vertex *vertices) {
    cubic curve = relative_cubic(span, span->points[0]);
    float step = 1 / (float)subdivisions, distance = 0;
    float3 node = curve.points[0], side_behind = {0};
    for (uint32_t i = 0; i <= subdivisions; i++) {
        float3 next = node;
        if (i < subdivisions) {
            next = evaluate(&curve, (float)(i + 1) * step);
        } else if (following) {
            cubic beyond = relative_cubic(following, span->points[0]);
            next = evaluate(&beyond, step);
        }
        float3 travel = subtract(next, node);
        float3 side_ahead = i < subdivisions || following ? left_of(travel) : side_behind;
        float3 side = i == 0 ? side_ahead : scale(add(side_behind, side_ahead), 0.5F);
        float t = (float)i * step;
        float width = span->start_width + (span->end_width - span->start_width) * t;
        float3 offset = scale(side, width / 2);
        set_vertex(&vertices[2 * i], add(node, offset), 0, distance);
        set_vertex(&vertices[2 * i + 1], subtract(node, offset), 1, distance);
        distance += length(travel);
        side_behind = side_ahead;
        node = next;
    }
}

static inline float3 face_normal(const trk_vertex *a, const trk_vertex *b, const trk_vertex *c) {
    float3 corner = load(a->position);
    return normalise(
        cross(subtract(load(b->position), corner), subtract(load(c->position), corner)));
}

/* Vertex i is in the three triangles that end, pass and start at it. Their sums are carried along
 * in registers. */
static void average_normals(trk_vertex *vertices, size_t count) {
    float3 left_sum = {0}, right_sum = {0};
    for (size_t i = 0; i + 3 < count; i += 2) {
        float3 first = face_normal(&vertices[i], &vertices[i + 1], &vertices[i + 2]);
        float3 second = face_normal(&vertices[i + 1], &vertices[i + 3], &vertices[i + 2]);
        float3 both = add(first, second);
        store(vertices[i].normal, normalise(add(left_sum, first)));
        store(vertices[i + 1].normal, normalise(add(right_sum, both)));
        left_sum = both;
        right_sum = second;
    }
    store(vertices[count - 2].normal, normalise(left_sum));
    store(vertices[count - 1].normal, normalise(right_sum));
}

size_t textbook_span_vertices(const textbook_track *track) {
    return 2 * ((size_t)track->subdivisions + 1);
}

void textbook_ribbon(const textbook_track *track, trk_vertex *vertices) {
    size_t stride = textbook_span_vertices(track);
    const textbook_span *after_last = track->closed ? track->spans : NULL;
    for (size_t i = 0; i < track->span_count; i++) {
        const textbook_span *span = &track->spans[i];
        place_vertices(span, i + 1 < track->span_count ? span + 1 : after_last, track->subdivisions,
                       vertices + i * stride);
        average_normals(vertices + i * stride, stride);
    }
}

bool textbook_from_path(textbook_track *track, const trk_path *path, const trk_mesh *mesh) {
    trk_path_desc desc = trk_path_describe(path);
    size_t count = desc.knot_count - !desc.closed;
    *track = (textbook_track){.spans = malloc(count * sizeof *track->spans), .closed = desc.closed};
    for (size_t i = 0; track->spans && i < count; i++) {
        if (trk_mesh_sample_span(mesh, i, 0.5).span != i)
            continue;
        trk_knot from = trk_path_resolve_knot(path, i);
        trk_knot to = trk_path_resolve_knot(path, (i + 1) % desc.knot_count);
        track->spans[track->span_count++] =
            (textbook_span){{from.position, v3_add(from.position, from.out),
                             v3_add(to.position, to.in), to.position},
                            (float)(from.width_left + from.width_right),
                            (float)(to.width_left + to.width_right),
                            i};
    }
    return track->spans != NULL;
}

static double edge_cross(const textbook_triangle *triangle, int from, int to, double x, double y) {
    return (triangle->x[to] - triangle->x[from]) * (y - triangle->y[from]) -
           (triangle->y[to] - triangle->y[from]) * (x - triangle->x[from]);
}

size_t textbook_scan(const textbook_triangle *triangles, size_t count, double x, double y) {
    size_t found = count;
    for (size_t i = 0; i < count; i++) {
        double a = edge_cross(&triangles[i], 0, 1, x, y);
        double b = edge_cross(&triangles[i], 1, 2, x, y);
        double c = edge_cross(&triangles[i], 2, 0, x, y);
        if ((a >= 0 && b >= 0 && c >= 0) || (a <= 0 && b <= 0 && c <= 0))
            found = i;
    }
    return found;
}
